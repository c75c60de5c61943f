"""The room that a job may take if it starts now, which shrinks with the time for which it wants it.

A window is an array [level, dimension]. A level gives an amount of each resource and, last, the longest
estimate for which that holds. Levels go from short to long, and the last in use lasts for ever. A job's
needs have the same dimensions: its demands, and then its estimate.
"""

import numpy as np

from schedlab.base.compiled import step
from schedlab.batch.simulator import within
from schedlab.batch.state import Simulation
from schedlab.engine.integers import unsigned


def empty_window(sim: Simulation, narrowings: int = 0) -> np.ndarray:
    """Space for a window that is narrowed or closed at most so often after each opening."""
    return np.empty((narrowings + 1, sim.free.shape[1] + 1))


@step
def open_window(window: np.ndarray, room: np.ndarray) -> None:
    """Offer this room for any length of time."""
    for resource in range(len(room)):
        window[0, resource] = room[resource]
    window[0, len(room)] = np.inf


@step
def narrow_window(window: np.ndarray, seconds: float, room: np.ndarray) -> None:
    """Offer no more than this room to jobs of more than so many seconds."""
    time, level = len(room), 0
    while window[level, time] < np.inf:
        level += 1
    while level >= 0 and window[level, time] > seconds:
        for resource in range(time):
            window[level + 1, resource] = min(window[level, resource], room[resource])
        window[level + 1, time] = window[level, time]
        level -= 1
    window[level + 1, time] = seconds


@step
def narrow_to_forecast(window: np.ndarray, times: np.ndarray, free: np.ndarray, changes: int) -> None:
    """Narrow a window just opened, given that `free[resource, i]` is left from `times[i]` seconds on."""
    level, resources = 0, len(free)
    for change in range(changes):
        if not within(window[level, :resources], free[:, change]):
            # What is free now binds even a job of no length.
            narrow_window(window, times[change] if change else -np.inf, free[:, change])
            level += 1


@step
def close_window(window: np.ndarray, seconds: float) -> None:
    """Admit no job of more than so many seconds, not even one that demands nothing."""
    time, level = window.shape[1] - 1, 0
    while window[level, time] <= seconds:
        level += 1
    for resource in range(time):
        window[level + 1, resource] = -np.inf
    window[level, time], window[level + 1, time] = seconds, np.inf


@step
def admits(window: np.ndarray, needs: np.ndarray, stretch: float) -> bool:
    """Whether a job fits, with its estimate multiplied by `stretch`."""
    time, level = len(needs) - 1, 0
    while needs[time] * stretch > window[level, time]:
        level += 1
    for resource in range(time):  # noqa: SIM110 (Numba has no generator expressions)
        if needs[resource] > window[level, resource]:
            return False
    return True


@step
def outline(window: np.ndarray) -> tuple[float, float, float]:
    """The cores of the first level, how long that lasts, and the cores of the next."""
    seconds = window[0, window.shape[1] - 1]
    return window[0, 0], seconds, window[int(seconds < np.inf), 0]


@step
def may_admit(outline: tuple[float, float, float], needs: np.ndarray, stretch: float) -> bool:
    """A quick test, without branches. Most jobs fail it, but none that the window admits."""
    cores, seconds, cores_later = outline
    return (needs[0] <= cores) & (
        (needs[unsigned(len(needs) - 1)] * stretch <= seconds) | (needs[0] <= cores_later)
    )
