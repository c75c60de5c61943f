"""Policies in which a job's rank depends on that job alone."""

import numpy as np
import pandas as pd

from schedlab.base.compiled import kernel
from schedlab.batch.backfill.conservative import Reservations
from schedlab.batch.backfill.rules import Backfilling, Rule, make_pass
from schedlab.batch.queue.waiting import Queue, add, empty_queue
from schedlab.batch.run import begin, run
from schedlab.batch.simulator import advance, newly_ready
from schedlab.batch.state import Simulation
from schedlab.platforms.pools import Pools
from schedlab.workload.table import Workload


class FixedOrder(Backfilling):
    def keys(self, workload: Workload) -> np.ndarray:
        """Lower keys go first. Ties go to the earlier submission, then the earlier row."""
        raise NotImplementedError

    def schedule(self, workload: Workload, platform: Pools, seed: int) -> pd.DataFrame:
        sim = begin(workload, platform, seed)
        queue, keys = empty_queue(sim), np.array(self.keys(workload))
        return run(workload, sim, _serve, queue, self.rule(sim, queue), self.reservations(sim), keys)


@kernel
def _serve(
    sim: Simulation, queue: Queue, rule: Rule, reservations: Reservations | None, keys: np.ndarray
) -> None:
    while advance(sim):
        for entry in newly_ready(sim):
            job = sim.ready[entry]
            add(queue, sim.jobs[job].pool, job, keys[job])
        make_pass(sim, queue, rule, reservations)
