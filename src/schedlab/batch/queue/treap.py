"""Balanced trees of jobs (treaps), in which each subtree knows its first job and its smallest needs."""

import numpy as np

from schedlab.base.compiled import routine, step
from schedlab.batch.queue.layout import NODE, Treaps, precedes
from schedlab.batch.state import NO_JOB
from schedlab.engine.integers import signed, unsigned
from schedlab.engine.records import filled


def empty_treaps(needs: np.ndarray, count: int) -> Treaps:
    nodes, least = np.zeros(len(needs) + 1, NODE), np.empty((len(needs) + 1, needs.shape[1]))
    nodes[NO_JOB:], least[NO_JOB] = filled(NODE, 1, key=np.inf, turn=np.inf, first=NO_JOB), np.inf
    return Treaps(nodes, needs, least, np.full(count, NO_JOB, np.int64), np.empty(len(nodes), np.int64))


@routine
def link(treaps: Treaps, job: int, treap_key: float) -> None:
    """Add a job whose key, turn and subqueue are set."""
    nodes, node = treaps.nodes, treaps.nodes[job]
    parent, below, goes_left = NO_JOB, treaps.roots[node.subqueue], False
    while below != NO_JOB:
        parent, other = below, nodes[below]
        goes_left = (treap_key < other.treap_key) | (
            (treap_key == other.treap_key) & (node.turn < other.turn)
        )
        below = other.left if goes_left else other.right
    node.treap_key, node.is_in_treap = treap_key, True
    node.left = node.right = NO_JOB
    _attach(treaps, node.subqueue, parent, goes_left, job)
    while node.parent != NO_JOB and _weight(job) > _weight(node.parent):
        parent = node.parent
        _rotate_up(treaps, job)
        _summarise(treaps, parent)
    refresh(treaps, job)


@routine
def unlink(treaps: Treaps, job: int) -> None:
    nodes, node = treaps.nodes, treaps.nodes[job]
    while node.left != NO_JOB and node.right != NO_JOB:
        _rotate_up(treaps, signed(node.left if _weight(node.left) > _weight(node.right) else node.right))
    only_child = node.right if node.left == NO_JOB else node.left
    _attach(treaps, node.subqueue, signed(node.parent), nodes[node.parent].left == job, signed(only_child))
    refresh(treaps, signed(node.parent))
    node.is_in_treap = False


@step
def refresh(treaps: Treaps, job: int) -> None:
    """Bring the summaries of a job's subtree, and of those above it, up to date."""
    while job != NO_JOB:
        _summarise(treaps, job)
        job = treaps.nodes[job].parent


@step
def _weight(job: int) -> int:
    """A hash in place of a random number: heavier nodes sit higher."""
    mixed = unsigned(job + 1) * unsigned(0x9E3779B97F4A7C15)
    return signed((mixed ^ (mixed >> unsigned(32))) * unsigned(0xD6E8FEB86659FD93))


@step
def _attach(treaps: Treaps, subqueue: int, parent: int, on_left: bool, child: int) -> None:
    treaps.nodes[child].parent = parent
    if parent == NO_JOB:
        treaps.roots[subqueue] = child
    elif on_left:
        treaps.nodes[parent].left = child
    else:
        treaps.nodes[parent].right = child


@step
def _rotate_up(treaps: Treaps, job: int) -> None:
    nodes, node = treaps.nodes, treaps.nodes[job]
    parent = signed(node.parent)
    above, was_left = signed(nodes[parent].parent), nodes[parent].left == job
    _attach(treaps, node.subqueue, parent, was_left, signed(node.right if was_left else node.left))
    _attach(treaps, node.subqueue, above, nodes[above].left == parent, job)
    _attach(treaps, node.subqueue, job, not was_left, parent)


@step
def _summarise(treaps: Treaps, job: int) -> None:
    nodes, least, node = treaps.nodes, treaps.least, treaps.nodes[job]
    left, right = nodes[node.left], nodes[node.right]
    first = left.first if precedes(nodes[left.first], nodes[right.first]) else right.first
    node.first = first if node.is_held | precedes(nodes[first], node) else job
    node.size = left.size + right.size + 1
    for dimension in range(least.shape[1]):
        below = min(least[node.left, dimension], least[node.right, dimension])
        least[job, dimension] = below if node.is_held else min(below, treaps.needs[job, dimension])
