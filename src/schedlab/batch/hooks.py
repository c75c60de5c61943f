"""Runs a user's `order` and `place` hooks. A job that has no room, or is told to wait, blocks nobody."""

import ctypes
import math
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import repeat
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from schedlab.base.compiled import kernel, step
from schedlab.base.errors import InputError
from schedlab.base.hooks import Policy, overrides
from schedlab.batch.queue.backfill_window import open_hole
from schedlab.batch.queue.treap import NONE
from schedlab.batch.queue.waiting import Queue, add, empty_queue, first_fit, remove
from schedlab.batch.run import begin, conclude
from schedlab.batch.simulator import Simulation, advance, commit, newly_ready, newly_submitted
from schedlab.platforms.pools import Pools
from schedlab.workload.table import Workload

LAST_KEY = sys.float_info.max  # an infinite key marks the end of the queue
# The kernel calls back with a job, the time and the work left in its workflow. That costs a fifth of what
# it does to return to Python and be called again with all of the simulator's arrays.
_Question = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_double, ctypes.c_double)


@dataclass(slots=True, eq=False)
class Job:
    """What the hooks are shown as `task`. It never holds the true runtime."""

    row: int
    id: Any
    user: Any
    account: Any
    workflow: Any
    submit: float
    estimate: float
    cpu: float
    memory: float
    gpu: float
    priority: float
    workflow_work: float = 0.0  # estimate * cpu over its workflow's submitted, unfinished jobs


@dataclass(slots=True, eq=False)
class Offer:
    """The job's pool, which has room for it now."""

    index: int
    name: str
    start: float
    finish: float  # by the estimate
    free_cpu: float
    free_memory: float  # infinite where the pool states none
    speed: float = 1.0
    cloud: bool = False


class _Dialogue(NamedTuple):
    answer: np.ndarray  # one number: a key, or whether to start the job; NaN if the hook failed
    asks_order: bool
    asks_place: bool
    workflow: np.ndarray  # [job]
    work_left: np.ndarray  # [workflow]
    declined: np.ndarray  # the jobs told to wait in this pass
    hole: np.ndarray


def schedule(policy: Policy, workload: Workload, pools: Pools, seed: int) -> pd.DataFrame:
    if overrides(policy, "plan"):
        raise InputError("`plan` needs a cloud-edge platform: on pools, override `order` or `place`")
    sim = begin(workload, pools, seed)
    dialogue = _Dialogue(
        answer=np.zeros(1),
        asks_order=overrides(policy, "order"),
        asks_place=overrides(policy, "place"),
        workflow=workload.workflow,
        work_left=np.zeros(len(workload)),
        declined=np.empty(len(workload), np.int64),
        hole=np.empty((1, sim.free.shape[1] + 1)),
    )
    answer: Any = dialogue.answer.data  # a memoryview, which is quicker than an array for one number
    free, pool_of = sim.free.data, sim.jobs["pool"].tolist()
    jobs, names = _jobs(workload), list(pools.pools)
    has_memory = [pool.memory is not None for pool in pools.pools.values()]
    raised: list[BaseException] = []  # none can pass through compiled code

    def order(row: int, now: float, work_left: float) -> None:
        try:
            job = jobs[row]
            job.workflow_work = work_left
            key = policy.order(job, now)
            if not (type(key) is float or isinstance(key, Real)) or key != key:
                raise InputError(f"gave task {job.id} the key {key!r}: `order` must return a number")
            answer[0] = float(key)
        except BaseException as error:
            raised.append(error)

    def place(row: int, now: float, work_left: float) -> None:
        try:
            job, pool = jobs[row], pool_of[row]
            job.workflow_work = work_left
            memory = _plain(free[pool, 1]) if has_memory[pool] else math.inf
            offer = Offer(pool, names[pool], now, now + job.estimate, _plain(free[pool, 0]), memory)
            chosen = policy.place(job, [offer], now)
            if chosen is not offer and chosen is not None:
                raise InputError(f"put task {job.id} on {chosen!r}: return one of `nodes`, or None")
            answer[0] = chosen is offer
        except BaseException as error:
            raised.append(error)

    if not _serve(sim, empty_queue(sim), dialogue, _Question(order), _Question(place)):
        raise raised[0] if raised else KeyboardInterrupt  # which alone can strike outside a `try`
    return conclude(workload, sim)


def _plain(amount: float) -> float:
    """Without the simulator's allowance for rounding, so that a hook can compare it with a round number."""
    return (amount * 1e6 + 0.5) // 1 / 1e6


def _jobs(workload: Workload) -> list[Job]:
    table = workload.table
    labels = [_labels(table.get(name)) for name in ("user", "account")]
    labels.append(table.get("workflow", workload.workflow).tolist())
    numbers = [workload.submit, workload.estimate, workload.cpu]
    numbers += map(workload.numbers, ("memory", "gpu", "priority"), (0.0, 0.0, 1.0))
    return list(map(Job, range(len(workload)), workload.ids.tolist(), *labels, *(a.data for a in numbers)))


def _labels(column: pd.Series | None) -> Iterable[Any]:
    return repeat(None) if column is None else column.to_numpy(object, na_value=None)


@kernel
def _serve(sim: Simulation, queue: Queue, dialogue: _Dialogue, order: Callable, place: Callable) -> bool:
    """False if a hook failed."""
    while advance(sim):
        for entry in range(sim.clock[0].ended):
            _count_work(sim, dialogue, sim.ended[entry], -1.0)
        for entry in newly_submitted(sim):
            _count_work(sim, dialogue, sim.submitted[entry], 1.0)
        for entry in newly_ready(sim):
            job = sim.ready[entry]
            key = _ask(sim, dialogue, order, job) if dialogue.asks_order else sim.jobs[job].submit
            if np.isnan(key):
                return False
            add(queue, sim.jobs[job].pool, job, min(key, LAST_KEY))
        for pool in range(len(sim.free)):
            if not _offer(sim, queue, dialogue, place, pool):
                return False
    return True


@step
def _offer(sim: Simulation, queue: Queue, dialogue: _Dialogue, place: Callable, pool: int) -> bool:
    """Offer each job that fits, in order. False if the hook failed."""
    declined = 0
    while True:
        open_hole(dialogue.hole, sim.free[pool])
        job = first_fit(queue, pool, dialogue.hole, False)
        if job == NONE:
            break
        starts = _ask(sim, dialogue, place, job) if dialogue.asks_place else 1.0
        if np.isnan(starts):
            return False
        remove(queue, job)
        if starts:
            commit(sim, job)
        else:
            dialogue.declined[declined] = job
            declined += 1
    for entry in range(declined - 1, -1, -1):
        add(queue, pool, dialogue.declined[entry], queue.forest.nodes[dialogue.declined[entry]].key)
    return True


@step
def _ask(sim: Simulation, dialogue: _Dialogue, hook: Callable, job: int) -> float:
    dialogue.answer[0] = np.nan
    hook(job, sim.clock[0].now, max(0.0, dialogue.work_left[dialogue.workflow[job]]))
    return dialogue.answer[0]


@step
def _count_work(sim: Simulation, dialogue: _Dialogue, job: int, sign: float) -> None:
    dialogue.work_left[dialogue.workflow[job]] += sign * sim.jobs[job].estimate * sim.demand[job, 0]
