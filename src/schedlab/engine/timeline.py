"""Free capacity over time, for HEFT's insertion and for backfilling."""

from typing import Any, NamedTuple

import numpy as np

from schedlab.base.compiled import kernel, step
from schedlab.engine.integers import unsigned

SLACK = 1e-9  # sums of fractional demands round; a demand fits if it is over by less than this


class Timeline(NamedTuple):
    """A step function per host (a node or a pool). Step i lasts from `time[i]` to `time[i + 1]`."""

    time: np.ndarray  # [host, step]
    free: np.ndarray  # [host, resource, step]
    first: np.ndarray  # [host]: the steps in use are first up to end; the last one lasts for ever
    end: np.ndarray  # [host]


@kernel
def empty_timeline(capacity: np.ndarray, steps: int) -> Timeline:
    """Nothing reserved on hosts of `capacity[host, resource]`. A reservation adds at most two steps."""
    hosts, resources = capacity.shape
    first, end = np.zeros(hosts, np.int64), np.zeros(hosts, np.int64)
    timeline = Timeline(np.empty((hosts, steps)), np.empty((hosts, resources, steps)), first, end)
    for host in range(hosts):
        clear(timeline, host, capacity[host])
    return timeline


@step
def clear(timeline: Timeline, host: int, capacity: Any) -> None:
    """Drop every reservation of a host."""
    timeline.first[host], timeline.end[host] = 0, 1
    timeline.time[host, 0] = -np.inf
    for resource in range(len(capacity)):
        timeline.free[host, resource, 0] = capacity[resource]


@kernel
def with_room(timeline: Timeline, reservations: int) -> Timeline:
    """The timeline, or a roomier copy, such that any host can take this many more reservations."""
    hosts, resources, steps = timeline.free.shape
    if timeline.end.max() + 2 * reservations <= steps:
        return timeline
    used = timeline.end - timeline.first
    roomier = empty_timeline(np.zeros((hosts, resources)), 2 * (used.max() + 2 * reservations) + 256)
    for host in range(hosts):
        roomier.end[host] = used[host]
        for index in range(used[host]):
            roomier.time[host, index] = timeline.time[host, timeline.first[host] + index]
            for resource in range(resources):
                roomier.free[host, resource, index] = timeline.free[
                    host, resource, timeline.first[host] + index
                ]
    return roomier


@step
def forget_before(timeline: Timeline, host: int, now: float) -> None:
    """Drop the steps that are over. Nothing may be asked about times before `now` afterwards."""
    while (
        timeline.first[host] + 1 < timeline.end[host] and timeline.time[host, timeline.first[host] + 1] <= now
    ):
        timeline.first[host] += 1


@step
def step_at(timeline: Timeline, host: int, time: float) -> int:
    """The step that holds at `time`."""
    low, size = timeline.first[host], timeline.end[host] - timeline.first[host]
    while size > 1:
        half = size >> 1
        low += half if timeline.time[host, unsigned(low + half)] <= time else 0
        size -= half
    return low


@step
def has_room(timeline: Timeline, host: int, index: int, demand: Any) -> bool:
    """Whether a demand (a tuple or an array, by resource) fits in one step."""
    fits = True
    for resource in range(len(demand)):
        fits &= demand[resource] <= timeline.free[host, resource, unsigned(index)] + SLACK
    return fits


@step
def earliest_fit(
    timeline: Timeline, host: int, demand: Any, after: float, length: float, limit: float
) -> float:
    """The first start from `after` on with room for `length` seconds, or some time beyond `limit`."""
    start, index, end = after, step_at(timeline, host, after), timeline.end[host]
    while start <= limit and index < end - 1:
        step_end = timeline.time[host, unsigned(index + 1)]
        if not has_room(timeline, host, index, demand):
            start = step_end
        elif step_end >= start + length and step_end > start:  # a step of no length hosts nothing
            break
        index += 1
    return start


@step
def reserve(
    timeline: Timeline, host: int, demand: Any, start: float, finish: float, sign: float = 1.0
) -> None:
    """Take a demand from `start` to `finish`; with `sign` -1, give it back."""
    first = _split(timeline, host, start)
    end = _split(timeline, host, finish)
    for resource in range(len(demand)):
        free, amount = timeline.free[host, resource], sign * demand[resource]
        for index in range(first, end):
            free[unsigned(index)] -= amount


@step
def reserve_instant(timeline: Timeline, host: int, demand: Any, time: float) -> None:
    """Take a demand in a step of no length. Others may end or start at `time`, but need room to span it."""
    instant = _split(timeline, host, time)
    _insert_after(timeline, host, instant, time)
    for resource in range(len(demand)):
        timeline.free[host, resource, instant] -= demand[resource]


@step
def join_at(timeline: Timeline, host: int, time: float) -> None:
    """Make one step of the two that meet at `time`, if they leave the same room.

    Tasks booked back to back are then one step for later searches to pass, however many they are.
    """
    index, times, free = step_at(timeline, host, time), timeline.time[host], timeline.free[host]
    if index == timeline.first[host] or times[index - 1] == time:  # a step of no length stays
        return
    for resource in range(len(free)):
        if free[resource, index - 1] != free[resource, index]:
            return
    timeline.end[host] -= 1
    _drop(times, index, timeline.end[host])
    for resource in range(len(free)):
        _drop(free[resource], index, timeline.end[host])


@step
def _drop(row: np.ndarray, index: int, end: int) -> None:
    for target in range(index, end):
        row[unsigned(target)] = row[unsigned(target + 1)]


@step
def _split(timeline: Timeline, host: int, time: float) -> int:
    """The step that begins at `time`, made if need be."""
    index = step_at(timeline, host, time)
    return index if timeline.time[host, index] == time else _insert_after(timeline, host, index, time)


@step
def _insert_after(timeline: Timeline, host: int, index: int, time: float) -> int:
    end = timeline.end[host]
    _repeat(timeline.time[host], index, end)
    for resource in range(timeline.free.shape[1]):
        _repeat(timeline.free[host, resource], index, end)
    timeline.time[host, index + 1] = time
    timeline.end[host] += 1
    return index + 1


@step
def _repeat(row: np.ndarray, index: int, end: int) -> None:
    for source in range(end - 1, index - 1, -1):
        row[unsigned(source + 1)] = row[unsigned(source)]
