"""A report's contents, whatever they are written as."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from schedlab.report.drawing.marks import Drawing, Style
from schedlab.workload.origin import Origin


class Cell(NamedTuple):
    text: str
    spread: str = ""  # over seeds
    best: bool = False


@dataclass
class Exhibit:
    name: str  # of its files
    heading: str
    caption: str
    trace: str
    policies: Collection[str]  # whose runs it is drawn from; a stage of the pipeline may stand among them


@dataclass
class Figure(Exhibit):
    panels: list[Drawing]
    wide: bool = False  # each panel takes the page's whole width

    @property
    def legend(self) -> dict[str, Style]:
        return {name: style for panel in self.panels for name, style in panel.legend.items()}


@dataclass
class Table(Exhibit):
    header: list[str]
    rows: list[list[Cell]]
    data: pd.DataFrame  # for the CSV file: numbers unrounded
    labels: int = 1  # how many columns on the left hold text
    folded: bool = False  # shown when the reader asks
    verdicts: bool = False  # `data` holds claims, which a page shows as cards


Block = str | Figure | Table


class Section(NamedTuple):
    heading: str
    blocks: list[Block]


def section(heading: str, blocks: Iterable[Block]) -> list[Section]:
    """The section, or none where it has nothing to show."""
    found = [block for block in blocks if block]
    return [Section(heading, found)] if found else []


class Finding(NamedTuple):
    headline: str
    detail: str
    notes: Sequence[str] = ()  # what a reader must know before trusting it


@dataclass
class Page:
    title: str
    origin: Origin | None
    findings: list[Finding]  # the answer, which comes first
    sections: list[Section]
    styles: dict[str, Style]
    runs: pd.DataFrame = field(default_factory=pd.DataFrame)  # stage, policy, seed, name, run_id, url
