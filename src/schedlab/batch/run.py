"""From a workload and a platform to the simulator's arrays, and from those to a schedule table."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from schedlab.base.errors import InputError
from schedlab.batch.heterogeneous import link_components
from schedlab.batch.prepare import require_fit
from schedlab.batch.simulator import FAILED_ATTEMPT
from schedlab.batch.state import CLOCK, EXPECTED, FAILURE, JOB, Simulation
from schedlab.engine import heap
from schedlab.engine.records import filled
from schedlab.engine.stall import never_starts
from schedlab.platforms.pools import Pools
from schedlab.schedule.table import COMPLETED, schedule_table
from schedlab.workload.table import Workload

MOST_FAILURES = 20_000_000


def begin(workload: Workload, pools: Pools, seed: int) -> Simulation:
    """The state before the first instant. The seed draws the background load."""
    count, graph, pool = len(workload), workload.graph, pools.pool_of(workload.table)
    require_fit(workload, pools, pool)
    times = {"submit": workload.submit, "estimate": workload.estimate, "start": np.inf}
    jobs = filled(JOB, count, pool=pool, awaited=np.diff(graph.first_parent) + 1, **times)
    link_components(jobs, workload)
    demand, capacity = _resources(workload, pools, pool)
    slot = np.zeros(capacity.shape[1])
    slot[-1] = bool(pools.jobs_at_once)

    clock, background = filled(CLOCK, 1, alarm=np.inf), np.zeros((0, *capacity.shape))
    if pools.background:
        clock["period"] = pools.background.period
        shares = pools.background.shares([*pools.resources, "slots"][: len(slot)], seed)
        background = shares[:, None, :] * capacity
    return Simulation(
        clock=clock,
        jobs=jobs,
        demand=demand,
        first_child=graph.first_child,
        children=graph.child[graph.outgoing],
        idle=capacity,
        free=capacity.copy(),
        submitted=np.argsort(workload.submit, kind="stable").astype(np.uint32),
        ready=np.empty(count, np.uint32),
        started=np.empty(count, np.uint32),
        finished=np.empty(count, np.uint32),
        failed=np.empty(count, np.uint32),
        failures=np.empty(2 * count, FAILURE),
        expected=np.empty(count, EXPECTED),
        slot=slot,
        true_runtime=workload.runtime,
        endings=np.empty(count + 1, heap.ENTRY),
        background=background,
    )


def run(workload: Workload, sim: Simulation, policy: Callable[..., None], *state: Any) -> pd.DataFrame:
    """Call a policy's kernel, again whenever it stops with the log of failed attempts full."""
    policy(sim, *state)
    while sim.clock["endings"][0]:
        if len(sim.failures) > MOST_FAILURES + 2 * len(workload):
            raise InputError(
                f"{workload.origin.name}: gave up after {sim.clock['failures'][0]:,} failed attempts. "
                "Use a policy that looks before it starts a job, or allow fewer jobs at once."
            )
        sim = sim._replace(failures=np.resize(sim.failures, 2 * len(sim.failures)))
        policy(sim, *state)
    return conclude(workload, sim)


def conclude(workload: Workload, sim: Simulation, policy: str = "the policy") -> pd.DataFrame:
    """The schedule table: the completed attempts in row order, then the failed ones in order of time."""
    pool, start = sim.jobs["pool"].astype(np.int64), sim.jobs["start"].copy()
    if sim.clock["started"][0] < len(workload):
        job = int(np.argmax(np.isinf(start) & (sim.jobs["awaited"] == 0)))
        raise never_starts(workload, job, policy)
    failures = sim.failures[: sim.clock["failures"][0]]
    if not len(failures):
        return schedule_table(workload, pool, start, start + workload.runtime)
    attempted = np.append(np.arange(len(workload)), failures["job"])
    return schedule_table(
        workload,
        pool[attempted],
        np.append(start, failures["start"]),
        np.append(start + workload.runtime, failures["start"] + FAILED_ATTEMPT),
        task=attempted,
        outcome=np.append(np.full(len(workload), COMPLETED), failures["outcome"]),
    )


def _resources(workload: Workload, pools: Pools, pool: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Demands and capacities on a binary grid, on which their sums are exact however long the run."""
    demand, capacity = pools.demand(workload), pools.capacity
    if (ignored := np.isinf(capacity)).any():
        demand[ignored[pool]], capacity[ignored] = 0, 0
    grid = 2.0 ** (np.frexp(capacity.max(axis=0))[1] - 50)
    demand /= grid
    np.floor(demand, out=demand)
    demand *= grid
    capacity = np.ceil(capacity / grid) * grid + 8 * grid * (capacity > 0)  # 0.1 + 0.2 fits in 0.3
    if pools.jobs_at_once:
        demand = np.column_stack([demand, np.ones(len(demand))])
        capacity = np.column_stack([capacity, np.full(len(capacity), pools.jobs_at_once)])
    return demand, capacity
