"""The arrays of a queue.

A subqueue keeps its first jobs in a short sorted ring, which is quickest to scan, and the others in a treap
(a balanced search tree), so that a backlog costs little more.
"""

from typing import Any, NamedTuple

import numpy as np

from schedlab.base.compiled import step
from schedlab.engine.records import record_type

# What the queue knows of a job. It is also the job's node in a treap.
NODE = record_type(
    ("key", "f8"),  # a job goes before those with higher keys
    ("turn", "f8"),  # and, among equal keys, before those with later turns
    ("treap_key", "f8"),  # its treap is sorted by this, then by turn
    ("left", "i4"),  # its children and its parent in the treap, each a job or NO_JOB
    ("right", "i4"),
    ("parent", "i4"),
    ("first", "i4"),  # in its subtree, by key and turn, of the jobs that are not held
    ("size", "i4"),  # of its subtree
    ("subqueue", "u4"),  # that it is in, or was in last
    ("is_queued", "?"),
    ("is_in_treap", "?"),  # or else in the ring, while it is queued
    ("is_held", "?"),  # whether searches pass over it; then it is never in the ring
)
SUBQUEUE = record_type(
    ("offset", "f8"),  # added to the keys of its jobs
    ("stretch", "f8"),  # what the estimates of its jobs are multiplied by
    ("pool", "u4"),
    ("next", "i4"),  # the next subqueue of its pool that has jobs, or NO_SUBQUEUE
    ("begin", "i8"),  # its ring's jobs are at begin up to end, modulo the ring's length
    ("end", "i8"),
    ("jobs", "i8"),  # in its ring and its treap
)


class Treaps(NamedTuple):
    """A treap for each subqueue. As an index, NO_JOB is the last node, which stands for an empty subtree."""

    nodes: np.ndarray  # [job] of NODE
    needs: np.ndarray  # [job, dimension]: its demands, then its estimate
    least: np.ndarray  # [job, dimension]: the smallest needs in its subtree, of the jobs that are not held
    roots: np.ndarray  # [subqueue]: a job, or NO_JOB
    stack: np.ndarray  # the subtrees that a search has yet to visit


class Queue(NamedTuple):
    """No code outside this package reads or writes these fields."""

    treaps: Treaps
    rings: np.ndarray  # [subqueue, position]: jobs
    subqueues: np.ndarray  # [subqueue] of SUBQUEUE
    occupied: np.ndarray  # [pool]: the first in its list of the subqueues that have jobs, or NO_SUBQUEUE
    smallest: np.ndarray  # [dimension]: the least needs among all jobs, to tell when no search can succeed


@step
def precedes(node: Any, other: Any) -> bool:
    """The order within a subqueue. NO_JOB's node comes last."""
    return (node.key < other.key) | ((node.key == other.key) & (node.turn < other.turn))
