"""Writing a page as one HTML file, with its figures as PDF and its tables as CSV and LaTeX."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.colors import to_hex

from schedlab.report.charts.palette import palette
from schedlab.report.charts.render import render, styled
from schedlab.report.page import Exhibit, Figure, Page, Table
from schedlab.report.tables import latex, write_csv


def publish(folder: Path, page: Page) -> None:
    """Write `report.html`, `figures/` and `tables/` in a folder that exists."""
    exhibits = [block for blocks in page.sections.values() for block in blocks if isinstance(block, Exhibit)]
    styles, pictures = palette(*(exhibit.policies for exhibit in exhibits)), {}
    for kind in ("figures", "tables"):
        (folder / kind).mkdir(exist_ok=True)
    with styled():
        for exhibit in exhibits:
            if isinstance(exhibit, Figure):
                pictures[exhibit.name] = render(folder / "figures" / f"{exhibit.name}.pdf", exhibit, styles)
            elif isinstance(exhibit, Table):
                data = exhibit.data.assign(trace=exhibit.data.get("trace", exhibit.trace))
                write_csv(folder / "tables" / f"{exhibit.name}.csv", data)
                (folder / "tables" / f"{exhibit.name}.tex").write_text(latex(exhibit), encoding="utf-8")
        colours = {policy: to_hex(style.color) for policy, style in styles.items()}
    loader = PackageLoader("schedlab.report")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    html = environment.get_template("page.html").render(page=page, pictures=pictures, colours=colours)
    (folder / "report.html").write_text(html, encoding="utf-8", errors="replace")
