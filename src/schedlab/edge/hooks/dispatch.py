"""Runs a user's `order` and `place` hooks. The rules that they leave alone stay compiled."""

import ctypes
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from schedlab.base.compiled import kernel, step
from schedlab.base.errors import InputError
from schedlab.base.hooks import Policy, overrides
from schedlab.edge.dispatching.rules import by_arrival, earliest_finish
from schedlab.edge.hooks.plan import plan_and_run
from schedlab.edge.hooks.views import Offer, Task, node_facts, task_views
from schedlab.edge.model import expected_duration, expected_start, has_room, permitted_range
from schedlab.edge.setup import new_state
from schedlab.edge.simulator import WAIT, finished_schedule, run
from schedlab.edge.state import State
from schedlab.platforms.continuum import Continuum
from schedlab.workload.table import Workload

# The kernel calls back, which costs far less than to return and be called again with the whole state. It
# passes a task, the time, its workflow's unfinished work, and how many nodes it offers: none for `order`.
_Question = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_double, ctypes.c_double, ctypes.c_int64)


class _Dialogue(NamedTuple):
    asks_order: bool
    asks_place: bool
    answer: np.ndarray  # one number: a key, a node or WAIT. NaN once a hook has failed; none is asked again.
    offered: np.ndarray  # the nodes that have room for the task
    start: np.ndarray  # [node]: when the task is expected to start there
    finish: np.ndarray  # [node]


def schedule(policy: Policy, workload: Workload, platform: Continuum, seed: int) -> pd.DataFrame:
    state, nodes = new_state(workload, platform, seed), len(platform.nodes)
    asks = (overrides(policy, "order"), overrides(policy, "place"))
    if overrides(policy, "plan"):
        if any(asks):
            raise InputError("a plan fixes order and nodes: override `plan`, or `order` and `place`")
        return plan_and_run(policy, workload, platform, state)

    dialogue = _Dialogue(*asks, np.zeros(1), np.zeros(nodes, np.int64), np.zeros(nodes), np.zeros(nodes))
    tasks, answer = task_views(workload, state), _view(dialogue.answer)
    order, place = policy.order, _placer(policy, platform, state, dialogue)
    raised: list[BaseException] = []  # none can pass through compiled code

    def ask(row: int, now: float, work_left: float, offers: int) -> None:
        try:
            task = tasks[row]
            task.workflow_work = work_left
            if offers:
                answer[0] = place(task, now, offers)
            elif (type(key := order(task, now)) is float or isinstance(key, Real)) and key == key:
                answer[0] = float(key)
            else:
                raise InputError(f"gave task {task.id} the key {key!r}: `order` must return a number")
        except BaseException as error:
            raised.append(error)

    _run(state, dialogue, _Question(ask))
    if np.isnan(answer[0]):
        raise raised[0] if raised else KeyboardInterrupt  # which alone can strike outside the `try`
    return finished_schedule(workload, state)


def _placer(
    policy: Policy, platform: Continuum, state: State, dialogue: _Dialogue
) -> Callable[[Task, float, int], int]:
    """A call that shows `policy.place` the nodes on offer, and returns the one that it takes, or WAIT."""
    facts, offered = node_facts(platform), _view(dialogue.offered)
    start, finish = _view(dialogue.start), _view(dialogue.finish)
    free_cpu, free_memory = _view(state.nodes["free_cpu"]), _view(state.nodes["free_memory"])
    make = tuple.__new__  # twice as fast as calling the class

    def place(task: Task, now: float, count: int) -> int:
        offers = [
            make(Offer, facts[node] + (start[node], finish[node], free_cpu[node], free_memory[node]))
            for node in offered[:count]
        ]
        chosen = policy.place(task, offers.copy(), now)
        if chosen in offers:
            return chosen[0]
        if chosen is None:
            return WAIT
        raise InputError(f"put task {task.id} on {chosen!r}: `place` must return one of `nodes`, or None")

    return place


def _view(array: np.ndarray) -> Any:
    """Python reads and writes single numbers faster through this than through NumPy."""
    return array.data


@kernel
def _run(state: State, dialogue: _Dialogue, hook: Callable) -> None:
    run(state, _order, _place, (dialogue, hook))


@step
def _order(state: State, task: int, user: tuple[_Dialogue, Callable]) -> float:
    dialogue, hook = user
    if dialogue.asks_order and _is_answered(state, task, dialogue, hook, 0):
        return dialogue.answer[0]
    return by_arrival(state, task, None)


@step
def _place(state: State, task: int, user: tuple[_Dialogue, Callable]) -> int:
    dialogue, hook = user
    offers = _list_offers(state, task, dialogue) if dialogue.asks_place else 0
    if offers and _is_answered(state, task, dialogue, hook, offers):
        return int(dialogue.answer[0])
    return earliest_finish(state, task, None)


@step
def _list_offers(state: State, task: int, dialogue: _Dialogue) -> int:
    offers = 0
    for position in permitted_range(state, task):
        node = state.permitted[position]
        if has_room(state, task, node):
            dialogue.offered[offers], dialogue.start[node] = node, expected_start(state, task, node)
            dialogue.finish[node] = dialogue.start[node] + expected_duration(state, task, node)
            offers += 1
    return offers


@step
def _is_answered(state: State, task: int, dialogue: _Dialogue, hook: Callable, offers: int) -> bool:
    if not np.isnan(dialogue.answer[0]):
        dialogue.answer[0] = np.nan
        hook(task, state.clock[0].now, state.workflows[state.tasks[task].workflow].work_left, offers)
    return not np.isnan(dialogue.answer[0])
