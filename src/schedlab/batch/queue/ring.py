"""A ring buffer of jobs, sorted by key and turn. Its bounds are in the record of its subqueue."""

from typing import Any

import numpy as np

from schedlab.base.compiled import step
from schedlab.batch.queue.backfill_window import admits, may_admit, outline
from schedlab.batch.queue.layout import precedes
from schedlab.batch.state import NO_JOB
from schedlab.engine.integers import signed, unsigned

LONGEST_RING = 512  # a power of two, like the length of every ring
_POSITIONS = 1 << 16  # about as many as all rings have together


def empty_rings(count: int) -> np.ndarray:
    return np.empty((count, min(LONGEST_RING, 1 << (_POSITIONS // count).bit_length())), np.uint32)


@step
def insert(ring: np.ndarray, bounds: Any, nodes: np.ndarray, job: int) -> int:
    """Returns the job that is left out, or NO_JOB. A full ring keeps the first, which are asked for most."""
    node, left_out = nodes[job], NO_JOB
    if bounds.end - bounds.begin == len(ring):
        left_out = signed(ring[_wrap(ring, bounds.end - 1)])
        if not precedes(node, nodes[left_out]):
            return job
        bounds.end -= 1
    if bounds.end == bounds.begin or precedes(node, nodes[ring[_wrap(ring, bounds.begin)]]):
        bounds.begin -= 1
        ring[_wrap(ring, bounds.begin)] = job
    else:
        position = bounds.end
        while precedes(node, nodes[ring[_wrap(ring, position - 1)]]):
            ring[_wrap(ring, position)] = ring[_wrap(ring, position - 1)]
            position -= 1
        ring[_wrap(ring, position)] = job
        bounds.end += 1
    return left_out


@step
def delete(ring: np.ndarray, bounds: Any, job: int) -> None:
    """Those ahead of the job move back by one."""
    position, moving = bounds.begin, ring[_wrap(ring, bounds.begin)]
    while moving != job:
        position += 1
        moving, ring[_wrap(ring, position)] = ring[_wrap(ring, position)], moving
    bounds.begin += 1


@step
def front(ring: np.ndarray, bounds: Any) -> int:
    """The first job, or NO_JOB."""
    return ring[_wrap(ring, bounds.begin)] if bounds.end > bounds.begin else NO_JOB


@step
def scan(ring: np.ndarray, bounds: Any, needs: np.ndarray, window: np.ndarray, stretch: float) -> int:
    """The first job that fits the window, or NO_JOB."""
    sketch = outline(window)
    for position in range(bounds.begin, bounds.end):
        job = ring[_wrap(ring, position)]
        if may_admit(sketch, needs[job], stretch) and admits(window, needs[job], stretch):
            return job
    return NO_JOB


@step
def _wrap(ring: np.ndarray, position: int) -> int:
    return unsigned(position & (len(ring) - 1))
