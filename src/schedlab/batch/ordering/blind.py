"""Dispatch without looking, as the baselines of the PRIORIS paper do."""

import numpy as np
import pandas as pd
from pydantic import PositiveInt

from schedlab.base.compiled import kernel, step
from schedlab.batch.queue.ranking import add_ranked, join_tail
from schedlab.batch.queue.waiting import Queue, empty_queue, head, remove
from schedlab.batch.run import begin, run
from schedlab.batch.simulator import advance, attempt, has_slot, newly_submitted
from schedlab.batch.state import NO_JOB, Simulation
from schedlab.platforms.pools import Pools
from schedlab.schedule.scheduler import Scheduler
from schedlab.workload.table import Workload


class Blind(Scheduler):
    """Starts the first job whenever a slot is free. An attempt that fails rejoins the tail of the queue."""

    jobs_at_once: PositiveInt = 2

    def keys(self, workload: Workload) -> np.ndarray:
        """Lower keys go first."""
        return workload.submit

    def schedule(self, workload: Workload, platform: Pools, seed: int) -> pd.DataFrame:
        sim = begin(workload, platform.at_most(self.jobs_at_once), seed)
        return run(workload, sim, _dispatch, empty_queue(sim), self.keys(workload))


@step
def take_in(sim: Simulation, queue: Queue, keys: np.ndarray) -> None:
    """Queue the jobs of this instant, whether or not their parents have finished, and then the failures."""
    for entry in newly_submitted(sim):
        job = sim.submitted[entry]
        add_ranked(queue, sim.jobs[job].pool, job, keys[job])
    for entry in range(sim.clock[0].failed):
        job = sim.failed[entry]
        join_tail(queue, sim.jobs[job].pool, job)


@kernel
def _dispatch(sim: Simulation, queue: Queue, keys: np.ndarray) -> None:
    while advance(sim):
        take_in(sim, queue, keys)
        for pool in range(len(sim.free)):
            while has_slot(sim, pool) and head(queue, pool) != NO_JOB:
                job = head(queue, pool)
                remove(queue, job)
                attempt(sim, job)
