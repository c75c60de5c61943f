"""Whether each cloud-edge policy's time grows in step with its input."""

from functools import partial
from pathlib import Path

import schedlab
from benchmarks.timing import tenfold
from benchmarks.workloads import DEFAULT, SMALL, backlog, layered_dag, repeated, scenario, trace
from schedlab.policies import EDGE

LOAD = 0.8  # above 1, a longer run has a longer queue


def measure(real_data: Path | None, quick: bool) -> list[dict]:
    count = 1_000 if quick else 10_000
    few = scenario(trace(real_data), count, LOAD)
    inputs = {
        f"workflows at load {LOAD}": (repeated(few, 10), few, DEFAULT),
        "tasks of one DAG, in layers of 50": (layered_dag(10 * count, 50), layered_dag(count, 50), SMALL),
        "tasks of one DAG, in 10 layers": (
            layered_dag(10 * count, count),
            layered_dag(count, count // 10),
            SMALL,
        ),
        "tasks ready at once": (backlog(10 * count), backlog(count), DEFAULT),
    }
    return [
        tenfold(
            f"`{policy}`, {10 * count:,} {name}",
            *(partial(schedlab.simulate, table, policy, platform) for table in tables),
            repeats=3,
        )
        for name, (*tables, platform) in inputs.items()
        for policy in EDGE
    ]
