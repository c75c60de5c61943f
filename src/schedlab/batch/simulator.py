"""The batch simulator. It knows no policy: a policy calls `advance`, then `commit` for each job to start."""

from typing import NamedTuple

import numpy as np

from schedlab.base import heap
from schedlab.base.compiled import step
from schedlab.batch.integers import signed, unsigned
from schedlab.schedule.table import COMPLETED, NO_RESOURCES, PARENTS_UNFINISHED

FAILED_ATTEMPT = 10.0  # seconds for which a failed attempt holds its slot

JOB = np.dtype(
    [
        ("submit", "f8"),
        ("estimate", "f8"),
        ("ready", "f8"),  # when it had been submitted and its last parent had finished
        ("start", "f8"),  # infinite until then
        ("pool", "u4"),
        ("awaited", "i4"),  # unfinished parents, and one more until it is submitted
        ("is_running", "?"),
        ("is_expected", "?"),  # whether it is in `expected`
    ],
    align=True,
)
ENDING = np.dtype([("time", "f8"), ("job", "u8")])
FAILURE = np.dtype([("start", "f8"), ("job", "i4"), ("outcome", "i4")])
# The counts are the lengths of the logs and lists of the same names; the old ones, before this instant.
CLOCK = np.dtype(
    [("now", "f8"), ("period", "f8"), ("periods", "i8"), ("last_change", "f8"), ("alarm", "f8")]
    + [(count, "i8") for count in ("submitted", "ready", "started", "ended", "failed", "endings", "expected")]
    + [(count, "i8") for count in ("old_submitted", "old_ready")]
    + [("seen", "i8")]  # how much of the log `started` has been entered in `expected`
)


class Simulation(NamedTuple):
    """Jobs are rows of the workload. A limit of jobs at once is one more resource, the last."""

    clock: np.ndarray  # one CLOCK
    jobs: np.ndarray  # JOB
    demand: np.ndarray  # [job, resource]
    first_child: np.ndarray  # the children of job j are children[first_child[j]:first_child[j + 1]]
    children: np.ndarray
    idle: np.ndarray  # [pool, resource]: what running jobs leave
    free: np.ndarray  # [pool, resource]: what the background load leaves of that
    expected: np.ndarray  # ENDING: see `expected_endings`
    submitted: np.ndarray  # log of jobs; beyond its length, those still to come
    ready: np.ndarray  # log of jobs
    started: np.ndarray  # log of jobs
    ended: np.ndarray  # log of the attempts that ended at this instant, a failed one at job j being ~j
    failures: np.ndarray  # log of FAILURE
    # No policy may read the rest.
    true_runtime: np.ndarray
    endings: np.ndarray  # a heap of the attempts under way, by their true ends
    slot: np.ndarray  # [resource]: what a failed attempt holds
    background: np.ndarray  # [period, pool, resource]


@step
def advance(sim: Simulation) -> bool:
    """Go to the next instant, and apply its completions and submissions. False if there is none."""
    clock = sim.clock[0]
    now = next_instant(sim)
    if now == np.inf:
        return False
    clock.now, clock.alarm = now, np.inf
    clock.old_submitted, clock.old_ready = clock.submitted, clock.ready
    clock.ended = 0
    while clock.endings and sim.endings[0].key <= now:
        _end(sim, sim.endings[0].task)
        heap.pop(sim.endings, clock.endings)
        clock.endings -= 1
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
    _schedule_ending(sim, clock.now + sim.true_runtime[job], job)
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
    failure = sim.failures[clock.failed]
    failure.start, failure.job, failure.outcome = clock.now, job, outcome
    clock.failed += 1
    _take(sim, record.pool, sim.slot, 1.0)
    _schedule_ending(sim, clock.now + FAILED_ATTEMPT, ~signed(job))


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
def expected_endings(sim: Simulation) -> range:
    """The positions in `sim.expected` of the running jobs, in the order in which their estimates run out.

    The list is brought up to date only here, so it costs nothing while no job needs a reservation.
    """
    clock, expected = sim.clock[0], sim.expected
    for entry in range(clock.seen, clock.started):
        job = sim.started[unsigned(entry)]
        record = sim.jobs[job]
        if record.is_running:
            time, place = record.start + record.estimate, clock.expected
            while place and expected[unsigned(place - 1)].time < time:
                expected[unsigned(place)] = expected[unsigned(place - 1)]
                place -= 1
            expected[place].time, expected[place].job, record.is_expected = time, job, True
            clock.expected += 1
    clock.seen = clock.started
    return range(clock.expected - 1, -1, -1)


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
    clock = sim.clock[0]
    if clock.failed and clock.failed + len(sim.jobs) > len(sim.failures):
        return np.inf  # for the caller to make room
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
def _end(sim: Simulation, ending: int) -> None:
    clock = sim.clock[0]
    sim.ended[clock.ended] = ending
    clock.ended += 1
    clock.last_change = clock.now
    job = unsigned(max(ending, ~ending))
    _take(sim, sim.jobs[job].pool, sim.demand[job] if ending >= 0 else sim.slot, -1.0)
    if ending < 0:
        return
    sim.jobs[job].is_running = False
    if sim.jobs[job].is_expected:
        _expect_no_longer(sim, job)
    for edge in range(sim.first_child[job], sim.first_child[job + 1]):
        _count_down(sim, sim.children[edge])


@step
def _expect_no_longer(sim: Simulation, job: int) -> None:
    clock, expected = sim.clock[0], sim.expected
    clock.expected -= 1
    place = clock.expected
    time, moving = expected[place].time, expected[place].job
    while moving != job:  # those that end sooner move down by one
        place -= 1
        entry = expected[unsigned(place)]
        time, moving, entry.time, entry.job = entry.time, entry.job, time, moving


@step
def _schedule_ending(sim: Simulation, time: float, attempt: int) -> None:
    heap.push(sim.endings, sim.clock[0].endings, time, 0.0, signed(attempt))
    sim.clock[0].endings += 1


@step
def _count_down(sim: Simulation, job: int) -> None:
    clock, record = sim.clock[0], sim.jobs[job]
    record.awaited -= 1
    if record.awaited == 0:
        record.ready = clock.now
        sim.ready[clock.ready] = job
        clock.ready += 1


@step
def _take(sim: Simulation, pool: int, demand: np.ndarray, sign: float) -> None:
    for resource in range(len(demand)):
        sim.idle[pool, resource] -= sign * demand[resource]
        sim.free[pool, resource] -= sign * demand[resource]
