"""The dependencies between tasks, as arrays that kernels can walk."""

from typing import NamedTuple

import numpy as np

from schedlab.base.compiled import kernel


class Graph(NamedTuple):
    """Tasks are row numbers. Edges are numbered in the order of their children's rows."""

    first_parent: np.ndarray  # the edges into task t are first_parent[t] up to first_parent[t + 1]
    parent: np.ndarray  # by edge
    child: np.ndarray  # by edge
    bytes: np.ndarray  # by edge
    first_child: np.ndarray  # likewise, as positions in `outgoing`
    outgoing: np.ndarray  # edges, grouped by parent
    topological: np.ndarray  # parents before children; leaves out tasks on or after a cycle


def build_graph(first_parent: np.ndarray, parent: np.ndarray, edge_bytes: np.ndarray | None = None) -> Graph:
    """The graph in which task t has the parents `parent[first_parent[t]:first_parent[t + 1]]`."""
    first_parent, parent = np.array(first_parent, np.int64), np.array(parent, np.int64)
    edge_bytes = np.zeros(len(parent)) if edge_bytes is None else np.array(edge_bytes, np.float64)
    child, first_child, outgoing = _invert(first_parent, parent)
    topological = _sort_topologically(first_parent, child, first_child, outgoing)
    return Graph(first_parent, parent, child, edge_bytes, first_child, outgoing, topological)


@kernel
def _invert(first_parent: np.ndarray, parent: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    child = np.empty_like(parent)
    first_child = np.zeros(len(first_parent) + 1, np.int64)
    for task in range(len(first_parent) - 1):
        for edge in range(first_parent[task], first_parent[task + 1]):
            child[edge] = task
            first_child[parent[edge] + 2] += 1
    for task in range(1, len(first_child)):
        first_child[task] += first_child[task - 1]
    outgoing = np.empty_like(parent)
    for edge in range(len(parent)):
        outgoing[first_child[parent[edge] + 1]] = edge
        first_child[parent[edge] + 1] += 1
    return child, first_child[:-1], outgoing


@kernel
def _sort_topologically(
    first_parent: np.ndarray, child: np.ndarray, first_child: np.ndarray, outgoing: np.ndarray
) -> np.ndarray:
    """Kahn's algorithm, one source at a time so that neighbouring rows stay together."""
    order = np.empty(len(first_parent) - 1, np.int64)
    seen_parents = np.zeros(len(order), np.int64)
    visited = found = 0
    for source in range(len(order)):
        if first_parent[source] == first_parent[source + 1]:
            order[found] = source
            found += 1
        while visited < found:
            for position in range(first_child[order[visited]], first_child[order[visited] + 1]):
                task = child[outgoing[position]]
                seen_parents[task] += 1
                if seen_parents[task] == first_parent[task + 1] - first_parent[task]:
                    order[found] = task
                    found += 1
            visited += 1
    return order[:found]


@kernel
def remaining_critical_path(graph: Graph, cost: np.ndarray) -> np.ndarray:
    """The costliest path from each task to a sink, the task included (DOS, equation 4)."""
    path = np.zeros(len(cost))
    for task in graph.topological[::-1]:
        path[task] += cost[task]
        for edge in range(graph.first_parent[task], graph.first_parent[task + 1]):
            path[graph.parent[edge]] = max(path[graph.parent[edge]], path[task])
    return path


def components(graph: Graph) -> np.ndarray:
    """A number for each task, which it shares with the tasks that edges connect it with."""
    tasks = len(graph.first_parent) - 1
    if not len(graph.parent):  # a batch log need not wait for SciPy to load
        return np.arange(tasks)
    from scipy.sparse import csgraph, csr_array

    edges = csr_array((np.ones(len(graph.parent)), graph.parent, graph.first_parent), shape=(tasks, tasks))
    return csgraph.connected_components(edges, directed=False)[1]
