"""Slurm's heterogeneous jobs, whose components start together. In a sacct log each is a workflow."""

from dataclasses import replace

import numpy as np
import pandas as pd

from schedlab.platforms.pools import Pools
from schedlab.workload.origin import Origin
from schedlab.workload.table import RESOURCES


def has_components(table: pd.DataFrame) -> bool:
    return Origin.of(table).format == "sacct" and "workflow" in table and not table["workflow"].is_unique


def join_components(table: pd.DataFrame, pools: Pools) -> pd.DataFrame:
    """The components that share a pool as one job, with all their ids and demands, and the longest time."""
    if not has_components(table):
        return table
    together = table.groupby([table["workflow"], pools.pool_of(table)], sort=False)
    is_first, is_joined = together.cumcount() == 0, together["id"].transform("size") > 1
    if is_first.all():
        return table
    joined = table.assign(
        **together[["submit", "runtime", "estimate"]].transform("max"),
        **together[table.columns.intersection([*RESOURCES, "node_count"])].transform("sum"),
        id=table["id"].astype("str"),
    )
    job = together.ngroup()[is_joined]
    joined.loc[is_joined, "id"] = joined["id"][is_joined].groupby(job).transform(",".join)
    origin = Origin.of(table)
    repaired = origin.repaired | {"component joined to its heterogeneous job": int(np.sum(~is_first))}
    return replace(origin, repaired=repaired).stamp(joined[is_first].reset_index(drop=True))
