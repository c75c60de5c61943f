"""The room that a job may take if it starts now, which shrinks with the time for which it wants it.

A hole is an array [step, dimension]. A step gives an amount of each resource and, last, the longest estimate
for which that holds. Steps go from short to long, and the last in use lasts for ever.
"""

import numpy as np

from schedlab.base.compiled import step
from schedlab.batch.integers import unsigned


@step
def open_hole(hole: np.ndarray, room: np.ndarray) -> None:
    """Offer this room for any length of time."""
    for resource in range(len(room)):
        hole[0, resource] = room[resource]
    hole[0, len(room)] = np.inf


@step
def limit_hole(hole: np.ndarray, seconds: float, room: np.ndarray) -> None:
    """Offer no more than this room to jobs of more than so many seconds. That adds one step."""
    time, level = len(room), 0
    while hole[level, time] < np.inf:
        level += 1
    while level >= 0 and hole[level, time] > seconds:
        for resource in range(time):
            hole[level + 1, resource] = min(hole[level, resource], room[resource])
        hole[level + 1, time] = hole[level, time]
        level -= 1
    hole[level + 1, time] = seconds


@step
def admits(hole: np.ndarray, needs: np.ndarray, stretch: float) -> bool:
    """`needs` are a job's demands and then its estimate, which `stretch` multiplies."""
    time, level = len(needs) - 1, 0
    while needs[time] * stretch > hole[level, time]:
        level += 1
    for resource in range(time):  # noqa: SIM110 (Numba has no generator expressions)
        if needs[resource] > hole[level, resource]:
            return False
    return True


@step
def outline(hole: np.ndarray) -> tuple[float, float, float]:
    """The cores of the first step, how long that lasts, and the cores of the next."""
    seconds = hole[0, hole.shape[1] - 1]
    return hole[0, 0], seconds, hole[int(seconds < np.inf), 0]


@step
def may_admit(outline: tuple[float, float, float], needs: np.ndarray, stretch: float) -> bool:
    """A test without branches that most jobs fail, and that all pass which the hole admits."""
    cores, seconds, cores_later = outline
    return (needs[0] <= cores) & (
        (needs[unsigned(len(needs) - 1)] * stretch <= seconds) | (needs[0] <= cores_later)
    )
