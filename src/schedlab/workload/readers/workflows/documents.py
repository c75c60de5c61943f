"""WfFormat and DAX documents, one or a folder of them, as a table with a workflow per document."""

import math
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin, as_text
from schedlab.workload.parsing.source import DOCUMENT_SUFFIXES, plain_suffix
from schedlab.workload.readers.signatures import naming_other_formats
from schedlab.workload.readers.workflows.dag import Task, join_by_files
from schedlab.workload.table import Workload


def read_wfformat(path: Path, cpus: float | None = None) -> pd.DataFrame:
    return _read(path, "wfformat")


def read_dax(path: Path, cpus: float | None = None) -> pd.DataFrame:
    return _read(path, "dax")


def _read(path: Path, format: str) -> pd.DataFrame:
    """In a folder each file's own name tells its format, and goes before the ids of its tasks."""
    repaired: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    if path.is_dir():
        rows = []
        for file in sorted(filter(Path.is_file, path.rglob("*"))):
            name = as_text(file.relative_to(path).as_posix())
            if plain_suffix(file) in DOCUMENT_SUFFIXES and "/." not in f"/{name}":
                kind = DOCUMENT_SUFFIXES[plain_suffix(file)]
                with naming_other_formats(file, kind):
                    rows += _rows(_parse(file, kind), name, f"{name}/", repaired)
            else:
                left_out["file of another kind"] += 1
        if not rows:
            raise InputError(f"{path}: holds no WfFormat or DAX files ({', '.join(DOCUMENT_SUFFIXES)})")
    else:
        rows = _rows(_parse(path, format), as_text(path.name), "", repaired)
    origin = Origin(
        path.name or path.resolve().name, format, left_out=dict(left_out), repaired=dict(repaired)
    )
    table = pd.DataFrame(rows).fillna({"memory": 0.0, "gpu": 0.0})
    return Workload(origin.stamp(table)).tidy_table()


def _parse(path: Path, format: str) -> list[Task]:
    if format == "dax":
        from schedlab.workload.readers.workflows.dax import parse
    else:
        from schedlab.workload.readers.workflows.wfformat import parse
    tasks = parse(path)
    if not tasks:
        raise InputError(f"{path.name}: has no tasks")
    if all(task.runtime is None for task in tasks):
        raise InputError(f"{path.name}: gives no runtimes, so it cannot be simulated. Use a record of a run.")
    join_by_files(tasks)
    return tasks


def _rows(tasks: list[Task], workflow: str, prefix: str, repaired: Counter[str]) -> list[dict[str, Any]]:
    """An edge carries the files that the parent writes and the child reads, at the parent's size."""
    writes = {task.id: task.writes for task in tasks}
    rows = []
    for task in tasks:
        # Two views of dictionaries meet in the time of the smaller, however many files the other has.
        parents, reads = list(dict.fromkeys(task.parents)), dict.fromkeys(task.reads).keys()
        written = [writes.get(parent, {}) for parent in parents]
        sizes = [[files[name] for name in files.keys() & reads] for files in written]
        if any(None in files for files in sizes):
            task.repairs.add("input of unknown size taken as empty")
        repaired.update(sorted(task.repairs))
        rows.append(
            {
                "id": prefix + task.id,
                "workflow": workflow,
                "submit": 0.0,
                "runtime": task.runtime,
                "cpu": task.cpu,
                "parents": [prefix + parent for parent in parents],
                "parent_bytes": [math.fsum(filter(None, files)) for files in sizes],
            }
            | task.demands
        )
    return rows
