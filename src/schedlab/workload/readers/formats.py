"""Reading a workload from a file of any known format."""

import os
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.parsing.source import DOCUMENT_SUFFIXES, plain_suffix
from schedlab.workload.readers.signatures import identify, naming_other_formats

# Named rather than imported, so that a command loads, and a job is fingerprinted by, only its own reader.
# A reader takes the path, and the user's count of cores or None.
READERS = {
    "alibaba": "schedlab.workload.readers.alibaba:read_alibaba",
    "swf": "schedlab.workload.readers.swf:read_swf",
    "sacct": "schedlab.workload.readers.sacct.jobs:read_sacct",
    "wfformat": "schedlab.workload.readers.workflows.documents:read_wfformat",
    "dax": "schedlab.workload.readers.workflows.documents:read_dax",
    "table": "schedlab.workload.readers.tabular:read_table",
}
_BY_SUFFIX = {".swf": "swf", ".parquet": "table", **DOCUMENT_SUFFIXES}
_BY_WORD = {"batch_task": "alibaba", "alibaba": "alibaba", "sacct": "sacct", ".swf": "swf"}
_BY_VAGUE_SUFFIX = {".csv": "table", ".tsv": "table", ".txt": "sacct", ".log": "sacct", ".out": "sacct"}


def read(path: str | Path, format: str | None = None, cpus: float | None = None) -> pd.DataFrame:
    """The workload table in a file, or in a folder of WfFormat and DAX files.

    `format` defaults to what the name suggests. `cpus` is the size of the machine, whatever the file says.
    `Origin.of(table)` tells what was left out or repaired.
    """
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own fails on a file named ~jobs.csv)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    format = format.lower() if format else format_of(path)
    if format not in READERS:
        raise InputError(f"{path.name}: there is no format {format!r}. Choose from {', '.join(READERS)}.")
    if cpus is not None and not cpus > 0:
        raise InputError(f"cpus must be more than zero, not {cpus}")
    try:
        with naming_other_formats(path, format):
            table = resolve_name(READERS[format])(path, cpus)
    except MemoryError:
        raise InputError(f"{path.name}: is too large for the memory that is free") from None
    if cpus is None:
        return table
    origin = Origin.of(table)
    return replace(origin, capacity=origin.capacity | {"cpu": cpus}).stamp(table)


def format_of(path: str | Path) -> str:
    """The format that a name suggests. A folder is `dax` when it holds DAX files and no WfFormat."""
    path = Path(path)
    if path.is_dir():
        found = {_BY_SUFFIX.get(plain_suffix(file)) for file in path.rglob("*")}
        return "dax" if "dax" in found and "wfformat" not in found else "wfformat"
    suffix = plain_suffix(path)
    by_word = next((format for word, format in _BY_WORD.items() if word in path.name.lower()), None)
    if format := _BY_SUFFIX.get(suffix) or by_word or _BY_VAGUE_SUFFIX.get(suffix):
        return format
    unknown = f"the name does not tell the format. Give --format: {', '.join(READERS)}."
    raise InputError(f"{path.name}: {identify(path) or unknown}")
