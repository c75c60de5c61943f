"""Conservative backfilling: each pass reserves, in queue order, the earliest start for each job."""

from typing import NamedTuple

import numpy as np

from schedlab.base.compiled import step
from schedlab.batch.hole import limit_hole, open_hole
from schedlab.batch.queue import Queue, add_at, first_fit, head, remove
from schedlab.batch.simulator import Simulation, commit, fits, within
from schedlab.batch.tree import NONE
from schedlab.platforms.timeline import Timeline, clear, earliest_fit, empty_timeline, reserve

MOMENT = 2.0**-10  # seconds still expected of a job that has outrun its estimate, or that has none


class Plan(NamedTuple):
    timeline: Timeline  # one lane, of the pool in hand; times count from now
    hole: np.ndarray
    reserved: np.ndarray  # [depth, 2]: the jobs taken out of the queue during a pass, and their lanes


def empty_plan(sim: Simulation, depth: int) -> Plan:
    depth, resources = min(depth, len(sim.jobs)), sim.free.shape[1]
    steps = 2 * len(sim.jobs) + 2
    timeline = empty_timeline(np.zeros((1, resources)), steps)
    return Plan(timeline, np.empty((steps, resources + 1)), np.empty((depth, 2), np.int64))


@step
def follow_plan(sim: Simulation, queue: Queue, plan: Plan, pool: int) -> None:
    """Start the jobs whose reservation is now. Planning ends once no job could start whatever comes next."""
    _expect_endings(sim, plan.timeline, pool)
    hopeful, reserved, before, start = NONE, 0, NONE, 0.0
    while reserved < len(plan.reserved):
        if hopeful == NONE:
            _outline_hole(sim, plan, pool)
            hopeful = first_fit(queue, pool, plan.hole, False)
            if hopeful == NONE:
                break
        job = head(queue, pool)
        # A job that needs all that the one before it does cannot start sooner.
        follows = before != NONE and within(queue.forest.needs[before], queue.forest.needs[job])
        seconds = max(sim.jobs[job].estimate, MOMENT)
        start = earliest_fit(plan.timeline, 0, sim.demand[job], start if follows else 0.0, seconds, np.inf)
        reserve(plan.timeline, 0, sim.demand[job], start, start + seconds)
        if start == 0 and fits(sim, job):
            commit(sim, job)
        else:
            plan.reserved[reserved, 0], plan.reserved[reserved, 1] = job, queue.forest.nodes[job].lane
            reserved += 1
        remove(queue, job)
        if job == hopeful or start < sim.jobs[hopeful].estimate:
            hopeful = NONE
        before = job
    for entry in range(reserved):
        job, lane = plan.reserved[entry, 0], plan.reserved[entry, 1]
        add_at(queue, lane, job, queue.forest.nodes[job].key, queue.forest.nodes[job].place)


@step
def _expect_endings(sim: Simulation, timeline: Timeline, pool: int) -> None:
    """What will be idle from now on if running jobs keep to their estimates."""
    clear(timeline, 0, sim.idle[pool])
    time, free, last = timeline.time[0], timeline.free[0], 0
    time[0] = 0.0
    for place in range(sim.clock[0].running - 1, -1, -1):
        ending = sim.running[place]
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
