"""Bars and lines with their spread over seeds, and the frames that every chart is drawn in."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from schedlab.report.drawing.axis import Axis
from schedlab.report.drawing.marks import GRID, INK, MUTED, Box, Dot, Drawing, Line, Style, Text, text_width
from schedlab.report.words import number, short

PLOT_HEIGHT, BAR_ROW, TOP = 190, 21, 6  # px
MOST_MARKERS = 12  # on one line


class Series(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    low: np.ndarray | None = None
    high: np.ndarray | None = None


def series_of(rows: pd.DataFrame, x: str, y: str) -> dict[str, Series]:
    """By policy: the mean of y at each x, with its least and greatest value."""
    summary = rows.dropna(subset=y).groupby(["policy", x])[y].agg(["mean", "min", "max"]).reset_index(x)
    return {
        policy: Series(*summary.loc[[policy]].to_numpy(np.float64).T)
        for policy in rows["policy"].unique()
        if policy in summary.index
    }


def lines(
    title: str,
    series: Mapping[str, Series],
    styles: Mapping[str, Style],
    across: Axis,
    scale: Callable[[np.ndarray], Axis] = Axis.fitting,
) -> Drawing:
    """A line for each series. Whiskers span the seeds."""
    values = [part for one in series.values() for part in one[1:] if part is not None]
    up = scale(_known(values))
    drawing = _frame(_titled(title, up), across, PLOT_HEIGHT, up.ticks.values())

    def down(values: np.ndarray | float) -> np.ndarray:
        return TOP + PLOT_HEIGHT * (1 - up.at(values))

    for tick, label in up.ticks.items():
        y = float(down(tick))
        drawing.marks += [Line((0, 1), (y, y), GRID), Text(0, y, label, "end", -6)]
    for name, one in series.items():
        style, few = styles[name], len(one.x) <= MOST_MARKERS
        known = np.isfinite(one.y)
        x, y = across.at(one.x)[known], down(one.y)[known]
        if not len(x):
            continue
        drawing.legend[name] = style
        drawing.marks.append(Line(x, y, style.colour, 1.7 if few else 1.3, style.dashed))
        if few and one.low is not None and one.high is not None:
            ends = zip(x, down(one.low)[known], down(one.high)[known], strict=True)
            drawing.marks += [Line((at, at), (low, high), style.colour) for at, low, high in ends]
        if style.marker:  # on a long line, a few, where the other lines have none
            every = len(x) // 4
            for at in range(len(x)) if few else range(3 * len(drawing.legend) % every, len(x), every):
                tip = f"{name}: {number(one.y[known][at])}"
                drawing.marks.append(Dot(x[at], y[at], style.colour, style.marker, tip=tip))
    return drawing


def bars(
    title: str, values: Mapping[str, np.ndarray], styles: Mapping[str, Style], bound: float | None = None
) -> Drawing:
    """A row for each name: the mean of its values, and a whisker over them. `bound` is a dashed line."""
    shown = _known([*values.values(), np.array([bound or np.nan])])
    across = (Axis.fitting if Axis.fitting(_known(values.values())).log else Axis.from_zero)(shown).narrow(
        shown
    )
    drawing = rows_frame(_titled(title, across), across, values, BAR_ROW)
    labels = [number(each.mean()) for each in values.values()]
    drawing.right = 14 + max(map(text_width, labels))
    for row, (name, each) in enumerate(values.items()):
        style, y = styles[name], TOP + BAR_ROW * (row + 0.5)
        drawing.marks.append(Text(1, y, labels[row], "end", drawing.right - 1, INK))
        if not np.isfinite(each).all():
            continue
        origin, mean, low, high = across.at([0, each.mean(), each.min(), each.max()]).tolist()
        if across.log:  # a bar's length would mean nothing
            drawing.marks.append(Line((0, mean), (y, y), style.colour, 1.5))
            drawing.marks.append(Dot(mean, y, style.colour, style.marker or "circle", 5.5, name))
        else:
            drawing.marks.append(
                Box(min(origin, mean), max(origin, mean), y - 7, y + 7, style.colour, 1, name)
            )
        if high > low:
            drawing.marks += [Line((low, high), (y, y), "#ffffff", 3), Line((low, high), (y, y), INK, 1.2)]
    if bound:
        x = float(across.at(bound))
        drawing.marks.append(Line((x, x), (TOP, TOP + BAR_ROW * len(values)), MUTED, 1.3, dashed=True))
        drawing.legend["lower bound"] = Style(MUTED, dashed=True)
    return drawing


def dots(
    title: str, names: list[str], values: Mapping[str, np.ndarray], styles: Mapping[str, Style]
) -> Drawing:
    """A row for each name, with a dot for each series. Values past the last name are left out."""
    shown = {series: each[: len(names)] for series, each in values.items()}
    across = Axis.fitting(_known(shown.values()))
    drawing = rows_frame(_titled(title, across), across, names, BAR_ROW, most_letters=14)
    middles = TOP + BAR_ROW * (np.arange(len(names)) + 0.5)
    drawing.marks += [Line((0, 1), (y, y), GRID) for y in middles]
    for series, each in shown.items():
        style = drawing.legend[series] = styles[series]
        for x, y, value in zip(across.at(each), middles, each, strict=True):
            tip = f"{series}: {number(value)}"
            drawing.marks.append(Dot(x, y, style.colour, style.marker or "circle", 4, tip))
    return drawing


def rows_frame(
    title: str, across: Axis, names: Collection[str], heights: float | np.ndarray, most_letters: int = 26
) -> Drawing:
    """A named row for each name, from `TOP` down, over a grid."""
    labels, heights = [short(name, most_letters) for name in names], np.broadcast_to(heights, len(names))
    height = float(heights.sum())
    drawing = _frame(title, across, height, labels)
    drawing.marks += [Line((x, x), (TOP, TOP + height), GRID) for x in across.at(list(across.ticks))]
    middles = TOP + heights.cumsum() - heights / 2
    drawing.marks += [Text(0, y, label, "end", -6, INK) for y, label in zip(middles, labels, strict=True)]
    return drawing


def _frame(title: str, across: Axis, height: float, left_labels: Iterable[str]) -> Drawing:
    bottom, left = TOP + height, 8 + max(map(text_width, ["0000", *left_labels]))
    drawing = Drawing(title, bottom + (38 if across.label else 22), left, 14)
    ticks = zip(across.at(list(across.ticks)), across.ticks.values(), strict=True)
    drawing.marks += [Text(x, bottom + 12, label) for x, label in ticks]
    if across.label:
        drawing.marks.append(Text(0.5, bottom + 28, across.label))
    return drawing


def _known(parts: Iterable[np.ndarray]) -> np.ndarray:
    values = np.concatenate([[], *parts])
    return values[np.isfinite(values)]


def _titled(title: str, axis: Axis) -> str:
    return f"{title}, log scale" if axis.log else title
