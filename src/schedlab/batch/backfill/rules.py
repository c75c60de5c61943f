"""The rules by which a pass goes past a job that cannot start. Any of them serves any queue order."""

from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import PositiveInt, model_validator

from schedlab.base.compiled import step
from schedlab.batch.backfill.conservative import Reservations, backfill_conservatively, empty_reservations
from schedlab.batch.expected import expected_endings
from schedlab.batch.queue.backfill_window import empty_window, narrow_window, open_window
from schedlab.batch.queue.waiting import Queue, add, empty_queue, first_fit, head, remove
from schedlab.batch.simulator import commit, fits, newly_ready, within
from schedlab.batch.state import NO_JOB, Simulation
from schedlab.engine.integers import unsigned
from schedlab.schedule.scheduler import Scheduler

Backfill = Literal["none", "skip", "easy", "shortest_first", "conservative"]


class Rule(NamedTuple):
    """A `Backfill` as a kernel reads it."""

    passes: bool  # whether a job may pass a blocked one; conservative backfilling is handled apart
    reserves: bool  # whether the first blocked job holds a reservation
    shortest_first: bool  # whether the jobs behind it are tried by estimate
    fillers: Queue  # the order in which jobs pass: the queue itself, or a second one by estimate
    window: np.ndarray  # the room for such a job
    spare: np.ndarray  # [resource]: what the first blocked job will leave when it starts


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
        return Rule(
            passes=self.backfill not in ("none", "conservative"),
            reserves=self.backfill in ("easy", "shortest_first"),
            shortest_first=self.backfill == "shortest_first",
            fillers=empty_queue(sim) if self.backfill == "shortest_first" else queue,
            window=empty_window(sim, narrowings=1),
            spare=np.empty(sim.free.shape[1]),
        )

    def reservations(self, sim: Simulation) -> Reservations | None:
        """Not a field of `Rule`: while this argument is None, Numba leaves their code uncompiled."""
        return empty_reservations(sim, self.depth) if self.backfill == "conservative" else None


@step
def make_pass(sim: Simulation, queue: Queue, rule: Rule, reservations: Reservations | None) -> None:
    """Start jobs in order while they fit, then fill in behind the first that does not."""
    if rule.shortest_first:
        for entry in newly_ready(sim):
            job = sim.ready[entry]
            add(rule.fillers, sim.jobs[job].pool, job, sim.jobs[job].estimate)
    for pool in range(len(sim.free)):
        blocked = NO_JOB
        while True:
            job = _next_to_start(sim, queue, rule, pool, blocked)
            if job == NO_JOB:
                break
            if not fits(sim, job):
                blocked = job
                continue
            commit(sim, job)
            remove(queue, job)
            if rule.shortest_first:
                remove(rule.fillers, job)
        if reservations is not None and blocked != NO_JOB:
            backfill_conservatively(sim, queue, reservations, pool)


@step
def _next_to_start(sim: Simulation, queue: Queue, rule: Rule, pool: int, blocked: int) -> int:
    if blocked == NO_JOB:
        return head(queue, pool)
    if not rule.passes:
        return NO_JOB
    open_window(rule.window, sim.free[pool])
    if rule.reserves:
        narrow_window(rule.window, shadow_time(sim, blocked, rule.spare), rule.spare)
    return first_fit(rule.fillers, pool, rule.window, False)


@step
def shadow_time(sim: Simulation, job: int, spare: np.ndarray) -> float:
    """The seconds until, by the estimates, running jobs leave room for this one. Sets what is then spare."""
    pool, demand, time = sim.jobs[job].pool, sim.demand[job], sim.clock[0].now
    for resource in range(len(spare)):
        spare[resource] = sim.idle[pool, resource]
    for position in expected_endings(sim):
        ending = sim.expected[unsigned(position)]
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
