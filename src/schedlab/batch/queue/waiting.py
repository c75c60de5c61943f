"""The queue of waiting jobs, which finds the first one that fits a hole.

Each pool has lanes: for instance one per user. A lane adds its offset to the keys of its jobs, so that a
policy can reorder whole groups at once. A lane holds jobs in a short sorted ring, which is quickest to scan,
and whatever the ring has no room for in a tree, so that a backlog costs little more.
"""

from typing import NamedTuple

import numpy as np

from schedlab.base.compiled import step
from schedlab.batch.integers import signed, unsigned
from schedlab.batch.queue.backfill_window import admits, may_admit, outline
from schedlab.batch.queue.fit_search import search, shape
from schedlab.batch.queue.treap import NONE, Forest, empty_forest, link, precedes, unlink
from schedlab.batch.simulator import Simulation

LONGEST_RING = 512  # a power of two, like the length of every ring
RING_PLACES = 1 << 16  # that all lanes share

LANE = np.dtype(
    [
        ("offset", "f8"),
        ("stretch", "f8"),  # what the estimates of its jobs are multiplied by
        ("pool", "u4"),
        ("next", "i4"),  # the next lane of its pool that holds jobs
        ("begin", "i8"),  # its ring's jobs are at begin up to end, modulo the ring's length
        ("end", "i8"),
        ("jobs", "i8"),  # in its ring and its tree
    ]
)


class Queue(NamedTuple):
    forest: Forest
    rings: np.ndarray  # [lane, place]
    lanes: np.ndarray  # LANE
    first_lane: np.ndarray  # [pool]: a lane that holds jobs, or NONE


