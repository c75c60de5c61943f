"""PRIORIS (Goyal and Pavithra, I2CACIS 2025). `docs/prioris.md` says which rules are the paper's."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from schedlab.base.compiled import kernel, step
from schedlab.batch.ordering.priority_metric import ByPriorityMetric
from schedlab.batch.queue.backfill_window import empty_window, open_window
from schedlab.batch.queue.ranking import add_ranked, job_at, join_tail, move_up
from schedlab.batch.queue.waiting import (
    Queue,
    add,
    contains,
    empty_queue,
    first_fit_in_subqueue,
    head_of_subqueue,
    hold,
    length,
    release,
    remove,
)
from schedlab.batch.run import begin, run
from schedlab.batch.simulator import advance, attempt, has_slot, newly_ready, newly_submitted, within
from schedlab.batch.state import NO_JOB, Simulation
from schedlab.engine.integers import signed
from schedlab.engine.records import filled, record_type
from schedlab.platforms.pools import Pools
from schedlab.workload.table import Workload

PROMOTION = record_type(
    ("time", "f8"),  # when it is due
    ("parent", "i8"),  # the job that moves up
    ("places", "i8"),  # by how many
)
COUNTS = record_type(
    ("cycles", "i8"),  # of scheduling: one for each instant
    ("promotions", "i8"),  # that have come due
    ("past_patience", "i8"),  # the jobs of `by_age` that were submitted longer ago than the patience
    ("entered_waiting", "i8"),  # the jobs that have entered a waiting queue
)
POOL = record_type(
    ("main", "u4"),  # the subqueue that is its main queue
    ("waiting", "u4"),  # and its waiting queue
    ("reserved", "i8"),  # the job for which it holds resources back, or NO_JOB
)


class _Rules(NamedTuple):
    """The settings of the same names in `Prioris`."""

    anti_starvation: bool
    push_downs: int
    waiting_first_every: int
    patience: float
    reservation: bool


class _State(NamedTuple):
    counts: np.ndarray  # one COUNTS
    pools: np.ndarray  # POOL
    keys: np.ndarray  # [job]: minus its metric
    demand: (
        np.ndarray
    )  # [job, resource]: what is checked before it starts; without the resource check, a slot
    push_downs: np.ndarray  # [job]: how often it has been passed over
    by_age: np.ndarray  # jobs by submission, then by key
    promotions: np.ndarray  # PROMOTION, by time
    room: np.ndarray  # [resource]: what is free, less what the reserved job needs
    window: np.ndarray  # that room, for a search of the queue


class Prioris(ByPriorityMetric):
    """A queue by the Calculated Priority Metric, with four mechanisms and two guards against starvation."""

    promotion: NonNegativeFloat = 1.0  # places that a parent moves up per second of its dependent's estimate
    resource_check: bool = True
    anti_starvation: bool = True  # the waiting queue, which `patience` and `reservation` need too
    push_downs: NonNegativeInt = 3  # after more than these a job enters the waiting queue
    waiting_first_every: PositiveInt = 4  # cycles
    jobs_at_once: PositiveInt | None = None  # below the platform's limit, which in the paper's study is 2
    patience: PositiveFloat | None = 86_400.0  # after more seconds than these a job enters the waiting queue
    reservation: bool = True  # for the first ready job of the waiting queue, when that queue goes first

    def unused(self, table: pd.DataFrame) -> list[str]:
        waiting_queue = ("push_downs", "waiting_first_every", "patience")
        return [] if self.anti_starvation else self.without_effect("anti_starvation is off", *waiting_queue)

    def schedule(self, workload: Workload, platform: Pools, seed: int) -> pd.DataFrame:
        sim = begin(workload, platform.at_most(self.jobs_at_once), seed)
        pool = np.arange(len(sim.free))
        demand = sim.demand if self.resource_check else np.tile(sim.slot, (len(workload), 1))
        queue = empty_queue(sim, np.append(pool, pool), demand=demand)
        keys = -self.priority_metric(workload, platform)
        state = _State(
            counts=np.zeros(1, COUNTS),
            pools=filled(POOL, len(pool), main=pool, waiting=len(pool) + pool, reserved=NO_JOB),
            keys=keys,
            demand=demand,
            push_downs=np.zeros(len(workload), np.int64),
            by_age=np.lexsort([keys, workload.submit]),
            promotions=self._promotions(workload),
            room=np.empty(sim.free.shape[1]),
            window=empty_window(sim),
        )
        rules = _Rules(
            anti_starvation=self.anti_starvation,
            push_downs=self.push_downs,
            waiting_first_every=self.waiting_first_every,
            patience=self.patience if self.patience and self.anti_starvation else np.inf,
            reservation=self.reservation,
        )
        return run(workload, sim, _serve, queue, state, rules)

    def _promotions(self, workload: Workload) -> np.ndarray:
        """One for each edge, due when both of its jobs have been submitted."""
        parent, child = workload.graph.parent, workload.graph.child
        promotions = np.empty(len(parent), PROMOTION)
        promotions["time"] = np.maximum(workload.submit[parent], workload.submit[child])
        promotions["parent"] = parent
        promotions["places"] = np.minimum(self.promotion * workload.estimate[child], len(workload))
        return promotions[np.argsort(promotions["time"], kind="stable")]


@kernel
def _serve(sim: Simulation, queue: Queue, state: _State, rules: _Rules) -> None:
    while advance(sim):
        _take_in(sim, queue, state, rules)
        _promote_parents(sim, queue, state)
        _lose_patience(sim, queue, state, rules)
        state.counts[0].cycles += 1
        waiting_first = state.counts[0].cycles % rules.waiting_first_every == 0
        for pool in range(len(sim.free)):
            queues = state.pools[pool]
            if waiting_first and rules.reservation and queues.reserved == NO_JOB:
                queues.reserved = head_of_subqueue(queue, queues.waiting)
            _cycle(sim, queue, state, rules, pool, waiting_first)


@step
def _take_in(sim: Simulation, queue: Queue, state: _State, rules: _Rules) -> None:
    """A job is queued when it is submitted, but held until its parents have finished."""
    for entry in newly_ready(sim):
        release(queue, sim.ready[entry])
    for entry in newly_submitted(sim):
        job = sim.submitted[entry]
        if sim.jobs[job].awaited:
            hold(queue, job)
        add_ranked(queue, state.pools[sim.jobs[job].pool].main, job, state.keys[job])
    for entry in range(sim.clock[0].failed):  # only without the resource check
        job = sim.failed[entry]
        join_tail(queue, state.pools[sim.jobs[job].pool].main, job)
        if sim.clock[0].now - sim.jobs[job].submit > rules.patience:
            _enter_waiting_queue(sim, queue, state, signed(job))


@step
def _promote_parents(sim: Simulation, queue: Queue, state: _State) -> None:
    """Dependency-driven promotion."""
    counts, promotions = state.counts[0], state.promotions
    while counts.promotions < len(promotions) and promotions[counts.promotions].time <= sim.clock[0].now:
        promotion = promotions[counts.promotions]
        counts.promotions += 1
        if _is_in_main_queue(sim, queue, state, promotion.parent):
            move_up(queue, promotion.parent, promotion.places)


@step
def _lose_patience(sim: Simulation, queue: Queue, state: _State, rules: _Rules) -> None:
    counts = state.counts[0]
    while counts.past_patience < sim.clock[0].submitted:
        job = state.by_age[counts.past_patience]
        if sim.clock[0].now - sim.jobs[job].submit <= rules.patience:
            break
        counts.past_patience += 1
        if _is_in_main_queue(sim, queue, state, job):
            _enter_waiting_queue(sim, queue, state, job)


@step
def _cycle(
    sim: Simulation, queue: Queue, state: _State, rules: _Rules, pool: int, waiting_first: bool
) -> None:
    """Start the reserved job if it fits, then what fits beside it from one queue and from the other."""
    queues = state.pools[pool]
    if queues.reserved != NO_JOB and within(state.demand[queues.reserved], sim.free[pool]):
        _start(sim, queue, queues.reserved)
        queues.reserved = NO_JOB
    for waiting in (waiting_first, not waiting_first):
        subqueue, passed = queues.waiting if waiting else queues.main, signed(0)
        while length(queue, subqueue) and has_slot(sim, pool):
            _measure_room(sim, state, pool)
            if waiting or not rules.anti_starvation:
                open_window(state.window, state.room)
                job = first_fit_in_subqueue(queue, subqueue, state.window, 1.0)
            else:
                job = job_at(queue, subqueue, passed)
            if job == NO_JOB:
                break
            if not sim.jobs[job].awaited and within(state.demand[job], state.room):  # the live resource check
                _start(sim, queue, job)
                continue
            state.push_downs[job] += 1
            if state.push_downs[job] > rules.push_downs:
                _enter_waiting_queue(sim, queue, state, job)
            else:
                passed += 1


@step
def _measure_room(sim: Simulation, state: _State, pool: int) -> None:
    reserved = state.pools[pool].reserved
    for resource in range(len(state.room)):
        kept_back = 0.0 if reserved == NO_JOB else state.demand[reserved, resource]
        state.room[resource] = max(0.0, sim.free[pool, resource] - kept_back)


@step
def _start(sim: Simulation, queue: Queue, job: int) -> None:
    remove(queue, job)
    attempt(sim, job)


@step
def _enter_waiting_queue(sim: Simulation, queue: Queue, state: _State, job: int) -> None:
    """It is first in, first out, so that no later job comes between one and its reservation."""
    remove(queue, job)
    state.counts[0].entered_waiting += 1
    add(queue, state.pools[sim.jobs[job].pool].waiting, job, float(state.counts[0].entered_waiting))


@step
def _is_in_main_queue(sim: Simulation, queue: Queue, state: _State, job: int) -> bool:
    return contains(queue, state.pools[sim.jobs[job].pool].main, job)
