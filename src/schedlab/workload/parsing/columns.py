"""The names of a workload table's columns, whether it comes as CSV, Parquet or a DataFrame."""

import re
from collections.abc import Iterable

import pandas as pd

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin, with_notes
from schedlab.workload.parsing.lists import label
from schedlab.workload.table import COST_PREFIX, RESOURCES

_NUMBERS = ("submit", "priority", "runtime", "estimate", "recorded_wait", "node_count", *RESOURCES)
LABELS = ("id", "source_id", "workflow", "user", "account", "qos", "partition", "service", "home")
LISTS = ("parents", "parent_bytes")


def is_number(column: str) -> bool:
    return column in _NUMBERS or column.startswith(COST_PREFIX)


def column_name(heading: str) -> str:
    """A heading in lower case, with underscores for spaces."""
    return re.sub(r"[\s-]+", "_", heading.strip()).lower()


def column_names(file: str, headings: Iterable[object]) -> list[str]:
    """Lower case, but for the names of nodes. A column without a heading is named by its place."""
    names = []
    for place, heading in enumerate(map(str, headings), 1):
        name = column_name(heading) or f"column_{place}"
        if name.startswith(COST_PREFIX):
            name = COST_PREFIX + heading.strip()[len(COST_PREFIX) :]
        if name in names:
            raise InputError(f"{file}: has two columns named {name}")
        names.append(name)
    return names


def with_known_names(table: pd.DataFrame) -> pd.DataFrame:
    """With a note on a user's columns that nothing reads, so that a misspelt one shows."""
    origin = Origin.of(table)
    table = table.set_axis(column_names(origin.name, table.columns), axis="columns")
    unknown = [name for name in table if not is_number(name) and name not in LABELS + LISTS]
    if unknown and origin.format == "table":
        return with_notes(table, [f"No simulator uses these columns: {', '.join(unknown)}."])
    return table


def labels_in(table: pd.DataFrame, column: str) -> set[str]:
    """The names in a column. A categorical one keeps those of the whole log in any part of it."""
    if column not in table:
        return set()
    cells = table[column]
    return set(map(label, cells.cat.categories if cells.dtype == "category" else cells.dropna().unique()))
