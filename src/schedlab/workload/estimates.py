"""Estimates for the tasks that state none, from what a scheduler could know."""

from dataclasses import replace

import pandas as pd

from schedlab.workload.origin import Origin

NO_LIMIT = 365 * 86400.0  # what Slurm's backfilling expects of a job that may run for ever


def fill_estimates(table: pd.DataFrame) -> pd.DataFrame:
    """Give each gap the longest estimate of its partition, which stands for the partition's limit.

    No runtime is read, so none can reach a policy. SWF has its limits by queue, which is `qos` here.
    """
    estimate = table["estimate"]
    if not (gaps := int(estimate.isna().sum())):
        return table
    if peers := next((column for column in ("partition", "qos") if column in table), None):
        estimate = estimate.fillna(estimate.groupby(table[peers].array).transform("max"))
    value, repair = (estimate.max(), "the longest stated") if estimate.count() else (NO_LIMIT, "a year")
    origin = Origin.of(table)
    origin = replace(origin, repaired=origin.repaired | {f"no estimate, so {repair}": gaps})
    return origin.stamp(table.assign(estimate=estimate.fillna(value)))
