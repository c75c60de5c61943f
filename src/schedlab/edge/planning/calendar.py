"""The reservations of a planner: where a task fits among those that were planned before it."""

import numpy as np

from schedlab.base.compiled import step
from schedlab.edge.model import expected_duration, inputs_at
from schedlab.edge.state import State
from schedlab.engine.timeline import (
    Timeline,
    clear,
    earliest_fit,
    empty_timeline,
    forget_before,
    join_at,
    reserve,
    reserve_instant,
)


def empty_calendar(state: State) -> Timeline:
    return empty_timeline(np.column_stack([state.nodes["cpu"], state.nodes["memory"]]), 256)


@step
def turn_to(state: State, calendar: Timeline, now: float, alone: bool) -> None:
    """Drop the past, and for a workflow that is planned `alone` every other reservation too."""
    for index, node in enumerate(state.nodes):
        if alone:
            clear(calendar, index, (node.cpu, node.memory))
        forget_before(calendar, index, now)


@step
def earliest_start(
    state: State, calendar: Timeline, task: int, node: int, after: float, limit: float
) -> float:
    """The task's first gap on a node once its inputs are there, or some time beyond `limit`."""
    planned, length = state.tasks[task], expected_duration(state, task, node)
    after = max(after, inputs_at(state, task, node, False))
    return earliest_fit(calendar, node, (planned.cpu, planned.memory), after, length, limit)


@step
def book(state: State, calendar: Timeline, task: int, node: int, start: float) -> None:
    planned = state.tasks[task]
    planned.node, planned.start, planned.finish = node, start, start + expected_duration(state, task, node)
    if planned.finish > start:
        reserve(calendar, node, (planned.cpu, planned.memory), start, planned.finish)
        join_at(calendar, node, start)
    else:
        reserve_instant(calendar, node, (planned.cpu, planned.memory), start)
