"""The queue of waiting jobs, which finds a pool's first job, and its first that fits a backfill window.

Jobs go by key, lowest first, and then by turn. A pool's jobs may be split into subqueues, such as one for
each user. A subqueue adds its offset to the keys of its jobs, so that a policy can reorder them all at once.
"""

import numpy as np

from schedlab.base.compiled import step
from schedlab.batch.queue.backfill_window import admits
from schedlab.batch.queue.fit_search import search, z_order
from schedlab.batch.queue.layout import SUBQUEUE, Queue, precedes
from schedlab.batch.queue.occupancy import count_in, count_out
from schedlab.batch.queue.ring import delete, empty_rings, front, insert, scan
from schedlab.batch.queue.treap import empty_treaps, link, refresh, unlink
from schedlab.batch.state import NO_JOB, Simulation
from schedlab.engine.integers import signed
from schedlab.engine.records import filled

NO_SUBQUEUE = -1


def empty_queue(
    sim: Simulation,
    pools: np.ndarray | None = None,
    *,
    turns: np.ndarray | None = None,
    demand: np.ndarray | None = None,
) -> Queue:
    """A queue with a subqueue for each entry of `pools`; by default one for each pool, under its number.

    `turns` lists the jobs in the order that breaks ties, by default that of submission. `demand` is what must
    fit a window, by default what the jobs need.
    """
    pools = np.arange(len(sim.free)) if pools is None else pools
    needs = np.column_stack([sim.demand if demand is None else demand, sim.jobs["estimate"]])
    treaps = empty_treaps(needs, len(pools))
    treaps.nodes["turn"][sim.submitted if turns is None else turns] = np.arange(len(sim.jobs))
    subqueues = filled(SUBQUEUE, len(pools), stretch=1, pool=pools)
    occupied, smallest = np.full(len(sim.free), NO_SUBQUEUE), np.array([column.min() for column in needs.T])
    return Queue(treaps, empty_rings(len(pools)), subqueues, occupied, smallest)


@step
def add(queue: Queue, subqueue: int, job: int, key: float) -> None:
    """Queue a job under a key, which is any number but NaN."""
    count_in(queue, subqueue, job, key)
    nodes, for_treap = queue.treaps.nodes, signed(job)
    if not nodes[job].is_held:
        for_treap = insert(queue.rings[subqueue], queue.subqueues[subqueue], nodes, for_treap)
    if for_treap != NO_JOB:
        link(queue.treaps, for_treap, z_order(queue.treaps.needs[for_treap]))


@step
def remove(queue: Queue, job: int) -> None:
    node = queue.treaps.nodes[job]
    if node.is_in_treap:
        unlink(queue.treaps, signed(job))
    else:
        delete(queue.rings[node.subqueue], queue.subqueues[node.subqueue], job)
    count_out(queue, job)


@step
def restore(queue: Queue, job: int) -> None:
    """Put a job that was added and then removed back where it was."""
    add(queue, queue.treaps.nodes[job].subqueue, job, queue.treaps.nodes[job].key)


@step
def hold(queue: Queue, job: int) -> None:
    """Call before queueing a job. It will have its place, but be neither a head nor a fit until released."""
    queue.treaps.nodes[job].is_held = True


@step
def release(queue: Queue, job: int) -> None:
    """End a job's hold, if it has one."""
    node = queue.treaps.nodes[job]
    node.is_held = False
    if node.is_in_treap:
        refresh(queue.treaps, signed(job))


@step
def contains(queue: Queue, subqueue: int, job: int) -> bool:
    return queue.treaps.nodes[job].is_queued and queue.treaps.nodes[job].subqueue == subqueue


@step
def length(queue: Queue, subqueue: int) -> int:
    return queue.subqueues[subqueue].jobs


@step
def head(queue: Queue, pool: int) -> int:
    """The first job of a pool, or NO_JOB."""
    found, subqueue = NO_JOB, queue.occupied[pool]
    while subqueue != NO_SUBQUEUE:
        job = head_of_subqueue(queue, subqueue)
        if found == NO_JOB or _goes_before(queue, job, found):
            found = job
        subqueue = queue.subqueues[subqueue].next
    return found


@step
def head_of_subqueue(queue: Queue, subqueue: int) -> int:
    nodes, root = queue.treaps.nodes, queue.treaps.roots[subqueue]
    job = front(queue.rings[subqueue], queue.subqueues[subqueue])
    return nodes[root].first if root != NO_JOB and precedes(nodes[nodes[root].first], nodes[job]) else job


@step
def first_fit(queue: Queue, pool: int, window: np.ndarray, stretched: bool) -> int:
    """The first job of a pool that fits a window, or NO_JOB. If `stretched`, `set_stretch` applies."""
    if not admits(window, queue.smallest, 0.0):
        return NO_JOB
    found, subqueue = NO_JOB, queue.occupied[pool]
    while subqueue != NO_SUBQUEUE:
        record = queue.subqueues[subqueue]
        if found == NO_JOB or _goes_before(queue, head_of_subqueue(queue, subqueue), found):
            job = first_fit_in_subqueue(queue, subqueue, window, record.stretch if stretched else 1.0)
            if job != NO_JOB and (found == NO_JOB or _goes_before(queue, job, found)):
                found = job
        subqueue = record.next
    return found


@step
def first_fit_in_subqueue(queue: Queue, subqueue: int, window: np.ndarray, stretch: float) -> int:
    """`stretch` multiplies the estimates."""
    found = scan(queue.rings[subqueue], queue.subqueues[subqueue], queue.treaps.needs, window, stretch)
    if queue.treaps.roots[subqueue] == NO_JOB:
        return found
    return search(queue.treaps, signed(subqueue), window, stretch, found)


@step
def first_occupied(queue: Queue, pool: int) -> int:
    """One of the pool's subqueues that have jobs, or NO_SUBQUEUE. `next_occupied` leads on to the others."""
    return queue.occupied[pool]


@step
def next_occupied(queue: Queue, subqueue: int) -> int:
    return queue.subqueues[subqueue].next


@step
def set_offset(queue: Queue, subqueue: int, offset: float) -> None:
    """From now on, add this to the keys of the subqueue's jobs."""
    queue.subqueues[subqueue].offset = offset


@step
def set_stretch(queue: Queue, subqueue: int, stretch: float) -> None:
    """From now on, multiply the estimates of the subqueue's jobs by this."""
    queue.subqueues[subqueue].stretch = stretch


@step
def _goes_before(queue: Queue, job: int, other: int) -> bool:
    """The order across subqueues."""
    node, rival, subqueues = queue.treaps.nodes[job], queue.treaps.nodes[other], queue.subqueues
    key, rival_key = node.key + subqueues[node.subqueue].offset, rival.key + subqueues[rival.subqueue].offset
    return (key < rival_key) | ((key == rival_key) & (node.turn < rival.turn))
