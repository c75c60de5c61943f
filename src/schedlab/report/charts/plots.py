"""Bars, lines and dots, with their spread over seeds."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from schedlab.report.charts.axes import fitted, name_rows, scale
from schedlab.report.charts.palette import BOUND, MUTED, Palette, Style
from schedlab.report.page import Panel
from schedlab.report.words import number

WIDE_FOR_BARS, WIDE_FOR_LINES = 20, 5  # values that span a larger factor get a logarithmic axis
Series = Mapping[str, Sequence[np.ndarray]]  # by name: x, y, and perhaps the least and greatest y


def series_of(rows: pd.DataFrame, x: str, y: str) -> Series:
    """By policy: the mean of y at each x, with its least and greatest value."""
    return {
        policy: part.groupby(x)[y].agg(["mean", "min", "max"]).reset_index().to_numpy(np.float64).T
        for policy, part in rows.dropna(subset=y).groupby("policy", sort=False)
    }


def lines(title: str, series: Series, across: str, wide: float = np.inf) -> Panel:
    """Where lines coincide, the lower shows at the edges of the thinner one above it, and by its markers."""

    def draw(axes: Axes, styles: Palette) -> None:
        widest = min(2.6, 0.6 * len(series) + 0.4)
        widths = rcParams["lines.linewidth"] * np.geomspace(widest, 0.8, len(series))
        for turn, (name, (x, y, *_)) in enumerate(series.items()):
            every = max(1, len(x) // 4)
            axes.plot(x, y, linewidth=widths[turn], **styles[name]._replace(marker="")._asdict())
            staggered = slice(every * turn // len(series), None, every)
            _mark(axes, x[staggered], y[staggered], styles[name])
        scale(axes, "y", [y for _, y, *_ in series.values()], wide)
        scale(axes, "x")
        axes.set(xlabel=across, xmargin=0.01)

    return Panel(title, draw, series)


def steps(
    title: str, series: Series, across: str, names: list[str], shade: float = 0, span: Iterable[float] = ()
) -> Panel:
    """Lines over named steps, at x = 0, 1, 2 and so on. Each has a place of its own within a step.

    The last `shade` steps are shaded. The y axis covers `span` too, so that panels can share one.
    """
    values = np.concatenate([[*span], *(y for _, y, *_ in series.values())])
    end = len(names) - 0.5

    def draw(axes: Axes, styles: Palette) -> None:
        for shift, (name, (x, y, *spread)) in zip(_apart(len(series)), series.items(), strict=True):
            places = x if name == BOUND else x + shift
            axes.plot(places, y, **styles[name]._replace(marker="")._asdict())
            _mark(axes, places, y, styles[name])
            if spread and name != BOUND:
                axes.vlines(places, spread[0], spread[1], styles[name].color, linewidth=0.6)
        axes.update_datalim([(0, value) for value in values])
        axes.axvspan(end - shade, end, color=MUTED, alpha=0.13, linewidth=0, zorder=0)
        scale(axes, "y", [values], WIDE_FOR_LINES)
        axes.set_xticks(range(len(names)), [fitted(name, 0.8 / len(names)) for name in names])
        axes.set(xlabel=across, xlim=(-0.5, end))
        _grid_between(axes.xaxis, len(names))

    return Panel(title, draw, series)


def bars(title: str, values: Mapping[str, pd.Series], bound: float | None = None) -> Panel:
    """A row for each name: the mean of its values, and a whisker over them. `bound` is a dashed line."""
    means, lows, highs = np.transpose([(each.mean(), each.min(), each.max()) for each in values.values()])

    def draw(axes: Axes, styles: Palette) -> None:
        rows, colours = range(len(values)), [styles[name].color for name in values]
        scale(axes, "x", values.values(), WIDE_FOR_BARS)
        if axes.get_xscale() != "linear":  # a bar's length would mean nothing
            axes.scatter(means, rows, rcParams["font.size"] ** 2 / 2, colours, zorder=2, clip_on=False)
        else:
            axes.barh(rows, means, 0.72, color=colours)
            axes.hlines(rows, lows, highs, rcParams["axes.facecolor"], linewidth=2)  # shows on a dark bar
        axes.hlines(rows, lows, highs, rcParams["text.color"], linewidth=0.7)
        for row, mean in enumerate(means):
            axes.text(1.04, row, number(mean), transform=axes.get_yaxis_transform(), va="center_baseline")
        if bound:
            axes.axvline(bound, gapcolor=rcParams["axes.facecolor"], **styles[BOUND]._asdict())
        name_rows(axes, dict(enumerate(values)), len(values))

    return Panel(title, draw, [BOUND] if bound else [], len(values))


def dots(title: str, names: list[str], values: Mapping[str, np.ndarray]) -> Panel:
    """A row for each name, with a dot for each series."""

    def draw(axes: Axes, styles: Palette) -> None:
        for shift, (series, each) in zip(_apart(len(values)), values.items(), strict=True):
            _mark(axes, each, np.arange(len(names)) + shift, styles[series])
        scale(axes, "x", values.values(), WIDE_FOR_BARS)
        name_rows(axes, dict(enumerate(names)), len(names))
        _grid_between(axes.yaxis, len(names))

    return Panel(title, draw, values, len(names) if len(values) <= 4 else 3 * len(names) // 2)


def _mark(axes: Axes, x: np.ndarray, y: np.ndarray, style: Style) -> None:
    axes.plot(x, y, color=style.color, marker=style.marker, linestyle="", zorder=3)  # over every line


def _grid_between(axis: Axis, count: int) -> None:
    """So that it is plain which step or row a shifted marker belongs to."""
    axis.grid(False)
    axis.set_ticks(np.arange(1, count) - 0.5, minor=True)
    axis.grid(rcParams["axes.grid"], "minor")


def _apart(count: int) -> np.ndarray:
    """Shifts within a step or a row, so that no series hides another."""
    return (np.arange(count) - (count - 1) / 2) * min(0.16, 0.8 / max(1, count))
