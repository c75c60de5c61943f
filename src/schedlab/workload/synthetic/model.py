"""A statistical model of Alibaba's workflows: their shapes, their tasks, and when they arrive."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

SIZE_CLASSES = np.array([2, 3, 4, 5, 7, 10, 16, 32])  # the least number of tasks in each
# A distribution is stored as the share of values at or below each of these knots.
SIZES = np.array([2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 20, 31, 48, 64, 128])
DEPTHS = np.array([2, 3, 4, 5, 6, 8, 12, 16, 32])
RUNTIMES = np.array([1, 2, 3, 5, 8, 15, 30, 60, 120, 240, 480, 900, 1800, 3600, 10_000, 40_000])
HALF_CORES = np.array([1, 2, 4, 8, 16, 32, 64, 128, 512, 2048, 8192, 32_768, 200_000])
JOBS_PER_SECOND = 4.7


@dataclass(frozen=True)
class Model:
    """Runtime and demand follow a Gaussian copula: a task's pair of normal scores is the sum of a mean for
    its workflow's size class, a draw shared by its workflow, and a draw of its own."""

    size: list[float]
    chain_share: list[float]  # by size class
    depth: list[list[float]]  # by size class, of the workflows that are not chains
    extra_edges: list[float]  # by size class: per task, beyond those of a tree
    runtime: list[list[float]]  # of tasks without parents, and with
    demand: list[list[float]]  # likewise
    class_mean: list[list[float]]
    workflow_covariance: list[list[float]]
    task_covariance: list[list[float]]
    edgeless_jobs: float  # per workflow
    unfinished_jobs: float  # per workflow
    clump: float  # mean number of jobs that arrive at one instant
    burst: float  # mean number of clumps in a burst
    burst_seconds: float  # mean delay of a clump after its burst begins


class Tasks(NamedTuple):
    """Rows are grouped by job, parents before children. Edges are sorted by child."""

    job: np.ndarray
    runtime: np.ndarray
    cpu: np.ndarray
    parent: np.ndarray  # by edge
    child: np.ndarray  # by edge


def size_class(sizes: np.ndarray) -> np.ndarray:
    return np.maximum(np.searchsorted(SIZE_CLASSES, sizes, side="right") - 1, 0)


def draw_sizes(model: Model, workflows: int, rng: np.random.Generator) -> np.ndarray:
    return _quantile(SIZES, model.size, rng.random(workflows))


def draw_tasks(model: Model, sizes: np.ndarray, rng: np.random.Generator) -> Tasks:
    """Jobs of these sizes. Each of two tasks or more is a connected workflow."""
    job, kind = np.repeat(np.arange(len(sizes)), sizes), size_class(sizes)
    parent, child = _draw_edges(model, sizes, job, rng)
    role = np.minimum(np.bincount(child, minlength=len(job)), 1)
    shared = rng.standard_normal((len(sizes), 2)) @ np.linalg.cholesky(model.workflow_covariance).T
    own = rng.standard_normal((len(job), 2)) @ np.linalg.cholesky(model.task_covariance).T
    scores = (np.array(model.class_mean)[kind] + shared)[job] + own
    shares = ndtr(scores)
    runtime = _quantile_by(role, RUNTIMES, model.runtime, shares[:, 0])
    cpu = _quantile_by(role, HALF_CORES, model.demand, shares[:, 1]) / 2
    return Tasks(job, runtime, cpu, parent, child)


def draw_arrivals(model: Model, jobs: int, rng: np.random.Generator) -> np.ndarray:
    """Whole seconds, sorted, from a Poisson cluster process. Time wraps round, so it has no warm-up."""
    period = jobs / JOBS_PER_SECOND
    clump = _groups(jobs, model.clump, rng)
    burst = _groups(clump[-1] + 1, model.burst, rng)
    times = rng.uniform(0, period, burst[-1] + 1)[burst] + rng.exponential(model.burst_seconds, len(burst))
    return np.sort((times % period).astype(np.int64)[clump])


def _groups(members: int, mean_size: float, rng: np.random.Generator) -> np.ndarray:
    """Each member's group, where groups have geometric sizes."""
    return (rng.random(members) < 1 / mean_size).cumsum()


def _draw_edges(
    model: Model, sizes: np.ndarray, job: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Most real workflows are trees that join in one last task: draw levels, and deal out the children."""
    kind = size_class(sizes)
    depth = np.minimum(_quantile_by(kind, DEPTHS, model.depth, rng.random(len(sizes))), sizes - 1)
    chain = (sizes <= 2) | (rng.random(len(sizes)) < np.array(model.chain_share)[kind])
    depth = np.where(chain, sizes, depth)

    stop = sizes.cumsum()
    place, levels = np.arange(len(job)) - (stop - sizes)[job], depth[job]
    level = np.where(place < levels, place, rng.integers(np.maximum(levels - 1, 1)))  # none is left empty
    level = np.sort((depth.cumsum() - depth)[job] + level)  # numbered across all jobs
    width = np.bincount(level)
    first = width.cumsum() - width

    inner = np.flatnonzero(np.diff(job, append=-1) == 0)  # all but each job's last task
    below = level[inner] + 1
    child = first[below] + (inner - first[below - 1]) % width[below]
    forks = ~chain[job[inner]] & (rng.random(len(inner)) < np.array(model.extra_edges)[kind[job[inner]]])
    second_child = rng.integers(first[below[forks]], stop[job[inner[forks]]])
    edges = np.unique(np.append(child, second_child) * len(job) + np.append(inner, inner[forks]))
    return edges % len(job), edges // len(job)


def _quantile(knots: np.ndarray, shares: list[float], at: np.ndarray) -> np.ndarray:
    """Whole numbers, spread evenly on a log scale between knots."""
    values = np.exp(np.interp(at, shares, np.log(knots)))
    return np.ceil(values - 1e-9).astype(np.int64)


def _quantile_by(
    group: np.ndarray, knots: np.ndarray, shares: list[list[float]], at: np.ndarray
) -> np.ndarray:
    values = np.empty(len(at), np.int64)
    for index, own_shares in enumerate(shares):
        values[group == index] = _quantile(knots, own_shares, at[group == index])
    return values
