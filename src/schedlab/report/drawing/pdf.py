"""Drawings as one page of PDF."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from schedlab.report.drawing.marks import (
    DASH,
    FONT_SIZE,
    INK,
    Box,
    Dot,
    Drawing,
    Line,
    Mark,
    Style,
    Text,
    corners,
    swatch,
)

PANEL, GAP, LINE, SWATCH = 340, 16, 20, 24  # pt: a narrow panel's width, and so on
_FONT, _SIZE = "DejaVuSans", 0.88 * FONT_SIZE  # it is wider than a browser's fonts
_ANCHORS = {"start": 0, "middle": 0.5, "end": 1}


def write_pdf(path: Path, panels: list[Drawing], legend: dict[str, Style], footer: str, wide: bool) -> None:
    """Panels in rows, or one above another if `wide`, over their legend and a footer."""
    _register_font()
    columns = 1 if wide else 2 if len(panels) == 4 else min(3, len(panels))
    panel_width = 2.5 * PANEL if wide else PANEL
    width, top, placed = columns * (panel_width + GAP) + GAP, GAP / 2, []
    for first in range(0, len(panels), columns):
        row = panels[first : first + columns]
        for column, panel in enumerate(row):
            left, plot_width = GAP + column * (panel_width + GAP), panel_width - panel.left - panel.right
            placed.append((_caption(panel.title), left, top, 0.0))
            placed.append((panel.marks, left + panel.left, top + LINE, plot_width))
        top += LINE + max(panel.height for panel in row) + GAP / 2
    left = GAP
    for name, style in legend.items():
        needed = SWATCH + GAP + pdfmetrics.stringWidth(name, _FONT, _SIZE)
        left, top = (left, top) if left + needed <= width else (GAP, top + LINE)
        placed += [(swatch(style), left, top, SWATCH), (_caption(name), left + SWATCH + 4, top, 0)]
        left += needed
    top += LINE if legend else 0
    placed.append((_caption(footer), GAP, top, 0))
    width = max(width, 2 * GAP + pdfmetrics.stringWidth(footer, _FONT, _SIZE))

    canvas = Canvas(str(path), (width, top + LINE), invariant=True, initialFontName=_FONT)
    canvas.setTitle(path.stem)
    canvas.setFont(_FONT, _SIZE)
    canvas.setLineJoin(1)
    for marks, left, down, plot_width in placed:
        for mark in marks:
            _paint(canvas, mark, left, top + LINE - down, plot_width)
    canvas.save()


def _caption(text: str) -> list[Mark]:
    return [Text(0, 6, text, "start", 0, INK)]


def _paint(canvas: Canvas, mark: Mark, left: float, top: float, width: float) -> None:
    """On a page, y runs upwards."""
    canvas.setFillColor(mark.colour, mark.opacity if isinstance(mark, Box) else 1)
    match mark:
        case Box():
            size = (mark.right - mark.left) * width, mark.bottom - mark.top
            canvas.rect(left + mark.left * width, top - mark.bottom, *size, stroke=0, fill=1)
        case Line():
            canvas.setStrokeColor(mark.colour)
            canvas.setLineWidth(mark.width)
            canvas.setDash(DASH if mark.dashed else ())
            _path(canvas, left + np.multiply(mark.x, width), top - np.asarray(mark.y), mark.filled)
        case Dot():
            across, down = corners(mark).T
            _path(canvas, left + mark.x * width + across, top - mark.y - down, filled=True)
        case Text():
            back = _ANCHORS[mark.anchor] * pdfmetrics.stringWidth(mark.text, _FONT, _SIZE)
            canvas.drawString(left + mark.x * width + mark.shift - back, top - mark.y - 3.5, mark.text)


def _path(canvas: Canvas, x: np.ndarray, y: np.ndarray, filled: bool) -> None:
    """In PDF's own operators, which is several times faster than a call for each point."""
    first, *rest = map("{:.1f} {:.1f}".format, x.tolist(), y.tolist())
    canvas.addLiteral(f"{first} m {''.join(f'{point} l ' for point in rest)}{'f' if filled else 'S'}")


@cache
def _register_font() -> None:
    """Matplotlib ships a font with wide coverage. Importing it would take longer than a whole report."""
    package = find_spec("matplotlib")
    assert package and package.origin
    file = Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{_FONT}.ttf"
    pdfmetrics.registerFont(TTFont(_FONT, file))
