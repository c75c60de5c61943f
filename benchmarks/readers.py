"""How fast each format is read, beside a library that only parses the same file."""

import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import pandas as pd
import pyarrow.csv as arrow_csv

from schedlab.workload.formats import read
from schedlab.workload.store import write_table
from schedlab.workload.synthetic import write_synthetic_trace

FULL_WORKFLOWS, QUICK_WORKFLOWS = 2_350_000, 170_000  # about 14 million rows, and 1 million
ALIBABA_TARGET = 4

# Real files, and the bare parse of each.
PARSERS: dict[str, tuple[str, Callable[[Path], object]]] = {
    "data/swf/SDSC-BLUE-2000-4.2-cln.swf.gz": (
        "pandas.read_csv",
        partial(pd.read_csv, sep=r"\s+", comment=";", header=None),
    ),
    "data/sacct/pozidriv.txt.gz": ("pandas.read_csv", partial(pd.read_csv, sep="|")),
    "data/workflows/montage-chameleon-2mass-05d-001.json": (
        "json.loads",
        lambda path: json.loads(path.read_bytes()),
    ),
    "data/workflows/CyberShake_100.xml": ("ElementTree.parse", ElementTree.parse),
    "reference/edge_workload.csv": ("pandas.read_csv", pd.read_csv),
}


def measure(real_data: Path | None, quick: bool) -> list[dict]:
    """A row per file. The real files are timed only where `real_data` holds them."""
    with TemporaryDirectory() as folder:
        rows = _generated(
            Path(folder), QUICK_WORKFLOWS if quick else FULL_WORKFLOWS, repeats=3 if quick else 2
        )
    for name, (beside, parse) in PARSERS.items() if real_data else ():
        path = real_data / name
        rows.append(_row(f"Reading {path.name}", _best(read, path), f"{beside} alone", _best(parse, path)))
    return rows


def _generated(folder: Path, workflows: int, repeats: int) -> list[dict]:
    trace, stored = folder / "batch_task.csv", folder / "workload.parquet"
    write_synthetic_trace(trace, 100, seed=0)
    write_table(read(trace), stored)
    read(stored)  # by now every kernel is compiled

    writing = _best(partial(write_synthetic_trace, workflows=workflows, seed=0), trace, 1)
    options = arrow_csv.ReadOptions(autogenerate_column_names=True)
    parsing = _best(partial(arrow_csv.read_csv, read_options=options), trace, repeats)
    with trace.open("rb") as lines:
        size = f"{sum(1 for _ in lines) / 1e6:.1f} million Alibaba rows"
    extracting = _row(f"Extracting {size}", _best(read, trace, repeats), "pyarrow's parse alone", parsing)
    extracting |= {
        "target": f"at most {ALIBABA_TARGET} times",
        "met": extracting["ours_s"] <= ALIBABA_TARGET * parsing,
    }
    write_table(read(trace), stored)
    return [
        _row(f"Generating {size}", writing),
        extracting,
        _row("Reading and checking their workflows, as Parquet", _best(read, stored, repeats)),
    ]


def _best(work: Callable[[Path], object], path: Path, repeats: int = 3) -> float:
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        work(path)
        seconds.append(time.perf_counter() - began)
    return min(seconds)


def _row(work: str, ours: float, beside: str | None = None, theirs: float | None = None) -> dict:
    return {"work": work, "beside": beside, "ours_s": ours, "theirs_s": theirs, "target": None, "met": None}
