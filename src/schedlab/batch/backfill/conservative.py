"""Conservative backfilling: each pass reserves, in queue order, the earliest start for each job."""

from typing import NamedTuple

import numpy as np

from schedlab.base.compiled import step
from schedlab.batch.integers import signed
from schedlab.batch.queue.backfill_window import limit_hole, open_hole
from schedlab.batch.queue.treap import NONE
from schedlab.batch.queue.waiting import Queue, add, first_fit, head, remove
from schedlab.batch.simulator import Simulation, commit, expected_endings, within
from schedlab.platforms.timeline import Timeline, clear, earliest_fit, empty_timeline, reserve

MOMENT = 2.0**-10  # seconds still expected of a job that has outrun its estimate, or that has none
PASSED = np.dtype([("job", "i8"), ("lane", "i8"), ("start", "f8")])


class Plan(NamedTuple):
    timeline: Timeline  # one lane, of the pool in hand; times count from now
    hole: np.ndarray
    passed: np.ndarray  # PASSED: the jobs that a pass has taken out of the queue, to put them back


def empty_plan(sim: Simulation, depth: int) -> Plan:
    depth, resources = min(depth, len(sim.jobs)), sim.free.shape[1]
    steps = 2 * len(sim.jobs) + 2
    timeline = empty_timeline(np.zeros((1, resources)), steps)
    return Plan(timeline, np.empty((steps, resources + 1)), np.empty(depth, PASSED))


@step
def follow_plan(sim: Simulation, queue: Queue, plan: Plan, pool: int) -> None:
    """Start the jobs whose reservation is now. Only as much is planned as it takes to tell which they are."""
    _expect_endings(sim, plan.timeline, pool)
    passed, taken, planned = plan.passed, signed(0), signed(0)
    while True:
        _outline_hole(sim, plan, pool)
        hopeful = first_fit(queue, pool, plan.hole, False)
        if hopeful == NONE:
            break
        job = NONE
        while job != hopeful and taken < len(passed):
            job = head(queue, pool)
            passed[taken].job, passed[taken].lane = job, queue.forest.nodes[job].lane
            remove(queue, job)
            taken += 1
        if job != hopeful:
            break
        has_room = True
        while has_room and planned < taken:
            start = _reserve(sim, queue, plan, planned)
            planned += 1
            if planned < taken and start < _seconds(sim, hopeful):
                has_room = _earliest(sim, plan, hopeful, 0.0, 0.0) == 0
        if has_room:
            commit(sim, hopeful)
            planned = taken = taken - 1
    for entry in range(taken - 1, -1, -1):
        add(queue, passed[entry].lane, passed[entry].job, queue.forest.nodes[passed[entry].job].key)


@step
def _reserve(sim: Simulation, queue: Queue, plan: Plan, entry: int) -> float:
    record, before, needs = plan.passed[entry], plan.passed[entry - 1], queue.forest.needs
    # A job that needs all that the one before it does cannot start sooner.
    after = before.start if entry and within(needs[before.job], needs[record.job]) else 0.0
    record.start = _earliest(sim, plan, record.job, after, np.inf)
    reserve(plan.timeline, 0, sim.demand[record.job], record.start, record.start + _seconds(sim, record.job))
    return record.start


@step
def _earliest(sim: Simulation, plan: Plan, job: int, after: float, limit: float) -> float:
    return earliest_fit(plan.timeline, 0, sim.demand[job], after, _seconds(sim, job), limit)


@step
def _seconds(sim: Simulation, job: int) -> float:
    return max(sim.jobs[job].estimate, MOMENT)


@step
def _expect_endings(sim: Simulation, timeline: Timeline, pool: int) -> None:
    """What will be idle from now on if running jobs keep to their estimates."""
    clear(timeline, 0, sim.idle[pool])
    time, free, last = timeline.time[0], timeline.free[0], 0
    time[0] = 0.0
    for place in expected_endings(sim):
        ending = sim.expected[place]
        if sim.jobs[ending.job].pool == pool:
            seconds, before = max(ending.time - sim.clock[0].now, MOMENT), last
            last += seconds > time[last]
            time[last] = seconds
            for resource in range(len(free)):
                free[resource, last] = free[resource, before] + sim.demand[ending.job, resource]
    timeline.end[0] = last + 1


@step
def _outline_hole(sim: Simulation, plan: Plan, pool: int) -> None:
    """What a job could have from now on, by how long it lasts."""
    hole, timeline, level = plan.hole, plan.timeline, 0
    resources = sim.free.shape[1]
    open_hole(hole, sim.free[pool])
    for index in range(timeline.end[0]):
        if not within(hole[level, :resources], timeline.free[0, :, index]):
            limit_hole(hole, timeline.time[0, index] if index else -1.0, timeline.free[0, :, index])
            level += 1
