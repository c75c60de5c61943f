"""How a compiled simulator asks a user's `order` and `place` hooks, and what it accepts as their answers.

The kernel calls back into Python. That costs a fifth of what it does to return to Python for each decision,
and be called again with all of the simulator's arrays.
"""

import ctypes
from collections.abc import Callable, Sequence
from numbers import Real
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from schedlab.base.compiled import step
from schedlab.base.errors import InputError
from schedlab.base.hooks import Policy, overrides
from schedlab.engine.views import NodeFacts, Offer, Task

DECLINED = -1  # what `ask_place` returns for a task that is to wait

_CHANGING = np.dtype([(name, "f8") for name in ("start", "finish", "free_cpu", "free_memory")])  # of an Offer
_ARGUMENTS = (ctypes.c_int64, ctypes.c_double, ctypes.c_double)  # a task, the time, its `workflow_work`
_Order, _Place = ctypes.CFUNCTYPE(None, *_ARGUMENTS), ctypes.CFUNCTYPE(None, *_ARGUMENTS, ctypes.c_int64)


class Bridge(NamedTuple):
    """What a kernel needs to ask a policy."""

    has_order: bool  # whether the policy overrides the hook
    has_place: bool
    order: Callable[..., None]
    place: Callable[..., None]
    answer: np.ndarray  # one number: the latest key or node. It stays NaN once a hook has failed.
    offered: np.ndarray  # the nodes on offer
    offers: np.ndarray  # [node] of _CHANGING


def run_with_hooks(
    simulate: Callable[[Bridge], None], policy: Policy, tasks: Sequence[Task], nodes: list[NodeFacts]
) -> None:
    """Run a kernel with a bridge to the policy.

    No exception can pass through compiled code. After one, the kernel runs to its end without asking any
    more, and only then is the exception raised.
    """
    arrays = (np.zeros(1), np.zeros(len(nodes), np.int64), np.zeros(len(nodes), _CHANGING))
    views: list[Any] = [array.data for array in arrays]  # quicker than NumPy for single numbers
    answer, offered, changing = views
    read, size = Struct("4d").unpack_from, _CHANGING.itemsize
    make = tuple.__new__  # twice as fast as calling the class
    raised: list[BaseException] = []

    def order(row: int, now: float, workflow_work: float) -> None:
        try:
            task = tasks[row]
            task.workflow_work = workflow_work
            key = policy.order(task, now)
            if not (type(key) is float or isinstance(key, Real)) or key != key:
                raise InputError(f"gave task {task.id} the key {key!r}: `order` must return a number")
            answer[0] = float(key)
        except BaseException as error:
            raised.append(error)

    def place(row: int, now: float, workflow_work: float, count: int) -> None:
        try:
            task, offers = tasks[row], []
            task.workflow_work = workflow_work
            for node in offered[:count]:
                offers.append(make(Offer, nodes[node] + read(changing, node * size)))
            chosen = policy.place(task, offers.copy(), now)
            if chosen is None:
                answer[0] = DECLINED
            elif chosen in offers:
                answer[0] = chosen[0]
            else:
                raise InputError(
                    f"put task {task.id} on {chosen!r}: `place` must return one of `nodes`, or None"
                )
        except BaseException as error:
            raised.append(error)

    overridden = (overrides(policy, "order"), overrides(policy, "place"))
    simulate(Bridge(*overridden, _Order(order), _Place(place), *arrays))
    if np.isnan(answer[0]):
        raise raised[0] if raised else KeyboardInterrupt  # which alone can strike outside a `try`


@step
def ask_order(bridge: Bridge, task: int, now: float, workflow_work: float, default: float) -> float:
    """The task's key."""
    if bridge.has_order and not _has_failed(bridge):
        bridge.answer[0] = np.nan
        bridge.order(task, now, max(0.0, workflow_work))  # a running sum can end just below zero
        if not _has_failed(bridge):
            return bridge.answer[0]
    return default


@step
def offer(
    bridge: Bridge, position: int, node: int, start: float, finish: float, free_cpu: float, free_memory: float
) -> None:
    """Put a node at a position in the list that `ask_place` will show."""
    bridge.offered[position], shown = node, bridge.offers[node]
    shown.start, shown.finish = start, finish
    shown.free_cpu, shown.free_memory = _rounded(free_cpu), _rounded(free_memory)


@step
def ask_place(bridge: Bridge, task: int, now: float, workflow_work: float, count: int) -> int:
    """The node that the policy takes of the `count` on offer, or DECLINED."""
    if not _has_failed(bridge):
        bridge.answer[0] = np.nan
        bridge.place(task, now, max(0.0, workflow_work), count)
    return bridge.offered[0] if _has_failed(bridge) else int(bridge.answer[0])


@step
def _has_failed(bridge: Bridge) -> bool:
    return np.isnan(bridge.answer[0])


@step
def _rounded(amount: float) -> float:
    """Without the errors of the simulator's sums, so that a hook can compare it with a round number."""
    return np.floor(amount * 1e6 + 0.5) / 1e6
