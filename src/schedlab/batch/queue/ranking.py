"""Lanes kept in the order of their keys, so that a job can be moved by so many places."""

from schedlab.base.compiled import step
from schedlab.batch.queue.treap import NONE, job_at, length, position
from schedlab.batch.queue.waiting import Queue, add_ranked, remove


@step
def join_tail(queue: Queue, lane: int, job: int) -> None:
    """Put a job back behind all that are there. It takes the key of the last."""
    node, last = queue.forest.nodes[job], job_at(queue.forest, lane, length(queue.forest, lane) - 1)
    if last != NONE:
        node.key, node.turn = queue.forest.nodes[last].key, queue.forest.nodes[last].turn + 1
    add_ranked(queue, lane, job, node.key)


@step
def move_up(queue: Queue, job: int, places: int) -> None:
    """The job takes the key of the last that it passes."""
    forest, node = queue.forest, queue.forest.nodes[job]
    lane, target = node.lane, max(0, position(forest, job) - places)
    passed, ahead = job_at(forest, lane, target), job_at(forest, lane, target - 1)
    if passed == job:
        return
    remove(queue, job)
    key, turn = forest.nodes[passed].key, forest.nodes[passed].turn
    node.turn = (turn + forest.nodes[ahead].turn) / 2 if forest.nodes[ahead].key == key else turn - 1
    add_ranked(queue, lane, job, key)
