"""The queue, through its interface alone."""

import ast
from pathlib import Path

import numba
import numpy as np
import pytest
from batch_cases import busy_log

import schedlab
from schedlab.batch.queue.backfill_window import close_window, empty_window, narrow_window, open_window
from schedlab.batch.queue.waiting import (
    Queue,
    add,
    empty_queue,
    first_fit,
    hold,
    release,
    remove,
    restore,
    set_offset,
)
from schedlab.batch.run import begin
from schedlab.batch.state import NO_JOB
from schedlab.platforms.pools import Pools
from schedlab.workload.table import Workload

OFFSETS = np.array([0.0, -7.0])
ROOM, ROOM_LATER, SOON, LATEST = np.array([8.0, 30.0]), np.array([4.0, 30.0]), 100.0, 400.0


@numba.njit
def drain(queue, window, subqueue, keys, held):
    """The jobs that fit, in order: while some are held, and again once all are back and released."""
    open_window(window, ROOM)
    narrow_window(window, SOON, ROOM_LATER)
    close_window(window, LATEST)
    set_offset(queue, 1, OFFSETS[1])
    for job in range(len(keys)):
        if held[job]:
            hold(queue, job)
        add(queue, subqueue[job], job, keys[job])
    found = np.full((2, len(keys)), NO_JOB)
    for turn in range(2):
        count = 0
        while True:
            job = first_fit(queue, 0, window, False)
            if job == NO_JOB:
                break
            remove(queue, job)
            found[turn, count] = job
            count += 1
        for job in range(len(keys)):
            release(queue, job)
        for entry in range(count):
            restore(queue, found[turn, entry])
    return found


@pytest.mark.parametrize("count", [40, 3000], ids=["short", "longer than its rings"])
def test_jobs_that_fit_come_by_key_and_submission_and_held_ones_only_once_released(count):
    table, random = busy_log(0, count).drop(columns=["partition", "gpu"]), np.random.default_rng(0)
    sim = begin(Workload(table), Pools(pools={"all": {"cpu": 16, "memory": 64}}), 0)
    subqueue, held = random.integers(2, size=count), random.random(count) < 0.3
    keys = random.choice([*range(20), np.inf, -np.inf], count)
    found = drain(empty_queue(sim, np.zeros(2, int)), empty_window(sim, 2), subqueue, keys, held)

    cores = np.where(table["estimate"] <= SOON, ROOM[0], ROOM_LATER[0])
    fits = ((table["cpu"] <= cores) & (table["memory"] <= ROOM[1]) & (table["estimate"] <= LATEST)).to_numpy()
    order = np.lexsort([table["submit"], keys + OFFSETS[subqueue]])
    for jobs, wanted in zip(found, (fits & ~held, fits), strict=True):
        assert jobs[jobs != NO_JOB].tolist() == order[wanted[order]].tolist()


def test_no_other_code_reaches_into_a_queue():
    """Import-linter guards the private modules, but Numba's named tuples can have no private fields."""
    outside = [
        path for path in Path(schedlab.__file__).parent.glob("batch/**/*.py") if path.parent.name != "queue"
    ]
    reaching = [
        f"{path.name}:{node.lineno}"
        for path in outside
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr in Queue._fields
    ]
    assert outside
    assert not reaching
