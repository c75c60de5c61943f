"""Slurm's heterogeneous jobs, whose components start together. In a sacct log each is a workflow."""

from dataclasses import replace

import numpy as np
import pandas as pd

from schedlab.platforms.pools import Pools
from schedlab.workload.origin import Origin
from schedlab.workload.table import RESOURCES, Workload, has_components

JOINED = "component joined to its heterogeneous job"


def join_components(table: pd.DataFrame, pools: Pools) -> pd.DataFrame:
    """The components that share a pool as one job, with the first id, all demands and the longest time."""
    if not has_components(table):
        return table
    together = table.groupby([table["workflow"], pools.pool_of(table)], sort=False)
    is_first, is_joined = together.cumcount() == 0, together["id"].transform("size") > 1
    if is_first.all():
        return table
    joined = table.assign(
        **together[["submit", "runtime", "estimate"]].transform("max"),
        **together[table.columns.intersection([*RESOURCES, "node_count"])].transform("sum"),
        components=table["id"].astype("str"),
    )
    job = together.ngroup()[is_joined]
    joined.loc[is_joined, "components"] = joined["components"][is_joined].groupby(job).transform(",".join)
    origin = Origin.of(table)
    repaired = origin.repaired | {JOINED: int(np.sum(~is_first))}
    return replace(origin, repaired=repaired).stamp(joined[is_first].reset_index(drop=True))


def split_components(schedule: pd.DataFrame, workload: Workload) -> pd.DataFrame:
    """The schedule with a row for each component that was joined, under the id that the log gave it."""
    if JOINED not in workload.origin.repaired:
        return schedule
    ids = workload.table["components"].iloc[workload.ids.get_indexer(schedule["id"])].str.split(",")
    column = "source_id" if "source_id" in schedule else "id"
    return schedule.assign(**{column: ids.array}).explode(column, ignore_index=True).astype({column: "str"})


def link_components(jobs: np.ndarray, workload: Workload) -> None:
    """Let the components that are left, each in a pool of its own, await one another in the simulator."""
    if not has_components(workload.table):
        return
    order = pd.Series(np.lexsort((jobs["pool"], workload.workflow)))
    rings = order.groupby(workload.workflow[order])
    jobs["next_component"][order] = rings.shift(-1).fillna(rings.transform("first"))
    jobs["is_gathering"][order] = rings.transform("size") > 1
    jobs["awaited"][order] += rings.cumcount() > 0
