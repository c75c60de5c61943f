"""What DOS leaves out (its section 5.5): policies in a world other than the one they were made for."""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

import numpy as np
import pandas as pd
from pydantic import Field, PositiveFloat, PositiveInt

from schedlab.base.settings import Settings
from schedlab.platforms.continuum import Continuum
from schedlab.runtime.placement import LearnedPlacement
from schedlab.schedule.scheduler import Scheduler
from schedlab.study.benches.edge import EdgeBench
from schedlab.workload import disturb
from schedlab.workload.scenario import EVALUATION
from schedlab.workload.table import Workload

Change = Literal[
    "none",
    "estimates",
    "cold_starts",
    "jitter",
    "service_burst",
    "cluster_burst",
    "nodes_added",
    "nodes_removed",
    "nodes_slowed",
]
Share = Annotated[float, Field(gt=0, le=1)]


class RobustnessStudy(Settings):
    changes: tuple[Change, ...] = Field(get_args(Change), min_length=1)
    workflows: PositiveInt = 10_000
    loads: tuple[PositiveFloat, ...] = Field((0.8, 1.1), min_length=1)  # of the unchanged platform
    estimate_sigma: PositiveFloat = 1.0  # of the log-normal error: a third are off by more than 2.7 times
    cold_start: PositiveFloat = 5.0  # s
    keep_alive: PositiveFloat = 10.0  # s
    jitter: PositiveFloat = 1.0
    bursts: PositiveInt = 10
    burst_share: Share = 0.3  # of the workflows
    slowed_to: Share = 0.5  # of its speed

    def platform(self, platform: Continuum, change: str) -> Continuum:
        """Changes of nodes fall on each cluster's fastest one. A cluster's only node is not removed."""
        sites, nodes = platform.sites, list(platform.nodes)
        fastest = [int((platform.speeds * (sites == site)).argmax()) for site in range(platform.clusters)]
        if change == "nodes_added":
            nodes += [nodes[index].model_copy(update={"name": None}) for index in fastest]
        elif change == "nodes_removed":
            removed = [index for index in fastest if (sites == sites[index]).sum() > 1]
            nodes = [node for index, node in enumerate(nodes) if index not in removed]
        elif change == "nodes_slowed":
            for index in fastest:
                nodes[index] = nodes[index].model_copy(update={"speed": nodes[index].speed * self.slowed_to})
        delays: dict[str, dict[str, float]] = {
            "cold_starts": {"cold_start": self.cold_start, "keep_alive": self.keep_alive},
            "jitter": {"jitter": self.jitter},
        }
        return platform.model_copy(update={"nodes": tuple(nodes), **delays.get(change, {})})

    def scenario(self, platform: Continuum, change: str, table: pd.DataFrame, seed: int) -> pd.DataFrame:
        rng = np.random.default_rng([seed, 7])
        if change == "estimates":
            return disturb.wrong_estimates(table, self.estimate_sigma, rng)
        if change == "service_burst":
            return disturb.service_burst(table, self.bursts, self.burst_share, rng)
        if change == "cluster_burst":
            homes = platform.homes(Workload(table))
            return disturb.cluster_burst(table, homes, self.bursts, self.burst_share, rng)
        return table


def evaluate(
    table: pd.DataFrame,
    platform: Continuum,
    scheduler: Scheduler,
    study: RobustnessStudy,
    seed: int,
    changes: Iterable[str] | None = None,
) -> pd.DataFrame:
    """A row per change and load. All policies and changes with one seed meet the same workflows and draws.

    Where a model cannot take the changed platform, its row is `refused` and has no metrics.
    """
    trace, rows = EdgeBench.of(table, platform).trace(*EVALUATION), []
    if isinstance(scheduler, LearnedPlacement):
        scheduler = scheduler.model_copy(update={"changed_platform": True})
    for load in study.loads:
        tidy = trace.draw(study.workflows, load, seed)
        for change in study.changes if changes is None else changes:
            scenario = Workload(study.scenario(platform, change, tidy, seed))
            bench = EdgeBench(scenario, study.platform(platform, change), seed)
            refused = isinstance(scheduler, LearnedPlacement) and not scheduler.takes(bench.platform)
            measured = {"workflows": study.workflows} if refused else bench.measure(bench.run(scheduler))
            facts = {"change": change, "load": load, "seed": seed, "trace": scenario.origin.label}
            rows.append(measured | facts | {"refused": refused})
    return pd.DataFrame(rows)
