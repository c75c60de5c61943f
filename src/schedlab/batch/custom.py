"""Runs a user's `order` and `place` hooks. A job that has no room, or is told to wait, blocks nobody."""

import math
from dataclasses import dataclass
from itertools import repeat
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from schedlab.base.compiled import bound, kernel, step
from schedlab.base.errors import InputError
from schedlab.base.hooks import Policy, overrides
from schedlab.batch.hole import open_hole
from schedlab.batch.queue import Queue, add, empty_queue, first_fit, remove
from schedlab.batch.run import begin, conclude
from schedlab.batch.simulator import Simulation, advance, commit, newly_submitted
from schedlab.batch.tree import NONE
from schedlab.platforms.pools import Pools
from schedlab.workload.table import Workload

DONE, ORDER, PLACE = range(3)
_TALK = np.dtype([(name, "i8") for name in ("question", "job", "ordered", "declined")])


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
    talk: np.ndarray  # one _TALK
    answer: np.ndarray  # one number: a key, or whether to start the job
    asks_order: bool
    asks_place: bool
    workflow: np.ndarray  # [job]
    work_left: np.ndarray  # [workflow]
    declined: np.ndarray  # the jobs told to wait at this instant
    hole: np.ndarray


def schedule(policy: Policy, workload: Workload, pools: Pools, seed: int) -> pd.DataFrame:
    if overrides(policy, "plan"):
        raise InputError("`plan` needs a cloud-edge platform: on pools, override `order` or `place`")
    sim = begin(workload, pools, seed)
    dialogue = _Dialogue(
        talk=np.zeros(1, _TALK),
        answer=np.zeros(1),
        asks_order=overrides(policy, "order"),
        asks_place=overrides(policy, "place"),
        workflow=workload.workflow,
        work_left=np.zeros(len(workload)),
        declined=np.empty(len(workload), np.int64),
        hole=np.empty((1, sim.free.shape[1] + 1)),
    )
    ask, answer = bound(_next_question, sim, empty_queue(sim), dialogue), dialogue.answer.data
    jobs, free, names = _jobs(workload), sim.free.data, list(pools.pools)
    has_memory = [pool.memory is not None for pool in pools.pools.values()]
    while True:
        question, row, pool, now, work_left = ask()
        if question == DONE:
            return conclude(workload, sim)
        job = jobs[row]
        job.workflow_work = work_left
        if question == ORDER:
            key = policy.order(job, now)
            if not (type(key) is float or isinstance(key, Real)) or math.isnan(key):
                raise InputError(f"gave task {job.id} the key {key!r}: `order` must return a number")
            answer[0] = float(key)
        else:
            memory = free[pool, 1] if has_memory[pool] else math.inf
            offer = Offer(pool, names[pool], now, now + job.estimate, free[pool, 0], memory)
            chosen = policy.place(job, [offer], now)
            if chosen is not offer and chosen is not None:
                raise InputError(f"put task {job.id} on {chosen!r}: return one of `nodes`, or None")
            answer[0] = chosen is offer


def _jobs(workload: Workload) -> list[Job]:
    table = workload.table
    labels = [table[name].tolist() if name in table else repeat(None) for name in ("user", "account")]
    labels.append(table.get("workflow", workload.workflow).tolist())
    numbers = [workload.submit, workload.estimate, workload.cpu]
    numbers += map(workload.numbers, ("memory", "gpu", "priority"), (0.0, 0.0, 1.0))
    return list(
        map(Job, range(len(workload)), workload.ids.tolist(), *labels, *map(np.ndarray.tolist, numbers))
    )


@kernel
def _next_question(sim: Simulation, queue: Queue, dialogue: _Dialogue) -> tuple[int, int, int, float, float]:
    """Act on the last answer, and run on to a decision that is the user's."""
    talk, answer = dialogue.talk[0], dialogue.answer[0]
    while True:
        job = talk.job
        if talk.question == ORDER:
            add(queue, sim.jobs[job].pool, job, min(answer, np.finfo(np.float64).max))
        elif talk.question == PLACE:
            remove(queue, job)
            if answer:
                commit(sim, job)
            else:
                dialogue.declined[talk.declined] = job
                talk.declined += 1
        talk.question, talk.job = _next_decision(sim, queue, dialogue)
        if talk.question == ORDER and not dialogue.asks_order:
            answer = sim.jobs[talk.job].submit
        elif talk.question == PLACE and not dialogue.asks_place:
            answer = 1.0
        else:
            work_left = max(0.0, dialogue.work_left[dialogue.workflow[talk.job]])
            return talk.question, talk.job, sim.jobs[talk.job].pool, sim.clock[0].now, work_left


@step
def _next_decision(sim: Simulation, queue: Queue, dialogue: _Dialogue) -> tuple[int, int]:
    talk, clock = dialogue.talk[0], sim.clock[0]
    while talk.ordered == clock.ready:
        for pool in range(len(sim.free)):
            open_hole(dialogue.hole, sim.free[pool])
            job = first_fit(queue, pool, dialogue.hole, False)
            if job != NONE:
                return PLACE, job
        for entry in range(talk.declined):
            job = dialogue.declined[entry]
            add(queue, sim.jobs[job].pool, job, queue.forest.nodes[job].key)
        talk.declined = 0
        if not advance(sim):
            return DONE, 0
        for entry in range(clock.ended):
            _count_work(sim, dialogue, sim.ended[entry], -1.0)
        for entry in newly_submitted(sim):
            _count_work(sim, dialogue, sim.submitted[entry], 1.0)
    talk.ordered += 1
    return ORDER, sim.ready[talk.ordered - 1]


@step
def _count_work(sim: Simulation, dialogue: _Dialogue, job: int, sign: float) -> None:
    dialogue.work_left[dialogue.workflow[job]] += sign * sim.jobs[job].estimate * sim.demand[job, 0]
