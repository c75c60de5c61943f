"""The settings that tuning may change, each as a coordinate from 0 to 1."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from schedlab.batch.policies.prioris_plus import PriorisPlus

FEWEST_TRIALS, MOST_TRIALS = 20, 400


class Space(NamedTuple):
    settings: Callable[[np.ndarray], dict[str, Any]]
    start: np.ndarray
    spread: float  # of the first trials around the start
    pull: float  # of the start. Without it, settings that the earlier half does not test would drift
    budget: float  # jobs times trials; a count and not a time, so that the result is the same anywhere

    def penalty(self, point: np.ndarray) -> float:
        """In the logarithm of the slowdown: what a point must gain to be worth its distance."""
        return self.pull * float(np.square(point - self.start).sum())

    def trials(self, jobs: int) -> int:
        return int(np.clip(self.budget / jobs, FEWEST_TRIALS, MOST_TRIALS))


_PLUS_MAXIMA = {
    "estimate_exponent": 1.5,
    "cost_exponent": 1.5,
    "history_exponent": 2.0,
    "forgetting": 0.6,
    "correction": 1.0,
    "ageing": 15.0,
    # These two guard the longest wait, which is one event in a log and cannot be fitted: they only tighten.
    "patience": PriorisPlus.model_fields["patience"].default,
    "grace": PriorisPlus.model_fields["grace"].default,
    "headroom": 0.12,
    "short": 0.1,
}


def _prioris_plus(point: np.ndarray) -> dict[str, Any]:
    return {
        name: round(float(x * most), 4) for (name, most), x in zip(_PLUS_MAXIMA.items(), point, strict=True)
    }


def _multifactor(point: np.ndarray) -> dict[str, Any]:
    """Only the ratios of weights matter, so that of age is fixed."""
    fair_share, size, max_age, half_life, favor_small, relative = point.tolist()
    return {
        "PriorityWeightAge": 100_000,
        "PriorityWeightFairshare": round(10 ** (2 + 4 * fair_share)),
        "PriorityWeightJobSize": round(10 ** (3 + 6 * size)),
        "PriorityMaxAge": _days_and_hours(6 * 56**max_age),  # up to two weeks
        "PriorityDecayHalfLife": _days_and_hours(336**half_life),
        "PriorityFavorSmall": favor_small > 0.5,
        "PriorityFlags": "SMALL_RELATIVE_TO_TIME" if relative > 0.5 else "",
    }


def _days_and_hours(hours: float) -> str:
    return "{}-{}".format(*divmod(round(hours), 24))


_PLUS_DEFAULTS = np.array(
    [PriorisPlus.model_fields[name].default / most for name, most in _PLUS_MAXIMA.items()]
)
SPACES = {
    "prioris_plus": Space(_prioris_plus, _PLUS_DEFAULTS, spread=0.12, pull=0.5, budget=20e6),
    "multifactor": Space(_multifactor, np.full(6, 0.5), spread=0.25, pull=0.0, budget=3e6),
}
