"""Orders and placements that several dispatchers share. Each takes (state, task, settings)."""

from typing import Any

import numpy as np

from schedlab.base.compiled import step
from schedlab.edge.model import expected_duration, expected_start, has_room, permitted_range
from schedlab.edge.simulator import WAIT
from schedlab.edge.state import State


@step
def by_arrival(state: State, task: int, settings: Any) -> float:
    """Priority-aware linearization (DOS, equations 3 to 5): ties go to the longest critical path."""
    return state.workflows[state.tasks[task].workflow].arrival


@step
def earliest_finish(state: State, task: int, settings: Any) -> int:
    best, best_finish = WAIT, np.inf
    for position in permitted_range(state, task):
        node = state.permitted[position]
        if has_room(state, task, node):
            finish = expected_start(state, task, node) + expected_duration(state, task, node)
            if finish < best_finish:
                best, best_finish = node, finish
    return best
