"""How fast the batch simulator is, beside plain Python, SimPy, its own EASY, and itself on fewer jobs."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import schedlab
from benchmarks import plain_easy, simpy_pool
from benchmarks.timing import Work, best, by_turns, require_same, row, tenfold
from schedlab.batch.metrics import metrics
from schedlab.platforms.pools import pools_for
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
LIMITS = {"prioris": 10, "conservative": 10, "prioris_plus": None, "multifactor": None}  # times our easy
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
    rows = [timed for log in logs for timed in _on_log(log)]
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
    cores, node = pools.capacity[0, 0].item(), np.zeros(len(log))

    def kernel(policy: str) -> Work:
        return partial(choose(policy).scheduler.schedule, workload, pools, 0)

    columns = [log[column].tolist() for column in ("submit", "runtime", "estimate", "cpu")]
    plain, easy, whole, *others = by_turns(
        partial(plain_easy.easy, *columns, cores),
        kernel("easy"),
        partial(schedlab.simulate, log, "easy"),
        *map(kernel, LIMITS),
    )
    for ours in (easy, whole):
        require_same(ours.result, node, plain.result, "plain Python")
    rows = [
        row(f"EASY on {name}", easy.seconds, "plain Python", plain.seconds, faster=15),
        row(f"EASY on {name}, through simulate", whole.seconds, "plain Python", plain.seconds, faster=10),
    ]
    for (policy, limit), timed in zip(LIMITS.items(), others, strict=True):
        validate(workload, pools, timed.result)
        rows.append(row(f"{policy} on {name}", timed.seconds, "our easy", easy.seconds, within=limit))

    jobs = list(log[["submit", "runtime", "estimate", "cpu"]].itertuples(index=False))
    theirs, ours = by_turns(
        partial(simpy_pool.starts, jobs, cores, SmallestArea().order),
        partial(schedlab.simulate, log, SmallestArea, cpus=cores),
        repeats=3,
    )
    require_same(ours.result, node, theirs.result, "SimPy")
    checking = best(lambda: (validate(workload, pools, easy.result), metrics(workload, pools, easy.result)))
    return [
        *rows,
        row(f"A Python queue order on {name}", ours.seconds, "SimPy", theirs.seconds, faster=2),
        row(f"Validating and measuring {name}", checking),
    ]


def _scaling(policy: str, jobs: int) -> list[dict]:
    def runs(load: float | None) -> list[Work]:
        return [partial(schedlab.simulate, generated(count, load), policy) for count in (10 * jobs, jobs)]

    steady = tenfold(f"{policy}, {10 * jobs:,} jobs at load {LOAD}", *runs(LOAD))
    backlog, tenth = by_turns(*runs(None), repeats=1)
    work = f"{policy}, {10 * jobs:,} queued at once"
    # Quadratic work would take a hundred times as long.
    return [steady, row(work, backlog.seconds, "a tenth of them", tenth.seconds, within=12)]
