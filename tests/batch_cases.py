"""Workloads and platforms for the batch simulator's tests."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import schedlab
from schedlab.study.choose import choose

TWO_POOLS = {"pools": {"a": {"cpu": 16, "memory": 64}, "b": {"cpu": 8, "gpu": 4}}}


def pool(cpu, **platform):
    return {"pools": {"all": {"cpu": cpu}}} | platform


def jobs(columns, **rows):
    """A table from `id=(values)`, in the order of `columns`."""
    table = pd.DataFrame(list(rows.values()), columns=columns.split())
    return table.assign(id=list(rows))


def scheduler(policy, **settings):
    return choose(policy, {policy: settings}).scheduler


def starts(table, platform, policy, **settings):
    """By id, the start of the attempt that completed."""
    schedule = schedlab.simulate(table, scheduler(policy, **settings) if settings else policy, platform)
    done = schedule[schedule["outcome"] == "completed"]
    return dict(zip(done["id"], done["start"], strict=True))


def busy_log(seed, count=150, gap=25):
    """Jobs for TWO_POOLS that queue, with ties, parents, rows out of order, and estimates that run out."""
    random = np.random.default_rng(seed)
    runtime, partition = 5 * random.integers(1, 60, count), random.choice(["a", "b"], count)
    table = pd.DataFrame(
        {
            "id": range(count),
            "submit": 5 * (random.integers(count * gap + 1, size=count) // 5),
            "runtime": runtime,
            "estimate": runtime * random.choice([0.4, 1, 1, 2, 4], count),
            "cpu": np.where(partition == "a", 2, 1) * random.choice([1, 1, 2, 3, 4, 8], count),
            "memory": random.integers(40, size=count),
            "gpu": random.choice([0, 0, 1, 3], count),
            "priority": random.integers(1, 5, count),
            "partition": partition,
            "user": random.integers(6, size=count),
            "qos": random.choice(["low", "high"], count),
            "parents": [
                [random.integers(row)] if row and random.random() < 0.1 else [] for row in range(count)
            ],
        }
    )
    return table.assign(account=table["user"] % 2)


@st.composite
def awkward_cases(draw):
    """Any valid workload and platform: zero lengths, demands and priorities, and children before parents."""
    times, count = st.sampled_from([0, 0, 0.1, 1, 10, 10, 35, 600]), draw(st.integers(1, 12))
    rows = [
        {
            "id": row,
            "submit": draw(times),
            "runtime": draw(times),
            "estimate": draw(times),
            "cpu": draw(st.sampled_from([0, 0.1, 0.2, 1, 5, 8])),
            "memory": draw(st.sampled_from([0, 0.7, 64])),
            "gpu": draw(st.sampled_from([0, 0, 4])),
            "priority": draw(st.sampled_from([0, 1, 1000])),
            "user": draw(st.sampled_from(["ana", "ben", None])),
            "partition": draw(st.sampled_from("aab")),
            "parents": sorted(draw(st.sets(st.integers(0, row - 1), max_size=3))) if row else [],
        }
        for row in range(count)
    ]
    platform = TWO_POOLS | {
        "jobs_at_once": draw(st.sampled_from([None, 1, 2])),
        "background": draw(st.sampled_from([None, {"period": 30, "peak": {"cpu": 1, "gpu": 0.5}}])),
    }
    return pd.DataFrame(draw(st.permutations(rows))), platform
