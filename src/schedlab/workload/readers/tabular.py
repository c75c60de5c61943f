"""The workload table as a file: Parquet, or CSV in any of the ways in which people save it."""

import math
import re
from pathlib import Path

import pandas as pd
import pyarrow as pa

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.parsing import cells
from schedlab.workload.parsing.columns import LABELS, LISTS, column_names, is_number, with_known_names
from schedlab.workload.parsing.delimited import find_header, parse_rows
from schedlab.workload.parsing.source import plain_suffix, read_text
from schedlab.workload.table import REQUIRED, Workload

_TOTAL = re.compile(r"(grand )?totals?:?|sum", re.I)
_NO_VALUE = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "-")


def read_table(path: Path, cpus: float | None = None) -> pd.DataFrame:
    """A table that has passed every check of `Workload`."""
    if plain_suffix(path) == ".parquet":
        from schedlab.workload.store import read_parquet

        table = read_parquet(path)
    else:
        table = _read_csv(path)
    workload = Workload(table := with_known_names(table))
    for column in filter(is_number, table.columns.drop("recorded_wait", errors="ignore")):
        workload.numbers(column, default=0)
    return workload.tidy_table()


def _read_csv(path: Path) -> pd.DataFrame:
    text = read_text(path)
    layout = find_header(text, REQUIRED)
    if layout is None:
        advice = "If it is not a workload table, name its format with --format."
        raise InputError(f"{path.name}: has no header with the columns {', '.join(REQUIRED)}. {advice}")
    names = column_names(path.name, layout.names)
    if missing := [column for column in REQUIRED if column not in names]:
        raise InputError(f"{path.name}: needs the columns {', '.join(missing)}, and has {', '.join(names)}")
    rows = parse_rows(
        path.name, text.encode(), layout._replace(names=names), dict.fromkeys(names, pa.string())
    )
    table = rows.to_pandas().apply(lambda column: column.str.strip()).replace("", None).dropna(how="all")
    if table.empty:
        raise InputError(f"{path.name}: has no tasks")

    def fault(row: int, problem: str) -> InputError:
        task = "" if pd.isna(table["id"][row]) else f" (task {table['id'][row]})"
        return InputError(f"{path.name}: line {layout.skipped + row + 1}{task} {problem}")

    if table["id"].hasnans:
        raise fault(table["id"].isna().idxmax(), "has no id")
    table = _convert(table, layout.delimiter, fault)
    above, last = table["runtime"].iloc[:-1], table.iloc[-1]
    if _TOTAL.fullmatch(str(last["id"])) and len(above) > 1 and math.isclose(above.sum(), last["runtime"]):
        raise fault(table.index[-1], "holds the totals of the rows above it. Take it out.")
    table = table.reset_index(drop=True)
    table = table.drop(columns=[name for name in names if name not in REQUIRED and table[name].isna().all()])
    return Origin(path.name).stamp(table)


def _convert(text: pd.DataFrame, delimiter: str, fault: cells.Fault) -> pd.DataFrame:
    """Give each known column its type."""
    table = text.assign(**{name: cells.labels(text[name]) for name in LABELS if name in text})
    columns = [text[name].mask(text[name].isin(_NO_VALUE)) for name in text if is_number(name)]
    for name in LISTS:
        if name in text and not text["id"].isin(_NO_VALUE).any():
            table[name] = text[name].mask(text[name].isin(_NO_VALUE))
    sizes = _items(table.get("parent_bytes", pd.Series(dtype="str")))
    decimal = cells.decimal_mark(columns if delimiter == "," else [*columns, sizes], delimiter, fault)
    for column in columns:
        values = cells.numbers(column, decimal)
        if values.isna().all() and column.count():
            clock = column.where(column.str.count(":") == 2)  # 1:30 could be hours or minutes
            values = cells.durations(clock)
            if column.name == "submit" and values.isna().all():
                values = cells.dates(column, fault)
        if (unread := values.isna() & column.notna()).any():
            row = unread.idxmax()
            raise fault(row, f"has {column.name} {column[row][:40]!r}: give a plain number, such as 1234.5")
        if column.name == "submit" and (unit := cells.other_unit_of_time(values)):
            row = values.idxmax()
            advice = "Write dates as 2024-01-31 13:00:00, or give seconds from the first submission."
            raise fault(row, f"has submit {column[row]}, which looks like {unit}. {advice}")
        table[column.name] = values
    if sizes.str.contains("[.,]").any():
        plain = cells.numbers(sizes, decimal)
        table["parent_bytes"] = plain.astype("str").where(plain.notna(), sizes).groupby(level=0).agg(" ".join)
    if "parents" in table and delimiter != ",":
        table["parents"] = _without_decimals(table["parents"], table["id"], fault)
    return table


def _items(lists: pd.Series) -> pd.Series:
    """Each under its cell's row. A comma with no space after it may be part of a number, and stays."""
    return lists.str.findall(r"[^\s;\[\]',]+(?:,[^\s;\[\]',]+)*").explode().dropna().astype("str")


def _without_decimals(parents: pd.Series, ids: pd.Series, fault: cells.Fault) -> pd.Series:
    """With decimal commas, pandas saves a column of single parents as `7,0`."""
    if not parents.count() or not parents.dropna().str.fullmatch("[0-9]+,0").all():
        return parents
    if (ids.astype("str") == "0").any():
        row = parents.notna().idxmax()
        advice = "which may be one parent or two. Put spaces between parents, and no decimals."
        raise fault(row, f"has the parents {parents[row]}, {advice}")
    return parents.str.removesuffix(",0")
