"""Numbers and names as a reader wants them."""

import math
from collections.abc import Iterable, Iterator

import pandas as pd

from schedlab.report.estimate import Ratio

MISSING = "\N{EN DASH}"
RATIO = ("ratio", "low", "high")
TIMES = "\N{MULTIPLICATION SIGN}"


def number(value: float) -> str:
    """Three significant digits, and every digit before the point."""
    if not math.isfinite(value):
        return MISSING
    if abs(value) >= 100 or value == round(value):
        return f"{value:,.0f}"
    return f"{value:#.3g}".rstrip(".") if abs(value) < 99.95 else "100"


def compact(value: float) -> str:
    """A tick's label: 2,500 is 2.5k."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.5g}{letter}"
    return f"{value:.5g}"


def percent(share: float) -> str:
    if not math.isfinite(share):
        return MISSING
    return f"{share:,.0%}" if abs(share) >= 0.995 else f"{share:.1%}".replace("-0.0%", "0.0%")


def change(ratio: float) -> str:
    """A ratio as "12.0% lower", "3.0% higher" or "4.20 times as high"."""
    if math.isinf(ratio):
        return "infinitely higher"
    if ratio >= 2:
        return f"{number(ratio)} times as high"
    if abs(ratio - 1) < 0.0005:
        return "the same"
    return f"{percent(abs(ratio - 1))} {'lower' if ratio < 1 else 'higher'}"


def signed(ratio: float) -> str:
    """A ratio for a table: "-12.0%", "+3.0%", or a factor from 2 up."""
    if ratio >= 2:
        return number(ratio) + TIMES * math.isfinite(ratio)
    return ("+" if ratio >= 1.0005 else "") + percent(ratio - 1)


def interval(ratio: Ratio) -> str:
    """As in "9.0% to 15.0% lower"."""
    first, second = map(change, (ratio.high, ratio.low) if ratio.high < 1 else (ratio.low, ratio.high))
    return f"{first.removesuffix(' ' + second.partition(' ')[2])} to {second}"


def effects(rows: pd.DataFrame) -> Iterator[str]:
    """For a table with the columns `RATIO`: "-12.0% (-15.0% to -9.0%)"."""
    for ratio in map(Ratio, *(rows[column] for column in RATIO)):
        yield signed(ratio.value) + f" ({signed(ratio.low)} to {signed(ratio.high)})" * ratio.interval


def listing(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """A user's name for something, on one line and without control characters."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def short(name: str, most: int) -> str:
    """A label that leaves room for its chart. Names tend to differ at their ends, so the middle goes."""
    name = printable(name)
    return name if len(name) <= most else f"{name[: most // 2]}\N{HORIZONTAL ELLIPSIS}{name[1 - most // 2 :]}"
