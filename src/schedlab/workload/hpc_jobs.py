"""Synthetic HPC jobs for the PRIORIS study. The paper gives their number and nothing else."""

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from schedlab.base.settings import Settings
from schedlab.workload.origin import Origin
from schedlab.workload.table import list_column

MACHINE = {"cpu": 64.0, "memory": 256.0, "io": 1000.0, "network": 1000.0}  # cores, GiB, MB/s, MB/s


class HpcJobs(Settings):
    jobs: PositiveInt = 5000
    median_runtime: PositiveFloat = 300.0  # seconds; runtimes are log-normal, as in most logs
    runtime_sigma: NonNegativeFloat = 1.0
    overestimate: float = Field(2.0, ge=1)  # an estimate is up to this many times the runtime
    size_decay: PositiveFloat = 0.6  # sizes are powers of two, each this many times as likely as the last
    memory_per_core: PositiveFloat = 2.0  # median GiB
    bandwidth_share: float = Field(0.2, gt=0, lt=1)  # of the machine's disk I/O, and of its network: the mean
    priorities: PositiveInt = 10
    users: PositiveInt = 20
    dependent: float = Field(0.1, ge=0, le=1)  # the share of jobs that have a parent
    parent_within: PositiveInt = 20  # a parent is one of this many jobs before its child


def generate(settings: HpcJobs, seed: int) -> pd.DataFrame:
    """Jobs for MACHINE, all submitted at once."""
    random, count = np.random.default_rng(seed), settings.jobs
    runtime = np.ceil(settings.median_runtime * random.lognormal(0, settings.runtime_sigma, count))
    doublings = np.arange(np.log2(MACHINE["cpu"]) + 1)
    odds = settings.size_decay**doublings
    cpu = random.choice(2**doublings, count, p=odds / odds.sum())
    memory = cpu * settings.memory_per_core * random.lognormal(0, 0.5, count)
    io, network = random.beta(1, 1 / settings.bandwidth_share - 1, (2, count))
    ids = np.arange(count)
    has_parent = (random.random(count) < settings.dependent) & (ids > 0)
    parent = ids - 1 - random.integers(np.clip(ids, 1, settings.parent_within))
    table = pd.DataFrame(
        {
            "id": ids,
            "submit": 0.0,
            "runtime": runtime,
            "estimate": np.ceil(runtime * random.uniform(1, settings.overestimate, count)),
            "cpu": cpu,
            "memory": np.minimum(np.ceil(memory), MACHINE["memory"]),
            "io": np.ceil(io * MACHINE["io"]),
            "network": np.ceil(network * MACHINE["network"]),
            "priority": 1 + random.integers(settings.priorities, size=count),
            "user": random.integers(settings.users, size=count),
            "parents": list_column(np.append(0, has_parent.cumsum()), parent[has_parent]),
        }
    )
    return Origin(name="synthetic HPC jobs", synthetic=True, capacity=MACHINE).stamp(table)
