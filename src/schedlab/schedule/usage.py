"""What a schedule uses at each instant, worked out from its intervals alone."""

import numpy as np

from schedlab.base.compiled import kernel

TOLERANCE = 1e-8  # of a capacity: sums of fractional demands round


def first_overuse(
    start: np.ndarray,
    finish: np.ndarray,
    host: np.ndarray,
    demand: np.ndarray,
    capacity: np.ndarray,
    withheld: np.ndarray | None = None,
) -> tuple[int, int] | None:
    """The first (interval, resource) that takes its host, a node or a pool, over its capacity, if any does.

    `demand` is [interval, resource] and `capacity` [host, resource]. `withheld`, shaped like `demand`, is
    capacity that was not to be had when the interval began. An interval of no length must fit beside
    those that span its instant.
    """
    start, finish, demand, capacity = (
        np.array(values, np.float64, order="C") for values in (start, finish, demand, capacity)
    )
    withheld = np.zeros((0, 0)) if withheld is None else np.array(withheld, np.float64, order="C")
    starts, finishes = np.argsort(start), np.argsort(finish)
    interval, resource = _sweep(
        start, finish, starts, finishes, np.array(host, np.int64), demand, capacity, withheld
    )
    return None if interval < 0 else (interval, resource)


@kernel
def _sweep(
    start: np.ndarray,
    finish: np.ndarray,
    starts: np.ndarray,
    finishes: np.ndarray,
    host: np.ndarray,
    demand: np.ndarray,
    capacity: np.ndarray,
    withheld: np.ndarray,
) -> tuple[int, int]:
    used = np.zeros(capacity.shape)
    spanning = np.zeros(capacity.shape)  # the part of `used` that began before the latest start in the host
    latest = np.full(len(capacity), -np.inf)
    released = 0
    for interval in starts:
        while released < len(finishes) and finish[finishes[released]] <= start[interval]:
            over = finishes[released]
            released += 1
            if finish[over] > start[over]:
                for resource in range(demand.shape[1]):
                    used[host[over], resource] -= demand[over, resource]
        here, lasts = host[interval], finish[interval] > start[interval]
        for resource in range(demand.shape[1]):
            if start[interval] > latest[here]:
                spanning[here, resource] = used[here, resource]
            amount, room = demand[interval, resource], capacity[here, resource] * (1 + TOLERANCE)
            if len(withheld):
                room -= withheld[interval, resource]
            beside = used[here, resource] if lasts else spanning[here, resource]
            if amount > 0 and beside + amount > room:
                return interval, resource
            if lasts:
                used[here, resource] += amount
        latest[here] = start[interval]
    return -1, -1
