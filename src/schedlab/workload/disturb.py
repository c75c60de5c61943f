"""Untidy versions of a scenario: wrong estimates, and bursts on one service or one cluster."""

import numpy as np
import pandas as pd

from schedlab.workload.table import Workload


def wrong_estimates(table: pd.DataFrame, sigma: float, rng: np.random.Generator) -> pd.DataFrame:
    """Each estimate times a log-normal factor of median 1. The true runtimes stay."""
    return table.assign(estimate=Workload(table).estimate * rng.lognormal(0, sigma, len(table)))


def cluster_burst(
    table: pd.DataFrame, homes: np.ndarray, bursts: int, share: float, rng: np.random.Generator
) -> pd.DataFrame:
    """All the workflows of a burst arrive at one cluster. The others keep their `homes`."""
    workload, homes = Workload(table), homes.copy()
    for members in _bursts(workload, bursts, share, rng):
        homes[members] = rng.choice(homes.max() + 1)
    return table.assign(home=homes[workload.workflow])


def service_burst(table: pd.DataFrame, bursts: int, share: float, rng: np.random.Generator) -> pd.DataFrame:
    """All the tasks of a burst need one service, and take its footprint.

    Runtimes are scaled so that each burst holds the same work as before, which keeps the offered load.
    """
    workload = Workload(table)
    service = workload.codes("service")[0]
    like, stretch = np.arange(len(table)), np.ones(len(table))  # the task whose footprint each one takes
    for members in _bursts(workload, bursts, share, rng):
        tasks = np.flatnonzero(np.isin(workload.workflow, members))
        like[tasks] = (service == rng.integers(service.max() + 1)).argmax()
        before, after = (workload.runtime[tasks] @ workload.cpu[rows] for rows in (tasks, like[tasks]))
        stretch[tasks] = before / after if before and after else 1.0
    footprint = {name: table[name].array[like] for name in ("service", "cpu", "memory") if name in table}
    times = {name: table[name] * stretch for name in table if str(name).startswith(("runtime", "estimate"))}
    return table.assign(**footprint, **times)


def _bursts(workload: Workload, bursts: int, share: float, rng: np.random.Generator) -> list[np.ndarray]:
    """Runs of consecutive workflows that hold `share` of them all: one in each of `bursts` equal periods."""
    runs = []
    for period in np.array_split(np.argsort(workload.arrival, kind="stable"), bursts):
        length = round(share * len(period))
        first = rng.integers(len(period) - length + 1)
        runs.append(period[first : first + length])
    return runs
