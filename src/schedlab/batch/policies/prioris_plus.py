"""PRIORIS's metric and guard against starvation, joined with backfilling and with each user's history."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeFloat, PositiveFloat

from schedlab.base.compiled import kernel, step
from schedlab.batch.backfill.rules import shadow_time
from schedlab.batch.metrics import SHORTEST_RUNTIME
from schedlab.batch.ordering.priority_metric import ByPriorityMetric
from schedlab.batch.queue.backfill_window import close_window, empty_window, narrow_window, open_window
from schedlab.batch.queue.waiting import (
    Queue,
    add,
    empty_queue,
    first_fit,
    head,
    remove,
    set_offset,
    set_stretch,
)
from schedlab.batch.run import begin, run
from schedlab.batch.simulator import advance, commit, fits, newly_ready, wake_at
from schedlab.batch.state import NO_JOB, Simulation
from schedlab.engine.records import filled, record_type
from schedlab.platforms.pools import Pools
from schedlab.workload.table import Workload

NEWCOMER_RUNTIME = 300.0  # seconds assumed of a user who has no finished job
LEAST_AGEING_TIME = 60.0  # seconds; stands in for the longest wait while that is shorter

# Moving averages over a user's finished jobs.
HISTORY = record_type(
    ("jobs", "f8"),  # how many there are
    ("brevity", "f8"),  # NEWCOMER_RUNTIME / runtime
    ("log_accuracy", "f8"),  # log(runtime / estimate)
)
POOL = record_type(
    ("cores", "f8"),  # in all
    ("longest_wait", "f8"),  # so far
    ("age", "f8"),  # a clock that runs in units of the longest wait
    ("aged_at", "f8"),  # when that clock was last moved on
    ("yielding", "i8"),  # the overdue job that last could have started
    ("yields_until", "f8"),  # when brief jobs may pass it no longer
)


class _Rules(NamedTuple):
    """The settings of the same names in `PriorisPlus`."""

    history_exponent: float
    forgetting: float
    correction: float
    ageing: float
    patience: float
    grace: float
    headroom: float
    short: float


class _State(NamedTuple):
    keys: np.ndarray  # [job]: minus the logarithm of its metric
    subqueue: np.ndarray  # [job]: one for each user in each pool
    histories: np.ndarray  # [subqueue] of HISTORY
    pools: np.ndarray  # POOL
    by_age: Queue  # the same jobs, by submission and then by key
    window: np.ndarray  # the room for the next job to start
    spare: np.ndarray  # [resource]: the room to which the window is narrowed


class PriorisPlus(ByPriorityMetric):
    """Times are shares of the longest wait so far in the pool, so that one setting suits many machines."""

    estimate_exponent: NonNegativeFloat = 0.8
    cost_exponent: NonNegativeFloat = 0.4
    least_estimate: PositiveFloat = SHORTEST_RUNTIME
    history_exponent: NonNegativeFloat = 0.9  # of the user's mean 1 / runtime, which multiplies the metric
    forgetting: float = Field(0.2, ge=0, le=1)  # the weight of the latest job in a user's history
    correction: float = Field(0.55, ge=0, le=1)  # how far estimates follow the user's runtime / estimate
    ageing: NonNegativeFloat = 6.0  # waiting as long as the longest wait multiplies the metric by e to this
    patience: float = Field(0.4, ge=0, le=1)  # after this the oldest job is overdue, and is served as by EASY
    # For this long, jobs this brief may pass an overdue one that fits.
    grace: float = Field(0.006, ge=0, le=1)
    headroom: float = Field(0.03, ge=0, lt=1)  # the share of cores kept for short jobs while none is overdue
    short: NonNegativeFloat = 0.025  # the longest estimate that may use those cores

    def schedule(self, workload: Workload, platform: Pools, seed: int) -> pd.DataFrame:
        sim = begin(workload, platform, seed)
        subqueue, groups = pd.factorize(workload.codes("user")[0] * len(sim.free) + sim.jobs["pool"])
        keys = -np.log(np.maximum(self.priority_metric(workload, platform), np.finfo(np.float64).tiny))
        state = _State(
            keys=keys,
            subqueue=subqueue,
            histories=filled(HISTORY, len(groups), brevity=1),
            pools=filled(POOL, len(sim.free), cores=sim.idle[:, 0], yielding=NO_JOB),
            by_age=empty_queue(sim, turns=np.lexsort([keys, workload.submit])),
            window=empty_window(sim, narrowings=2),
            spare=np.empty(sim.free.shape[1]),
        )
        rules = _Rules(*(float(getattr(self, name)) for name in _Rules._fields))
        return run(workload, sim, _serve, empty_queue(sim, groups % len(sim.free)), state, rules)


@kernel
def _serve(sim: Simulation, queue: Queue, state: _State, rules: _Rules) -> None:
    while advance(sim):
        for entry in range(sim.clock[0].finished):
            _learn(sim, queue, state, rules, sim.finished[entry])
        for entry in newly_ready(sim):
            _take_in(sim, queue, state, rules, sim.ready[entry])
        for pool in range(len(sim.free)):
            while True:
                job = _choose(sim, queue, state, rules, pool)
                if job == NO_JOB:
                    break
                commit(sim, job)
                remove(queue, job)
                remove(state.by_age, job)


@step
def _learn(sim: Simulation, queue: Queue, state: _State, rules: _Rules, job: int) -> None:
    """A job has finished, which reranks all that its user has queued."""
    history = state.histories[state.subqueue[job]]
    runtime = max(sim.clock[0].now - sim.jobs[job].start, SHORTEST_RUNTIME)
    accuracy = runtime / max(sim.jobs[job].estimate, SHORTEST_RUNTIME)
    history.jobs += 1
    weight = max(rules.forgetting, 1 / (history.jobs + 1))
    history.brevity += weight * (NEWCOMER_RUNTIME / runtime - history.brevity)
    history.log_accuracy += weight * (np.log(accuracy) - history.log_accuracy)
    set_offset(queue, state.subqueue[job], -rules.history_exponent * np.log(history.brevity))
    set_stretch(queue, state.subqueue[job], np.exp(rules.correction * history.log_accuracy))


@step
def _take_in(sim: Simulation, queue: Queue, state: _State, rules: _Rules, job: int) -> None:
    """All queued jobs age alike, so it is enough to rank later arrivals lower."""
    now, pool = sim.clock[0].now, state.pools[sim.jobs[job].pool]
    pool.age += (now - pool.aged_at) / max(pool.longest_wait, LEAST_AGEING_TIME)
    pool.aged_at = now
    add(queue, state.subqueue[job], job, state.keys[job] + rules.ageing * pool.age)
    add(state.by_age, sim.jobs[job].pool, job, sim.jobs[job].submit)


@step
def _choose(sim: Simulation, queue: Queue, state: _State, rules: _Rules, pool: int) -> int:
    """The job to start next, or NO_JOB. An overdue job holds the one reservation, or else the best does."""
    now, record, oldest = sim.clock[0].now, state.pools[pool], head(state.by_age, pool)
    if oldest == NO_JOB:
        return NO_JOB
    waited = now - sim.jobs[oldest].submit
    record.longest_wait = max(record.longest_wait, waited)
    patience, grace = rules.patience * record.longest_wait, rules.grace * record.longest_wait
    overdue = now >= sim.jobs[oldest].submit + patience or waited >= patience
    reserved = oldest if overdue else head(queue, pool)
    could_start = fits(sim, reserved)

    open_window(state.window, sim.free[pool])
    if not could_start:
        narrow_window(state.window, shadow_time(sim, reserved, state.spare), state.spare)
    if not overdue:
        wake_at(sim, sim.jobs[oldest].submit + patience)
        _keep_headroom(sim, state, rules, pool, 1 - waited / patience)
    elif could_start:
        if record.yielding != oldest:
            record.yielding, record.yields_until = oldest, now + grace
        if now >= record.yields_until:
            return oldest
        close_window(state.window, grace)
    # Behind an overdue job's reservation only the users' own estimates count.
    job = first_fit(queue, pool, state.window, could_start or not overdue)
    return oldest if job == NO_JOB and overdue and could_start else job


@step
def _keep_headroom(sim: Simulation, state: _State, rules: _Rules, pool: int, patience_left: float) -> None:
    """Keep some cores from all but short jobs: fewer as patience runs out, and none of an empty pool."""
    record = state.pools[pool]
    kept = min(np.floor(rules.headroom * record.cores) * patience_left, record.cores - sim.idle[pool, 0])
    state.spare[:] = np.inf
    state.spare[0] = max(0.0, sim.free[pool, 0] - kept)
    narrow_window(state.window, rules.short * record.longest_wait, state.spare)
