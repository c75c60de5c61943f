"""The Standard Workload Format of the Parallel Workloads Archive."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from schedlab.base.errors import InputError
from schedlab.workload.estimates import fill_estimates
from schedlab.workload.origin import Origin
from schedlab.workload.parsing.source import read_text
from schedlab.workload.readers.logs import join_parts, nothing_left, usable_jobs, with_repairs

FIELDS = (
    *("job", "submit", "wait", "runtime", "processors", "cpu_time", "memory"),
    *("requested_processors", "requested_time", "requested_memory", "status", "user", "group"),
    *("executable", "queue", "partition", "preceding_job", "think_time"),
)
_CONTINUED, _PARTS = 2, (2, 3, 4)  # the status of a part of a job; 3 and 4 mark its last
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
    header = "\n".join(lines[:first_job])
    size = cpus or _machine_size(header)
    origin = Origin(path.name, "swf", capacity={"cpu": size} if size else {})
    faults = {"repeated id": records["id"].duplicated().to_numpy()}
    if faults["repeated id"].any():
        records, faults = _whole_jobs(records, field["status"])
    jobs = usable_jobs(records, faults, origin)
    if not jobs["estimate"].count():
        return with_repairs(jobs.assign(estimate=jobs["runtime"]), {"no estimate, so the runtime": len(jobs)})
    overran = (jobs["runtime"] > jobs["estimate"]) & (_stated(header, "AllowOveruse", "yes|true") is None)
    jobs["runtime"] = jobs["runtime"].mask(overran, jobs["estimate"])
    return with_repairs(fill_estimates(jobs), {"runtime cut to the estimate": overran.sum()})


def _whole_jobs(records: pd.DataFrame, status: np.ndarray) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """A preempted job has a line for each part, and may have one for the whole of it, which then counts."""
    ids = records["id"]
    is_part = np.isin(status, _PARTS) | (pd.Series(status).groupby(ids).shift() == _CONTINUED)
    is_whole = ~is_part & ((records["runtime"] > 0) | ~ids.isin(ids[is_part]))
    stands_for_job = is_whole | (is_part & ~ids.isin(ids[is_whole]) & ~ids.where(is_part).duplicated())
    faults = {"part of a listed job": ~stands_for_job, "repeated id": ids.where(stands_for_job).duplicated()}
    job = np.where(is_part, ids.factorize()[0], ~np.arange(len(ids)))
    return join_parts(records, job), {reason: rows.to_numpy() for reason, rows in faults.items()}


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
    sizes = (_stated(header, key, r"[1-9]\d{0,11}") for key in ("MaxProcs", "MaxNodes"))
    return next(map(int, filter(None, sizes)), None)


def _stated(header: str, key: str, value: str) -> str | None:
    found = re.search(rf"^[ \t]*;\s*{key}\s*:[ \t]*({value})", header, re.I | re.M)
    return found[1] if found else None
