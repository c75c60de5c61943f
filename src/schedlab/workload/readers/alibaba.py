"""The DAG workflows in `batch_task.csv` of Alibaba's cluster-trace-v2018."""

import csv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string import ascii_letters
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from schedlab.base.compiled import kernel
from schedlab.base.errors import InputError
from schedlab.workload.graph import Graph, build_graph
from schedlab.workload.origin import Origin
from schedlab.workload.parsing.columns import column_name
from schedlab.workload.parsing.delimited import HEAD, Layout, find_header, parse_rows, sniff
from schedlab.workload.parsing.source import map_bytes
from schedlab.workload.readers.logs import nothing_left, occurring, sift
from schedlab.workload.table import list_column

_WORD = pa.dictionary(pa.int32(), pa.string())
COLUMNS = {
    "task_name": _WORD,
    "instance_num": pa.float64(),
    "job_name": pa.string(),
    "task_type": _WORD,
    "status": _WORD,
    "start_time": pa.float64(),
    "end_time": pa.float64(),
    "plan_cpu": pa.float64(),
    "plan_mem": pa.float32(),
}
NAME_LENGTH = 50  # the trace cuts task names here
SYNTHETIC = "synthetic"  # the task_type of generated rows
_TITLE_LINES = 50
_NUMBERED = r"^[A-Za-z]+[0-9]+(_|$)"


class Names(NamedTuple):
    """What each distinct task name says. Keys stand for the numbers by which tasks name each other."""

    key: np.ndarray
    first_parent: np.ndarray
    parent_key: np.ndarray


def read_alibaba(path: Path, cpus: float | None = None) -> pd.DataFrame:
    """The jobs that have an edge, by submit time, with their rows in the order of the file."""
    rows = _parse(path)
    synthetic = _equals(rows["task_type"], SYNTHETIC).any()
    start, end = rows["start_time"].to_numpy(), rows["end_time"].to_numpy()
    cores = rows["plan_cpu"].to_numpy() / 100 * rows["instance_num"].to_numpy()
    with ThreadPoolExecutor(1) as beside:  # hashing millions of names takes as long as the rest of this block
        numbering = beside.submit(_number_jobs, rows["job_name"])
        name = rows["task_name"].combine_chunks()
        spellings = pc.utf8_trim_whitespace(name.dictionary)
        names, faults = _read_names(spellings), _faults(rows, start, end, cores)
        job, job_names = numbering.result()
    sound, left_out = sift({reason: _any(job, faulty, len(job_names)) for reason, faulty in faults.items()})
    del rows
    pa.default_memory_pool().release_unused()

    submit = np.full(len(job_names), np.inf)
    np.fmin.at(submit, job, start)
    jobs = np.flatnonzero(sound)
    jobs = jobs[np.argsort(submit[jobs], kind="stable")]
    first_task, row = _group(job, jobs, len(job_names))
    name = name.indices.fill_null(0).to_numpy()[row]
    graph, faults = _link(first_task, name, names)
    kept, unlinked = sift(faults)
    if not kept.any():
        raise nothing_left(path.name, "workflows", left_out | unlinked)

    runtime, waited = _runtimes(graph, start[row], end[row])
    sizes = np.diff(first_task)
    chosen = np.repeat(kept, sizes)
    parents = _parents_among(graph, chosen)
    del graph, start, end
    jobs, sizes, name, runtime = jobs[kept], sizes[kept], name[chosen], runtime[chosen]
    columns = {
        "id": np.arange(len(name)),
        "workflow": np.repeat(np.arange(len(jobs)), sizes),
        "submit": np.repeat(submit[jobs], sizes),
        "runtime": np.maximum(runtime, 1),
        "cpu": cores[row[chosen]],
        "parents": parents,
        "job_name": job_names.cast(pa.large_string()).take(np.repeat(jobs, sizes)).to_pandas(),
        "task_name": spellings.cast(pa.large_string()).take(name).to_pandas(),
    }
    repaired = {
        "name cut short": np.count_nonzero(np.asarray(pc.utf8_length(spellings))[name] == NAME_LENGTH),
        "wait for parents taken off the runtime": np.count_nonzero(waited & chosen),
        "runtime raised to 1 s": np.count_nonzero(runtime < 1),
    }
    origin = Origin(path.name, "alibaba", bool(synthetic), left_out | unlinked, occurring(repaired))
    return origin.stamp(pd.DataFrame(columns, copy=False))


