"""Fit the synthetic trace's model to a real trace.

`python -m schedlab.workload.synthetic_fit batch_task.csv` prints the value of `FITTED`.
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import fsolve
from scipy.special import ndtri

from schedlab.workload.graph import build_graph, remaining_critical_path
from schedlab.workload.origin import Origin
from schedlab.workload.readers.alibaba import read_alibaba
from schedlab.workload.synthetic import model as synthetic
from schedlab.workload.synthetic.model import Model, Tasks, size_class
from schedlab.workload.table import Workload

# Variance over mean of the number of jobs per window of so many seconds, in a dense hour of the real trace.
DISPERSION = {1: 4.0, 10: 22.0, 60: 74.0}
_ROUNDS, _DRAWN_WORKFLOWS = 12, 50_000


def fit(table: pd.DataFrame) -> Model:
    """The model of a table from `read_alibaba`."""
    real = as_tasks(table)
    shape = shapes(real)
    kind, role = size_class(shape["size"].to_numpy()), _has_parents(real)
    branching = [shape[(kind == index) & ~shape["chain"]] for index in range(len(synthetic.SIZE_CLASSES))]
    left_out = Origin.of(table).left_out
    clump, burst, burst_seconds = _fit_arrivals()
    model = Model(
        size=_shares(shape["size"], synthetic.SIZES),
        chain_share=shape["chain"].groupby(kind).mean().reindex(range(len(branching)), fill_value=0).tolist(),
        depth=[_shares(group["depth"], synthetic.DEPTHS) for group in branching],
        extra_edges=[_extra_edges(group) for group in branching],
        runtime=[_shares(real.runtime[role == has], synthetic.RUNTIMES) for has in (False, True)],
        demand=[_shares(2 * real.cpu[role == has], synthetic.HALF_CORES) for has in (False, True)],
        class_mean=np.zeros((len(branching), 2)).tolist(),
        workflow_covariance=(np.eye(2) / 2).tolist(),
        task_covariance=(np.eye(2) / 2).tolist(),
        edgeless_jobs=left_out.get("no edge", 0) / len(shape),
        unfinished_jobs=left_out.get("unfinished", 0) / len(shape),
        clump=clump,
        burst=burst,
        burst_seconds=burst_seconds,
    )
    return _fit_copula(model, real, shape["size"].to_numpy())


def as_tasks(table: pd.DataFrame) -> Tasks:
    workload = Workload(table)
    return Tasks(
        workload.workflow, workload.runtime, workload.cpu, workload.graph.parent, workload.graph.child
    )


def shapes(tasks: Tasks) -> pd.DataFrame:
    """A row per workflow: size, edges, depth, whether it is a chain, critical path and total runtime."""
    graph = build_graph(np.searchsorted(tasks.child, np.arange(len(tasks.job) + 1)), tasks.parent)
    per_task = {
        "edges": np.diff(graph.first_parent),
        "depth": remaining_critical_path(graph, np.ones(len(tasks.job))),
        "critical_path": remaining_critical_path(graph, tasks.runtime.astype(float)),
        "runtime": tasks.runtime,
    }
    jobs = pd.DataFrame(per_task).groupby(tasks.job)
    shape = jobs.agg({"edges": "sum", "depth": "max", "critical_path": "max", "runtime": "sum"})
    return shape.assign(size=jobs.size(), chain=shape["depth"] == jobs.size())


def _has_parents(tasks: Tasks) -> np.ndarray:
    return np.bincount(tasks.child, minlength=len(tasks.job)) > 0


def _shares(values: np.ndarray | pd.Series, knots: np.ndarray) -> list[float]:
    at_most = np.searchsorted(np.sort(values), knots[:-1], side="right")
    return [*(at_most / max(len(values), 1)).tolist(), 1.0]


def _extra_edges(shape: pd.DataFrame) -> float:
    tree_edges = (shape["size"] - 1).sum()
    return max(float(shape["edges"].sum() / tree_edges - 1), 0.0) if tree_edges else 0.0


def _fit_copula(model: Model, real: Tasks, sizes: np.ndarray) -> Model:
    """Adjust the copula until its draws have the real moments.

    They cannot just be copied: a third of the values tie at 1 s or one core, which weakens correlations.
    """
    target = _moments(real)
    sizes = np.resize(sizes, max(_DRAWN_WORKFLOWS, len(sizes)))
    weights = np.bincount(size_class(sizes), sizes, len(model.class_mean)) / sizes.sum()
    mean, shared, own = map(np.array, (model.class_mean, model.workflow_covariance, model.task_covariance))
    for _ in range(_ROUNDS):
        drawn = _moments(synthetic.draw_tasks(model, sizes, np.random.default_rng(0)))
        mean, shared, own = (
            now + want - got for now, want, got in zip((mean, shared, own), target, drawn, strict=True)
        )
        mean -= weights @ mean
        spread = np.sqrt(weights @ mean**2 + np.diag(shared + own))  # 1 keeps the marginal distributions
        mean, shared, own = mean / spread, shared / np.outer(spread, spread), own / np.outer(spread, spread)
        model = replace(
            model, class_mean=mean.tolist(), workflow_covariance=shared.tolist(), task_covariance=own.tolist()
        )
    return model


def _moments(tasks: Tasks) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of runtime's and demand's normal scores: means by size, and covariance between and within jobs."""
    by_role = pd.DataFrame({"runtime": tasks.runtime, "cpu": tasks.cpu}).groupby(_has_parents(tasks))
    scores = ndtri((by_role.rank() - 0.5) / by_role.transform("count"))
    sizes = np.bincount(tasks.job)
    kind = size_class(sizes)[tasks.job]
    mean = scores.groupby(kind).mean().reindex(range(len(synthetic.SIZE_CLASSES)), fill_value=0).to_numpy()
    of_job = scores.groupby(tasks.job).transform("mean").to_numpy()
    return mean, np.cov((of_job - mean[kind]).T), np.cov((scores.to_numpy() - of_job).T)


def _fit_arrivals() -> list[float]:
    """Solve for the clump, burst and delay that give the three dispersions."""
    window, wanted = np.array(list(DISPERSION.items())).T

    def excess(unknowns: np.ndarray) -> np.ndarray:
        clump, burst, delay = unknowns
        together = 1 + np.expm1(-window / delay) * delay / window  # that two clumps of a burst share a window
        return 2 * clump - 1 + 2 * clump * (burst - 1) * together - wanted

    return fsolve(excess, [1.5, 40, 20]).tolist()


if __name__ == "__main__":
    fitted = asdict(fit(read_alibaba(Path(sys.argv[1]))))
    print(f"Model({', '.join(f'{key}={np.round(value, 5).tolist()}' for key, value in fitted.items())})")
