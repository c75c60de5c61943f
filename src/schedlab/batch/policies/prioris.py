"""PRIORIS (Goyal and Pavithra, I2CACIS 2025). `docs/prioris.md` says which rules are the paper's."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from schedlab.base.compiled import kernel, step
from schedlab.batch.ordering.priority_metric import ByPriorityMetric
from schedlab.batch.queue.backfill_window import admits, open_hole
from schedlab.batch.queue.ranking import join_tail, move_up
from schedlab.batch.queue.treap import NONE, job_at, refresh
from schedlab.batch.queue.waiting import Queue, add, add_ranked, empty_queue, first_fit_in_lane, remove
from schedlab.batch.run import begin, run
from schedlab.batch.simulator import Simulation, advance, attempt, has_slot, newly_ready, newly_submitted
from schedlab.platforms.pools import Pools
from schedlab.workload.table import Workload

PROMOTION = np.dtype([("time", "f8"), ("parent", "i8"), ("places", "i8")])
COUNTS = np.dtype([(name, "i8") for name in ("cycles", "promotions", "past_patience", "entered_waiting")])


class _Rules(NamedTuple):
    anti_starvation: bool
    push_downs: int
    waiting_first_every: int
    patience: float
    reservation: bool


class _State(NamedTuple):
    """The main queue of pool p is lane 2p, and its waiting queue lane 2p + 1."""

    counts: np.ndarray  # one COUNTS
    keys: np.ndarray  # [job]
    cores: np.ndarray  # [job]: in the queue a job needs infinitely many until it is ready
    push_downs: np.ndarray  # [job]
    by_age: np.ndarray  # jobs by submission, then by key
    promotions: np.ndarray  # PROMOTION, by time
    reserved: np.ndarray  # [pool]: a job, or NONE
    room: np.ndarray  # a hole of one step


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
        queue = empty_queue(sim, np.arange(len(sim.free)).repeat(2))
        needs = queue.forest.needs
        if not self.resource_check:
            needs[:, :-1] = sim.slot
        keys = -self.priority_metric(workload, platform)
        state = _State(
            counts=np.zeros(1, COUNTS),
            keys=keys,
            cores=needs[:, 0].copy(),
            push_downs=np.zeros(len(workload), np.int64),
            by_age=np.lexsort([keys, workload.submit]),
            promotions=self._promotions(workload),
            reserved=np.full(len(sim.free), NONE),
            room=np.full((1, needs.shape[1]), np.inf),
        )
        needs[:, 0] = np.inf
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
            if waiting_first and rules.reservation and state.reserved[pool] == NONE:
                state.room[0, :-1] = np.finfo(np.float64).max  # which admits any job that is ready
                state.reserved[pool] = first_fit_in_lane(queue, 2 * pool + 1, state.room, 1.0)
            _cycle(sim, queue, state, rules, pool, waiting_first)


@step
def _take_in(sim: Simulation, queue: Queue, state: _State, rules: _Rules) -> None:
    for entry in newly_ready(sim):
        job = sim.ready[entry]
        queue.forest.needs[job, 0] = state.cores[job]
        if queue.forest.nodes[job].lane != NONE and queue.forest.nodes[job].size:
            refresh(queue.forest, job)
    for entry in newly_submitted(sim):
        job = sim.submitted[entry]
        add_ranked(queue, 2 * sim.jobs[job].pool, job, state.keys[job])
    for entry in range(sim.clock[0].ended):
        if sim.ended[entry] < 0:  # only without the resource check
            failed = ~sim.ended[entry]
            join_tail(queue, 2 * sim.jobs[failed].pool, failed)
            if sim.clock[0].now - sim.jobs[failed].submit > rules.patience:
                _enter_waiting_queue(queue, state, failed)


@step
def _promote_parents(sim: Simulation, queue: Queue, state: _State) -> None:
    """Dependency-driven promotion."""
    counts, promotions = state.counts[0], state.promotions
    while counts.promotions < len(promotions) and promotions[counts.promotions].time <= sim.clock[0].now:
        promotion = promotions[counts.promotions]
        counts.promotions += 1
        if _is_in_main_queue(queue, promotion.parent):
            move_up(queue, promotion.parent, promotion.places)


@step
def _lose_patience(sim: Simulation, queue: Queue, state: _State, rules: _Rules) -> None:
    counts = state.counts[0]
    while counts.past_patience < sim.clock[0].submitted:
        job = state.by_age[counts.past_patience]
        if sim.clock[0].now - sim.jobs[job].submit <= rules.patience:
            break
        counts.past_patience += 1
        if _is_in_main_queue(queue, job):
            _enter_waiting_queue(queue, state, job)


@step
def _cycle(
    sim: Simulation, queue: Queue, state: _State, rules: _Rules, pool: int, waiting_first: bool
) -> None:
    """Start the reserved job if it fits, then what fits beside it from one queue and from the other."""
    open_hole(state.room, sim.free[pool])
    if state.reserved[pool] != NONE and admits(state.room, queue.forest.needs[state.reserved[pool]], 1.0):
        _start(sim, queue, state.reserved[pool])
        state.reserved[pool] = NONE
    for waiting in (waiting_first, not waiting_first):
        passed = 0
        while has_slot(sim, pool):
            _measure_room(sim, queue, state, pool)
            if waiting or not rules.anti_starvation:
                job = first_fit_in_lane(queue, 2 * pool + waiting, state.room, 1.0)
            else:
                job = job_at(queue.forest, 2 * pool, passed)
            if job == NONE:
                break
            if admits(state.room, queue.forest.needs[job], 1.0):  # the live resource check
                _start(sim, queue, job)
                continue
            state.push_downs[job] += 1
            if state.push_downs[job] > rules.push_downs:
                _enter_waiting_queue(queue, state, job)
            else:
                passed += 1


@step
def _measure_room(sim: Simulation, queue: Queue, state: _State, pool: int) -> None:
    """What is free, less what the reserved job needs."""
    reserved = state.reserved[pool]
    for resource in range(sim.free.shape[1]):
        held = 0.0 if reserved == NONE else queue.forest.needs[reserved, resource]
        state.room[0, resource] = max(0.0, sim.free[pool, resource] - held)


@step
def _start(sim: Simulation, queue: Queue, job: int) -> None:
    remove(queue, job)
    attempt(sim, job)


@step
def _enter_waiting_queue(queue: Queue, state: _State, job: int) -> None:
    """It is first in, first out, so that no later job comes between one and its reservation."""
    lane = queue.forest.nodes[job].lane + 1
    remove(queue, job)
    state.counts[0].entered_waiting += 1
    add(queue, lane, job, float(state.counts[0].entered_waiting))


@step
def _is_in_main_queue(queue: Queue, job: int) -> bool:
    return queue.forest.nodes[job].lane % 2 == 0  # NONE is odd
