"""What a valid batch schedule achieved."""

import numpy as np
import pandas as pd

from schedlab.platforms.pools import Pools
from schedlab.schedule.table import completed_attempts
from schedlab.workload.table import Workload
from schedlab.workload.window import covered_window

SHORTEST_RUNTIME = 10.0  # seconds; keeps the briefest jobs from deciding the mean slowdown alone


def bounded_slowdown(wait: np.ndarray, runtime: np.ndarray) -> np.ndarray:
    return np.maximum(1, (wait + runtime) / np.maximum(runtime, SHORTEST_RUNTIME))


def metrics(workload: Workload, pools: Pools, schedule: pd.DataFrame) -> dict[str, float]:
    """Times are seconds. A wait lasts from submission to the start of the attempt that completes."""
    runs = completed_attempts(workload, schedule)
    wait = runs["start"].to_numpy() - workload.submit
    makespan = float(runs["finish"].to_numpy().max() - workload.submit.min())
    return {
        "jobs": len(workload),
        "makespan": makespan,
        "mean_wait": float(wait.mean()),
        "p99_wait": float(np.quantile(wait, 0.99, method="inverted_cdf")),
        "max_wait": float(wait.max()),
        "mean_bounded_slowdown": float(bounded_slowdown(wait, workload.runtime).mean()),
        "utilization": _utilization(workload, pools, runs),
        "failures": len(schedule) - len(runs),
        "dependency_violations": int((schedule["outcome"] == "parents_unfinished").sum()),
    }


def _utilization(workload: Workload, pools: Pools, runs: pd.DataFrame) -> float:
    """Over the makespan, or as much of it as the log covers."""
    start, finish = runs["start"].to_numpy(), runs["finish"].to_numpy()
    since, until = covered_window(workload)
    seconds = workload.runtime
    if since > -np.inf or until < np.inf:
        seconds = np.clip(finish, since, until) - np.clip(start, since, until)
    offered = (min(until, finish.max()) - max(since, workload.submit.min())) * pools.capacity[:, 0].sum()
    return float((seconds * workload.cpu).sum() / offered) if offered > 0 else 0.0
