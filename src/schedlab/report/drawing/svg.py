"""Marks as SVG, to place in a page."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
from markupsafe import Markup, escape

from schedlab.report.drawing.marks import DASH, Box, Dot, Line, Mark, Text, corners

_ACROSS = 10_000  # units in the width of a layer of lines


def svg(marks: Iterable[Mark], height: float, label: str) -> Markup:
    """An element as wide as its container. Labels overflow it, into the margins."""
    parts = []
    for is_line, run in groupby(marks, lambda mark: isinstance(mark, Line)):
        body = "".join(map(_element, run))
        # A path takes no percentages, so lines lie in a layer that stretches while their strokes do not.
        layer = f'<svg viewBox="0 0 {_ACROSS} {height:g}" preserveAspectRatio="none">{body}</svg>'
        parts.append(layer if is_line else body)
    opening = f'<svg width="100%" height="{height:g}" role="img" aria-label="{escape(label)}">'
    return Markup(f"{opening}{''.join(parts)}</svg>")


def _element(mark: Mark) -> str:
    match mark:
        case Box(left, right, top, bottom, colour, opacity, tip):
            place = f'x="{left:.3%}" y="{top:.1f}" width="{right - left:.3%}" height="{bottom - top:.1f}"'
            return f'<rect {place} fill="{colour}" opacity="{opacity:g}">{_tip(tip)}</rect>'
        case Line(x, y, colour, width, dashed, filled):
            across = np.rint(np.multiply(x, _ACROSS)).astype(int).tolist()
            points = " ".join(map("{},{:.1f}".format, across, np.asarray(y).tolist()))
            dashes = f' stroke-dasharray="{DASH[0]} {DASH[1]}"' if dashed else ""
            stroke = f'fill="none" stroke="{colour}" stroke-width="{width:g}"{dashes}'
            paint = f'fill="{colour}"' if filled else stroke
            return f'<polyline points="{points}" {paint}/>'
        case Dot(x, y, colour, _, _, tip):
            points = " ".join(f"{across:.1f},{down:.1f}" for across, down in corners(mark).tolist())
            shape = f'<polygon points="{points}" fill="{colour}">{_tip(tip)}</polygon>'
            return f'<svg x="{x:.3%}" y="{y:.1f}">{shape}</svg>'
        case Text(x, y, text, anchor, shift, colour, roomy):
            place = f'x="{x:.3%}" y="{y + 4:.1f}" dx="{shift:g}" text-anchor="{anchor}"'
            kind = ' class="roomy"' if roomy else ""
            return f'<text {place} fill="{colour}"{kind}>{escape(text)}</text>'


def _tip(text: str) -> str:
    return f"<title>{escape(text)}</title>" if text else ""
