"""What hooks are shown on the cloud-edge simulator alone."""

from dataclasses import dataclass
from typing import Any

from schedlab.edge.state import State
from schedlab.engine.views import NodeFacts, Task, labels, task_views
from schedlab.platforms.continuum import Continuum
from schedlab.workload.table import Workload


@dataclass(slots=True, eq=False)
class EdgeTask(Task):
    service: Any
    arrival: float  # of its workflow
    critical_path: float  # of estimates, from its start to its workflow's end

    @property
    def fcfs_key(self) -> float:
        return self.arrival


@dataclass(slots=True, eq=False)
class Slot:
    """A node, and when a task is expected to start and finish there."""

    index: int
    name: str
    speed: float
    cloud: bool
    start: float
    finish: float


def node_facts(platform: Continuum) -> list[NodeFacts]:
    named = enumerate(zip(platform.names, platform.nodes, strict=True))
    return [(index, name, node.speed, node.cluster == "cloud") for index, (name, node) in named]


def edge_tasks(workload: Workload, state: State) -> list[EdgeTask]:
    tasks, arrival = state.tasks, workload.arrival[workload.workflow]
    own = (labels(workload, "service"), arrival.data, tasks["critical_path"].data)
    return task_views(EdgeTask, workload, tasks["cpu"], tasks["memory"], *own)
