"""Runs a user's `order` and `place` hooks. A job that has no room, or is told to wait, blocks nobody."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from schedlab.base.compiled import kernel, step
from schedlab.base.errors import InputError
from schedlab.base.hooks import Policy, overrides
from schedlab.batch.queue.backfill_window import empty_window, open_window
from schedlab.batch.queue.waiting import Queue, add, empty_queue, first_fit, remove, restore
from schedlab.batch.run import begin, conclude
from schedlab.batch.simulator import advance, commit, newly_ready
from schedlab.batch.state import NO_JOB, Simulation
from schedlab.engine.bridge import DECLINED, Bridge, ask_order, ask_place, offer, run_with_hooks
from schedlab.engine.views import Task, labels, task_views
from schedlab.platforms.pools import Pools
from schedlab.workload.table import Workload


@dataclass(slots=True, eq=False)
class Job(Task):
    account: Any
    gpu: float


class _State(NamedTuple):
    workflow: np.ndarray  # [job]
    work: np.ndarray  # [job]: estimate * cpu
    work_left: np.ndarray  # [workflow]: the work of its unfinished jobs
    limits_memory: np.ndarray  # [pool]: if so, memory is the second resource
    declined: np.ndarray  # the jobs told to wait in this pass
    window: np.ndarray  # the room that is free now


def schedule(policy: Policy, workload: Workload, pools: Pools, seed: int) -> pd.DataFrame:
    if overrides(policy, "plan"):
        raise InputError("`plan` needs a cloud-edge platform: on pools, override `order` or `place`")
    sim, work = begin(workload, pools, seed), workload.estimate * workload.cpu
    state = _State(
        workflow=workload.workflow,
        work=work,
        work_left=np.bincount(workload.workflow, work),
        limits_memory=np.array([pool.memory is not None for pool in pools.pools.values()]),
        declined=np.empty(len(workload), np.int64),
        window=empty_window(sim),
    )
    memory, gpu = workload.numbers("memory", 0.0), workload.numbers("gpu", 0.0)
    jobs = task_views(Job, workload, workload.cpu, memory, labels(workload, "account"), gpu.data)
    nodes = [(index, name, 1.0, False) for index, name in enumerate(pools.pools)]
    run_with_hooks(partial(_serve, sim, empty_queue(sim), state), policy, jobs, nodes)
    return conclude(workload, sim)


@kernel
def _serve(sim: Simulation, queue: Queue, state: _State, bridge: Bridge) -> None:
    clock = sim.clock[0]
    while advance(sim):
        for entry in range(clock.finished):
            job = sim.finished[entry]
            state.work_left[state.workflow[job]] -= state.work[job]
        for entry in newly_ready(sim):
            job = sim.ready[entry]
            key = ask_order(
                bridge, job, clock.now, state.work_left[state.workflow[job]], sim.jobs[job].submit
            )
            add(queue, sim.jobs[job].pool, job, key)
        for pool in range(len(sim.free)):
            _make_pass(sim, queue, state, bridge, pool)


@step
def _make_pass(sim: Simulation, queue: Queue, state: _State, bridge: Bridge, pool: int) -> None:
    """Offer each job that fits, in order."""
    declined = 0
    while True:
        open_window(state.window, sim.free[pool])
        job = first_fit(queue, pool, state.window, False)
        if job == NO_JOB:
            break
        remove(queue, job)
        if bridge.has_place and _is_declined(sim, state, bridge, job, pool):
            state.declined[declined] = job
            declined += 1
        else:
            commit(sim, job)
    for entry in range(declined - 1, -1, -1):
        restore(queue, state.declined[entry])


@step
def _is_declined(sim: Simulation, state: _State, bridge: Bridge, job: int, pool: int) -> bool:
    now, free_memory = sim.clock[0].now, sim.free[pool, 1] if state.limits_memory[pool] else np.inf
    offer(bridge, 0, pool, now, now + sim.jobs[job].estimate, sim.free[pool, 0], free_memory)
    return ask_place(bridge, job, now, state.work_left[state.workflow[job]], 1) == DECLINED
