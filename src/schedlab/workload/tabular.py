"""The workload table as a file: Parquet, or CSV in any of the ways in which people save it."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from schedlab.base.errors import InputError
from schedlab.workload import cells
from schedlab.workload.delimited import column_name, find_header, parse_rows
from schedlab.workload.origin import Origin
from schedlab.workload.source import plain_suffix, read_text
from schedlab.workload.table import COST_PREFIX, REQUIRED, RESOURCES, Workload

_DURATIONS = ("runtime", "estimate", "recorded_wait")
_NUMBERS = ("submit", "priority", *_DURATIONS, *RESOURCES)
_LABELS = ("id", "workflow", "user", "account", "qos", "partition", "service", "home")
_LISTS = ("parents", "parent_bytes")
_NO_VALUE = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "-")


def read_table(path: Path, cpus: float | None = None) -> pd.DataFrame:
    """A table that has passed every check of `Workload`."""
    if plain_suffix(path) == ".parquet":
        from schedlab.workload.store import read_parquet

        table = read_parquet(path)
        table.columns = _column_names(path, list(table.columns))
    else:
        table = _read_csv(path)
    workload = Workload(table)
    for column in filter(_is_number, table.columns.drop("recorded_wait", errors="ignore")):
        workload.numbers(column, default=0)
    return workload.tidy_table()


def _is_number(column: str) -> bool:
    return column in _NUMBERS or column.startswith(COST_PREFIX)


def _column_names(path: Path, headings: list[str]) -> list[str]:
    """Lower case, but for the names of nodes. A column without a heading is named by its place."""
    names = []
    for place, heading in enumerate(headings, 1):
        name = column_name(heading) or f"column_{place}"
        if name.startswith(COST_PREFIX):
            name = COST_PREFIX + heading.strip()[len(COST_PREFIX) :]
        if name in names:
            raise InputError(f"{path.name}: has two columns named {name}")
        names.append(name)
    return names


def _read_csv(path: Path) -> pd.DataFrame:
    text = read_text(path)
    layout = find_header(text, REQUIRED)
    if layout is None:
        advice = "If it is not a workload table, name its format with --format."
        raise InputError(f"{path.name}: has no header with the columns {', '.join(REQUIRED)}. {advice}")
    names = _column_names(path, layout.names)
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
    table = _convert(table, layout.delimiter, fault).reset_index(drop=True)
    table = table.drop(columns=[name for name in names if name not in REQUIRED and table[name].isna().all()])
    unknown = [name for name in table if not _is_number(name) and name not in _LABELS + _LISTS]
    notes = [f"No simulator uses these columns: {', '.join(unknown)}."] if unknown else []
    return Origin(path.name, notes=notes).stamp(table)


def _convert(text: pd.DataFrame, delimiter: str, fault: cells.Fault) -> pd.DataFrame:
    """Give each known column its type."""
    table = text.assign(**{name: cells.labels(text[name]) for name in _LABELS if name in text})
    columns = [text[name].mask(text[name].isin(_NO_VALUE)) for name in text if _is_number(name)]
    decimal = cells.decimal_mark(columns, delimiter, fault)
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
        table[column.name] = values
    for name in _LISTS:
        if name in text and not text["id"].isin(_NO_VALUE).any():
            table[name] = text[name].mask(text[name].isin(_NO_VALUE))
    if "parent_bytes" in text and decimal == ",":
        table["parent_bytes"] = table["parent_bytes"].str.replace(r"(\d),(\d)", r"\1.\2", regex=True)
    return table
