"""PRIORIS's metric and guard against starvation, joined with backfilling and with each user's history."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeFloat, PositiveFloat

from schedlab.base.compiled import kernel, step
from schedlab.batch.backfill.rules import shadow
from schedlab.batch.metrics import SHORTEST_RUNTIME
from schedlab.batch.ordering.priority_metric import ByPriorityMetric
from schedlab.batch.queue.backfill_window import limit_hole, open_hole
from schedlab.batch.queue.treap import NONE
from schedlab.batch.queue.waiting import Queue, add, empty_queue, first_fit, head, remove
from schedlab.batch.run import begin, run
from schedlab.batch.simulator import Simulation, advance, commit, fits, newly_ready, wake_at
from schedlab.platforms.pools import Pools
from schedlab.workload.table import Workload

NEWCOMER_RUNTIME = 300.0  # seconds assumed of a user who has no finished job
LEAST_AGEING_TIME = 60.0  # seconds; stands in for the longest wait while that is shorter

# Moving averages over a user's finished jobs.
HISTORY = np.dtype([("jobs", "f8"), ("brevity", "f8"), ("log_accuracy", "f8")])
POOL = np.dtype(
    [
        ("cores", "f8"),
        ("longest_wait", "f8"),
        ("age", "f8"),  # a clock that runs in units of the longest wait
        ("aged_at", "f8"),
        ("yielding", "i8"),  # the overdue job that last could have started
        ("yields_until", "f8"),
    ]
)


class _Rules(NamedTuple):
    history_exponent: float
    forgetting: float
    correction: float
    ageing: float
    patience: float
    grace: float
    headroom: float
    short: float


class _State(NamedTuple):
    keys: np.ndarray  # [job]
    lane: np.ndarray  # [job]: one for each user in each pool
    histories: np.ndarray  # [lane] of HISTORY
    pools: np.ndarray  # POOL
    by_age: Queue  # the same jobs, by submission and then by key
    hole: np.ndarray
    spare: np.ndarray  # [resource]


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
    grace: float = Field(
        0.006, ge=0, le=1
    )  # for this long, jobs this brief may pass an overdue one that fits
    headroom: float = Field(0.03, ge=0, lt=1)  # the share of cores kept for short jobs while none is overdue
    short: NonNegativeFloat = 0.025

    def schedule(self, workload: Workload, platform: Pools, seed: int) -> pd.DataFrame:
        sim = begin(workload, platform, seed)
        lane, groups = pd.factorize(workload.codes("user")[0] * len(sim.free) + sim.jobs["pool"])
        keys = -np.log(np.maximum(self.priority_metric(workload, platform), np.finfo(np.float64).tiny))
        histories, pools = np.zeros(len(groups), HISTORY), np.zeros(len(sim.free), POOL)
        histories["brevity"], pools["cores"], pools["yielding"] = 1, sim.idle[:, 0], NONE
        state = _State(
            keys=keys,
            lane=lane,
            histories=histories,
            pools=pools,
            by_age=empty_queue(sim, turns=np.lexsort([keys, workload.submit])),
            hole=np.empty((3, sim.free.shape[1] + 1)),
            spare=np.empty(sim.free.shape[1]),
        )
        rules = _Rules(*(float(getattr(self, name)) for name in _Rules._fields))
        return run(workload, sim, _serve, empty_queue(sim, groups % len(sim.free)), state, rules)


@kernel
def _serve(sim: Simulation, queue: Queue, state: _State, rules: _Rules) -> None:
    while advance(sim):
        for entry in range(sim.clock[0].ended):
            _learn(sim, queue, state, rules, sim.ended[entry])
        for entry in newly_ready(sim):
            _take_in(sim, queue, state, rules, sim.ready[entry])
        for pool in range(len(sim.free)):
            while queue.first_lane[pool] != NONE:
                job = _choose(sim, queue, state, rules, pool)
                if job == NONE:
                    break
                commit(sim, job)
                remove(queue, job)
                remove(state.by_age, job)


@step
def _learn(sim: Simulation, queue: Queue, state: _State, rules: _Rules, job: int) -> None:
    """A job has finished, which reranks all that its user has queued."""
    history, lane = state.histories[state.lane[job]], queue.lanes[state.lane[job]]
    runtime = max(sim.clock[0].now - sim.jobs[job].start, SHORTEST_RUNTIME)
    accuracy = runtime / max(sim.jobs[job].estimate, SHORTEST_RUNTIME)
    history.jobs += 1
    weight = max(rules.forgetting, 1 / (history.jobs + 1))
    history.brevity += weight * (NEWCOMER_RUNTIME / runtime - history.brevity)
    history.log_accuracy += weight * (np.log(accuracy) - history.log_accuracy)
    lane.offset = -rules.history_exponent * np.log(history.brevity)
    lane.stretch = np.exp(rules.correction * history.log_accuracy)


@step
def _take_in(sim: Simulation, queue: Queue, state: _State, rules: _Rules, job: int) -> None:
    """All queued jobs age alike, so it is enough to rank later arrivals lower."""
    now, pool = sim.clock[0].now, state.pools[sim.jobs[job].pool]
    pool.age += (now - pool.aged_at) / max(pool.longest_wait, LEAST_AGEING_TIME)
    pool.aged_at = now
    add(queue, state.lane[job], job, state.keys[job] + rules.ageing * pool.age)
    add(state.by_age, sim.jobs[job].pool, job, sim.jobs[job].submit)


@step
def _choose(sim: Simulation, queue: Queue, state: _State, rules: _Rules, pool: int) -> int:
    """The job to start next, or NONE. An overdue job holds the one reservation, or else the best does."""
    now, record, oldest = sim.clock[0].now, state.pools[pool], head(state.by_age, pool)
    waited = now - sim.jobs[oldest].submit
    record.longest_wait = max(record.longest_wait, waited)
    patience, grace = rules.patience * record.longest_wait, rules.grace * record.longest_wait
    overdue = now >= sim.jobs[oldest].submit + patience or waited >= patience
    reserved = oldest if overdue else head(queue, pool)
    could_start = fits(sim, reserved)

    open_hole(state.hole, sim.free[pool])
    if not could_start:
        limit_hole(state.hole, shadow(sim, reserved, state.spare), state.spare)
    if not overdue:
        wake_at(sim, sim.jobs[oldest].submit + patience)
        _keep_headroom(sim, state, rules, pool, 1 - waited / patience)
    elif could_start:
        if record.yielding != oldest:
            record.yielding, record.yields_until = oldest, now + grace
        if now >= record.yields_until:
            return oldest
        state.spare[:] = -1
        limit_hole(state.hole, grace, state.spare)
    # Behind an overdue job's reservation only the users' own estimates count.
    job = first_fit(queue, pool, state.hole, could_start or not overdue)
    return oldest if job == NONE and overdue and could_start else job


@step
def _keep_headroom(sim: Simulation, state: _State, rules: _Rules, pool: int, patience_left: float) -> None:
    """Keep some cores from all but short jobs: fewer as patience runs out, and none of an empty pool."""
    record = state.pools[pool]
    kept = min(np.floor(rules.headroom * record.cores) * patience_left, record.cores - sim.idle[pool, 0])
    state.spare[:] = np.inf
    state.spare[0] = max(0.0, sim.free[pool, 0] - kept)
    limit_hole(state.hole, rules.short * record.longest_wait, state.spare)
