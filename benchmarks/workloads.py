"""The inputs of the cloud-edge groups."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import schedlab
from schedlab.platforms.files import load_platform
from schedlab.study.benches.edge import EdgeBench
from schedlab.workload.scenario import EVALUATION, Trace
from schedlab.workload.synthetic.trace import write_synthetic_trace
from schedlab.workload.table import Workload, list_column

DEFAULT, SMALL = load_platform("default"), load_platform("small")


def trace(real_data: Path | None, name: str = "batch_task_sample.csv") -> pd.DataFrame:
    """A sample of Alibaba's trace, or without `real_data` the synthetic one."""
    if real_data:
        return schedlab.read(real_data / "data/alibaba" / name, "alibaba")
    with TemporaryDirectory() as folder:
        write_synthetic_trace(path := Path(folder) / "batch_task.csv", 5000, seed=0)
        return schedlab.read(path)


def scenario(table: pd.DataFrame, workflows: int, load: float) -> pd.DataFrame:
    return EdgeBench.of(table).trace(*EVALUATION).draw(workflows, load, seed=0)


def repeated(table: pd.DataFrame, times: int) -> pd.DataFrame:
    """The same workflows again and again, which keeps their load and their mix."""
    workload = Workload(table)
    arrival = workload.arrival + np.arange(times)[:, None] * workload.arrival.max()
    chosen = np.tile(np.arange(len(workload.arrival)), times)
    return Trace(workload, DEFAULT.power).assemble(chosen, arrival.ravel())


def layered_dag(tasks: int, width: int) -> pd.DataFrame:
    """One workflow. A task has up to three parents in the layer before, and an edge up to 2 s of data."""
    random = np.random.default_rng(0)
    child = np.arange(width, tasks).repeat(3)
    parent = (child // width - 1) * width + random.integers(width, size=len(child))
    child, parent = np.divmod(np.unique(child * tasks + parent), tasks)
    offsets = np.append(0, np.bincount(child, minlength=tasks).cumsum())
    table = pd.DataFrame({"id": range(tasks), "submit": 0.0, "runtime": random.uniform(1, 20, tasks)})
    return table.assign(
        cpu=1.0,
        workflow=0,
        parents=list_column(offsets, parent),
        parent_bytes=list_column(offsets, random.uniform(0, 2 * SMALL.bandwidth, len(parent))),
    )


def backlog(tasks: int) -> pd.DataFrame:
    """Tasks that are all ready at once, no two with the same demand."""
    random = np.random.default_rng(0)
    table = pd.DataFrame({"id": range(tasks), "submit": 0.0, "runtime": np.exp(random.uniform(0, 6, tasks))})
    return table.assign(cpu=2 ** random.uniform(-1, 4, tasks), memory=2 ** random.uniform(0, 5, tasks))
