import numba
import numpy as np
import pytest

from schedlab.engine.timeline import earliest_fit, empty_timeline, forget_before, reserve, with_room


@numba.njit
def book_all(requests):
    timeline, starts = empty_timeline(np.array([[4.0, 4.0]]), 2), np.empty(len(requests))
    for index, (now, wait, length, cpu, memory) in enumerate(requests):
        timeline = with_room(timeline, 1)
        forget_before(timeline, 0, now)
        starts[index] = earliest_fit(timeline, 0, (cpu, memory), now + wait, length, np.inf)
        reserve(timeline, 0, (cpu, memory), starts[index], starts[index] + length)
    return starts


@pytest.mark.parametrize("seed", range(5))
def test_each_reservation_takes_the_first_gap_that_a_second_by_second_search_finds(seed):
    requests = np.random.default_rng(seed).integers([0, 0, 1, 0, 0], [3, 9, 7, 5, 5], (300, 5))
    requests[:, 0] = requests[:, 0].cumsum()
    used = np.zeros((5000, 2))
    for (now, wait, length, *demand), start in zip(requests, book_all(requests.astype(float)), strict=True):
        first = next(t for t in range(now + wait, 5000) if (used[t : t + length] + demand <= 4).all())
        assert start == first
        used[first : first + length] += demand
