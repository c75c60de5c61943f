"""What a user's hooks are shown, on either simulator. Nothing here holds a true runtime."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np

from schedlab.workload.table import Workload

NodeFacts = tuple[int, str, float, bool]  # the fields of an `Offer` that never change


@dataclass(slots=True, eq=False)
class Task:
    """The fields that both simulators show. Each adds its own in a subclass."""

    row: int
    id: Any
    workflow: Any
    user: Any
    submit: float
    estimate: float
    cpu: float
    memory: float
    priority: float
    # `estimate * cpu` over its workflow's unfinished tasks, submitted or not. Set before each call of a hook.
    workflow_work: float = field(default=0.0, init=False)

    @property
    def fcfs_key(self) -> float:
        """The time by which its simulator serves first come first."""
        return self.submit


class Offer(NamedTuple):
    """A node or pool that has room for the task now. It is a tuple, as several are made for each decision."""

    index: int  # type: ignore[assignment]
    name: str
    speed: float
    cloud: bool
    start: float
    finish: float  # by the estimate
    free_cpu: float
    free_memory: float  # infinite where none is stated


View = TypeVar("View", bound=Task)


def task_views(
    kind: type[View], workload: Workload, cpu: np.ndarray, memory: np.ndarray, *own: Iterable[Any]
) -> list[View]:
    """One for each row. `own` has a column for each field that `kind` adds to those of `Task`."""
    workflows = workload.table.get("workflow", workload.workflow)
    names = (workload.ids.tolist(), workflows.tolist(), labels(workload, "user"))
    numbers = (workload.submit, workload.estimate, cpu, memory, workload.numbers("priority", 1.0))
    return list(map(kind, range(len(workload)), *names, *(column.data for column in numbers), *own))


def labels(workload: Workload, column: str) -> Iterable[Any]:
    """None stands for an empty cell, and for every cell of a column that is not there."""
    if column not in workload.table:
        return repeat(None)
    return workload.table[column].to_numpy(object, na_value=None)
