"""A user's queue order on one pool of cores in SimPy: the peer of a Python policy."""

from bisect import insort
from collections.abc import Callable, Iterator
from typing import Any

import simpy


def starts(jobs: list[Any], cores: float, order: Callable[[Any, float], float]) -> list[float]:
    """Jobs are in order of submission. One that does not fit blocks nobody."""
    env = simpy.Environment()
    start, queue = [0.0] * len(jobs), []
    free, is_due = cores, False

    def arrive() -> Iterator[simpy.Event]:
        for row, job in enumerate(jobs):
            if job.submit > env.now:
                yield env.timeout(job.submit - env.now)
            insort(queue, (order(job, env.now), row, job.cpu))
            ask_for_pass()

    def finish(event: simpy.Event) -> None:
        nonlocal free
        free += event.value
        ask_for_pass()

    def ask_for_pass() -> None:
        nonlocal is_due
        if not is_due:  # one pass an instant, after its other events
            is_due = True
            env.timeout(0).callbacks.append(make_pass)

    def make_pass(_: simpy.Event) -> None:
        nonlocal free, is_due
        is_due = False
        for entry in [entry for entry in queue if entry[2] <= free] if free else ():
            _, row, cpu = entry
            if cpu <= free:
                free -= cpu
                start[row] = env.now
                queue.remove(entry)
                env.timeout(jobs[row].runtime, cpu).callbacks.append(finish)

    env.process(arrive())
    env.run()
    return start
