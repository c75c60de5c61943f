"""The batch simulator. It knows no policy: a policy calls `advance`, then `commit` for each job to start."""

import numpy as np

from schedlab.base.compiled import step
from schedlab.batch.expected import expect_no_longer
from schedlab.batch.state import Simulation
from schedlab.engine import heap
from schedlab.engine.integers import signed, unsigned
from schedlab.schedule.table import COMPLETED, NO_RESOURCES, PARENTS_UNFINISHED

FAILED_ATTEMPT = 10.0  # seconds for which a failed attempt holds its slot


@step
def advance(sim: Simulation) -> bool:
    """Go to the next instant, and apply its completions and submissions. False if there is none."""
    clock = sim.clock[0]
    now = next_instant(sim)
    if now == np.inf:
        return False
    clock.now, clock.alarm = now, np.inf
    clock.old_submitted, clock.old_ready = clock.submitted, clock.ready
    clock.finished = clock.failed = 0
    while clock.endings and sim.endings[0].key <= now:
        job = unsigned(sim.endings[0].task)
        heap.pop(sim.endings, clock.endings)
        clock.endings -= 1
        if sim.jobs[job].is_gathering and sim.jobs[job].is_running:
            _gather(sim, job)
        else:
            _end_attempt(sim, job)
    while clock.submitted < len(sim.jobs) and sim.jobs[sim.submitted[clock.submitted]].submit <= now:
        _count_down(sim, sim.submitted[clock.submitted])
        clock.submitted += 1
        clock.last_change = now
    if clock.period:
        _apply_background(sim)
    return True


@step
def commit(sim: Simulation, job: int) -> None:
    """Start a job that is ready and fits."""
    clock, record = sim.clock[0], sim.jobs[job]
    record.start, record.is_running = clock.now, True
    _take(sim, record.pool, sim.demand[job], 1.0)
    _schedule_ending(sim, clock.now + (0.0 if record.is_gathering else sim.true_runtime[job]), 0.0, job)
    sim.started[clock.started] = job
    clock.started += 1


@step
def attempt(sim: Simulation, job: int) -> None:
    """Start a job without looking. If its parents or resources are not there, the attempt fails."""
    clock, record = sim.clock[0], sim.jobs[job]
    outcome = PARENTS_UNFINISHED if record.awaited else COMPLETED if fits(sim, job) else NO_RESOURCES
    if outcome == COMPLETED:
        commit(sim, job)
        return
    failure = sim.failures[clock.failures]
    failure.start, failure.job, failure.outcome = clock.now, job, outcome
    clock.failures += 1
    _take(sim, record.pool, sim.slot, 1.0)
    _schedule_ending(sim, clock.now + FAILED_ATTEMPT, -float(job), job)  # at one instant, later rows first


@step
def wake_at(sim: Simulation, time: float) -> None:
    """Ask for a pass at a later time, should nothing happen before it."""
    if time > sim.clock[0].now:
        sim.clock[0].alarm = min(sim.clock[0].alarm, time)


@step
def fits(sim: Simulation, job: int) -> bool:
    """Whether the job's resources are free now."""
    return within(sim.demand[job], sim.free[sim.jobs[job].pool])


@step
def has_slot(sim: Simulation, pool: int) -> bool:
    """Whether the limit of jobs at once allows another."""
    return within(sim.slot, sim.free[pool])


@step
def within(demand: np.ndarray, room: np.ndarray) -> bool:
    for resource in range(len(demand)):  # noqa: SIM110 (Numba has no generator expressions)
        if demand[resource] > room[resource]:
            return False
    return True


@step
def newly_submitted(sim: Simulation) -> range:
    """The positions in `sim.submitted` that this instant added."""
    return range(sim.clock[0].old_submitted, sim.clock[0].submitted)


@step
def newly_ready(sim: Simulation) -> range:
    """The positions in `sim.ready` that this instant added."""
    return range(sim.clock[0].old_ready, sim.clock[0].ready)


@step
def next_instant(sim: Simulation) -> float:
    """The time of the next ending, submission, alarm or change of background load; infinite for none."""
    clock = sim.clock[0]
    if clock.failures and clock.failures + len(sim.jobs) > len(sim.failures):
        return np.inf  # the log of failures could overflow: `run` lengthens it, and goes on
    instant = min(clock.alarm, sim.endings[0].key if clock.endings else np.inf)
    if clock.submitted < len(sim.jobs):
        instant = min(instant, sim.jobs[sim.submitted[clock.submitted]].submit)
    if clock.period and clock.started < clock.submitted:
        # Once the whole pattern has passed over an idle machine, it has nothing new to offer.
        is_stalled = clock.now - clock.last_change > clock.period * len(sim.background)
        if instant < np.inf or not is_stalled:
            instant = min(instant, (clock.periods + 1) * clock.period)
    return instant


@step
def _apply_background(sim: Simulation) -> None:
    clock = sim.clock[0]
    clock.periods = int(clock.now / clock.period * (1 + 1e-15))  # the very start of a period belongs to it
    wanted = sim.background[clock.periods % len(sim.background)]
    for pool in range(len(sim.free)):
        for resource in range(sim.free.shape[1]):
            sim.free[pool, resource] = max(0.0, sim.idle[pool, resource] - wanted[pool, resource])


@step
def _end_attempt(sim: Simulation, job: int) -> None:
    clock, record = sim.clock[0], sim.jobs[job]
    clock.last_change = clock.now
    _take(sim, record.pool, sim.demand[job] if record.is_running else sim.slot, -1.0)
    if not record.is_running:
        sim.failed[clock.failed] = job
        clock.failed += 1
        return
    record.is_running = False
    sim.finished[clock.finished] = job
    clock.finished += 1
    if record.is_expected:
        expect_no_longer(sim, job)
    for edge in range(sim.first_child[job], sim.first_child[job + 1]):
        _count_down(sim, sim.children[edge])


@step
def _gather(sim: Simulation, job: int) -> None:
    """A component holds its resources, so the next may queue for its own. After the last, all start.

    Every heterogeneous job goes through the pools in the same order, so no two can wait for each other.
    """
    now, job = sim.clock[0].now, unsigned(sim.jobs[job].next_component)
    if not sim.jobs[job].is_running:
        _count_down(sim, job)
        return
    while sim.jobs[job].is_gathering:
        sim.jobs[job].is_gathering, sim.jobs[job].start = False, now
        _schedule_ending(sim, now + sim.true_runtime[job], 0.0, job)
        job = unsigned(sim.jobs[job].next_component)


@step
def _schedule_ending(sim: Simulation, time: float, tie: float, job: int) -> None:
    heap.push(sim.endings, sim.clock[0].endings, time, tie, signed(job))
    sim.clock[0].endings += 1


@step
def _count_down(sim: Simulation, job: int) -> None:
    """One of the events that the job awaits has happened."""
    clock, record = sim.clock[0], sim.jobs[job]
    record.awaited -= 1
    if record.awaited == 0:
        record.ready = clock.now
        sim.ready[clock.ready] = job
        clock.ready += 1


@step
def _take(sim: Simulation, pool: int, demand: np.ndarray, sign: float) -> None:
    """Take resources from a pool; with `sign` -1, give them back."""
    for resource in range(len(demand)):
        sim.idle[pool, resource] -= sign * demand[resource]
        sim.free[pool, resource] -= sign * demand[resource]
