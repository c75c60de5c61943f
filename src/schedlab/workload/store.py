"""Workload tables as Parquet files that remember their origin."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from schedlab.base.errors import InputError
from schedlab.base.files import atomic_write, check_version
from schedlab.workload.origin import Origin
from schedlab.workload.parsing.source import MAX_BYTES, read_bytes

FORMAT_VERSION = 1
MAX_CELLS = 500_000_000  # Alibaba's whole trace has about 100 million
_KEY = b"schedlab"


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Store a workload table, whole or not at all."""
    about = json.dumps({"version": FORMAT_VERSION, "origin": asdict(Origin.of(table))})
    stored = pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata({_KEY: about})
    with atomic_write(Path(path)) as draft:
        pq.write_table(stored, draft, write_page_checksum=True)


def read_parquet(path: Path) -> pd.DataFrame:
    """A Parquet file's columns, unchecked, with the origin that `write_table` stored if it did."""
    try:
        file = pq.ParquetFile(pa.BufferReader(read_bytes(path)), page_checksum_verification=True)
        _check_size(path, file.metadata)
        origin = _stored_origin(path, file.schema_arrow.metadata or {})
        stored = file.read().replace_schema_metadata()
        stored.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError, UnicodeError) as error:
        raise InputError(f"{path.name}: is cut short, damaged or not Parquet ({error})") from None
    table = stored.to_pandas(types_mapper=lambda kind: pd.ArrowDtype(kind) if kind.num_fields else None)
    for place, column in enumerate(stored.columns):
        if column.null_count and pa.types.is_integer(column.type):  # else user 7 becomes 7.0
            table.isetitem(place, pd.array(pd.arrays.ArrowExtensionArray(column), dtype="Int64"))
    for index in (file.schema_arrow.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index["name"]:  # pandas stores consecutive ids as a mere range
            table[index["name"]] = range(index["start"], index["stop"], index["step"])
    return origin.stamp(table)


def _check_size(path: Path, metadata: pq.FileMetaData) -> None:
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    cells = sum(group.column(index).num_values for group in groups for index in range(group.num_columns))
    if cells > MAX_CELLS or sum(group.total_byte_size for group in groups) > MAX_BYTES:
        limits = f"{MAX_CELLS:,} cells and {MAX_BYTES // 2**20:,} MiB"
        raise InputError(f"{path.name}: is over the limits for a table, {limits}. Split it.")


def _stored_origin(path: Path, metadata: dict[bytes, bytes]) -> Origin:
    if _KEY not in metadata:
        return Origin(path.name)
    try:
        about = json.loads(metadata[_KEY])
        check_version(path, about["version"], FORMAT_VERSION)
        origin = Origin(**about["origin"])
    except (json.JSONDecodeError, KeyError, TypeError):
        raise InputError(f"{path.name}: its record of where it came from is damaged") from None
    return replace(origin, name=path.name) if origin.name == Origin.name else origin
