"""The cloud-edge simulator's bench."""

from functools import cached_property
from typing import Any, Self

import pandas as pd

from schedlab.base.errors import InputError
from schedlab.edge.metrics import lower_bound, metrics
from schedlab.edge.scenarios import trace_on, workload_on
from schedlab.platforms.files import continuum_for
from schedlab.schedule.validate_edge import validate
from schedlab.study.benches.bench import Bench
from schedlab.workload.origin import Origin
from schedlab.workload.scenario import Trace


class EdgeBench(Bench):
    @classmethod
    def of(cls, table: pd.DataFrame, platform: Any = None, cpus: int | None = None, seed: int = 0) -> Self:
        if cpus is not None:
            raise InputError("cpus sizes a batch pool. Give cloud-edge policies a platform file instead.")
        platform = continuum_for(Origin.of(table), platform)
        return cls(workload_on(table, platform), platform, seed)

    @cached_property
    def lower_bound(self) -> float:
        return lower_bound(self.workload, self.platform, self.seed)

    def validate(self, schedule: pd.DataFrame) -> None:
        validate(self.workload, self.platform, schedule, self.seed)

    def measure(self, schedule: pd.DataFrame) -> dict[str, float]:
        return metrics(self.workload, self.platform, schedule, self.lower_bound)

    def trace(self, start: float, end: float) -> Trace:
        return trace_on(self.workload, self.platform, start, end)
