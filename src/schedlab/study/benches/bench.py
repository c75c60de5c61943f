"""A workload on a platform, ready for any number of policies."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from schedlab.schedule.scheduler import Scheduler
from schedlab.workload.scenario import Trace
from schedlab.workload.table import Workload


@dataclass
class Bench:
    workload: Workload
    platform: Any
    seed: int = 0

    def run(self, scheduler: Scheduler) -> pd.DataFrame:
        """The policy's schedule. No other way leads to one, so none goes unvalidated."""
        schedule = scheduler.schedule(self.workload, self.platform, self.seed)
        self.validate(schedule)
        return schedule

    def handed_out(self, schedule: pd.DataFrame) -> pd.DataFrame:
        """A schedule as users get it, with the workload's origin."""
        return self.workload.origin.stamp(schedule.copy(deep=False))

    def validate(self, schedule: pd.DataFrame) -> None:
        raise NotImplementedError

    def measure(self, schedule: pd.DataFrame) -> dict[str, float]:
        raise NotImplementedError

    def trace(self, start: float, end: float) -> Trace:
        """Scenarios of the part of the workload between two fractions of the way through it."""
        raise NotImplementedError
