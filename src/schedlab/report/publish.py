"""Writing a page as one HTML file, with its figures as PDF and its tables as CSV and LaTeX."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from schedlab.report import words
from schedlab.report.drawing.marks import swatch
from schedlab.report.drawing.pdf import write_pdf
from schedlab.report.drawing.svg import svg
from schedlab.report.page import Exhibit, Figure, Page, Table
from schedlab.report.tables import latex, write_csv

_TEMPLATES = Path(__file__).with_name("templates")


def publish(folder: Path, page: Page) -> None:
    """Write `report.html`, `figures/` and `tables/` in a folder that exists."""
    for kind in ("figures", "tables"):
        (folder / kind).mkdir(exist_ok=True)
    for block in (block for section in page.sections for block in section.blocks):
        if isinstance(block, Figure):
            path, footer = folder / "figures" / f"{block.name}.pdf", f"Trace: {words.short(block.trace, 80)}"
            write_pdf(path, block.panels, block.legend, footer, block.wide)
        elif isinstance(block, Table):
            write_csv(folder / "tables" / f"{block.name}.csv", block.data)
            (folder / "tables" / f"{block.name}.tex").write_text(latex(block), encoding="utf-8")
    (folder / "report.html").write_text(_html(page), encoding="utf-8", errors="replace")


def _html(page: Page) -> str:
    runs = page.runs.to_dict("records")

    def runs_of(exhibit: Exhibit) -> list[dict]:
        return [run for run in runs if run["policy"] in exhibit.policies or run["stage"] in exhibit.policies]

    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = environment.get_template("page.html")
    return template.render(page=page, runs=runs, runs_of=runs_of, svg=svg, swatch=swatch)
