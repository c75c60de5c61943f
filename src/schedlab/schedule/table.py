"""The schedule table: a row per attempt."""

import numpy as np
import pandas as pd

from schedlab.workload.table import Workload

OUTCOMES = pd.CategoricalDtype(["completed", "no_resources", "parents_unfinished"])
COMPLETED, NO_RESOURCES, PARENTS_UNFINISHED = range(3)


class InvalidSchedule(Exception):
    """A schedule broke a rule, so no metric may be taken from it."""


def schedule_table(
    workload: Workload,
    node: np.ndarray,
    start: np.ndarray,
    finish: np.ndarray,
    *,
    task: np.ndarray | None = None,
    outcome: np.ndarray | None = None,
    **extra: np.ndarray,
) -> pd.DataFrame:
    """By default a completed attempt per task, in row order; else `task` gives each attempt's row."""
    codes = np.zeros(len(node), np.int8) if outcome is None else outcome
    columns = {
        "id": workload.ids if task is None else workload.ids[task],
        "node": node,
        "start": start,
        "finish": finish,
        "outcome": pd.Categorical.from_codes(codes, dtype=OUTCOMES, validate=False),
    }
    if "source_id" in workload.table:  # a scenario numbers its tasks anew
        columns["source_id"] = workload.table["source_id"].array[slice(None) if task is None else task]
    return pd.DataFrame(columns | extra, copy=False)


def completed_attempts(workload: Workload, schedule: pd.DataFrame) -> pd.DataFrame:
    """Each task's one completed attempt, in the workload's row order."""
    completed = (schedule["outcome"] == "completed").to_numpy()
    if completed.all() and workload.ids.equals(pd.Index(schedule["id"])):
        return schedule
    task = workload.ids.get_indexer(schedule["id"])
    if (task < 0).any():
        raise InvalidSchedule(f"task {schedule['id'].iloc[task.argmin()]} is not in the workload")
    runs = np.bincount(task[completed], minlength=len(workload))
    require(workload, runs > 0, "never completed")
    require(workload, runs < 2, "completed more than once")
    return schedule[completed].iloc[np.argsort(task[completed])].reset_index(drop=True)


def require(workload: Workload, holds: np.ndarray, fault: str, task: np.ndarray | None = None) -> None:
    """Name the first task for which a rule does not hold. `task` maps entries to rows, where they differ."""
    if not holds.all():
        entry = int(holds.argmin())
        raise InvalidSchedule(f"task {workload.ids[entry if task is None else task[entry]]} {fault}")
