"""How every group times its work, and what it reports."""

import gc
import os
import subprocess
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

Work = Callable[[], Any]


class Timed(NamedTuple):
    seconds: float
    result: Any


def by_turns(*works: Work, repeats: int = 5, wall: bool = False) -> list[Timed]:
    """The best time of each work. They take turns, so that a noisy moment falls on all alike.

    Times are this process's processor time, which other programs disturb least. Work that uses several
    threads or processes needs the `wall` clock.
    """
    clock = time.perf_counter if wall else time.process_time
    seconds, results = [np.inf] * len(works), [None] * len(works)
    for _ in range(repeats):
        for index, work in enumerate(works):
            results[index] = None
            gc.collect()
            gc.freeze()  # else each side's garbage collections would walk the other's inputs too
            began = clock()
            results[index] = work()
            seconds[index] = min(seconds[index], clock() - began)
            gc.unfreeze()
    return list(map(Timed, seconds, results))


def best(work: Work, repeats: int = 5, wall: bool = False) -> float:
    return by_turns(work, repeats=repeats, wall=wall)[0].seconds


def peak_memory(work: Work) -> int:
    """In bytes, of what Python, NumPy and Numba allocate."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def run_command(command: list, folder: Path | None = None, variables: dict[str, str] | None = None) -> str:
    """Its output."""
    environment = os.environ | (variables or {})
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def require(agree: Any, peer: str) -> None:
    if not agree:
        raise AssertionError(f"{peer} and schedlab disagree, so their times cannot be compared")


def require_same(ours: pd.DataFrame, node: Any, start: Any, peer: str, tolerance: float = 0.0) -> None:
    """Every task is on the same node, from the same time."""
    same_starts = np.allclose(ours["start"], start, rtol=tolerance, atol=tolerance)
    require(np.array_equal(ours["node"], node) and same_starts, peer)


def row(
    work: str,
    ours: float,
    beside: str | None = None,
    theirs: float | None = None,
    *,
    faster: float | None = None,
    within: float | None = None,
) -> dict:
    """The target is to be `faster` times as fast as the other side, or `within` so many times its time."""
    target = met = None
    if theirs and faster:
        target, met = f"at least {faster} times as fast", ours * faster <= theirs
    if theirs and within:
        target, met = f"at most {within} times", ours <= within * theirs
    return {"work": work, "beside": beside, "ours_s": ours, "theirs_s": theirs, "target": target, "met": met}


def also(judged: dict, target: str, met: bool) -> dict:
    """The row, with a second target."""
    return judged | {"target": f"{judged['target']}, and {target}", "met": judged["met"] and met}


def tenfold(work: str, many: Work, few: Work, repeats: int = 5) -> dict:
    """Ten times the input may take 12 times the time and 10 times the memory."""
    large, small = by_turns(many, few, repeats=repeats)
    memory = round(peak_memory(many) / peak_memory(few), 1)
    timed = row(work, large.seconds, "a tenth of them", small.seconds, within=12)
    return also(timed, f"10 times the memory (it took {memory})", memory <= 10)
