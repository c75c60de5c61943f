"""A model's record of the workflows that it was trained or validated on, by their content."""

import hashlib
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from schedlab.base.errors import InputError
from schedlab.runtime.model_folder import SEEN
from schedlab.workload.scenario import EVALUATION, part
from schedlab.workload.table import Workload

Seen = dict[str, np.ndarray]  # the `signatures` of each trace, under their digest


def signatures(workload: Workload) -> np.ndarray:
    """Each workflow's `arrival` and `shape`, a hash of its tasks' runtimes and numbers of edges.

    Names, ids, demands and the order of rows play no part, as they change with the format of the file.
    """
    graph, tasks = workload.graph, np.zeros(len(workload), np.uint64)
    for values in (np.rint(workload.runtime * 1000), np.diff(graph.first_parent), np.diff(graph.first_child)):
        tasks = (tasks + values.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        tasks ^= tasks >> np.uint64(29)
    shape = np.zeros(len(workload.arrival), np.uint64)
    np.add.at(shape, workload.workflow, tasks)
    return np.rec.fromarrays([workload.arrival, shape], dtype=[("arrival", "<f8"), ("shape", "<u8")])


def earlier_half(workload: Workload) -> Seen:
    seen = signatures(Workload(part(workload, 0, EVALUATION[0])))
    return {hashlib.sha256(seen.tobytes()).hexdigest()[:16]: seen}


def write_seen(seen: Seen, folder: Path) -> None:
    np.savez_compressed(folder / SEEN, **seen)  # type: ignore[arg-type]


def read_seen(folder: Path) -> Seen:
    """Empty for a model of format 1, which kept no record."""
    if not (folder / SEEN).exists():
        return {}
    try:
        with np.load(folder / SEEN, allow_pickle=False) as stored:
            return dict(stored)
    except (BadZipFile, EOFError, ValueError) as error:
        raise InputError(f"{folder / SEEN} cannot be read: {error}") from None
