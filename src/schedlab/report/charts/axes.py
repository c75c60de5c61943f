"""Scales, ticks and labels, in the little room that a column has. Lengths are in points."""

from collections.abc import Iterable, Mapping
from typing import Literal

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import LogLocator, MaxNLocator

from schedlab.report.words import compact, short


def scale(axes: Axes, which: Literal["x", "y"], values: Iterable = (), wide: float = np.inf) -> None:
    """A few plain ticks on axis x or y: logarithmic where values span over a factor `wide`."""
    axis, set_scale = (axes.xaxis, axes.set_xscale) if which == "x" else (axes.yaxis, axes.set_yscale)
    most, held = 4 if which == "x" else 5, np.concatenate([[], *values])
    least, greatest = held[held > 0].min(initial=np.inf), held[held > 0].max(initial=0)
    if (held < 0).any() or greatest <= (max(wide, 100) if 0 in held else wide) * least:
        axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]))
    elif 0 in held:  # linear up to the first power of ten, so that zero shows
        set_scale("symlog", linthresh=10 ** np.ceil(np.log10(max(least, greatest / 1e4))), linscale=0.6)
        axes.locator_params(which, numticks=most + 2)
    else:
        set_scale("log")
        within_decades = (1, 2, 5) if which == "y" and greatest < 40 * least else (1,)
        axis.set_major_locator(LogLocator(subs=within_decades, numticks=most + 1))
    axis.minorticks_off()
    axis.set_major_formatter(lambda value, _: compact(value))


def name_rows(axes: Axes, names: Mapping[int, str], rows: int) -> None:
    """Rows lie at y = 0, 1, 2 and so on, from the top."""
    axes.set_yticks(list(names), [fitted(name, 0.45) for name in names.values()])
    axes.set_ylim(rows - 0.5, -0.5)
    axes.yaxis.grid(False)


def share_of_width(text: str, size: str | float = "medium") -> float:
    """How much of a figure's width a text takes."""
    width = text_to_path.get_text_width_height_descent(text, FontProperties(size=size), ismath=False)[0]
    return width / 72 / rcParams["figure.figsize"][0]


def fitted(name: str, share: float) -> str:
    """Shortened to a share of a figure's width."""
    name = short(name, 80)
    while len(name) > 5 and share_of_width(name) > share:
        name = short(name, len(name) - 2)
    return name
