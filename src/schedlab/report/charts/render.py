"""Panels as a PDF one column wide, and as pieces of SVG that a page can arrange for its screen."""

import re
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO, StringIO
from pathlib import Path
from urllib.parse import quote, unquote

import matplotlib as mpl
from markupsafe import Markup, escape
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from schedlab.report import page
from schedlab.report.charts.axes import fitted, share_of_width
from schedlab.report.charts.palette import Palette
from schedlab.report.words import printable, short

TALLEST = 8.2  # inches of panels that a sheet of paper holds beside their legend
ROW, FRAME = 1.35, 5  # in units of the font's size: a panel's row, and its title and ticks
MARGIN = 0.01  # of the width
_TIP = re.compile('<a xlink:href="tip:([^"]*)"[^>]*>')
# Whatever the style: names are never markup, text stays text, and the layout is done once.
_FIXED: dict = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "",  # ids follow from contents alone
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}


@contextmanager
def styled() -> Iterator[None]:
    """Our style under the user's. Without one, Matplotlib names its own file, which sets nothing."""
    files = Path(__file__).with_name("column.mplstyle"), mpl.matplotlib_fname()
    ours, theirs = (mpl.rc_params_from_file(file, use_default_template=False) for file in files)
    with mpl.rc_context({**ours, **theirs, **_FIXED}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing|Matplotlib currently does not support")
        yield


def tip(text: str) -> str:
    """For an artist's `url`. Matplotlib has links and no tooltips, so `_svg` turns the one into the other."""
    return f"tip:{quote(printable(text))}"


def render(path: Path, contents: page.Figure, styles: Palette) -> tuple[Markup, list[Markup]]:
    """Write the PDF, and return the legend and each panel as SVG."""
    pieces: list[Markup] = []
    # In memory, as Matplotlib turns a full disk into an error of zlib.
    with PdfPages(document := BytesIO(), metadata={"Title": contents.name, "CreationDate": None}) as pdf:
        for panels in _sheets(contents.panels):
            figure = _figure(panels, styles, f"Trace: {short(contents.trace, 80)}")
            pdf.savefig(figure)
            pieces += map(partial(_svg, figure), figure.axes, [panel.title for panel in panels])
    path.write_bytes(document.getvalue())
    legend = _legend(figure := Figure(), contents.panels, styles)  # one for the panels of all sheets
    return _svg(figure, legend, "Legend") if legend else Markup(), pieces


def _height(panel: page.Panel) -> float:
    """In inches."""
    rows = (FRAME + ROW * panel.rows) * mpl.rcParams["font.size"] / 72
    return rows if panel.rows else mpl.rcParams["figure.figsize"][1]


def _sheets(panels: list[page.Panel]) -> list[list[page.Panel]]:
    sheets = [panels[:1]]
    for panel in panels[1:]:
        if sum(map(_height, [*sheets[-1], panel])) > TALLEST:
            sheets.append([])
        sheets[-1].append(panel)
    return sheets


def _figure(panels: list[page.Panel], styles: Palette, footer: str) -> Figure:
    figure, heights, titles = Figure(), list(map(_height, panels)), []
    FigureCanvasAgg(figure)  # measures the text, and remembers it
    figure.subplots(len(panels), height_ratios=heights)
    for axes, panel in zip(figure.axes, panels, strict=True):
        panel.draw(axes, styles)
        title = panel.title + ", log scale" * ("log" in axes.get_xscale() + axes.get_yscale())
        titles.append(axes.set_title(_wrapped(title, mpl.rcParams["axes.titlesize"]), loc="left", y=1))
    below = figure.supxlabel(_wrapped(footer, mpl.rcParams["figure.labelsize"]), x=MARGIN, y=0.004, ha="left")
    legend = _legend(figure, panels, styles)
    above = legend.get_window_extent().height / figure.dpi + 0.08 if legend else 0
    for text in figure.findobj(Text):
        text.set_fontfeatures(["-liga"])  # a ligature embeds the font twice, which is most of a PDF's time
    figure.set_figheight(above + sum(heights) + below.get_window_extent().height / figure.dpi)
    figure.tight_layout(pad=0.4, h_pad=0.9, rect=(0, 0, 1, 1 - above / figure.get_figheight()))
    figure.set_layout_engine(None)  # or every save would draw twice
    for axes, text in zip(figure.axes, titles, strict=True):  # over the labels too, where there is more room
        text.set_x((MARGIN - axes.get_position().x0) / axes.get_position().width)
    return figure


def _wrapped(text: str, size: str | float) -> str:
    lines = share_of_width(printable(text), size) / 0.94
    return textwrap.fill(printable(text), int(len(text) / lines))


def _legend(figure: Figure, panels: list[page.Panel], styles: Palette) -> Artist | None:
    if not (names := dict.fromkeys(name for panel in panels for name in panel.legend)):
        return None
    labels = [fitted(name, 0.8) for name in names]
    widest = max(share_of_width(f"handle {label}", mpl.rcParams["legend.fontsize"]) for label in labels)
    handles = [Line2D([], [], **styles[name]._asdict()) for name in names]
    return figure.legend(handles, labels, loc="upper left", ncols=max(1, int(1 / widest)))


def _svg(figure: Figure, part: Artist, label: str) -> Markup:
    """The band of the figure that holds one part, as an element for a page."""
    for artist in figure.get_children():
        artist.set_visible(artist in (part, figure.patch))
    extent, file = part.get_tightbbox().padded(3), StringIO()  # type: ignore[union-attr]
    band = Bbox([[0, extent.y0 / figure.dpi], [figure.get_figwidth(), extent.y1 / figure.dpi]])
    figure.savefig(file, format="svg", bbox_inches=band)
    svg = re.sub(r'<g id="[^"]*"', "<g", file.getvalue().partition("</metadata>")[2])
    svg = re.sub(r'<path d="[^"]*', lambda path: re.sub(r"(?<=\.\d\d)\d+| *\n", "", path[0]), svg)  # smaller
    svg = _TIP.sub(lambda link: f"<a><title>{escape(unquote(link[1]))}</title>", svg)
    box = f"0 0 {72 * band.width:.2f} {72 * band.height:.2f}"
    return Markup(f'<svg viewBox="{box}" role="img" aria-label="{escape(label)}">{svg}')
