"""Workloads and platforms for the cloud-edge tests."""

import numpy as np
import pandas as pd

from schedlab.platforms.continuum import Continuum

# The examples of Topcuoglu, Hariri and Wu (IEEE TPDS 13(3), 2002) and of Arabnejad and Barbosa (IEEE TPDS
# 25(3), 2014): costs by task and processor, and edges as (parent, child, delay).
# fmt: off
HEFT_EXAMPLE = (
    [(14, 16, 9), (13, 19, 18), (11, 13, 19), (13, 8, 17), (12, 13, 10),
     (13, 16, 9), (7, 15, 11), (5, 11, 14), (18, 12, 20), (21, 7, 16)],
    [(0, 1, 18), (0, 2, 12), (0, 3, 9), (0, 4, 11), (0, 5, 14), (1, 7, 19), (1, 8, 16), (2, 6, 23),
     (3, 7, 27), (3, 8, 23), (4, 8, 13), (5, 7, 15), (6, 9, 17), (7, 9, 11), (8, 9, 13)],
)
PEFT_EXAMPLE = (
    [(22, 21, 36), (22, 18, 18), (32, 27, 43), (7, 10, 4), (29, 27, 35),
     (26, 17, 24), (14, 25, 30), (29, 23, 36), (15, 21, 8), (13, 16, 33)],
    [(0, 1, 17), (0, 2, 31), (0, 3, 29), (0, 4, 13), (0, 5, 7), (1, 7, 3), (1, 8, 30), (2, 6, 16),
     (3, 7, 11), (3, 8, 7), (4, 8, 57), (5, 7, 5), (6, 9, 9), (7, 9, 42), (8, 9, 7)],
)
# fmt: on


def processors(count):
    return Continuum(nodes=[{}] * count, one_task_per_node=True, site_delay=0, bandwidth=1)


def classic(costs, edges):
    """A DAG with a cost per processor, and those processors."""
    tasks = range(len(costs))
    table = pd.DataFrame({"id": tasks, "workflow": 0, "submit": 0.0, "runtime": np.mean(costs, 1), "cpu": 1})
    table["parents"] = [[parent for parent, child, _ in edges if child == task] for task in tasks]
    table["parent_bytes"] = [[size for _, child, size in edges if child == task] for task in tasks]
    table[[f"runtime_on_{node}" for node in range(len(costs[0]))]] = costs
    return table, processors(len(costs[0]))


def tasks(*rows):
    """A table of mappings. A task is submitted at 0 and takes one core for 10 s, unless it says otherwise."""
    plain = {"submit": 0.0, "runtime": 10.0, "cpu": 1.0, "parents": []}
    return pd.DataFrame([{"id": index} | plain | row for index, row in enumerate(rows)])


def random_case(seed, untidy=True):
    """A crowded platform and DAGs with many ties, tasks of zero length and children submitted first."""
    rng = np.random.default_rng(seed)
    clusters = int(rng.integers(1, 4))
    sites = [*range(clusters), *rng.integers(clusters, size=rng.integers(4)).tolist()]
    nodes = [
        {
            "cluster": site,
            "cpu": rng.choice([1, 2, 4]),
            "memory": rng.choice([2, 8]),
            "speed": rng.choice([0.5, 1, 2]),
            "services": [name for name in "ab" if rng.random() < 0.7],
        }
        for site in sites
    ]
    nodes.append({"cluster": "cloud", "cpu": None if rng.random() < 0.1 else 4, "memory": 8, "speed": 2})
    delays = {"site_delay": rng.choice([0, 0.25]), "cloud_delay": rng.choice([0, 2]), "bandwidth": 4}
    if untidy:
        delays |= {"cold_start": rng.choice([0, 3]), "keep_alive": 2, "jitter": rng.choice([0, 1])}
    rows = []
    for workflow in range(rng.integers(1, 15)):
        first, arrival = len(rows), float(rng.integers(12))
        for task in range(first, first + rng.integers(1, 8)):
            parents = [parent for parent in range(first, task) if rng.random() < 0.4]
            runtime = float(rng.choice([0, 1, 2, 5, 20]))
            rows.append(
                {
                    "workflow": workflow,
                    "submit": arrival + rng.choice([0, 0, 0, 3]),
                    "runtime": runtime,
                    "estimate": runtime * rng.choice([1, 1, 0.5, 4]) if untidy else runtime,
                    "cpu": rng.choice([0, 0.5, 1, 2, 4]),
                    "memory": rng.choice([0, 1, 2, 6]),
                    "service": rng.choice(["a", "b"]),
                    "parents": parents,
                    "parent_bytes": rng.choice([0, 4], len(parents)).tolist(),
                }
            )
    return tasks(*rows).sample(frac=1, random_state=seed).reset_index(drop=True), Continuum(
        nodes=nodes, **delays
    )
