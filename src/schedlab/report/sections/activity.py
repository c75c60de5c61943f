"""A schedule as arrays to draw, the same for both simulators."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from schedlab.platforms.continuum import Node
from schedlab.platforms.pools import Pools
from schedlab.report.charts.axes import scale
from schedlab.report.findings import deciding
from schedlab.report.metrics import ranked
from schedlab.schedule.table import completed_attempts
from schedlab.study.compare import Comparison

BINS, MOST_PANELS = 160, 6
Run = np.recarray  # by task: the node, start and finish of its completed attempt
_UNITS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}


class Clock:
    """Time from `start` to `end`, in the unit that suits."""

    def __init__(self, start: float, end: float) -> None:
        span = end - start or 1.0
        unit = next((unit for unit, seconds in _UNITS.items() if span > 5 * seconds), "seconds")
        self.start, self.seconds = start, _UNITS[unit]
        self.length, self.label = span / self.seconds, f"time ({unit})"

    def at(self, times: np.ndarray) -> np.ndarray:
        return ((times - self.start) / self.seconds).clip(0, self.length)

    def across(self, axes: Axes) -> None:
        scale(axes, "x")
        axes.set(xlabel=self.label, xlim=(0, self.length))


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
            self.nodes = [_name(index, node) for index, node in enumerate(platform.nodes)]
            self.cores = platform.demands(self.workload)[0]
            self.resource = "Nodes" if platform.one_task_per_node else "Cores"
        self.by_workflow = not self.pooled and len(self.workload.arrival) > 1
        self.noun = "workflow" if self.by_workflow else "job" if self.pooled else "task"
        self.unit = self.workload.workflow if self.by_workflow else np.arange(len(self.workload))
        self.arrival = self.workload.arrival if self.by_workflow else self.workload.submit
        end = max(run.finish.max() for run in self.runs.values())
        self.clock = Clock(self.arrival.min(), end)
        self.moments = (np.arange(BINS) + 0.5) * self.clock.length / BINS  # the middle of each bin

    def run_of(self, schedule: pd.DataFrame) -> Run:
        return completed_attempts(self.workload, schedule)[["node", "start", "finish"]].to_records(False)

    def names(self, units: np.ndarray) -> list[str]:
        named = self.by_workflow and "workflow" in self.workload.table
        ids = self.workload.table["workflow"].array if named else self.workload.ids
        return [str(ids[np.argmax(self.unit == unit)]) for unit in units]

    def finishes(self, run: Run) -> np.ndarray:
        """By unit."""
        last = np.zeros(len(self.arrival))
        np.maximum.at(last, self.unit, run.finish)
        return last

    def backlog(self, run: Run) -> np.ndarray:
        """By bin: the jobs that wait to start, or the workflows and tasks that have not finished."""
        return self.mean_in_bins(self.arrival, run.start if self.pooled else self.finishes(run))

    def mean_in_bins(self, start: np.ndarray, finish: np.ndarray, weight: ArrayLike = 1) -> np.ndarray:
        """The mean over each bin of the total weight of the intervals that are open."""
        total, weight = np.zeros(BINS + 1), np.broadcast_to(weight, len(start))
        for times, sign in ((start, 1), (finish, -1)):
            position = self.clock.at(times) / self.clock.length * BINS
            whole = position.astype(np.int64)
            # A step up counts fully from its bin on, less the part of that bin which came before it.
            total += sign * np.bincount(whole, weight, BINS + 1).cumsum()
            total -= sign * np.bincount(whole, weight * (position - whole), BINS + 1)
        return total[:BINS].round(6).clip(0)


def _name(index: int, node: Node) -> str:
    return node.name or f"{'cloud' if node.cluster == 'cloud' else 'node'} {index}"
