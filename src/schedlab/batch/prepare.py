"""The jobs of a table that a platform can run."""

import numpy as np
import pandas as pd

from schedlab.base.errors import InputError
from schedlab.batch.heterogeneous import join_components
from schedlab.platforms.pools import ANY_PARTITION, NO_POOL, Pools
from schedlab.workload.origin import Origin, with_notes
from schedlab.workload.table import Workload
from schedlab.workload.unfit import LOGS, leave_out


def prepare(table: pd.DataFrame, pools: Pools) -> pd.DataFrame:
    """Leave out, counted, the jobs of unselected partitions and those of a log that fit nowhere."""
    table = join_components(table, pools)
    origin, pool = Origin.of(table), pools.pool_of(table)
    unselected, oversized = pool == NO_POOL, _oversized(table, pools, pool)
    table = with_notes(table, _merges(table, pools, pool) + _unrecorded(table, pools, pool))
    if not (unselected.any() or oversized.any()):
        return table

    workload = Workload(table)
    if origin.format not in LOGS:
        require_fit(workload, pools, pool, among=~unselected)
    kept = leave_out(workload, {"in a partition not selected": unselected, "larger than its pool": oversized})
    if kept.empty:
        raise InputError(f"{origin.name}: {_why_none_is_left(workload, unselected)}")
    return kept


def require_fit(workload: Workload, pools: Pools, pool: np.ndarray, among: np.ndarray | bool = True) -> None:
    """Name the first job that no pool serves, or that is larger than its pool."""
    faulty = ((pool == NO_POOL) | _oversized(workload.table, pools, pool)) & among
    if not faulty.any():
        return
    job = int(faulty.argmax())
    if pool[job] == NO_POOL:
        raise workload.fault(job, "is in a partition that no pool serves")
    demand, capacity = pools.demand(workload)[job], pools.capacity[pool[job]]
    lacking = int(np.argmax(demand > capacity))
    raise workload.fault(
        job,
        f"fits nowhere: it needs {demand[lacking]:g} {pools.resources[lacking]}, and the pool "
        f"{list(pools.pools)[pool[job]]} has {capacity[lacking]:g}",
    )


def _oversized(table: pd.DataFrame, pools: Pools, pool: np.ndarray) -> np.ndarray:
    oversized = np.zeros(len(table), bool)
    for name, capacity in zip(pools.resources, pools.capacity.T, strict=True):
        if name in table and len(table):
            demand = np.asarray(pd.to_numeric(table[name], errors="coerce"), np.float64)
            if not demand.max() <= capacity.min():
                oversized |= (demand > capacity[pool]) & (pool != NO_POOL)
    return oversized


def _merges(table: pd.DataFrame, pools: Pools, pool: np.ndarray) -> list[str]:
    """A note where partitions were merged without being named, as that can shorten waits many times over."""
    if "partition" not in table:
        return []
    return [
        f"{count} partitions share the pool {name}, so a job may use nodes that its partition lacks."
        for index, (name, served) in enumerate(pools.pools.items())
        if ANY_PARTITION in (served.partitions or [])
        and (count := table["partition"][pool == index].nunique()) > 1
    ]


def _unrecorded(table: pd.DataFrame, pools: Pools, pool: np.ndarray) -> list[str]:
    """A note where a pool in use limits what a log does not record. With Slurm's GPUs, that is an error."""
    origin, notes = Origin.of(table), []
    for name, capacity in zip(pools.resources, pools.capacity.T, strict=True):
        if name in table or origin.format not in LOGS:
            continue
        if not np.isin(pool, np.flatnonzero((capacity > 0) & (capacity < np.inf))).any():
            continue
        if (name, origin.format) == ("gpu", "sacct"):
            raise InputError(
                f"{origin.name}: records no GPUs, though the platform has some, so no job would wait for "
                "one. Slurm records them in AllocTRES, and only once slurm.conf has "
                "AccountingStorageTRES=gres/gpu. To compare without GPUs, take `gpu` out of the platform."
            )
        notes.append(f"The log records no {name}, so the platform's {name} limits no job.")
    return notes


def _why_none_is_left(workload: Workload, unselected: np.ndarray) -> str:
    if not unselected.all():
        return "no job fits its pool: give the platform larger capacities"
    partitions = ", ".join(filter(None, workload.codes("partition")[1])) or "none"
    return (
        f"no pool serves any of its partitions ({partitions}). Name a pool after one, list them under "
        f'`partitions`, or write `partitions: ["{ANY_PARTITION}"]` for all'
    )
