"""The Standard Workload Format of the Parallel Workloads Archive."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.parsing.source import read_text
from schedlab.workload.readers.logs import nothing_left, usable_jobs

FIELDS = (
    *("job", "submit", "wait", "runtime", "processors", "cpu_time", "memory"),
    *("requested_processors", "requested_time", "requested_memory", "status", "user", "group"),
    *("executable", "queue", "partition", "preceding_job", "think_time"),
)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)


def read_swf(path: Path, cpus: float | None = None) -> pd.DataFrame:
    """The jobs of a log, on one pool of processors."""
    lines = read_text(path).split("\n")
    first_job = next((row for row, line in enumerate(lines) if _fields(line)), None)
    if first_job is None:
        raise nothing_left(path.name, "jobs", {})
    field = dict(zip(FIELDS, _parse(path, lines).T, strict=True))
    records = pd.DataFrame(
        {
            "id": field["job"].astype(np.int64),
            "submit": field["submit"],
            "runtime": field["runtime"],
            "estimate": field["requested_time"],
            "cpu": np.where(field["processors"] > 0, field["processors"], field["requested_processors"]),
            "user": _labels(field["user"]),
            "account": _labels(field["group"]),
            "qos": _labels(field["queue"]),
            "recorded_wait": np.where(field["wait"] < 0, np.nan, field["wait"]),
        }
    )
    size = cpus or _machine_size("\n".join(lines[:first_job]))
    origin = Origin(path.name, "swf", capacity={"cpu": size} if size else {})
    # A preempted job has a line for the whole of it, then one for each part.
    return usable_jobs(records, {"repeated id": records["id"].duplicated().to_numpy()}, origin)


def _fields(line: str) -> list[str]:
    return line.partition(";")[0].split()


def _parse(path: Path, lines: list[str]) -> np.ndarray:
    try:
        values = np.loadtxt(lines, comments=";", ndmin=2)
        if values.shape[1] == len(FIELDS) and np.isfinite(values).all():
            return values
    except ValueError:
        pass
    for number, line in enumerate(lines, 1):  # slow, but it finds the line
        cells = _fields(line)
        if cells and len(cells) != len(FIELDS):
            problem = (
                f"has {len(cells)} fields where SWF has {len(FIELDS)}. Is the file cut short, or not SWF?"
            )
            raise InputError(f"{path.name}: line {number} {problem}")
        for name, cell in zip(FIELDS, cells, strict=False):
            if not _NUMBER.fullmatch(cell):
                raise InputError(
                    f"{path.name}: line {number} has {name} {cell[:40]!r}, which is not a number"
                )
    raise InputError(f"{path.name}: holds a number that is too large")


def _labels(numbers: np.ndarray) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(numbers.astype(np.int64), mask=numbers < 0)


def _machine_size(header: str) -> int | None:
    for key in ("MaxProcs", "MaxNodes"):
        if found := re.search(rf"^[ \t]*;\s*{key}\s*:[ \t]*([1-9]\d{{0,11}})", header, re.I | re.M):
            return int(found[1])
    return None