def _parse(path: Path) -> pa.Table:
    """The rows, with or without a header, less the blank ones."""
    data = map_bytes(path)
    layout = _find_layout(path, data[:HEAD].decode("utf-8-sig", "replace"))
    rows = parse_rows(path.name, data, layout, COLUMNS)
    if rows["job_name"].null_count:
        # A task of no job may be missing from any, so no workflow could be trusted.
        nameless = rows["job_name"].is_null()
        if (line := pc.index(pc.and_(nameless, rows["task_name"].is_valid()), True).as_py()) >= 0:
            raise InputError(f"{path.name}: line {layout.skipped + line + 1} has no job_name")
        rows = rows.filter(pc.invert(nameless))
    if not len(rows):
        raise nothing_left(path.name, "workflows", {})
    return rows


def _find_layout(path: Path, head: str) -> Layout:
    if "\0" in head:
        raise InputError(f"{path.name}: is not UTF-8 text, as Alibaba's trace is")
    lines = head.splitlines() or [""]
    if layout := find_header("\n".join(lines[:_TITLE_LINES]), list(COLUMNS)):
        names = [column_name(name) for name in layout.names]
        if missing := [column for column in COLUMNS if column not in names]:
            raise InputError(f"{path.name}: needs the columns {', '.join(missing)}")
        layout = layout._replace(names=names)
    else:
        delimiter = sniff("\n".join(lines[:10]))
        spare = next(csv.reader(lines[:1], delimiter=delimiter))[len(COLUMNS) :].count(
            ""
        )  # after a last comma
        layout = Layout(0, delimiter, [*COLUMNS, *[""] * spare])
    return layout._replace(decimal="," if layout.delimiter == ";" and "," in head.partition("\n")[2] else ".")


def _equals(column: pa.ChunkedArray, word: str) -> np.ndarray:
    matches = []
    for words in column.chunks:
        spelt_so = [spelling.strip().lower() == word.lower() for spelling in words.dictionary.to_pylist()]
        matches.append(np.array([*spelt_so, False])[words.indices.fill_null(-1).to_numpy()])
    return np.concatenate(matches)


