"""The batch simulator's bench."""

from typing import Any, Self

import pandas as pd

from schedlab.base.errors import InputError
from schedlab.batch.heterogeneous import split_components
from schedlab.batch.metrics import metrics
from schedlab.batch.prepare import prepare
from schedlab.platforms.files import load_platform
from schedlab.platforms.pools import Pools, pools_for
from schedlab.platforms.unused import unused_on_pools
from schedlab.schedule.validate_batch import validate
from schedlab.study.benches.bench import Bench
from schedlab.workload.origin import with_notes
from schedlab.workload.scenario import Trace, part, with_services
from schedlab.workload.table import Workload


class BatchBench(Bench):
    @classmethod
    def of(cls, table: pd.DataFrame, platform: Any = None, cpus: int | None = None, seed: int = 0) -> Self:
        if platform is not None and cpus is not None:
            raise InputError("give a platform or cpus, not both")
        workload = Workload(table)
        pools = pools_for(workload, cpus) if platform is None else load_platform(platform)
        if not isinstance(pools, Pools):
            raise InputError("batch policies need a platform with `pools`, and this one has `nodes`")
        kept = prepare(with_services(with_notes(table, unused_on_pools(table, pools))), pools)
        return cls(workload if kept is table else Workload(kept), pools, seed)

    def handed_out(self, schedule: pd.DataFrame) -> pd.DataFrame:
        return super().handed_out(split_components(schedule, self.workload))

    def validate(self, schedule: pd.DataFrame) -> None:
        validate(self.workload, self.platform, schedule, self.seed)

    def measure(self, schedule: pd.DataFrame) -> dict[str, float]:
        return metrics(self.workload, self.platform, schedule)

    def trace(self, start: float, end: float) -> Trace:
        return Trace(Workload(part(self.workload, start, end)), self.platform.capacity[:, 0].sum())
