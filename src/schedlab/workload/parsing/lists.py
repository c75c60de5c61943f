"""Columns whose cells are lists, in whichever form a file or a person gave them."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_integer_dtype, is_list_like, is_numeric_dtype

_SEPARATORS = " \t\n,;[]'"  # pandas saves a list as ['a', 'b']


def flatten(column: pd.Series, ids: pd.Index | None = None) -> tuple[np.ndarray, pd.Series]:
    """The number of items in each cell, and all the items.

    A cell is a sequence, one item, nothing, or text that is split at any separator found in none of `ids`.
    """
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.type is list:
        lists = pa.array(column)
        return pc.list_value_length(lists).fill_null(0).to_numpy(), pc.list_flatten(lists).to_pandas()
    if is_numeric_dtype(column):
        return column.notna().to_numpy(np.int64), column.dropna()
    separators = _separators(ids)
    if isinstance(column.dtype, pd.StringDtype):
        lists = pc.split_pattern_regex(pa.array(column), separators)
        items, row = pc.list_flatten(lists), pc.list_parent_indices(lists)
        filled = pc.not_equal(items, "")
        return np.bincount(row.filter(filled), minlength=len(column)), items.filter(filled).to_pandas()
    lists = [_items(cell, separators) for cell in column]
    return np.array([len(cell) for cell in lists]), pd.Series([item for cell in lists for item in cell])


def find_rows(ids: pd.Index, names: pd.Series) -> np.ndarray:
    """Where each name is among the ids, or -1. The names 7, 7.0 and "7" are the same."""
    if not is_numeric_dtype(ids):
        return ids.get_indexer(names if isinstance(names.dtype, pd.StringDtype) else names.map(label))
    if is_integer_dtype(ids) and ids.is_monotonic_increasing and int(ids[-1]) - int(ids[0]) == len(ids) - 1:
        ids = pd.RangeIndex(ids[0], ids[-1] + 1)  # needs no hash table
    return ids.get_indexer(pd.to_numeric(names, errors="coerce"))


def label(value: Any) -> str:
    """A name as text. Pandas turns whole numbers into floats wherever a cell is empty, which this undoes."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _separators(ids: pd.Index | None) -> str:
    in_ids = "" if ids is None or is_numeric_dtype(ids) else "".join(ids.tolist())
    return "[" + re.escape("\r" + "".join(mark for mark in _SEPARATORS if mark not in in_ids)) + "]+"


def _items(cell: Any, separators: str) -> list[Any]:
    if isinstance(cell, str):
        return [item for item in re.split(separators, cell) if item]
    if is_list_like(cell):
        return sorted(cell, key=label) if isinstance(cell, set | frozenset) else list(cell)
    return [] if pd.isna(cell) else [cell]
