"""What a chart is made of.

Across, a position is a fraction of the plot's width, and down it is pixels. One drawing thus fits a phone,
a desktop and a printed page with its text at the same size.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

import numpy as np

INK, MUTED, GRID = "#1c2330", "#5b6472", "#e3e6eb"
FONT_SIZE = 11.5  # px
DASH = (5, 3)
# Corners at a radius of about 1.
MARKERS = {
    "circle": [(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 12, endpoint=False)],
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "up": [(0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
    "diamond": [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
    "down": [(0, 1.3), (1.2, -0.9), (-1.2, -0.9)],
    "right": [(1.3, 0), (-0.9, 1.2), (-0.9, -1.2)],
    "left": [(-1.3, 0), (0.9, 1.2), (0.9, -1.2)],
}


class Style(NamedTuple):
    """How a series looks. Marker and dashes tell it apart where colour does not."""

    colour: str
    marker: str | None = None
    dashed: bool = False


class Box(NamedTuple):
    left: float
    right: float
    top: float
    bottom: float
    colour: str
    opacity: float = 1
    tip: str = ""


class Line(NamedTuple):
    """Through points, or with `filled` the area that they enclose."""

    x: np.ndarray | tuple[float, ...]
    y: np.ndarray | tuple[float, ...]
    colour: str
    width: float = 1
    dashed: bool = False
    filled: bool = False


class Dot(NamedTuple):
    x: float
    y: float
    colour: str
    marker: str = "circle"
    radius: float = 3.3
    tip: str = ""


class Text(NamedTuple):
    x: float
    y: float  # of its middle
    text: str
    anchor: Literal["start", "middle", "end"] = "middle"
    shift: float = 0  # px to the right
    colour: str = MUTED
    roomy: bool = False  # shown only on a wide screen and in print


Mark = Box | Line | Dot | Text


@dataclass
class Drawing:
    title: str
    height: float
    left: float  # px of margin beside the plot, for labels
    right: float
    marks: list[Mark] = field(default_factory=list)
    legend: dict[str, Style] = field(default_factory=dict)


def text_width(text: str) -> float:
    """Pixels, on the safe side: the reader's font is not known."""
    return FONT_SIZE * sum(map(_ems, text))


def _ems(letter: str) -> float:
    if letter in "MWm@%\N{HORIZONTAL ELLIPSIS}" or east_asian_width(letter) in "WF":
        return 1
    return 0.55 if letter.isascii() and not letter.isupper() else 0.72


def corners(dot: Dot) -> np.ndarray:
    """[corner, (x, y)] in pixels from the dot's centre."""
    return np.array(MARKERS[dot.marker]) * dot.radius


def swatch(style: Style) -> list[Mark]:
    """A legend's sample of a style, 12 px high."""
    line = Line((0, 1), (6, 6), style.colour, 2, style.dashed)
    return [line, Dot(0.5, 6, style.colour, style.marker)] if style.marker else [line]