def _number_jobs(names: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """Each row's job, numbered by first row, and each job's name. Adjacent rows are hashed only once."""
    runs = [pc.run_end_encode(chunk) for chunk in names.chunks]
    jobs = pc.ascii_trim_whitespace(pa.concat_arrays([run.values for run in runs])).dictionary_encode()
    lengths = np.concatenate([np.diff(run.run_ends.to_numpy(), prepend=0) for run in runs])
    return np.repeat(jobs.indices.to_numpy(), lengths), jobs.dictionary


def _faults(rows: pa.Table, start: np.ndarray, end: np.ndarray, cores: np.ndarray) -> dict[str, np.ndarray]:
    """The rows that spoil their job, by reason."""
    absent = pc.or_(rows["task_name"].is_null(), rows["plan_mem"].is_null()).to_numpy()
    return {
        "unfinished": ~_equals(rows["status"], "Terminated"),
        "empty cell": absent | ~np.isfinite(start + end + cores),
        "ends before it starts": end < start,
        "negative number": (start < 0) | (cores < 0),
    }


def _any(job: np.ndarray, faulty: np.ndarray, jobs: int) -> np.ndarray:
    return np.bincount(job[faulty], minlength=jobs) > 0


def _read_names(spellings: pa.Array) -> Names:
    """`M5_3_4` is task 5, after tasks 3 and 4. Any other kind of name is its own key, and has no parents."""
    key, counts = np.arange(len(spellings)), np.zeros(len(spellings), np.int64)
    numbered = np.flatnonzero(pc.match_substring_regex(spellings, _NUMBERED))
    keys: dict[str, int] = {}
    parent_key: list[int] = []

    def key_of(digits: str) -> int:
        return keys.setdefault(digits.lstrip("0"), len(key) + len(keys))

    for index, name in zip(numbered, spellings.take(numbered).to_pylist(), strict=True):
        own, *parts = name.split("_")
        whole_parts = parts[:-1] if len(name) == NAME_LENGTH else parts
        parents = dict.fromkeys(key_of(part) for part in whole_parts if part.isdigit())
        key[index], counts[index] = key_of(own.lstrip(ascii_letters)), len(parents)
        parent_key += parents
    return Names(key, np.append(0, counts.cumsum()), np.array(parent_key, np.int64))


def _link(first_task: np.ndarray, name: np.ndarray, names: Names) -> tuple[Graph, dict[str, np.ndarray]]:
    """The graph of all tasks, and the jobs that are not workflows, by reason."""
    first_parent = np.zeros(len(name) + 1, np.int64)
    np.cumsum(np.diff(names.first_parent)[name], out=first_parent[1:])
    keys = max(names.key.max(initial=0), names.parent_key.max(initial=0)) + 1
    parent, repeated, missing = _find_parents(first_task, first_parent, name, names, keys)
    graph = build_graph(first_parent, parent)
    unsorted = np.ones(len(name), bool)
    unsorted[graph.topological] = False
    cyclic = np.zeros(len(repeated), bool)
    cyclic[np.searchsorted(first_task, np.flatnonzero(unsorted), side="right") - 1] = True
    edgeless = np.diff(first_parent[first_task]) == 0
    return graph, {"repeated id": repeated, "missing parent": missing, "cycle": cyclic, "no edge": edgeless}


def _parents_among(graph: Graph, chosen: np.ndarray) -> pd.arrays.ArrowExtensionArray:
    """The `parents` column of the chosen tasks, which are numbered afresh."""
    offsets = np.append(0, np.diff(graph.first_parent)[chosen].cumsum())
    return list_column(offsets, (chosen.cumsum() - 1)[graph.parent[chosen[graph.child]]])


@kernel
def _group(job: np.ndarray, jobs: np.ndarray, all_jobs: int) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort: where each of `jobs` begins, and the rows of one job after another."""
    size = np.zeros(all_jobs, np.int64)
    for row in range(len(job)):
        size[job[row]] += 1
    first_task, next_task = np.zeros(len(jobs) + 1, np.int64), np.full(all_jobs, -1)
    for place in range(len(jobs)):
        next_task[jobs[place]] = first_task[place]
        first_task[place + 1] = first_task[place] + size[jobs[place]]
    rows = np.empty(first_task[-1], np.int32)
    for row in range(len(job)):
        if next_task[job[row]] >= 0:
            rows[next_task[job[row]]] = row
            next_task[job[row]] += 1
    return first_task, rows


@kernel
def _find_parents(
    first_task: np.ndarray, first_parent: np.ndarray, name: np.ndarray, names: Names, keys: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each edge's parent, and the jobs with a repeated id and with a missing parent."""
    parent = np.empty(first_parent[-1], np.int64)
    repeated, missing = np.zeros(len(first_task) - 1, np.bool_), np.zeros(len(first_task) - 1, np.bool_)
    holder = np.full(keys, -1)  # the latest task with each key: of this job, if not before its first task
    for job in range(len(first_task) - 1):
        first, stop = first_task[job], first_task[job + 1]
        for task in range(first, stop):
            repeated[job] |= holder[names.key[name[task]]] >= first
            holder[names.key[name[task]]] = task
        for task in range(first, stop):
            for nth in range(first_parent[task + 1] - first_parent[task]):
                found = holder[names.parent_key[names.first_parent[name[task]] + nth]]
                missing[job] |= found < first
                parent[first_parent[task] + nth] = found if found >= first else task
    return parent, repeated, missing


@kernel
def _runtimes(graph: Graph, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A task's start_time is when it registered: it ran from then or from its last parent's end, if later."""
    began = start.copy()
    for edge in range(len(graph.parent)):
        began[graph.child[edge]] = max(began[graph.child[edge]], end[graph.parent[edge]])
    return end - began, began > start
