"""Balanced trees of jobs (treaps), in which each subtree knows its first job and its smallest needs."""

from typing import Any, NamedTuple

import numpy as np

from schedlab.base.compiled import routine, step
from schedlab.batch.integers import signed

NONE = -1  # as an index, the last node, which stands for every empty subtree

NODE = np.dtype(
    [
        ("key", "f8"),  # a job goes before those with higher keys
        ("turn", "f8"),  # and, among equal keys, before those with later turns
        ("place", "f8"),  # what the tree is sorted by, then by turn
        ("left", "i4"),
        ("right", "i4"),
        ("parent", "i4"),
        ("first", "i4"),  # in the subtree, by key and turn
        ("size", "i4"),  # of the subtree; zero while the job is in no tree
        ("lane", "i4"),  # that holds it, or NONE
    ]
)


class Forest(NamedTuple):
    """A tree per lane. A job's node has the job's number."""

    nodes: np.ndarray  # NODE
    needs: np.ndarray  # [job, dimension]: its demands, then its estimate
    least: np.ndarray  # [job, dimension]: the minimum over its subtree
    roots: np.ndarray  # [lane]
    stack: np.ndarray  # for searches


def empty_forest(needs: np.ndarray, lanes: int) -> Forest:
    nodes, least = np.empty(len(needs) + 1, NODE), np.empty((len(needs) + 1, needs.shape[1]))
    nodes["lane"] = NONE
    nodes[NONE], least[NONE] = (np.inf, np.inf, np.inf, NONE, NONE, NONE, NONE, 0, NONE), np.inf
    return Forest(nodes, needs, least, np.full(lanes, NONE, np.int64), np.empty(len(nodes), np.int64))


@step
def precedes(node: Any, other: Any) -> bool:
    return (node.key < other.key) | ((node.key == other.key) & (node.turn < other.turn))


@routine
def link(forest: Forest, job: int) -> None:
    """Add a job whose key, turn, place and lane are set."""
    nodes, node = forest.nodes, forest.nodes[job]
    lane = node.lane
    parent, below, goes_left = NONE, forest.roots[lane], False
    while below != NONE:
        parent, other = below, nodes[below]
        goes_left = (node.place < other.place) | ((node.place == other.place) & (node.turn < other.turn))
        below = other.left if goes_left else other.right
    node.left = node.right = NONE
    _attach(forest, lane, parent, goes_left, job)
    while node.parent != NONE and _weight(job) > _weight(node.parent):
        parent = node.parent
        _rotate_up(forest, job)
        _summarise(forest, parent)
    refresh(forest, job)


@routine
def unlink(forest: Forest, job: int) -> None:
    nodes, node = forest.nodes, forest.nodes[job]
    while node.left != NONE and node.right != NONE:
        _rotate_up(forest, node.left if _weight(node.left) > _weight(node.right) else node.right)
    _attach(forest, node.lane, node.parent, nodes[node.parent].left == job, max(node.left, node.right))
    refresh(forest, node.parent)


@step
def refresh(forest: Forest, job: int) -> None:
    """Bring the summaries above a job up to date."""
    while job != NONE:
        _summarise(forest, job)
        job = forest.nodes[job].parent


@step
def position(forest: Forest, job: int) -> int:
    """How many jobs stand before this one in its tree."""
    nodes = forest.nodes
    before = nodes[nodes[job].left].size
    while nodes[job].parent != NONE:
        parent = nodes[job].parent
        if nodes[parent].right == job:
            before += nodes[nodes[parent].left].size + 1
        job = parent
    return before


@step
def job_at(forest: Forest, lane: int, position: int) -> int:
    """The job with this many before it in a tree, or NONE."""
    nodes, job = forest.nodes, forest.roots[lane]
    while job != NONE:
        before = nodes[nodes[job].left].size
        if position == before:
            break
        if position < before:
            job = nodes[job].left
        else:
            job, position = nodes[job].right, position - before - 1
    return job


@step
def length(forest: Forest, lane: int) -> int:
    return forest.nodes[forest.roots[lane]].size


@step
def _weight(job: int) -> int:
    """A hash in place of a random number: heavier nodes sit higher."""
    mixed = np.uint64(job + 1) * np.uint64(0x9E3779B97F4A7C15)
    return signed((mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93))


@step
def _attach(forest: Forest, lane: int, parent: int, on_left: bool, child: int) -> None:
    forest.nodes[child].parent = parent
    if parent == NONE:
        forest.roots[lane] = child
    elif on_left:
        forest.nodes[parent].left = child
    else:
        forest.nodes[parent].right = child


@step
def _rotate_up(forest: Forest, job: int) -> None:
    nodes, node = forest.nodes, forest.nodes[job]
    parent = node.parent
    above, was_left = nodes[parent].parent, nodes[parent].left == job
    _attach(forest, node.lane, parent, was_left, node.right if was_left else node.left)
    _attach(forest, node.lane, above, nodes[above].left == parent, job)
    _attach(forest, node.lane, job, not was_left, parent)


@step
def _summarise(forest: Forest, job: int) -> None:
    nodes, least, node = forest.nodes, forest.least, forest.nodes[job]
    left, right = nodes[node.left], nodes[node.right]
    first = left.first if precedes(nodes[left.first], nodes[right.first]) else right.first
    node.first = first if precedes(nodes[first], node) else job
    node.size = left.size + right.size + 1
    for dimension in range(least.shape[1]):
        below = min(least[node.left, dimension], least[node.right, dimension])
        least[job, dimension] = min(below, forest.needs[job, dimension])
