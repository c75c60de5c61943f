"""Runs a user's `order` and `place` hooks. The rules that they leave alone stay compiled."""

import math
from numbers import Real
from typing import Any, cast

import numpy as np
import pandas as pd

from schedlab.base.compiled import bound, kernel
from schedlab.base.errors import InputError
from schedlab.base.hooks import Policy, overrides
from schedlab.edge.custom_plan import plan_and_run
from schedlab.edge.model import expected_duration, expected_start, has_room, is_blocked, permitted_range
from schedlab.edge.rules import by_arrival, earliest_finish
from schedlab.edge.setup import new_state
from schedlab.edge.simulator import DONE, ORDER, PLACE, WAIT, advance, commit, finished_schedule
from schedlab.edge.state import State
from schedlab.edge.views import Offer, node_facts, task_views
from schedlab.platforms.continuum import Continuum
from schedlab.workload.table import Workload


def schedule(policy: Policy, workload: Workload, platform: Continuum, seed: int) -> pd.DataFrame:
    state = new_state(workload, platform, seed)
    asks = (overrides(policy, "order"), overrides(policy, "place"))
    if overrides(policy, "plan"):
        if any(asks):
            raise InputError("a plan fixes order and nodes: override `plan`, or `order` and `place`")
        return plan_and_run(policy, workload, platform, state)

    tasks, order, place = task_views(workload, state), policy.order, policy.place
    nodes = node_facts(platform)
    choice, offers = np.zeros(1), np.zeros((len(nodes), 5))
    ask, answer = bound(_next_question, state, asks, choice, offers), cast(Any, choice.data)
    while True:
        decision, row, now, work_left, count = ask()
        if decision == DONE:
            return finished_schedule(workload, state)
        task = tasks[row]
        task.workflow_work = work_left
        if decision == ORDER:
            key = order(task, now)
            if not (type(key) is float or isinstance(key, Real)) or math.isnan(key):
                raise InputError(f"gave task {task.id} the key {key!r}: `order` must return a number")
            answer[0] = float(key)
        else:
            rows = offers[:count].tolist()
            offered = [Offer(*nodes[int(node)], *rest) for node, *rest in rows]
            chosen = place(task, offered.copy(), now)
            if chosen is not None and chosen not in offered:
                raise InputError(
                    f"put task {task.id} on {chosen!r}: `place` must return one of `nodes`, or None"
                )
            answer[0] = WAIT if chosen is None else rows[offered.index(chosen)][0]


@kernel
def _next_question(
    state: State, asks: tuple[bool, bool], choice: np.ndarray, offers: np.ndarray
) -> tuple[int, int, float, float, int]:
    """Commit the last answer, and run to a decision that is the user's. `offers` gets its nodes."""
    clock, answer = state.clock[0], choice[0]
    while True:
        if clock.decision != DONE:
            commit(state, answer)
        decision = advance(state)
        task = clock.task
        if decision == ORDER and not asks[0]:
            answer = by_arrival(state, task, None)
        elif decision == PLACE and (not asks[1] or is_blocked(state, task)):
            answer = earliest_finish(state, task, None)
        else:
            break
    count = 0
    for position in permitted_range(state, task):
        node = state.permitted[position]
        if decision == PLACE and has_room(state, task, node):
            start, room, offer = expected_start(state, task, node), state.nodes[node], offers[count]
            offer[0], offer[1], offer[2] = node, start, start + expected_duration(state, task, node)
            offer[3], offer[4] = room.free_cpu, room.free_memory
            count += 1
    return decision, task, clock.now, state.workflows[state.tasks[task].workflow].work_left, count