def empty_queue(
    sim: Simulation, lane_pools: np.ndarray | None = None, turns: np.ndarray | None = None
) -> Queue:
    """By default with one lane for each pool, and with jobs taking turns in the order of submission."""
    lane_pools = np.arange(len(sim.free)) if lane_pools is None else lane_pools
    lanes = np.zeros(len(lane_pools), LANE)
    lanes["stretch"], lanes["pool"] = 1, lane_pools
    forest = empty_forest(np.column_stack([sim.demand, sim.jobs["estimate"]]), len(lanes))
    forest.nodes["turn"][sim.submitted if turns is None else turns] = np.arange(len(sim.jobs))
    ring = min(LONGEST_RING, 1 << (RING_PLACES // len(lanes)).bit_length())
    return Queue(forest, np.empty((len(lanes), ring), np.uint32), lanes, np.full(len(sim.free), NONE))


@step
def add(queue: Queue, lane: int, job: int, key: float) -> None:
    record, ring = queue.lanes[lane], queue.rings[lane]
    nodes, node = queue.forest.nodes, queue.forest.nodes[job]
    _count_in(queue, lane, job, key)
    if record.end - record.begin == len(ring):  # the ring keeps the earlier, which are asked for most
        last = ring[_wrap(ring, record.end - 1)]
        spilled = signed(last) if precedes(node, nodes[last]) else signed(job)
        nodes[spilled].place = shape(queue.forest.needs[spilled])
        link(queue.forest, spilled)
        if spilled == job:
            return
        record.end -= 1
    if record.end == record.begin or precedes(node, nodes[ring[_wrap(ring, record.begin)]]):
        record.begin -= 1
        ring[_wrap(ring, record.begin)] = job
    else:
        place = record.end
        while precedes(node, nodes[ring[_wrap(ring, place - 1)]]):
            ring[_wrap(ring, place)] = ring[_wrap(ring, place - 1)]
            place -= 1
        ring[_wrap(ring, place)] = job
        record.end += 1


@step
def add_ranked(queue: Queue, lane: int, job: int, key: float) -> None:
    """In a lane that gets all its jobs this way, a job's position in the tree is its rank."""
    _count_in(queue, lane, job, key)
    queue.forest.nodes[job].place = key
    link(queue.forest, signed(job))


@step
def remove(queue: Queue, job: int) -> None:
    node = queue.forest.nodes[job]
    record, ring = queue.lanes[node.lane], queue.rings[node.lane]
    if node.size:
        unlink(queue.forest, signed(job))
    else:  # those ahead of it move back by one
        place, moving = record.begin, ring[_wrap(ring, record.begin)]
        while moving != job:
            place += 1
            moving, ring[_wrap(ring, place)] = ring[_wrap(ring, place)], moving
        record.begin += 1
    record.jobs -= 1
    if not record.jobs:
        _retire(queue, node.lane)
    node.lane = NONE


@step
def head(queue: Queue, pool: int) -> int:
    """The first job of a pool, or NONE."""
    found, lane = NONE, queue.first_lane[pool]
    while lane != NONE:
        job = _head_of_lane(queue, lane)
        if found == NONE or _goes_before(queue, job, found):
            found = job
        lane = queue.lanes[lane].next
    return found


@step
def first_fit(queue: Queue, pool: int, hole: np.ndarray, corrected: bool) -> int:
    """The first job of a pool that fits a hole, or NONE. `corrected` stretches the estimates."""
    found, lane = NONE, queue.first_lane[pool]
    while lane != NONE:
        if found == NONE or _goes_before(queue, _head_of_lane(queue, lane), found):
            job = first_fit_in_lane(queue, lane, hole, queue.lanes[lane].stretch if corrected else 1.0)
            if job != NONE and (found == NONE or _goes_before(queue, job, found)):
                found = job
        lane = queue.lanes[lane].next
    return found


@step
def first_fit_in_lane(queue: Queue, lane: int, hole: np.ndarray, stretch: float) -> int:
    record, ring, needs = queue.lanes[lane], queue.rings[lane], queue.forest.needs
    found, bounds = NONE, outline(hole)
    for place in range(record.begin, record.end):
        job = ring[_wrap(ring, place)]
        if may_admit(bounds, needs[job], stretch) and admits(hole, needs[job], stretch):
            found = job
            break
    if queue.forest.roots[lane] == NONE:
        return found
    return search(queue.forest, signed(lane), hole, np.float64(stretch), found)


@step
def _head_of_lane(queue: Queue, lane: int) -> int:
    nodes, record, ring, root = (
        queue.forest.nodes,
        queue.lanes[lane],
        queue.rings[lane],
        queue.forest.roots[lane],
    )
    job = ring[_wrap(ring, record.begin)] if record.end > record.begin else NONE
    return nodes[root].first if root != NONE and precedes(nodes[nodes[root].first], nodes[job]) else job


@step
def _count_in(queue: Queue, lane: int, job: int, key: float) -> None:
    record, node = queue.lanes[lane], queue.forest.nodes[job]
    if not record.jobs:
        record.next, queue.first_lane[record.pool] = queue.first_lane[record.pool], lane
    record.jobs += 1
    node.key, node.lane, node.size = key, lane, 0


@step
def _retire(queue: Queue, lane: int) -> None:
    """Take an empty lane off its pool's list."""
    lanes, before = queue.lanes, queue.first_lane[queue.lanes[lane].pool]
    if before == lane:
        queue.first_lane[lanes[lane].pool] = lanes[lane].next
        return
    while lanes[before].next != lane:
        before = lanes[before].next
    lanes[before].next = lanes[lane].next


@step
def _wrap(ring: np.ndarray, place: int) -> int:
    return unsigned(place & (len(ring) - 1))


@step
def _goes_before(queue: Queue, job: int, other: int) -> bool:
    node, rival = queue.forest.nodes[job], queue.forest.nodes[other]
    key, rival_key = node.key + queue.lanes[node.lane].offset, rival.key + queue.lanes[rival.lane].offset
    return (key < rival_key) | ((key == rival_key) & (node.turn < rival.turn))
