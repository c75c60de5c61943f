"""Ranked subqueues, in which a job can be found by its rank and moved by so many places.

A subqueue is ranked if it gets all its jobs through this module, which keeps them in its treap, by key.
"""

from schedlab.base.compiled import step
from schedlab.batch.queue.layout import Queue
from schedlab.batch.queue.occupancy import count_in
from schedlab.batch.queue.treap import link
from schedlab.batch.queue.waiting import length, remove
from schedlab.batch.state import NO_JOB
from schedlab.engine.integers import signed


@step
def add_ranked(queue: Queue, subqueue: int, job: int, key: float) -> None:
    count_in(queue, subqueue, job, key)
    link(queue.treaps, signed(job), key)


@step
def join_tail(queue: Queue, subqueue: int, job: int) -> None:
    """Put a job back behind all that are there. It takes the key of the last."""
    nodes, last = queue.treaps.nodes, job_at(queue, subqueue, length(queue, subqueue) - 1)
    if last != NO_JOB:
        nodes[job].key, nodes[job].turn = nodes[last].key, nodes[last].turn + 1
    add_ranked(queue, subqueue, job, nodes[job].key)


@step
def move_up(queue: Queue, job: int, places: int) -> None:
    """The job takes the key of the last that it passes."""
    nodes, node = queue.treaps.nodes, queue.treaps.nodes[job]
    subqueue, target = node.subqueue, max(0, _rank(queue, job) - places)
    passed, ahead = job_at(queue, subqueue, target), job_at(queue, subqueue, target - 1)
    if passed == job:
        return
    remove(queue, job)
    key, turn = nodes[passed].key, nodes[passed].turn
    node.turn = (turn + nodes[ahead].turn) / 2 if nodes[ahead].key == key else turn - 1
    add_ranked(queue, subqueue, job, key)


@step
def job_at(queue: Queue, subqueue: int, rank: int) -> int:
    """The job with this many before it, or NO_JOB. Held jobs count."""
    nodes, job = queue.treaps.nodes, queue.treaps.roots[subqueue]
    while job != NO_JOB:
        before = nodes[nodes[job].left].size
        if rank == before:
            break
        if rank < before:
            job = nodes[job].left
        else:
            job, rank = nodes[job].right, rank - before - 1
    return job


@step
def _rank(queue: Queue, job: int) -> int:
    """How many jobs stand before this one."""
    nodes = queue.treaps.nodes
    before = nodes[nodes[job].left].size
    while nodes[job].parent != NO_JOB:
        parent = nodes[job].parent
        if nodes[parent].right == job:
            before += nodes[nodes[parent].left].size + 1
        job = parent
    return before
