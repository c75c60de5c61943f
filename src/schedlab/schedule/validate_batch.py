"""The rules that every batch schedule must keep."""

import numpy as np
import pandas as pd

from schedlab.platforms.pools import Pools
from schedlab.schedule.table import InvalidSchedule, completed_attempts, require
from schedlab.schedule.usage import first_overuse
from schedlab.workload.table import Workload, has_components


def validate(workload: Workload, pools: Pools, schedule: pd.DataFrame, seed: int = 0) -> None:
    """Raise InvalidSchedule unless each job ran once, whole, after its parents, and within its pool."""
    runs = completed_attempts(workload, schedule)
    pool, start, finish = (runs[column].to_numpy() for column in ("node", "start", "finish"))
    require(workload, pool == pools.pool_of(workload.table), "ran in a pool that does not serve it")
    require(workload, start >= workload.submit, "started before it was submitted")
    require(workload, finish < np.inf, "never finished")
    error = np.abs(start + workload.runtime - finish)
    if error.any():
        require(workload, error <= 1e-12 * finish + 1e-9, "did not run for its runtime")
    graph = workload.graph
    in_order = start[graph.child] >= finish[graph.parent]
    require(workload, in_order, "started before a parent finished", graph.child)
    if has_components(workload.table):
        first = runs["start"].groupby(workload.workflow).transform("min").to_numpy()
        require(workload, start == first, "started after another component of its job")
    _check_resources(workload, pools, runs, seed)
    job = np.arange(len(runs)) if runs is schedule else _check_attempts(workload, runs, schedule)
    if pools.jobs_at_once:
        _check_slots(workload, pools, schedule, job)


def _check_resources(workload: Workload, pools: Pools, runs: pd.DataFrame, seed: int) -> None:
    pool, start, finish = (runs[column].to_numpy() for column in ("node", "start", "finish"))
    withheld = None
    if pools.background:
        shares = pools.background.shares(pools.resources, seed)
        period = np.floor(start / pools.background.period * (1 + 1e-15)).astype(np.int64)
        withheld = shares[period % len(shares)] * np.nan_to_num(pools.capacity, posinf=0)[pool]
        if has_components(workload.table):  # they may have taken their resources before they started
            withheld[np.bincount(workload.workflow)[workload.workflow] > 1] = 0
    if overuse := first_overuse(start, finish, pool, pools.demand(workload), pools.capacity, withheld):
        job, name = overuse[0], pools.resources[overuse[1]]
        raise InvalidSchedule(f"task {workload.ids[job]} took more {name} than was free at {start[job]:g} s")


def _check_attempts(workload: Workload, runs: pd.DataFrame, schedule: pd.DataFrame) -> np.ndarray:
    """A job's attempts follow one another, and the one that completes is the last. Returns their jobs."""
    job = workload.ids.get_indexer(schedule["id"])
    pool, start, finish = (schedule[column].to_numpy() for column in ("node", "start", "finish"))
    failed = (schedule["outcome"] != "completed").to_numpy()
    require(workload, pool == runs["node"].to_numpy()[job], "was tried in a pool that does not serve it", job)
    require(workload, start >= workload.submit[job], "was tried before it was submitted", job)
    require(workload, finish >= start, "has an attempt that ends before it starts", job)
    require(workload, ~failed | (finish <= runs["start"].to_numpy()[job]), "failed after it started", job)
    if overlap := first_overuse(start, finish, job, np.ones((len(job), 1)), np.ones((len(workload), 1))):
        raise InvalidSchedule(f"task {workload.ids[job[overlap[0]]]} has two attempts at once")
    return job


def _check_slots(workload: Workload, pools: Pools, schedule: pd.DataFrame, job: np.ndarray) -> None:
    """Failed attempts hold no resources, but each holds a slot."""
    pool, start, finish = (schedule[column].to_numpy() for column in ("node", "start", "finish"))
    slots = np.full((len(pools.pools), 1), pools.jobs_at_once)
    if overuse := first_overuse(start, finish, pool, np.ones((len(job), 1)), slots):
        raise InvalidSchedule(
            f"task {workload.ids[job[overuse[0]]]} started while {pools.jobs_at_once} others were running"
        )
