"""Placement by price: a node costs the time to finish there, plus a charge for the room that the task takes.

The backlog is the time that the platform needs for the other tasks that have found no room and still wait.
Under a backlog, the mean makespan turns on how much work gets through. So tasks that can afford it are
pushed to nodes that the widest tasks cannot use, and room for those is kept whole. With no backlog every
charge is zero, which leaves earliest finish. `least_work_plus` sets the terms by rule, and `dos_plus`
learns them.
"""

from typing import NamedTuple

import numpy as np

from schedlab.base.compiled import kernel, step
from schedlab.edge.model import expected_duration, expected_start, has_room, is_blocked, permitted_range
from schedlab.edge.simulator import WAIT, run
from schedlab.edge.state import State
from schedlab.engine.records import record_type

# Each task's terms. All but `order` are given as logarithms.
TERMS = (
    "order",  # added to the logarithm of its workflow's unfinished work
    "patience",  # seconds that it waits for a better node, per second that it would gain there
    "room",  # the charge for cores on a node that the widest tasks can use,
    "idling",  # for holding those while its inputs travel,
    "splitting",  # for taking the cores that a widest task would have fitted,
    "speed",  # and for cores on a fast node
)
# The terms that all tasks share, as logarithms too.
SHARED = (
    "charge_backlog",  # seconds of backlog at which charges reach half their height
    "wait_backlog",  # and patience
    "least_gain",  # seconds that are not worth waiting for
    "least_gain_share",  # and the share of the price
)
MOST_WAITING = 32  # tasks that have room and wait; each is offered at every instant, so this bounds the cost
ROUNDING = 1e-3  # core-seconds that a running sum may be off by

_TERMS, _SHARED = np.dtype([(name, "f4") for name in TERMS]), np.dtype([(name, "f8") for name in SHARED])
_PLATFORM = record_type(
    ("power", "f8"),  # cores times speed, over the nodes that are not unlimited
    ("fastest", "f8"),  # the highest speed of a node
    ("widest", "f8"),  # the most cores among the tasks so far
    ("blocked_work", "f8"),  # of the tasks that have found no room and still wait
)


class _Market(NamedTuple):
    terms: np.ndarray  # _TERMS by task: the values, no longer their logarithms
    shared: np.ndarray  # one _SHARED, likewise
    platform: np.ndarray  # one _PLATFORM
    widest: np.ndarray  # by node: the most cores among the tasks so far that may run there
    ready_at: np.ndarray  # by task: when it became ready


def dispatch_by_price(state: State, terms: np.ndarray, shared: np.ndarray) -> None:
    """Run a simulation to its end, with `terms[task, term]` and `shared[term]`."""
    cores, speed = state.nodes["cpu"], state.nodes["speed"]
    platform = np.array([((cores * speed)[cores < np.inf].sum() + 1e-9, speed.max(), 1e-9, 0.0)], _PLATFORM)
    factors = np.exp(np.minimum(terms, 30), dtype=np.float32, order="C")
    factors[:, 0] = terms[:, 0]
    market = _Market(
        terms=factors.view(_TERMS)[:, 0],
        shared=np.exp(shared, dtype=np.float64).view(_SHARED),
        platform=platform,
        widest=np.full(len(cores), 1e-9),
        ready_at=np.zeros(len(terms)),
    )
    _run(state, market)


@kernel
def _run(state: State, market: _Market) -> None:
    run(state, _order, _cheapest, market)


@step
def _order(state: State, row: int, market: _Market) -> float:
    task = state.tasks[row]
    market.ready_at[row] = state.clock[0].now
    market.platform[0].widest = max(market.platform[0].widest, task.cpu)
    for position in permitted_range(state, row):
        node = state.permitted[position]
        market.widest[node] = max(market.widest[node], task.cpu)
    return np.log1p(max(state.workflows[task.workflow].work_left, 0.0)) + market.terms[row].order


@step
def _cheapest(state: State, row: int, market: _Market) -> int:
    """The cheapest node with room, unless a full one is enough cheaper to wait for."""
    task, platform = state.tasks[row], market.platform[0]
    work = task.estimate * task.cpu
    if is_blocked(state, row):
        platform.blocked_work += 0.0 if task.blocked else work
        return WAIT
    clock, shared = state.clock[0], market.shared[0]
    others = platform.blocked_work - (work if task.blocked else 0.0)
    backlog = others / platform.power if others > ROUNDING else 0.0
    pressure = backlog / (backlog + shared.charge_backlog)
    best, best_price, full_price = WAIT, np.inf, np.inf
    for position in permitted_range(state, row):
        node = state.permitted[position]
        price = _price(state, row, node, pressure, market)
        if not has_room(state, row, node):
            full_price = min(full_price, price)
        elif price < best_price:
            best, best_price = node, price
    gain = best_price - full_price * (1 + shared.least_gain_share) - shared.least_gain
    patience = market.terms[row].patience * backlog / (backlog + shared.wait_backlog)
    if gain * patience > clock.now - market.ready_at[row] and clock.deferred < MOST_WAITING:
        return WAIT
    platform.blocked_work = others
    return best


@step
def _price(state: State, row: int, node: int, pressure: float, market: _Market) -> float:
    cpu, terms = state.tasks[row].cpu, market.terms[row]
    host, platform = state.nodes[node], market.platform[0]
    delay = expected_start(state, row, node) - state.clock[0].now
    held, speed = delay + expected_duration(state, row, node), host.speed / platform.fastest
    widest = market.widest[node]
    charge = terms.speed * speed * cpu * held
    if widest == platform.widest:
        charge += cpu * (terms.room * held + terms.idling * delay)
    if host.free_cpu - widest * np.floor(host.free_cpu / widest) < cpu <= host.free_cpu:
        charge += terms.splitting * (widest - cpu) * held
    return held + pressure * speed * charge / platform.widest
