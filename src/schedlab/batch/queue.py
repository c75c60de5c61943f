"""The queue of waiting jobs, which finds the first one that fits a hole without scanning the rest.

Each pool has lanes: for instance one per user. A lane adds its offset to the keys of its jobs, so that a
policy can reorder whole groups at once. A lane's tree keeps jobs of like shape together, and a search
passes over each subtree that holds nothing small enough, or nothing earlier than it has found.
"""

from typing import NamedTuple

import numpy as np

from schedlab.base.compiled import step
from schedlab.batch.hole import admits
from schedlab.batch.simulator import Simulation
from schedlab.batch.tree import NONE, Forest, empty_forest, link, precedes, unlink

LANE = np.dtype(
    [
        ("offset", "f8"),
        ("stretch", "f8"),  # what the estimates of its jobs are multiplied by
        ("pool", "i4"),
        ("next", "i4"),  # the next lane of its pool that holds jobs
    ]
)


class Queue(NamedTuple):
    forest: Forest
    lanes: np.ndarray  # LANE
    first_lane: np.ndarray  # [pool]: a lane that holds jobs, or NONE
    stack: np.ndarray  # for searches


def empty_queue(
    sim: Simulation, lane_pools: np.ndarray | None = None, turns: np.ndarray | None = None
) -> Queue:
    """By default with one lane for each pool, and with jobs taking turns in the order of submission."""
    lane_pools = np.arange(len(sim.free)) if lane_pools is None else lane_pools
    lanes = np.zeros(len(lane_pools), LANE)
    lanes["stretch"], lanes["pool"] = 1, lane_pools
    forest = empty_forest(np.column_stack([sim.demand, sim.jobs["estimate"]]), len(lanes))
    forest.nodes["turn"][sim.submitted if turns is None else turns] = np.arange(len(sim.jobs))
    return Queue(forest, lanes, np.full(len(sim.free), NONE), np.empty(len(sim.jobs) + 1, np.int64))


@step
def add(queue: Queue, lane: int, job: int, key: float) -> None:
    add_at(queue, lane, job, key, _shape(queue.forest.needs[job]))


@step
def add_at(queue: Queue, lane: int, job: int, key: float, place: float) -> None:
    """Add a job at a place of the caller's choosing. With its key as its place, positions are ranks."""
    node, pool = queue.forest.nodes[job], queue.lanes[lane].pool
    if queue.forest.roots[lane] == NONE:
        queue.lanes[lane].next, queue.first_lane[pool] = queue.first_lane[pool], lane
    node.key, node.place = key, place
    link(queue.forest, lane, job)


@step
def remove(queue: Queue, job: int) -> None:
    lanes, lane = queue.lanes, queue.forest.nodes[job].lane
    unlink(queue.forest, job)
    if queue.forest.roots[lane] != NONE:
        return
    before = queue.first_lane[lanes[lane].pool]
    if before == lane:
        queue.first_lane[lanes[lane].pool] = lanes[lane].next
        return
    while lanes[before].next != lane:
        before = lanes[before].next
    lanes[before].next = lanes[lane].next


@step
def head(queue: Queue, pool: int) -> int:
    """The first job of a pool, or NONE."""
    nodes, found, lane = queue.forest.nodes, NONE, queue.first_lane[pool]
    while lane != NONE:
        job = nodes[queue.forest.roots[lane]].first
        if found == NONE or _goes_before(queue, job, found):
            found = job
        lane = queue.lanes[lane].next
    return found


@step
def first_fit(queue: Queue, pool: int, hole: np.ndarray, corrected: bool) -> int:
    """The first job of a pool that fits a hole, or NONE. `corrected` stretches the estimates."""
    found, lane = NONE, queue.first_lane[pool]
    while lane != NONE:
        job = first_fit_in_lane(queue, lane, hole, queue.lanes[lane].stretch if corrected else 1.0)
        if job != NONE and (found == NONE or _goes_before(queue, job, found)):
            found = job
        lane = queue.lanes[lane].next
    return found


@step
def first_fit_in_lane(queue: Queue, lane: int, hole: np.ndarray, stretch: float) -> int:
    nodes, needs, least, roots = queue.forest
    stack, found = queue.stack, NONE
    stack[0], depth = roots[lane], 1
    while depth:
        depth -= 1
        job = stack[depth]
        node = nodes[job]
        if not (precedes(nodes[node.first], nodes[found]) and admits(hole, least[job], stretch)):
            continue
        if admits(hole, needs[node.first], stretch):
            found = node.first
            continue
        if precedes(node, nodes[found]) and admits(hole, needs[job], stretch):
            found = job
        left_leads = precedes(nodes[nodes[node.left].first], nodes[nodes[node.right].first])
        stack[depth], stack[depth + 1] = (node.right, node.left) if left_leads else (node.left, node.right)
        depth += 2
    return found


@step
def _goes_before(queue: Queue, job: int, other: int) -> bool:
    node, rival = queue.forest.nodes[job], queue.forest.nodes[other]
    key, rival_key = node.key + queue.lanes[node.lane].offset, rival.key + queue.lanes[rival.lane].offset
    return (key < rival_key) | ((key == rival_key) & (node.turn < rival.turn))


@step
def _shape(needs: np.ndarray) -> float:
    """A place on a Z-order curve through the logarithms of the needs, so that like jobs are neighbours."""
    code = 0
    for dimension in range(len(needs)):
        logarithm = (np.float32(needs[dimension] + 1).view(np.int32) >> 20) - (127 << 3)  # in eighths
        code += _SPREAD[len(needs), min(logarithm, 255)] << dimension
    return float(code)


# [dimensions, byte]: the bits of the byte, that far apart.
_SPREAD = np.array([[int(("0" * (gap - 1)).join(f"{byte:b}"), 2) for byte in range(256)] for gap in range(8)])
