"""List scheduling: each workflow is planned whole when it arrives, and the plan is then carried out."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from schedlab.base.compiled import kernel, step
from schedlab.edge.blocked.groups import grouped
from schedlab.edge.model import expected_duration, has_room, permitted_range
from schedlab.edge.planning.calendar import book, earliest_start, empty_calendar, turn_to
from schedlab.edge.setup import new_state
from schedlab.edge.simulator import WAIT, finished_schedule, run
from schedlab.edge.state import NO_NODE, State
from schedlab.engine.heap import ENTRY, pop, push
from schedlab.engine.timeline import Timeline, with_room
from schedlab.platforms.continuum import Continuum
from schedlab.schedule.scheduler import Scheduler
from schedlab.workload.table import Workload


class Preference(NamedTuple):
    """What sets one list scheduler apart from another."""

    rank: np.ndarray  # of the tasks whose parents are planned, the highest goes next
    lookahead: np.ndarray = np.zeros((0, 0))  # [task, choice among its nodes]: added to its finish there
    counts_duration: bool = True  # else the earliest start wins, not the earliest finish
    alone: bool = False  # plan as if no other workflow existed


class Planner(Scheduler):
    """A policy that places a whole workflow when it arrives."""

    def preference(self, state: State) -> Preference:
        raise NotImplementedError

    def schedule(self, workload: Workload, platform: Continuum, seed: int) -> pd.DataFrame:
        state = new_state(workload, platform, seed)
        preference = self.preference(state)
        _plan(state, empty_calendar(state), preference, entries_by_workflow(workload, state))
        return carry_out(workload, state)


def entries_by_workflow(workload: Workload, state: State) -> np.ndarray:
    """The entry tasks, a workflow after another in order of arrival."""
    workflow = workload.workflow[state.arrivals]
    return state.arrivals[np.lexsort((workflow, workload.arrival[workflow]))]


def carry_out(workload: Workload, state: State) -> pd.DataFrame:
    """Start each booked task on its node once its planned time, its inputs and the room all allow."""
    tasks = state.tasks
    instant = (tasks["start"] == tasks["finish"]) & (tasks["runtime"] == 0) & (state.clock["cold_start"] == 0)
    # Tasks of no length take no room, or else a task booked from the same instant on could shut them out.
    tasks["cpu"][instant] = tasks["memory"][instant] = 0
    state.clock["planned"] = True
    state = state._replace(
        **grouped(tasks, tasks["node"].astype(np.int64), np.eye(len(state.nodes), dtype=bool))
    )
    _follow_plan(state)
    return finished_schedule(workload, state)


@kernel
def _plan(state: State, calendar: Timeline, preference: Preference, entries: np.ndarray) -> None:
    planned_parents = np.zeros(len(state.tasks), np.int32)
    heap = np.empty(len(state.tasks) + 1, ENTRY)  # by rank, the tasks whose parents are all planned
    entry = 0
    while entry < len(entries):
        workflow, ready = state.tasks[entries[entry]].workflow, 0
        while entry < len(entries) and state.tasks[entries[entry]].workflow == workflow:
            push(heap, ready, -preference.rank[entries[entry]], 0.0, entries[entry])
            entry, ready = entry + 1, ready + 1
        calendar = with_room(calendar, state.workflows[workflow].unplaced)
        turn_to(state, calendar, state.workflows[workflow].arrival, preference.alone)
        _plan_workflow(state, calendar, preference, heap, ready, planned_parents)


@step
def _plan_workflow(
    state: State,
    calendar: Timeline,
    preference: Preference,
    heap: np.ndarray,
    ready: int,
    planned_parents: np.ndarray,
) -> None:
    """Book the `ready` tasks in the heap, and all that follow them."""
    while ready:
        task = heap[0].task
        pop(heap, ready)
        ready -= 1
        _book_best(state, calendar, preference, task)
        for position in range(state.tasks[task].first_child, state.tasks[task].end_child):
            child = state.edges[state.outgoing[position]].child
            planned_parents[child] += 1
            if planned_parents[child] == state.tasks[child].unfinished_parents:
                push(heap, ready, -preference.rank[child], 0.0, child)
                ready += 1


@step
def _book_best(state: State, calendar: Timeline, preference: Preference, task: int) -> None:
    best, best_start, best_score = NO_NODE, 0.0, np.inf
    for choice, position in enumerate(permitted_range(state, task)):
        node = state.permitted[position]
        rest = expected_duration(state, task, node) if preference.counts_duration else 0.0
        rest += preference.lookahead[task, choice] if len(preference.lookahead) else 0.0
        start = earliest_start(state, calendar, task, node, 0.0, best_score - rest)
        if start + rest < best_score:
            best, best_start, best_score = node, start, start + rest
    book(state, calendar, task, best, best_start)


@step
def _by_planned_start(state: State, task: int, settings: None) -> float:
    return state.tasks[task].start


@step
def _planned_node(state: State, task: int, settings: None) -> int:
    node = state.tasks[task].node
    return node if has_room(state, task, node) else WAIT


@kernel
def _follow_plan(state: State) -> None:
    run(state, _by_planned_start, _planned_node, None)
