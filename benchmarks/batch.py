"""How fast the batch simulator is, beside plain Python, SimPy, its own EASY, and itself on fewer jobs."""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import plain_easy
import simpy_pool

import schedlab
from schedlab.batch.metrics import metrics
from schedlab.platforms.pools import Pools, pools_for
from schedlab.schedule.validate_batch import validate
from schedlab.study.choose import choose
from schedlab.workload.origin import Origin
from schedlab.workload.table import Workload

LOGS = ("KTH-SP2-1996.swf", "SDSC-BLUE-2000-4.2-cln.swf.gz", "HPC2N-2002-2.1-cln.swf.gz")
POLICIES = (
    "fcfs",
    "sjf",
    "easy",
    "easy_sjbf",
    "saf",
    "conservative",
    "multifactor",
    "prioris",
    "prioris_plus",
)
CORES, LOAD = 1024, 0.6


class SmallestArea(schedlab.Policy):
    def order(self, task: Any, now: float) -> float:
        return task.estimate * task.cpu


def measure(real_data: Path | None, quick: bool) -> list[dict]:
    """Without `real_data`, a generated log stands in for the real ones."""
    jobs = 2_000 if quick else 10_000
    if real_data:
        logs = [schedlab.read(real_data / "data/swf" / name) for name in LOGS[: 1 if quick else None]]
    else:
        logs = [generated(5 * jobs, LOAD)]
    rows = [row for log in logs for row in _on_log(log)]
    for policy in POLICIES:
        rows += _scaling(policy, jobs)
    return rows


def generated(jobs: int, load: float | None) -> pd.DataFrame:
    """Jobs of many shapes, with loose estimates. Without a load they are all submitted at once."""
    random = np.random.default_rng(0)
    runtime, cpu = np.ceil(np.exp(random.uniform(2, 10, jobs))), np.floor(2 ** random.uniform(0, 8, jobs))
    gap = (runtime * cpu).mean() / (CORES * load) if load else 0.0
    table = pd.DataFrame({"id": range(jobs), "runtime": runtime, "cpu": cpu}).assign(
        submit=np.round(random.exponential(gap, jobs).cumsum()),
        estimate=np.ceil(runtime * random.uniform(1, 4, jobs)),
        user=random.integers(20, size=jobs),
    )
    return Origin(name="a generated log", capacity={"cpu": CORES}).stamp(table)


def _on_log(log: pd.DataFrame) -> list[dict]:
    log = log.sort_values("submit", kind="stable", ignore_index=True)
    workload = Workload(log)
    pools, name = pools_for(workload), workload.origin.name
    cores = pools.capacity[0, 0].item()

    columns = [log[column].tolist() for column in ("submit", "runtime", "estimate", "cpu")]
    plain, expected = _best(partial(plain_easy.easy, *columns, cores))
    kernel, schedule = _timed_policy("easy", workload, pools)
    whole, validated = _best(partial(schedlab.simulate, log, "easy"))
    _require_same(expected, schedule, validated)
    rows = [
        _row(f"EASY on {name}", kernel, "plain Python", plain, faster=15),
        _row(f"EASY on {name}, through simulate", whole, "plain Python", plain, faster=10),
    ]
    for policy, limit in {
        "prioris": 10,
        "conservative": 10,
        "prioris_plus": None,
        "multifactor": None,
    }.items():
        seconds = _timed_policy(policy, workload, pools)[0]
        rows.append(_row(f"{policy} on {name}", seconds, "our easy", kernel, within=limit))

    jobs = list(log[["submit", "runtime", "estimate", "cpu"]].itertuples(index=False))
    theirs, expected = _best(partial(simpy_pool.starts, jobs, cores, SmallestArea().order))
    ours, own = _best(partial(schedlab.simulate, log, SmallestArea))
    _require_same(expected, own)
    checking = _best(lambda: (validate(workload, pools, schedule), metrics(workload, pools, schedule)))[0]
    return [
        *rows,
        _row(f"A Python queue order on {name}", ours, "SimPy", theirs, faster=2),
        _row(f"Validating and measuring {name}", checking),
    ]


def _scaling(policy: str, jobs: int) -> list[dict]:
    def run(count: int, load: float | None) -> Callable[[], object]:
        return partial(schedlab.simulate, generated(count, load), policy)

    few, many = run(jobs, LOAD), run(10 * jobs, LOAD)
    work = f"{policy}, {10 * jobs:,} jobs at load {LOAD}"
    steady = _row(work, _best(many)[0], "a tenth of them", _best(few)[0], within=12)
    memory = _peak_memory(many) / _peak_memory(few)
    steady["target"] += f", and 10 times the memory (it took {memory:.1f})"
    steady["met"] &= memory <= 10
    # Quadratic work would take a hundred times as long.
    backlog, tenth = (_best(run(count, None), repeats=1)[0] for count in (10 * jobs, jobs))
    return [
        steady,
        _row(f"{policy}, {10 * jobs:,} queued at once", backlog, "a tenth of them", tenth, within=25),
    ]


def _timed_policy(policy: str, workload: Workload, pools: Pools) -> tuple[float, pd.DataFrame]:
    seconds, schedule = _best(partial(choose(policy).scheduler.schedule, workload, pools, 0))
    validate(workload, pools, schedule)
    return seconds, schedule


def _require_same(starts: list[float], *schedules: pd.DataFrame) -> None:
    if any(schedule["start"].tolist() != starts for schedule in schedules):
        raise AssertionError("the peer and schedlab disagree, so their times cannot be compared")


def _best(work: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """In seconds of processor time, which other programs disturb least."""
    seconds = []
    for _ in range(repeats):
        began = time.process_time()
        result = work()
        seconds.append(time.process_time() - began)
    return min(seconds), result


def _peak_memory(work: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _row(
    work: str,
    ours: float,
    beside: str | None = None,
    theirs: float | None = None,
    *,
    faster: float | None = None,
    within: float | None = None,
) -> dict:
    target = met = None
    if theirs and faster:
        target, met = f"at least {faster} times as fast", ours * faster <= theirs
    if theirs and within:
        target, met = f"at most {within} times", ours <= within * theirs
    return {"work": work, "beside": beside, "ours_s": ours, "theirs_s": theirs, "target": target, "met": met}
