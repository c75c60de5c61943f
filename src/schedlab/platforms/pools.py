"""The batch platform: pools of resources, and which jobs each serves."""

from typing import Self

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from schedlab.base.errors import InputError
from schedlab.base.settings import Settings
from schedlab.platforms.background import Background
from schedlab.workload.parsing.lists import label
from schedlab.workload.table import RESOURCES, Workload

ANY_PARTITION = "*"
NO_POOL = -1


class Pool(Settings):
    """Capacities in the workload's units. A resource without one is ignored."""

    cpu: PositiveFloat
    memory: NonNegativeFloat | None = None
    gpu: NonNegativeFloat | None = None
    io: NonNegativeFloat | None = None
    network: NonNegativeFloat | None = None
    partitions: list[str] | None = None  # by default the one of the pool's name; "*" is all that are left


class Pools(Settings):
    """The platform, and the schema of its YAML file. A schedule's `node` is a pool's position here."""

    pools: dict[str, Pool] = Field(min_length=1)
    jobs_at_once: PositiveInt | None = None  # in each pool
    background: Background | None = None

    @model_validator(mode="after")
    def _one_pool_per_partition(self) -> Self:
        served = [partition for partition, _ in self._served()]
        if repeated := {partition for partition in served if served.count(partition) > 1}:
            raise ValueError(f"the partition {min(repeated)} is served twice: give it to one pool")
        return self

    @classmethod
    def single(cls, capacity: dict[str, float], source: str = "capacity") -> Self:
        """One pool that serves every job."""
        return cls.checked({"pools": {"all": capacity | {"partitions": [ANY_PARTITION]}}}, source)

    @property
    def resources(self) -> list[str]:
        """Those that some pool limits, `cpu` first."""
        pools = self.pools.values()
        return [name for name in RESOURCES if any(getattr(pool, name) is not None for pool in pools)]

    @property
    def capacity(self) -> np.ndarray:
        """[pool, resource], infinite where none is stated."""
        stated = [[getattr(pool, name) for name in self.resources] for pool in self.pools.values()]
        return np.nan_to_num(np.array(stated, np.float64), nan=np.inf)

    def at_most(self, jobs_at_once: int | None) -> Self:
        """This platform, with the lower of its own limit and the one given."""
        limits = [limit for limit in (self.jobs_at_once, jobs_at_once) if limit]
        return self.model_copy(update={"jobs_at_once": min(limits, default=None)})

    def pool_of(self, table: pd.DataFrame) -> np.ndarray:
        """The pool of each row, or NO_POOL where none serves its partition."""
        served = dict(self._served())
        if len(self.pools) == 1 and (ANY_PARTITION in served or "partition" not in table):
            return np.zeros(len(table), np.int32)
        rest = served.get(ANY_PARTITION, NO_POOL)
        if "partition" not in table:
            return np.full(len(table), rest, np.int32)
        codes, partitions = pd.factorize(table["partition"], use_na_sentinel=False)
        return np.array([served.get(label(partition), rest) for partition in partitions], np.int32)[codes]

    def demand(self, workload: Workload) -> np.ndarray:
        """[job, resource]."""
        others = [workload.numbers(name, 0.0) for name in self.resources[1:]]
        return np.column_stack([workload.cpu, *others])

    def _served(self) -> list[tuple[str, int]]:
        return [
            (partition, index)
            for index, (name, pool) in enumerate(self.pools.items())
            for partition in pool.partitions or [name]
        ]


def pools_for(workload: Workload, cpus: int | None = None) -> Pools:
    """One pool: the machine that the file describes, with `cpus` cores if that is given."""
    origin = workload.origin
    capacity = origin.capacity | ({} if cpus is None else {"cpu": cpus})
    if "cpu" in capacity:
        return Pools.single(capacity, origin.name)
    lines = [
        f"  {name}: {{{', '.join(f'{resource}: {peak:.10g}' for resource, peak in peaks.items())}}}"
        for name, peaks in peak_use(workload).items()
    ]
    raise InputError(
        f"{origin.name} does not say how large its machine is. Give --cpus N for one pool, or a platform "
        "file with a pool for each partition. The peak use below is only a hint: a partition may be larger, "
        "or share its nodes with another.\npools:\n" + "\n".join(lines)
    )


def peak_use(workload: Workload) -> dict[str, dict[str, float]]:
    """By partition and resource, with the waits that the log recorded, or else with none."""
    start = workload.submit + workload.numbers("recorded_wait", 0.0)
    demands = {name: workload.numbers(name, 0.0) for name in RESOURCES if name in workload.table}
    codes, partitions = workload.codes("partition")
    peaks = {}
    for code, partition in enumerate(partitions):
        jobs = codes == code
        order = np.argsort(np.append((start + workload.runtime)[jobs], start[jobs]), kind="stable")
        peaks[partition or "all"] = {
            name: float(np.ceil(np.append(-demand[jobs], demand[jobs])[order].cumsum().max().round(6)))
            for name, demand in demands.items()
        }
    return peaks
