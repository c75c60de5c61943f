"""A binary heap of tasks in an array. The caller keeps its size."""

import numpy as np

from schedlab.base.compiled import step
from schedlab.engine.integers import unsigned
from schedlab.engine.records import record_type

ENTRY = record_type(("key", "f8"), ("tie", "f8"), ("task", "i8"))


@step
def before(one: np.void, other: np.void) -> bool:
    """Lower key first, then lower tie, then earlier row."""
    if one["key"] != other["key"]:
        return one["key"] < other["key"]
    return one["tie"] < other["tie"] or (one["tie"] == other["tie"] and one["task"] < other["task"])


@step
def push(heap: np.ndarray, size: int, key: float, tie: float, task: int) -> None:
    """Add to a heap of `size` entries. The array needs one spare place beyond the new entry."""
    entry = heap[size + 1]
    entry["key"], entry["tie"], entry["task"] = key, tie, task
    _rise(heap, size, entry)


@step
def pop(heap: np.ndarray, size: int) -> None:
    """Remove the first entry of a heap of `size`."""
    position, last = 0, size - 1
    while 2 * position + 1 < last:
        child = 2 * position + 1
        child += child + 1 < last and before(heap[unsigned(child + 1)], heap[unsigned(child)])
        heap[unsigned(position)] = heap[unsigned(child)]
        position = child
    if position < last:
        _rise(heap, position, heap[last])


@step
def _rise(heap: np.ndarray, position: int, entry: np.void) -> None:
    while position > 0 and before(entry, heap[unsigned((position - 1) >> 1)]):
        heap[unsigned(position)] = heap[unsigned((position - 1) >> 1)]
        position = (position - 1) >> 1
    heap[unsigned(position)] = entry
