"""A schedule as arrays to draw, the same for both simulators."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from schedlab.platforms.pools import Pools
from schedlab.report.drawing.axis import Axis
from schedlab.report.findings import deciding
from schedlab.report.metrics import ranked
from schedlab.schedule.table import completed_attempts
from schedlab.study.compare import Comparison

BINS = 160


@dataclass
class Run:
    """One policy's completed attempts, by task."""

    node: np.ndarray
    start: np.ndarray
    finish: np.ndarray


class Activity:
    """The first seed of a comparison. A `unit` is what waits: a job of a pool, or else a workflow."""

    def __init__(self, comparison: Comparison) -> None:
        self.workload, platform = comparison.bench.workload, comparison.bench.platform
        self.trace, self.pooled = self.workload.origin.label, isinstance(platform, Pools)
        self.runs = {
            policy: self.run_of(comparison.schedules[policy])
            for policy in ranked(comparison.metrics, deciding(comparison.metrics)[0]).index
        }
        self.which_seed = ", on the first seed" if comparison.metrics["seed"].nunique() > 1 else ""
        self.capacity = platform.capacity[:, 0]
        if self.pooled:
            self.nodes, self.cores, self.resource = list(platform.pools), self.workload.cpu, "Cores"
        else:
            self.nodes = [
                _node_name(index, node.name, node.cluster) for index, node in enumerate(platform.nodes)
            ]
            self.cores = platform.demands(self.workload)[0]
            self.resource = "Nodes" if platform.one_task_per_node else "Cores"
        self.by_workflow = not self.pooled and len(self.workload.arrival) > 1
        self.noun = "workflow" if self.by_workflow else "job" if self.pooled else "task"
        self.unit = self.workload.workflow if self.by_workflow else np.arange(len(self.workload))
        self.arrival = self.workload.arrival if self.by_workflow else self.workload.submit

    def run_of(self, schedule: pd.DataFrame) -> Run:
        done = completed_attempts(self.workload, schedule)
        return Run(*(done[column].to_numpy() for column in ("node", "start", "finish")))

    @cached_property
    def clock(self) -> Axis:
        end = max(run.finish.max() for run in self.runs.values())
        return Axis.time(self.arrival.min(), end, "the first arrival")

    @cached_property
    def moments(self) -> np.ndarray:
        """The middle of each bin."""
        return self.clock.low + (np.arange(BINS) + 0.5) * (self.clock.high - self.clock.low) / BINS

    def finishes(self, run: Run) -> np.ndarray:
        """By unit."""
        last = np.zeros(len(self.arrival))
        np.maximum.at(last, self.unit, run.finish)
        return last

    def backlog(self, run: Run) -> np.ndarray:
        """By bin: the jobs that wait to start, or the workflows and tasks that have not finished."""
        return self.mean_in_bins(self.arrival, run.start if self.pooled else self.finishes(run))

    def mean_in_bins(
        self, start: np.ndarray, finish: np.ndarray, weight: np.ndarray | float = 1
    ) -> np.ndarray:
        """The mean over each bin of the total weight of the intervals that are open."""
        total, weight = np.zeros(BINS + 1), np.broadcast_to(weight, len(start))
        for times, sign in ((start, 1), (finish, -1)):
            position = self.clock.at(times) * BINS
            whole = position.astype(np.int64)
            # A step up counts fully from its bin on, less the part of that bin which came before it.
            total += sign * np.bincount(whole, weight, BINS + 1).cumsum()
            total -= sign * np.bincount(whole, weight * (position - whole), BINS + 1)
        return total[:BINS].round(6).clip(0)


def _node_name(index: int, name: str | None, cluster: int | str) -> str:
    return name or f"{'cloud' if cluster == 'cloud' else 'node'} {index}"
