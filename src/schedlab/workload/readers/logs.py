"""The rules that turn the records of any batch system's log into jobs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import SupportsInt

import numpy as np
import pandas as pd

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin


def sift(faults: dict[str, np.ndarray]) -> tuple[np.ndarray, dict[str, int]]:
    """Which entries have no fault, and how many have each. An entry counts under its first fault."""
    kept = np.ones(len(next(iter(faults.values()))), bool)
    left_out = {}
    for reason, faulty in faults.items():
        left_out[reason] = np.count_nonzero(kept & faulty)
        kept &= ~faulty
    return kept, occurring(left_out)


def occurring(counts: Mapping[str, SupportsInt]) -> dict[str, int]:
    """The counts that are not zero, as plain integers."""
    return {reason: int(count) for reason, count in counts.items() if count}


def nothing_left(name: str, what: str, left_out: dict[str, int]) -> InputError:
    """The error for a file of which nothing can be used."""
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in left_out.items())
    return InputError(f"{name}: has no {what}" + (f" left to use ({reasons})" if reasons else ""))


def usable_jobs(records: pd.DataFrame, faults: dict[str, np.ndarray], origin: Origin) -> pd.DataFrame:
    """The records that can run, by submit time. NaN is unknown, and `faults` are the format's own."""
    submit, runtime, cpu = (records[column].to_numpy() for column in ("submit", "runtime", "cpu"))
    kept, left_out = sift(
        faults
        | {
            "no runtime": ~(runtime > 0),
            "no cores": ~(cpu > 0),
            "no submit time": ~(submit >= 0),
            "larger than the machine": cpu > origin.capacity.get("cpu", np.inf),
        }
    )
    if not kept.any():
        raise nothing_left(origin.name, "jobs", left_out)
    rows = np.flatnonzero(kept)
    jobs = records.take(rows[np.argsort(submit[rows], kind="stable")]).reset_index(drop=True)
    jobs["estimate"] = jobs["estimate"].where(jobs["estimate"] > 0)
    return replace(origin, left_out=left_out).stamp(jobs)


def with_repairs(jobs: pd.DataFrame, counts: Mapping[str, SupportsInt]) -> pd.DataFrame:
    """The finished table: without the columns that the log left empty, and with these repairs counted."""
    origin = Origin.of(jobs)
    origin = replace(origin, repaired=origin.repaired | occurring(counts))
    return origin.stamp(jobs.dropna(axis="columns", how="all"))


def join_parts(records: pd.DataFrame, job: np.ndarray) -> pd.DataFrame:
    """Give the records of each `job` its whole runtime, and its mean size over that time."""
    split = pd.Index(job).duplicated(keep=False)
    parts, job = records[split], job[split]
    seconds = parts["runtime"].clip(lower=0)
    runtime = seconds.groupby(job).transform("sum")
    joined = records.copy()
    joined.loc[split, "runtime"] = runtime
    for resource in parts.columns.intersection(["cpu", "memory", "gpu", "node_count"]):
        size = parts[resource].where(parts[resource] >= 0)  # a part of unknown size is like the others
        used = (size * seconds).groupby(job).transform("sum")
        joined.loc[split, resource] = used / seconds.where(size.notna()).groupby(job).transform("sum")
    return joined
