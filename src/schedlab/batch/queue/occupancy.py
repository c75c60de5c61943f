"""Which subqueue a job is in, and each pool's list of those that have jobs, which alone are searched."""

from schedlab.base.compiled import step
from schedlab.batch.queue.layout import Queue


@step
def count_in(queue: Queue, subqueue: int, job: int, key: float) -> None:
    record, node = queue.subqueues[subqueue], queue.treaps.nodes[job]
    if not record.jobs:
        record.next, queue.occupied[record.pool] = queue.occupied[record.pool], subqueue
    record.jobs += 1
    node.key, node.subqueue, node.is_queued = key, subqueue, True


@step
def count_out(queue: Queue, job: int) -> None:
    node, subqueues = queue.treaps.nodes[job], queue.subqueues
    record = subqueues[node.subqueue]
    node.is_queued = False
    record.jobs -= 1
    if record.jobs:
        return
    before = queue.occupied[record.pool]
    if before == node.subqueue:
        queue.occupied[record.pool] = record.next
        return
    while subqueues[before].next != node.subqueue:
        before = subqueues[before].next
    subqueues[before].next = record.next
