"""The PRIORIS paper's experiment: synthetic jobs on a small machine under background load."""

from typing import Literal, Protocol, Self, runtime_checkable

import numpy as np
import pandas as pd
from pydantic import Field, PositiveFloat, PositiveInt

from schedlab.base.settings import Settings
from schedlab.batch.metrics import metrics
from schedlab.platforms.background import Background
from schedlab.platforms.pools import Pools
from schedlab.schedule.scheduler import Scheduler
from schedlab.schedule.validate_batch import validate
from schedlab.workload.hpc_jobs import MACHINE, HpcJobs
from schedlab.workload.table import Workload

POLICIES = [
    "prioris",
    "fcfs",
    "sjf",
    "fcfs_blind_1",
    "fcfs_blind_2",
    "fcfs_skip",
    "sjf_blind",
    "predictor",
    "prioris_no_metric",
    "prioris_no_promotion",
    "prioris_no_resource_check",
    "prioris_no_anti_starvation",
    "prioris_no_parallelism",
    "prioris_no_patience",
    "prioris_no_reservation",
    "prioris_no_guards",
    "easy",
    "prioris_plus",
]


@runtime_checkable
class Learner(Protocol):
    """A policy that learns from a history before it is judged."""

    def fitted(self, history: HpcJobs, pools: Pools, seed: int) -> Self: ...

    def schedule(self, workload: Workload, platform: Pools, seed: int) -> pd.DataFrame: ...


class PriorisStudy(Settings):
    """`at_once` submits every job at time 0, `poisson` at `load`, and `changed` at once elsewhere."""

    scenarios: list[Literal["at_once", "poisson", "changed"]] = Field(
        default=["at_once", "poisson", "changed"], min_length=1
    )
    load: PositiveFloat = 0.7  # offered to the busiest resource, slots included
    jobs_at_once: PositiveInt | None = 2
    background: Background | None = Background()
    # The load moves from the processors to disk and network. Nothing is trained on this.
    changed_background: Background = Background(peak={"cpu": 0.1, "memory": 0.1, "io": 0.9, "network": 0.9})
    history: HpcJobs = HpcJobs()  # what the failure predictor learns from

    def platform(self, scenario: str) -> Pools:
        background = self.changed_background if scenario == "changed" else self.background
        return Pools.single(MACHINE).at_most(self.jobs_at_once).model_copy(update={"background": background})

    def workload(self, jobs: pd.DataFrame, scenario: str, seed: int) -> Workload:
        at_once = Workload(jobs.assign(submit=0.0))
        if scenario != "poisson":
            return at_once
        pools = self.platform(scenario)
        shares = np.mean(at_once.runtime[:, None] * pools.demand(at_once) / pools.capacity, axis=0)
        mean_gap = max(*shares, at_once.runtime.mean() / (self.jobs_at_once or np.inf)) / self.load
        gaps = np.random.default_rng([seed, len(jobs), 1]).exponential(mean_gap, len(jobs))
        return Workload(jobs.assign(submit=np.round(gaps.cumsum())))


def evaluate(jobs: pd.DataFrame, scheduler: Scheduler, study: PriorisStudy, seed: int) -> pd.DataFrame:
    """A row of metrics for each scenario. Policies that share a seed meet the same arrivals and load."""
    policy: Scheduler | Learner = scheduler
    if isinstance(policy, Learner):
        policy = policy.fitted(study.history, study.platform("at_once"), seed)
    rows = []
    for scenario in study.scenarios:
        workload, pools = study.workload(jobs, scenario, seed), study.platform(scenario)
        schedule = policy.schedule(workload, pools, seed)
        validate(workload, pools, schedule, seed)
        names = {"scenario": scenario, "seed": seed, "trace": workload.origin.label}
        rows.append(names | metrics(workload, pools, schedule))
    return pd.DataFrame(rows)
