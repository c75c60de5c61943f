"""How fast each format is read, beside a library that only parses the same file."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import pandas as pd
import pyarrow.csv as arrow_csv

from benchmarks.timing import also, best, by_turns, row, run_command
from schedlab.workload.readers.formats import read
from schedlab.workload.store import write_table
from schedlab.workload.synthetic.trace import write_synthetic_trace

FULL_WORKFLOWS, QUICK_WORKFLOWS = 2_350_000, 170_000  # about 14 million rows, and 1 million
ALIBABA_TARGET, ALIBABA_GB = 4, 4
# Linux's own figure, as `getrusage` would count the memory of the process that started this one.
PEAK_KB = """
import re, sys, schedlab
schedlab.read(sys.argv[1])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""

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
        ours, theirs = by_turns(partial(read, path), partial(parse, path), wall=True)
        rows.append(row(f"Reading {path.name}", ours.seconds, f"{beside} alone", theirs.seconds))
    return rows


def _generated(folder: Path, workflows: int, repeats: int) -> list[dict]:
    trace, stored = folder / "batch_task.csv", folder / "workload.parquet"
    write_synthetic_trace(trace, 100, seed=0)
    write_table(read(trace), stored)
    read(stored)  # by now every kernel is compiled

    writing = best(partial(write_synthetic_trace, trace, workflows, seed=0), 1, wall=True)
    options = arrow_csv.ReadOptions(autogenerate_column_names=True)
    ours, parsing = by_turns(
        partial(read, trace), lambda: len(arrow_csv.read_csv(trace, options)), repeats=repeats, wall=True
    )
    size = f"{parsing.result / 1e6:.1f} million Alibaba rows"
    extracting = row(
        f"Extracting {size}", ours.seconds, "pyarrow's parse alone", parsing.seconds, within=ALIBABA_TARGET
    )
    if sys.platform == "linux":
        peak = int(run_command([sys.executable, "-c", PEAK_KB, trace])) * 1024 / 1e9
        extracting = also(extracting, f"{ALIBABA_GB} GB (it took {peak:.1f})", peak <= ALIBABA_GB)
    write_table(ours.result, stored)
    reading = best(partial(read, stored), repeats, wall=True)
    return [
        row(f"Generating {size}", writing),
        extracting,
        row("Reading and checking their workflows, as Parquet", reading),
    ]
