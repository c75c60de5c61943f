"""The PRIORIS paper's rival: a model of which attempts fail, learned from a history."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from schedlab.base.compiled import kernel, step
from schedlab.batch.ordering.blind import Blind, take_in
from schedlab.batch.queue.ranking import job_at
from schedlab.batch.queue.waiting import Queue, empty_queue, length, remove
from schedlab.batch.run import begin, run
from schedlab.batch.simulator import advance, attempt, has_slot
from schedlab.batch.state import NO_JOB, Simulation
from schedlab.platforms.pools import Pools
from schedlab.workload import hpc_jobs
from schedlab.workload.table import RESOURCES, Workload

# The share of each resource that running jobs and this one would take, then the following.
LARGEST_SHARE, HAS_PARENTS, CONSTANT = range(len(RESOURCES), len(RESOURCES) + 3)
FEATURES = CONSTANT + 1
HISTORY_SEEDS = 1 << 32  # added to a seed, so that no run is judged on the history that it learned from


class _Model(NamedTuple):
    weights: np.ndarray  # [feature]
    cutoff: float  # the log-odds of failure up to which a job is tried
    lookahead: int  # jobs from the head of the queue
    capacity: np.ndarray  # [pool, resource]
    feature_of: np.ndarray  # [resource]: the feature that holds its share
    has_parents: np.ndarray  # [job]
    finished: np.ndarray  # one number: how many jobs have finished
    retry_after: np.ndarray  # [job]: it passes no other job until so many have finished
    features: np.ndarray  # [feature], of the job in hand
    examples: np.ndarray  # [attempt, feature]: the first attempts, each followed by whether it failed


class Predictor(Blind):
    """FCFS that passes over jobs which a logistic regression expects to fail.

    It knows what its own running jobs hold, but not the background load, nor which parents have finished.
    So a job with parents that fails passes no other until some job finishes, or its parent might never run.
    """

    threshold: float = Field(0.5, gt=0, lt=1)  # the chance of failure up to which a job is tried
    lookahead: PositiveInt = 64  # jobs from the head of the queue
    examples: PositiveInt = 50_000  # attempts to learn from, at most
    weights: list[float] | None = Field(None, min_length=FEATURES, max_length=FEATURES)  # set by `fitted`

    def fitted(self, history: hpc_jobs.HpcJobs, pools: Pools, seed: int) -> Self:
        """This policy, trained on what blind FCFS does with other jobs and other draws of the background."""
        from sklearn.linear_model import LogisticRegression  # takes a second to import

        workload = Workload(hpc_jobs.generate(history, seed + HISTORY_SEEDS))
        examples = np.full((self.examples, FEATURES + 1), np.nan)
        self._run(workload, pools, seed + HISTORY_SEEDS, np.append(np.zeros(CONSTANT), -np.inf), examples)
        examples = examples[~np.isnan(examples[:, 0])]
        features, failed = examples[:, :CONSTANT], examples[:, FEATURES]
        if failed.min() == failed.max():
            return self.model_copy(update={"weights": [0.0] * CONSTANT + [-100.0]})
        model = LogisticRegression(max_iter=1000).fit(features, failed)
        return self.model_copy(update={"weights": np.append(model.coef_, model.intercept_).tolist()})

    def schedule(self, workload: Workload, platform: Pools, seed: int) -> pd.DataFrame:
        """If not yet fitted, it first learns from synthetic jobs under this platform's background load."""
        if self.weights is None:
            machine = Pools.single(hpc_jobs.MACHINE).model_copy(update={"background": platform.background})
            return self.fitted(hpc_jobs.HpcJobs(), machine, seed).schedule(workload, platform, seed)
        return self._run(workload, platform, seed, np.array(self.weights), np.empty((0, FEATURES + 1)))

    def _run(
        self, workload: Workload, pools: Pools, seed: int, weights: np.ndarray, examples: np.ndarray
    ) -> pd.DataFrame:
        sim = begin(workload, pools.at_most(self.jobs_at_once), seed)
        model = _Model(
            weights=weights,
            cutoff=np.log(self.threshold / (1 - self.threshold)),
            lookahead=self.lookahead,
            capacity=sim.idle.copy(),
            feature_of=np.array([RESOURCES.index(name) for name in pools.resources]),
            has_parents=np.diff(workload.graph.first_parent) > 0,
            finished=np.zeros(1, np.int64),
            retry_after=np.zeros(len(workload), np.int64),
            features=np.zeros(FEATURES),
            examples=examples,
        )
        return run(workload, sim, _dispatch, empty_queue(sim), self.keys(workload), model)


@kernel
def _dispatch(sim: Simulation, queue: Queue, keys: np.ndarray, model: _Model) -> None:
    clock = sim.clock[0]
    while advance(sim):
        take_in(sim, queue, keys)
        model.finished[0] += clock.finished
        for pool in range(len(sim.free)):
            while has_slot(sim, pool):
                job = _choose(sim, queue, model, pool)
                if job == NO_JOB:
                    break
                number, failures = clock.started + clock.failures, clock.failures
                remove(queue, job)
                attempt(sim, job)
                if number < len(model.examples):
                    for feature in range(FEATURES):
                        model.examples[number, feature] = model.features[feature]
                    model.examples[number, FEATURES] = clock.failures - failures
                elif model.has_parents[job]:
                    model.retry_after[job] = model.finished[0] + 1


@step
def _choose(sim: Simulation, queue: Queue, model: _Model, pool: int) -> int:
    """The first job that looks safe. If none does and nothing runs, the head has to be tried."""
    for rank in range(min(model.lookahead, length(queue, pool))):
        job = job_at(queue, pool, rank)
        if _log_odds(sim, model, job) <= model.cutoff and model.finished[0] >= model.retry_after[job]:
            return job
    is_idle = sim.idle[pool, -1] == model.capacity[pool, -1]
    return job_at(queue, pool, 0) if is_idle else NO_JOB


@step
def _log_odds(sim: Simulation, model: _Model, job: int) -> float:
    features, pool = model.features, sim.jobs[job].pool
    features[LARGEST_SHARE], features[HAS_PARENTS], features[CONSTANT] = 0, model.has_parents[job], 1
    for resource in range(len(model.feature_of)):
        capacity = model.capacity[pool, resource]
        taken = capacity - sim.idle[pool, resource] + sim.demand[job, resource]
        share = taken / capacity if capacity else 0.0
        features[model.feature_of[resource]] = share
        features[LARGEST_SHARE] = max(features[LARGEST_SHARE], share)
    log_odds = 0.0
    for feature in range(FEATURES):
        log_odds += model.weights[feature] * features[feature]
    return log_odds
