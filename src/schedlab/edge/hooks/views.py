"""What a user's hooks are shown. Nothing here holds a true runtime."""

from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple

from schedlab.edge.state import State
from schedlab.platforms.continuum import Continuum
from schedlab.workload.table import Workload


@dataclass(slots=True, eq=False)
class Task:
    row: int
    id: Any
    submit: float
    estimate: float
    cpu: float
    memory: float
    priority: float
    user: Any
    service: Any
    workflow: Any
    arrival: float  # of its workflow
    critical_path: float  # of estimates, from its start to its workflow's end
    workflow_work: float  # its workflow's unfinished estimate * cpu


@dataclass(slots=True, eq=False)
class Slot:
    """A node, and when a task is expected to start and finish there."""

    index: int
    name: str
    speed: float
    cloud: bool
    start: float
    finish: float


class Offer(NamedTuple):
    """A node that has room for the task now. It is a tuple, as several are made for each decision."""

    index: int  # type: ignore[assignment]
    name: str
    speed: float
    cloud: bool
    start: float
    finish: float
    free_cpu: float
    free_memory: float


def node_facts(platform: Continuum) -> list[tuple[int, str, float, bool]]:
    """The first fields of each node's `Slot` or `Offer`."""
    named = enumerate(zip(platform.names, platform.nodes, strict=True))
    return [(index, name, node.speed, node.cluster == "cloud") for index, (name, node) in named]


def task_views(workload: Workload, state: State) -> list[Task]:
    table, tasks, workflow = workload.table, state.tasks, workload.workflow
    priority = workload.numbers("priority", 1.0)
    own = (workload.submit, workload.estimate, tasks["cpu"], tasks["memory"], priority)
    labels = [table[name].tolist() if name in table else repeat(None) for name in ("user", "service")]
    labels.append(table.get("workflow", workflow).tolist())
    shared = (workload.arrival[workflow], tasks["critical_path"], state.workflows["work_left"][workflow])
    columns = (*(column.data for column in own), *labels, *(column.data for column in shared))
    return list(map(Task, range(len(workload)), workload.ids.tolist(), *columns))
