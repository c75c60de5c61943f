"""From a trace to what is simulated: services, the halves in time, and N workflows at a chosen load."""

from dataclasses import replace

import numpy as np
import pandas as pd

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.table import Workload, list_column

# Six containerized services (published), by the cores that a task had in the trace (chosen).
SERVICE_UP_TO_CORES = np.array([0.5, 1, 4, 16, 64])
SERVICE_CPU = np.array([0.5, 1, 2, 4, 8, 16])
SERVICE_MEMORY = np.array([1.0, 2, 6, 8, 12, 32])
LONGEST_TASK = 3600  # s
# Where each part of a trace begins and ends, as fractions of its workflows in order of arrival.
TRAINING, VALIDATION, EVALUATION = (0.0, 0.35), (0.35, 0.5), (0.5, 1.0)
BLOCK = 100  # consecutive workflows that are drawn together, to keep the trace's bursts


def with_services(table: pd.DataFrame) -> pd.DataFrame:
    """Fit an Alibaba trace to edge nodes. Other formats keep their own demands."""
    origin = Origin.of(table)
    if origin.format != "alibaba" or "service" in table:
        return table
    too_long = table["workflow"][table["runtime"] > LONGEST_TASK].unique()
    table = table[~table["workflow"].isin(too_long)].reset_index(drop=True)
    service = np.searchsorted(SERVICE_UP_TO_CORES, table["cpu"])
    table = table.assign(service=service, cpu=SERVICE_CPU[service], memory=SERVICE_MEMORY[service])
    left_out = {f"a task over {LONGEST_TASK} s": len(too_long)} if len(too_long) else {}
    return replace(origin, left_out=origin.left_out | left_out).stamp(table)


def part(workload: Workload, start: float, end: float) -> pd.DataFrame:
    """The workflows between two fractions of the way through the trace, in order of arrival."""
    rank = np.argsort(np.argsort(workload.arrival, kind="stable"))[workload.workflow]
    kept = (rank >= int(start * len(workload.arrival))) & (rank < int(end * len(workload.arrival)))
    if not kept.any():
        raise InputError(
            f"{workload.origin.name}: {len(workload.arrival)} workflows are too few to keep some for "
            "training, some for validation and some for evaluation"
        )
    return workload.table[kept].reset_index(drop=True)


class Trace:
    """Draws scenarios from a workload."""

    def __init__(self, workload: Workload, power: float, cpu: np.ndarray | None = None) -> None:
        """Load is measured against `power`, in cores at speed 1, of which tasks take `cpu` or their own."""
        self.workload, self.power = workload, power
        self.work = np.bincount(workload.workflow, workload.runtime * (workload.cpu if cpu is None else cpu))
        self.by_arrival = np.argsort(workload.arrival, kind="stable")
        self.rows = np.argsort(workload.workflow, kind="stable")
        self.first_row = np.append(0, np.bincount(workload.workflow).cumsum())
        self.place = np.argsort(self.rows) - self.first_row[workload.workflow]  # of a row, in its workflow

    def draw(self, workflows: int | None, load: float | None, seed: int) -> pd.DataFrame:
        """Consecutive workflows from a place that the seed picks. None keeps the trace's number or load."""
        origin, available = self.workload.origin, len(self.by_arrival)
        positions = _positions(available, workflows or available, np.random.default_rng(seed))
        gaps = np.diff(self.workload.arrival[self.by_arrival], prepend=self.workload.arrival.min())
        gaps[0] = gaps.mean()
        chosen, arrival = self.by_arrival[positions], np.append(0, gaps[positions[1:]].cumsum())
        if load is not None:
            if arrival[-1] == 0 or not 0 < self.power < np.inf:
                cause = "all submit times are equal" if arrival[-1] == 0 else "no node has a limit on cores"
                raise InputError(f"{origin.name}: cannot be scaled to a load, because {cause}")
            arrival *= self.work[chosen].sum() / (load * self.power * arrival[-1])
        if len(positions) > available:
            note = f"The {available:,} workflows ran out, so blocks of {BLOCK} were drawn again at random."
            origin = replace(origin, notes=[*origin.notes, note])
        return origin.stamp(self.assemble(chosen, arrival))

    def assemble(self, chosen: np.ndarray, arrival: np.ndarray) -> pd.DataFrame:
        """A table of these workflows, which may repeat, at these times. `source_id` has the old ids."""
        workload, graph = self.workload, self.workload.graph
        positions, workflow = _ranges(self.first_row, chosen)
        rows = self.rows[positions]
        edges, child = _ranges(graph.first_parent, rows)
        offsets = np.append(0, np.diff(graph.first_parent)[rows].cumsum())
        parent = child - self.place[rows[child]] + self.place[graph.parent[edges]]
        submit = arrival[workflow] + (workload.submit[rows] - workload.arrival[chosen][workflow])
        table = workload.table.drop(columns=["parents", "parent_bytes", "recorded_wait"], errors="ignore")
        table = table.iloc[rows].reset_index(drop=True)
        table = table if "source_id" in table else table.assign(source_id=table["id"])
        table = table.assign(id=np.arange(len(rows)), workflow=workflow, submit=submit)
        if len(edges):
            table["parents"] = list_column(offsets, parent)
        if graph.bytes.any() and len(edges):
            table["parent_bytes"] = list_column(offsets, graph.bytes[edges])
        return table


def _positions(available: int, wanted: int, rng: np.random.Generator) -> np.ndarray:
    if wanted <= available:
        return rng.integers(available - wanted + 1) + np.arange(wanted)
    block, first = min(BLOCK, available), rng.integers(available)
    again = rng.integers(available - block + 1, size=(wanted // block + 1, 1)) + np.arange(block)
    return np.append(np.arange(first, available), again)[:wanted]


def _ranges(first: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranges from `first[c]` up to `first[c + 1]` one after another, and whose each number is."""
    sizes = first[chosen + 1] - first[chosen]
    owner = np.repeat(np.arange(len(chosen)), sizes)
    return np.arange(len(owner)) + (first[chosen] - (sizes.cumsum() - sizes))[owner], owner
