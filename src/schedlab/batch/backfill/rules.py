"""The rules by which a pass goes past a job that cannot start. Any of them serves any queue order."""

from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import PositiveInt, model_validator

from schedlab.base.compiled import step
from schedlab.batch.backfill.conservative import Plan, empty_plan, follow_plan
from schedlab.batch.integers import unsigned
from schedlab.batch.queue.backfill_window import limit_hole, open_hole
from schedlab.batch.queue.treap import NONE
from schedlab.batch.queue.waiting import Queue, add, empty_queue, first_fit, head, remove
from schedlab.batch.simulator import Simulation, commit, expected_endings, fits, newly_ready, within
from schedlab.schedule.scheduler import Scheduler

Backfill = Literal["none", "skip", "easy", "shortest_first", "conservative"]


class Rule(NamedTuple):
    passes: bool  # whether a job may pass a blocked one without a plan
    reserves: bool  # whether the first blocked job holds a reservation
    shortest_first: bool
    fillers: Queue  # the order in which jobs pass: the queue itself, or a second one by estimate
    hole: np.ndarray
    spare: np.ndarray  # [resource]


class Backfilling(Scheduler):
    """A queue order, which subclasses give, with a rule for the jobs behind one that cannot start.

    `none`: they wait. `skip`: any that fits starts. `easy`: one starts if by the estimates it does not delay
    the first blocked job. `shortest_first`: the same, tried by estimate. `conservative`: one starts if it
    delays no job ahead of it.
    """

    backfill: Backfill = "none"
    depth: PositiveInt = 500  # a conservative pass ends after this many reservations: Slurm's bf_max_job_test

    @model_validator(mode="after")
    def _depth_counts(self) -> Self:
        if self.backfill != "conservative" and self.changed("depth"):
            raise ValueError("depth has no effect unless backfill is conservative")
        return self

    def rule(self, sim: Simulation, queue: Queue) -> Rule:
        resources = sim.free.shape[1]
        return Rule(
            passes=self.backfill not in ("none", "conservative"),
            reserves=self.backfill in ("easy", "shortest_first"),
            shortest_first=self.backfill == "shortest_first",
            fillers=empty_queue(sim) if self.backfill == "shortest_first" else queue,
            hole=np.empty((2, resources + 1)),
            spare=np.empty(resources),
        )

    def plan(self, sim: Simulation) -> Plan | None:
        """Apart from the rule, since Numba compiles nothing for an argument that is None."""
        return empty_plan(sim, self.depth) if self.backfill == "conservative" else None


@step
def make_pass(sim: Simulation, queue: Queue, rule: Rule, plan: Plan | None) -> None:
    """Start jobs in order while they fit, then fill in behind the first that does not."""
    if rule.shortest_first:
        for entry in newly_ready(sim):
            job = sim.ready[entry]
            add(rule.fillers, sim.jobs[job].pool, job, sim.jobs[job].estimate)
    for pool in range(len(sim.free)):
        blocked = NONE
        while True:
            job = _next_to_start(sim, queue, rule, pool, blocked)
            if job == NONE:
                break
            if not fits(sim, job):
                blocked = job
                continue
            commit(sim, job)
            remove(queue, job)
            if rule.shortest_first:
                remove(rule.fillers, job)
        if plan is not None and blocked != NONE:
            follow_plan(sim, queue, plan, pool)


@step
def _next_to_start(sim: Simulation, queue: Queue, rule: Rule, pool: int, blocked: int) -> int:
    if blocked == NONE:
        return head(queue, pool)
    if not rule.passes:
        return NONE
    open_hole(rule.hole, sim.free[pool])
    if rule.reserves:
        limit_hole(rule.hole, shadow(sim, blocked, rule.spare), rule.spare)
    return first_fit(rule.fillers, pool, rule.hole, False)


@step
def shadow(sim: Simulation, job: int, spare: np.ndarray) -> float:
    """The seconds until, by the estimates, running jobs leave room for this one. Sets what is then spare."""
    pool, demand, time = sim.jobs[job].pool, sim.demand[job], sim.clock[0].now
    for resource in range(len(spare)):
        spare[resource] = sim.idle[pool, resource]
    for place in expected_endings(sim):
        ending = sim.expected[unsigned(place)]
        if sim.jobs[ending.job].pool != pool:
            continue
        if ending.time > time and within(demand, spare):
            break
        time = max(time, ending.time)
        for resource in range(len(spare)):
            spare[resource] += sim.demand[ending.job, resource]
    for resource in range(len(spare)):
        spare[resource] -= demand[resource]
    return time - sim.clock[0].now
