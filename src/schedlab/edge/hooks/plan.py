"""Runs a user's `plan` hook: it books each workflow into a calendar that allows only legal reservations."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from schedlab.base.compiled import kernel
from schedlab.base.errors import InputError
from schedlab.base.hooks import Policy
from schedlab.edge.hooks.views import EdgeTask, Slot, edge_tasks, node_facts
from schedlab.edge.model import expected_duration, permitted_range
from schedlab.edge.planning.calendar import book, earliest_start, empty_calendar, turn_to
from schedlab.edge.planning.planner import carry_out
from schedlab.edge.planning.ranks import mean_delays
from schedlab.edge.state import State
from schedlab.engine.timeline import Timeline, with_room
from schedlab.engine.views import Task
from schedlab.platforms.continuum import Continuum
from schedlab.workload.table import Workload


@dataclass(frozen=True)
class Workflow:
    id: Any
    arrival: float
    tasks: list[EdgeTask]  # parents before children
    parents: dict[Task, dict[Task, float]]  # each with the edge's delay, averaged over pairs of nodes
    children: dict[Task, dict[Task, float]]  # likewise


class Calendar:
    """The reservations of every workflow so far."""

    def __init__(self, state: State, platform: Continuum) -> None:
        self._state, self._timeline, self._nodes = state, empty_calendar(state), node_facts(platform)
        self._unbooked: dict[Task, dict[Task, float]] = {}  # to its parents

    def durations(self, task: Task) -> list[float]:
        """The task's expected duration on each node that may run it."""
        return _durations(self._state, task.row)

    def slots(self, task: Task, after: float = 0.0) -> list[Slot]:
        """The first gap, from `after` on, on each node that may run the task."""
        return [Slot(*self._nodes[node], start, finish) for node, start, finish in self._gaps(task, after)]

    def reserve(self, task: Task, slot: Slot) -> None:
        """Book the task into one of its slots."""
        free = [(node, start) for node, start, _ in self._gaps(task, getattr(slot, "start", 0.0))]
        if not isinstance(slot, Slot) or (slot.index, slot.start) not in free or slot.start == np.inf:
            raise InputError(f"booked task {task.id} into {slot!r}, which is not one of its free slots")
        _book(self._state, self._timeline, task.row, slot.index, float(slot.start))
        del self._unbooked[task]

    def is_booked(self, task: Task) -> bool:
        """Whether a task of the workflow in hand has its slot."""
        return task not in self._unbooked

    def _gaps(self, task: Task, after: float) -> list[tuple[int, float, float]]:
        if self.is_booked(task):
            raise InputError(f"task {task.id} is booked already, or is not of this workflow")
        for parent in self._unbooked[task]:
            if parent in self._unbooked:
                raise InputError(f"task {task.id} cannot be planned before its parent {parent.id} is booked")
        return _gaps(self._state, self._timeline, task.row, float(after))

    def _fill(self, policy: Policy, workflow: Workflow) -> None:
        self._timeline = _opened(self._state, self._timeline, workflow.arrival, len(workflow.tasks))
        self._unbooked = {task: dict(parents) for task, parents in workflow.parents.items()}
        policy.plan(workflow, self)
        if self._unbooked:
            raise InputError(f"left task {next(iter(self._unbooked)).id} out of its plan")


def plan_and_run(policy: Policy, workload: Workload, platform: Continuum, state: State) -> pd.DataFrame:
    tasks, graph, calendar = edge_tasks(workload, state), workload.graph, Calendar(state, platform)
    members: list[list[EdgeTask]] = [[] for _ in workload.arrival]
    for row in graph.topological:
        members[workload.workflow[row]].append(tasks[row])
    parents: dict[Task, dict[Task, float]] = {task: {} for task in tasks}
    children: dict[Task, dict[Task, float]] = {task: {} for task in tasks}
    for parent, child, delay in zip(graph.parent, graph.child, mean_delays(state).tolist(), strict=True):
        parents[tasks[child]][tasks[parent]] = children[tasks[parent]][tasks[child]] = delay
    for index in np.argsort(workload.arrival, kind="stable"):
        own, work = members[index], float(state.workflows["work_left"][index])
        for task in own:
            task.workflow_work = work
        links = ({task: linked[task] for task in own} for linked in (parents, children))
        calendar._fill(policy, Workflow(own[0].workflow, own[0].arrival, own, *links))
    return carry_out(workload, state)


@kernel
def _opened(state: State, calendar: Timeline, now: float, tasks: int) -> Timeline:
    turn_to(state, calendar, now, False)
    return with_room(calendar, tasks)


@kernel
def _durations(state: State, task: int) -> list[float]:
    return [expected_duration(state, task, state.permitted[place]) for place in permitted_range(state, task)]


@kernel
def _gaps(state: State, calendar: Timeline, task: int, after: float) -> list[tuple[int, float, float]]:
    gaps = []
    for position in permitted_range(state, task):
        node = state.permitted[position]
        start = earliest_start(state, calendar, task, node, after, np.inf)
        gaps.append((node, start, start + expected_duration(state, task, node)))
    return gaps


@kernel
def _book(state: State, calendar: Timeline, task: int, node: int, start: float) -> None:
    book(state, calendar, task, node, start)
