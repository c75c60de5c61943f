"""The averages by which planners rank tasks."""

import numpy as np

from schedlab.base.compiled import kernel
from schedlab.edge.delays import delay, latency
from schedlab.edge.model import expected_duration, permitted_range
from schedlab.edge.state import State


def mean_delays(state: State) -> np.ndarray:
    """Each edge's delay, averaged over the pairs of distinct nodes that its two tasks may take."""
    permits, cloud, clock = state.admits.T.astype(float), state.nodes["cloud"], state.clock[0]
    distinct = 1 - np.eye(len(cloud))
    to_edge, to_cloud = ([latency(clock, source, target) for source in cloud] for target in (False, True))
    latencies = np.where(cloud, np.c_[to_cloud], np.c_[to_edge]) * distinct  # [from node, to node]
    pairs = permits @ distinct @ permits.T
    mean_latency = permits @ latencies @ permits.T / np.maximum(pairs, 1)
    ends = state.tasks["group"][state.edges["parent"]], state.tasks["group"][state.edges["child"]]
    return delay(mean_latency[ends], state.edges["transfer"] * (pairs[ends] > 0), 1.0)


def upward_ranks(state: State) -> np.ndarray:
    """HEFT's rank: the longest path to a sink, by mean durations and mean delays."""
    return _upward_ranks(state, mean_delays(state))


@kernel
def _upward_ranks(state: State, delays: np.ndarray) -> np.ndarray:
    rank = np.zeros(len(state.tasks))
    for task in state.topological[::-1]:
        total = 0.0
        for position in permitted_range(state, task):
            total += expected_duration(state, task, state.permitted[position])
        rank[task] += total / len(permitted_range(state, task))
        for edge in range(state.tasks[task].first_parent, state.tasks[task].end_parent):
            parent = state.edges[edge].parent
            rank[parent] = max(rank[parent], delays[edge] + rank[task])
    return rank
