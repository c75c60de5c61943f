"""The rule that judges a published figure. Its thresholds were fixed before any result."""

import math
from typing import NamedTuple

REPRODUCED, SMALLER, NO_DIFFERENCE, REVERSED, NOT_TESTABLE = VERDICTS = (
    "reproduced",
    "smaller",
    "no difference",
    "reversed",
    "not testable here",
)
ENOUGH = 0.75  # of the paper's effect


class Effect(NamedTuple):
    """Positive in the direction that the paper claims, with its interval."""

    value: float
    low: float
    high: float


def verdict(ours: Effect, paper: float) -> str:
    """`paper` is NaN where the paper gives a direction and no size: a sure gain then reproduces it."""
    if ours.value >= ENOUGH * paper:
        return REPRODUCED
    if math.isnan(ours.low):
        return NOT_TESTABLE
    if ours.low > 0:
        return REPRODUCED if math.isnan(paper) else SMALLER
    return REVERSED if ours.high < 0 else NO_DIFFERENCE
