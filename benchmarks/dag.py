"""HEFT and PEFT on one large DAG, beside SAGA."""

from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import saga
from saga.schedulers.cpop import upward_rank
from saga.schedulers.heft import HeftScheduler
from saga.schedulers.peft import PEFTScheduler

import schedlab
from benchmarks.timing import by_turns, require, require_same, row
from benchmarks.workloads import SMALL, layered_dag
from schedlab.study.choose import choose
from schedlab.workload.table import Workload

PEERS = {"heft": HeftScheduler, "peft": PEFTScheduler}


def measure(real_data: Path | None, quick: bool) -> list[dict]:
    tasks = 500 if quick else 5_000
    shapes = ((tasks, 10, 100), (tasks, tasks // 10, 100), (100, 10, None))
    return [line for shape in shapes for policy in PEERS for line in _beside_saga(policy, *shape)]


def _beside_saga(policy: str, tasks: int, width: int, target: int | None) -> list[dict]:
    table = layered_dag(tasks, width)
    alone = partial(choose(policy).scheduler.schedule, Workload(table), SMALL, 0)
    whole = partial(schedlab.simulate, table, policy, SMALL)
    whole()  # compiles
    ours, validated, peer = by_turns(alone, whole, partial(_saga, policy, *_for_saga(table)), repeats=3)

    require(abs(peer.result.makespan / ours.result["finish"].max() - 1) < 0.05, "SAGA")
    _require_same(policy, table.drop(columns="parent_bytes") if policy == "heft" else table)

    work = f"`{policy}`, {tasks:,} tasks in layers of {width}"
    return [
        row(work, ours.seconds, "SAGA", peer.seconds, faster=target),
        row("It, through `simulate`", validated.seconds, "SAGA", peer.seconds, faster=target),
    ]


def _require_same(policy: str, table: pd.DataFrame) -> None:
    """Task for task, where the two follow the same rules.

    SAGA's HEFT counts a node's free link to itself in the mean delay, so it agrees only where edges carry
    nothing. Under PEFT all sinks tie for the last rank, and SAGA takes them in another order.
    """
    theirs, ours = _saga(policy, *_for_saga(table)), schedlab.simulate(table, policy, SMALL)
    if policy == "peft":
        ours = ours.iloc[np.unique(Workload(table).graph.parent)]
    placed = [theirs.get_scheduled_task(str(task)) for task in ours["id"]]
    require_same(ours, [int(task.node) for task in placed], [task.start for task in placed], "SAGA", 1e-9)


def _for_saga(table: pd.DataFrame) -> tuple[saga.Network, saga.TaskGraph]:
    workload, speeds = Workload(table), dict(zip(SMALL.names, SMALL.speeds.tolist(), strict=True))
    graph, links = workload.graph, [(*pair, SMALL.bandwidth) for pair in combinations(speeds, 2)]
    tasks = (saga.TaskGraphNode(name=str(task), cost=cost) for task, cost in enumerate(workload.runtime))
    edges = (
        saga.TaskGraphEdge(source=str(parent), target=str(child), size=size)
        for parent, child, size in zip(graph.parent, graph.child, graph.bytes, strict=True)
    )
    dag = saga.TaskGraph(tasks=frozenset(tasks), dependencies=frozenset(edges))
    return saga.Network.create(speeds.items(), links), dag


def _saga(policy: str, network: saga.Network, dag: saga.TaskGraph) -> saga.Schedule:
    upward_rank.cache_clear()  # else a repeat would reuse the ranks of the last
    return PEERS[policy]().schedule(network, dag)
