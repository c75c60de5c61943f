"""From values to positions, with round ticks that are few enough for a phone."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

WIDE_RANGE = 20  # values that span a larger factor get a logarithmic axis
_TIME_UNITS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: dict[float, str]
    label: str = ""
    log: bool = False

    def at(self, values: ArrayLike) -> np.ndarray:
        """Fractions of the axis, from 0 to 1."""
        ends, values = np.array([self.low, self.high], np.float64), np.clip(values, self.low, self.high)
        if self.log:  # of one more than the value, where there are zeros to show
            ends, values = (np.log(each + (self.low == 0)) for each in (ends, values))
        return (values - ends[0]) / (ends[1] - ends[0])

    def narrow(self, values: np.ndarray) -> Self:
        """For little room: no longer than the values need, and with three ticks at most."""
        low, high = values.min(initial=0), values.max(initial=0)
        low, high = (self.low, self.high) if self.log or low == high else (low, high)
        ticks = sorted(tick for tick in self.ticks if low <= tick <= high)
        every = -(-len(ticks) // 3)
        ticks = ticks[ticks.index(0) % every if 0 in ticks else 0 :: every]
        return replace(self, low=low, high=high, ticks={tick: self.ticks[tick] for tick in ticks})

    @classmethod
    def fitting(cls, values: np.ndarray) -> Self:
        """Logarithmic where the values span a wide range, and else linear from zero."""
        positive = values[values > 0]
        least = values.min(initial=np.inf)
        smallest = positive.min(initial=np.inf) if least > 0 else positive.clip(1).min(initial=np.inf)
        if least >= 0 and positive.max(initial=0) > WIDE_RANGE * smallest:
            return cls.logarithmic(least, positive.max())
        return cls.from_zero(values)

    @classmethod
    def from_zero(cls, values: np.ndarray) -> Self:
        return cls.linear(values.min(initial=0), values.max(initial=0))

    @classmethod
    def around(cls, values: np.ndarray) -> Self:
        return cls.linear(values.min(), values.max())

    @classmethod
    def linear(cls, low: float, high: float, label: str = "") -> Self:
        high = high if high - low > 1e-9 * abs(high) else low + max(1, abs(low) / 10)
        step = _round_step((high - low) / 4)
        ticks = step * np.arange(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
        return cls(ticks[0], ticks[-1], {tick: compact(tick) for tick in ticks}, label)

    @classmethod
    def logarithmic(cls, low: float, high: float) -> Self:
        first, last = (math.ceil(math.log10(low / 1.5)) if low else 1), math.floor(math.log10(high * 1.2))
        ticks = [10.0**power for power in range(first, last + 1, (last - first) // 5 + 1)]
        if len(ticks) < 3:
            ticks = [10.0**power * times for power in range(first - 1, last + 1) for times in (1, 3)]
        ticks = [tick for tick in ticks if (low / 1.5 if low else 3) <= tick <= high * 1.2]
        ticks += [] if low else [0]
        return cls(low / 1.5, high * 1.2, {tick: compact(tick) for tick in ticks}, log=True)

    @classmethod
    def steps(cls, names: list[str], label: str = "") -> Self:
        """Evenly spaced names, at 0, 1, 2 and so on."""
        return cls(-0.3, len(names) - 0.7, dict(enumerate(names)), label)

    @classmethod
    def time(cls, start: float, end: float, since: str) -> Self:
        """Seconds, labelled from `start` in the unit that suits."""
        span = end - start or 1.0
        unit, seconds = next((item for item in _TIME_UNITS.items() if span > 5 * item[1]), ("seconds", 1))
        ticks = np.arange(0, span / seconds * (1 + 1e-9), _round_step(span / seconds / 6))
        labels = {start + tick * seconds: compact(tick) for tick in ticks}
        return cls(start, start + span, labels, f"{unit} since {since}")


def compact(value: float) -> str:
    """A tick's label: 2,500 is 2.5k."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.5g}{letter}"
    return f"{value:.5g}"


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * times for times in (1, 2, 2.5, 5, 10) if power * times >= least * (1 - 1e-9))
