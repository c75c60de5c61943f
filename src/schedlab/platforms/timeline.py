"""Free capacity over time, for HEFT's insertion and for backfilling."""

from typing import Any, NamedTuple

import numpy as np

from schedlab.base.compiled import kernel, step

SLACK = 1e-9  # sums of fractional demands round; a demand fits if it is over by less than this


class Timeline(NamedTuple):
    """A step function per lane (a node or a pool). Step i lasts from `time[i]` to `time[i + 1]`."""

    time: np.ndarray  # [lane, step]
    free: np.ndarray  # [lane, resource, step]
    first: np.ndarray  # [lane]: the steps in use are first up to end; the last one lasts for ever
    end: np.ndarray  # [lane]


@kernel
def empty_timeline(capacity: np.ndarray, steps: int) -> Timeline:
    """Nothing reserved on lanes of `capacity[lane, resource]`. A reservation adds at most two steps."""
    lanes, resources = capacity.shape
    first, end = np.zeros(lanes, np.int64), np.zeros(lanes, np.int64)
    timeline = Timeline(np.empty((lanes, steps)), np.empty((lanes, resources, steps)), first, end)
    for lane in range(lanes):
        clear(timeline, lane, capacity[lane])
    return timeline


@step
def clear(timeline: Timeline, lane: int, capacity: Any) -> None:
    """Drop every reservation of a lane."""
    timeline.first[lane], timeline.end[lane] = 0, 1
    timeline.time[lane, 0] = -np.inf
    for resource in range(len(capacity)):
        timeline.free[lane, resource, 0] = capacity[resource]


@kernel
def with_room(timeline: Timeline, reservations: int) -> Timeline:
    """The timeline, or a roomier copy, such that any lane can take this many more reservations."""
    lanes, resources, steps = timeline.free.shape
    if timeline.end.max() + 2 * reservations <= steps:
        return timeline
    used = timeline.end - timeline.first
    roomier = empty_timeline(np.zeros((lanes, resources)), 2 * (used.max() + 2 * reservations) + 256)
    for lane in range(lanes):
        roomier.end[lane] = used[lane]
        for index in range(used[lane]):
            roomier.time[lane, index] = timeline.time[lane, timeline.first[lane] + index]
            for resource in range(resources):
                roomier.free[lane, resource, index] = timeline.free[
                    lane, resource, timeline.first[lane] + index
                ]
    return roomier


@step
def forget_before(timeline: Timeline, lane: int, now: float) -> None:
    """Drop the steps that are over. Nothing may be asked about times before `now` afterwards."""
    while (
        timeline.first[lane] + 1 < timeline.end[lane] and timeline.time[lane, timeline.first[lane] + 1] <= now
    ):
        timeline.first[lane] += 1


@step
def step_at(timeline: Timeline, lane: int, time: float) -> int:
    """The step that holds at `time`."""
    low, size = timeline.first[lane], timeline.end[lane] - timeline.first[lane]
    while size > 1:
        half = size >> 1
        low += half if timeline.time[lane, np.uint64(low + half)] <= time else 0
        size -= half
    return low


@step
def has_room(timeline: Timeline, lane: int, index: int, demand: Any) -> bool:
    """Whether a demand (a tuple or an array, by resource) fits in one step."""
    fits = True
    for resource in range(len(demand)):
        fits &= demand[resource] <= timeline.free[lane, resource, np.uint64(index)] + SLACK
    return fits


@step
def earliest_fit(
    timeline: Timeline, lane: int, demand: Any, after: float, length: float, limit: float
) -> float:
    """The first start from `after` on with room for `length` seconds, or some time beyond `limit`."""
    start, index, end = after, step_at(timeline, lane, after), timeline.end[lane]
    while start <= limit and index < end - 1:
        step_end = timeline.time[lane, np.uint64(index + 1)]
        if not has_room(timeline, lane, index, demand):
            start = step_end
        elif step_end >= start + length and step_end > start:  # a step of no length hosts nothing
            break
        index += 1
    return start


@step
def reserve(
    timeline: Timeline, lane: int, demand: Any, start: float, finish: float, sign: float = 1.0
) -> None:
    """Take a demand from `start` to `finish`; with `sign` -1, give it back."""
    first = _split(timeline, lane, start)
    end = _split(timeline, lane, finish)
    for resource in range(len(demand)):
        free, amount = timeline.free[lane, resource], sign * demand[resource]
        for index in range(first, end):
            free[np.uint64(index)] -= amount


@step
def reserve_instant(timeline: Timeline, lane: int, demand: Any, time: float) -> None:
    """Take a demand in a step of no length. Others may end or start at `time`, but need room to span it."""
    instant = _split(timeline, lane, time)
    _insert_after(timeline, lane, instant, time)
    for resource in range(len(demand)):
        timeline.free[lane, resource, instant] -= demand[resource]


@step
def join_at(timeline: Timeline, lane: int, time: float) -> None:
    """Make one step of the two that meet at `time`, if they leave the same room.

    Tasks booked back to back are then one step for later searches to pass, however many they are.
    """
    index, times, free = step_at(timeline, lane, time), timeline.time[lane], timeline.free[lane]
    if index == timeline.first[lane] or times[index - 1] == time:  # a step of no length stays
        return
    for resource in range(len(free)):
        if free[resource, index - 1] != free[resource, index]:
            return
    timeline.end[lane] -= 1
    _drop(times, index, timeline.end[lane])
    for resource in range(len(free)):
        _drop(free[resource], index, timeline.end[lane])


@step
def _drop(row: np.ndarray, index: int, end: int) -> None:
    for target in range(index, end):
        row[np.uint64(target)] = row[np.uint64(target + 1)]


@step
def _split(timeline: Timeline, lane: int, time: float) -> int:
    """The step that begins at `time`, made if need be."""
    index = step_at(timeline, lane, time)
    return index if timeline.time[lane, index] == time else _insert_after(timeline, lane, index, time)


@step
def _insert_after(timeline: Timeline, lane: int, index: int, time: float) -> int:
    end = timeline.end[lane]
    _repeat(timeline.time[lane], index, end)
    for resource in range(timeline.free.shape[1]):
        _repeat(timeline.free[lane, resource], index, end)
    timeline.time[lane, index + 1] = time
    timeline.end[lane] += 1
    return index + 1


@step
def _repeat(row: np.ndarray, index: int, end: int) -> None:
    for source in range(end - 1, index - 1, -1):
        row[np.uint64(source + 1)] = row[np.uint64(source)]
