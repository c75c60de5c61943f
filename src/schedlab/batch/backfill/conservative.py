"""Conservative backfilling: each pass reserves, in queue order, the earliest start for each job."""

from typing import NamedTuple

import numpy as np

from schedlab.base.compiled import step
from schedlab.batch.expected import expected_endings
from schedlab.batch.queue.backfill_window import empty_window, narrow_to_forecast, open_window
from schedlab.batch.queue.waiting import Queue, first_fit, head, remove, restore
from schedlab.batch.simulator import commit, within
from schedlab.batch.state import NO_JOB, Simulation
from schedlab.engine.integers import signed
from schedlab.engine.records import record_type
from schedlab.engine.timeline import Timeline, clear, earliest_fit, empty_timeline, reserve

MOMENT = 2.0**-10  # seconds still expected of a job that has outrun its estimate, or that has none
TAKEN = record_type(
    ("job", "i8"),
    ("start", "f8"),  # of its reservation, once it has one
)


class Reservations(NamedTuple):
    """What one pass over one pool works with."""

    timeline: Timeline  # its only host is the pool; times count from now
    window: np.ndarray  # the room that the timeline leaves for a job that starts now
    taken: np.ndarray  # TAKEN: the jobs that the pass has taken out of the queue, in order


def empty_reservations(sim: Simulation, depth: int) -> Reservations:
    steps = 2 * len(sim.jobs) + 2
    timeline = empty_timeline(np.zeros((1, sim.free.shape[1])), steps)
    return Reservations(timeline, empty_window(sim, steps), np.empty(min(depth, len(sim.jobs)), TAKEN))


@step
def backfill_conservatively(sim: Simulation, queue: Queue, reservations: Reservations, pool: int) -> None:
    """Start the jobs whose reservation is now, and reserve no more than it takes to tell which they are.

    The candidate is the first job that fits beside the reservations so far. It starts if it still fits once
    every job ahead of it has its reservation too.
    """
    timeline, window, jobs = reservations
    _expect_endings(sim, timeline, pool)
    taken, reserved = signed(0), signed(0)
    while True:
        open_window(window, sim.free[pool])
        narrow_to_forecast(window, timeline.time[0], timeline.free[0], timeline.end[0])
        candidate = first_fit(queue, pool, window, False)
        if candidate == NO_JOB:
            break
        job = NO_JOB
        while job != candidate and taken < len(jobs):
            jobs[taken].job = job = head(queue, pool)
            remove(queue, job)
            taken += 1
        if job != candidate:
            break
        has_room = True
        while has_room and reserved < taken:
            start = _reserve(sim, timeline, jobs, reserved)
            reserved += 1
            if reserved < taken and start < _seconds(sim, candidate):
                has_room = _earliest(sim, timeline, candidate, 0.0, 0.0) == 0
        if has_room:
            commit(sim, candidate)
            reserved = taken = taken - 1
    for entry in range(taken - 1, -1, -1):
        restore(queue, jobs[entry].job)


@step
def _reserve(sim: Simulation, timeline: Timeline, taken: np.ndarray, entry: int) -> float:
    """Reserve the earliest start for one of the jobs taken, and return it."""
    job, before = taken[entry].job, taken[entry - 1]
    # A job that needs all that the one before it does cannot start sooner.
    needs_more = (
        entry > 0
        and within(sim.demand[before.job], sim.demand[job])
        and sim.jobs[before.job].estimate <= sim.jobs[job].estimate
    )
    taken[entry].start = start = _earliest(sim, timeline, job, before.start if needs_more else 0.0, np.inf)
    reserve(timeline, 0, sim.demand[job], start, start + _seconds(sim, job))
    return start


@step
def _earliest(sim: Simulation, timeline: Timeline, job: int, after: float, limit: float) -> float:
    return earliest_fit(timeline, 0, sim.demand[job], after, _seconds(sim, job), limit)


@step
def _seconds(sim: Simulation, job: int) -> float:
    return max(sim.jobs[job].estimate, MOMENT)


@step
def _expect_endings(sim: Simulation, timeline: Timeline, pool: int) -> None:
    """Set the timeline to what will be idle from now on, if running jobs keep to their estimates."""
    clear(timeline, 0, sim.idle[pool])
    time, free, last = timeline.time[0], timeline.free[0], 0
    time[0] = 0.0
    for position in expected_endings(sim):
        ending = sim.expected[position]
        if sim.jobs[ending.job].pool == pool:
            seconds, before = max(ending.time - sim.clock[0].now, MOMENT), last
            last += seconds > time[last]
            time[last] = seconds
            for resource in range(len(free)):
                free[resource, last] = free[resource, before] + sim.demand[ending.job, resource]
    timeline.end[0] = last + 1
