"""A synthetic trace in the format of Alibaba's `batch_task.csv`, with the quirks of the real one."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from schedlab.base.errors import InputError
from schedlab.base.files import atomic_write
from schedlab.workload.graph import build_graph, remaining_critical_path
from schedlab.workload.readers.alibaba import NAME_LENGTH, SYNTHETIC
from schedlab.workload.synthetic.fitted import FITTED
from schedlab.workload.synthetic.model import Tasks, draw_arrivals, draw_sizes, draw_tasks

_BLOCK = 200_000  # jobs drawn and written at a time, which bounds the memory
# How often each quirk appears. None changes what a reader extracts.
_REGISTERED_EARLY = 0.8
_RARE = 0.002


def write_synthetic_trace(path: str | Path, workflows: int, seed: int) -> None:
    """Write a trace that holds just so many workflows, among jobs that a reader must leave out."""
    if workflows < 1:
        raise InputError(f"a synthetic trace needs at least one workflow, not {workflows}")
    rng = np.random.default_rng(seed)
    unfinished, edgeless = (
        round(workflows * share) for share in (FITTED.unfinished_jobs, FITTED.edgeless_jobs)
    )
    sizes = np.append(draw_sizes(FITTED, unfinished + workflows, rng), np.ones(edgeless, np.int64))
    order = rng.permutation(len(sizes))
    sizes, finished = sizes[order], order >= unfinished
    submit = draw_arrivals(FITTED, len(sizes), rng)
    job_number = rng.permutation(len(sizes)) + 1
    options = arrow_csv.WriteOptions(include_header=False, quoting_style="none")
    with (
        atomic_write(Path(path)) as draft,
        pa.output_stream(draft) as file,
    ):  # packs a .gz
        for first in range(0, len(sizes), _BLOCK):
            block = slice(first, first + _BLOCK)
            tasks = draw_tasks(FITTED, sizes[block], rng)
            arrow_csv.write_csv(
                _rows(tasks, job_number[block], submit[block], finished[block], rng), file, options
            )


def _rows(
    tasks: Tasks, job_number: np.ndarray, submit: np.ndarray, finished: np.ndarray, rng: np.random.Generator
) -> pa.Table:
    job, count = tasks.job, len(tasks.job)
    names = _task_names(tasks, rng)
    end = submit[job] + _time_to_finish(tasks)
    # Where a cut name hides a parent, an early start_time would lengthen the task.
    early = (rng.random(count) < _REGISTERED_EARLY) & (pc.utf8_length(names).to_numpy() < NAME_LENGTH)
    start = np.where(early, submit[job], end - tasks.runtime)
    stuck = ~finished[job] & (np.diff(job, append=-1) != 0)  # an unfinished job's last task
    plan_cpu = np.where((tasks.cpu % 1 > 0) | (rng.random(count) < 0.2), 50, 100)
    rows = pa.table(
        {
            "task_name": names,
            "instance_num": (tasks.cpu * 100 / plan_cpu).astype(np.int64),
            "job_name": _join("j_", job_number[job]),
            "task_type": pa.repeat(SYNTHETIC, count),
            "status": _pick(
                ["Terminated", "Running", "Failed", "Waiting"], stuck * rng.integers(1, 4, count)
            ),
            "start_time": start,
            "end_time": np.where(stuck, 0, end),
            "plan_cpu": pa.array(plan_cpu, mask=stuck & (rng.random(count) < 0.5)),
            "plan_mem": _pick(["0.2", "0.3", "0.39", "0.49", "0.59"], rng.integers(5, size=count)),
        }
    )
    # A job's rows come in any order, and now and then among those of the next jobs.
    return rows.take(np.argsort(job + rng.random(count) + 3 * (rng.random(count) < 0.05), kind="stable"))


def _time_to_finish(tasks: Tasks) -> np.ndarray:
    """With no queueing: the critical path that remains when every edge is turned round."""
    by_parent = np.argsort(tasks.parent, kind="stable")
    turned = build_graph(_offsets(tasks.parent, len(tasks.job)), tasks.child[by_parent])
    return remaining_critical_path(turned, tasks.runtime.astype(np.float64)).astype(np.int64)


def _task_names(tasks: Tasks, rng: np.random.Generator) -> pa.Array:
    job, count = tasks.job, len(tasks.job)
    first = _offsets(job, job[-1] + 1)
    size, place = np.diff(first)[job], np.arange(count) - first[job]
    number = np.where((rng.random(len(first)) < 0.1)[job], size - place, place + 1)  # parents may be higher

    copies = 1 + (rng.random(len(tasks.child)) < _RARE) * (size[tasks.child] < 8)  # too few to be cut
    offsets = _offsets(tasks.child.repeat(copies), count)
    parents = pa.ListArray.from_arrays(
        offsets.astype(np.int32), _join("_", number[tasks.parent.repeat(copies)])
    )
    letter = _pick(["M", "R", "J"], np.minimum(np.diff(offsets), 2))
    stage = _pick(["", "_Stg3"], rng.random(count) < _RARE)
    names = pc.utf8_slice_codeunits(_join(letter, number, pc.binary_join(parents, ""), stage), 0, NAME_LENGTH)

    unnumbered = (size == 1) & (rng.random(count) < 0.5)
    others = _join("task_", rng.integers(10**12, size=unnumbered.sum()))
    return pc.replace_with_mask(
        names, unnumbered, pc.if_else(rng.random(len(others)) < 0.05, "MergeTask", others)
    )


def _offsets(owner: np.ndarray, owners: int) -> np.ndarray:
    return np.append(0, np.bincount(owner, minlength=owners).cumsum())


def _pick(words: list[str], choice: np.ndarray) -> pa.Array:
    return pa.array(words).take(choice.astype(np.int64))


def _join(*parts: str | np.ndarray | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*(pc.cast(part, pa.string()) for part in parts), "")
