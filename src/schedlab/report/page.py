"""A report's contents, whatever they are written as."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from schedlab.report.charts.palette import Palette
from schedlab.workload.origin import Origin

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Links = dict[str, list[tuple[str, str]]]  # by policy, the label and address of each of its MLflow runs


class Cell(NamedTuple):
    text: str
    spread: str = ""  # over seeds
    best: bool = False


class Panel(NamedTuple):
    title: str
    draw: Callable[["Axes", Palette], None]
    legend: Collection[str] = ()
    rows: int = 0  # lines of text that it needs. Without any, it has the style's height


@dataclass
class Exhibit:
    name: str  # of its files
    heading: str
    caption: str
    trace: str
    policies: Collection[str]  # that it shows
    links: Links = field(default_factory=dict, kw_only=True)


@dataclass
class Figure(Exhibit):
    panels: list[Panel]


@dataclass
class Table(Exhibit):
    data: pd.DataFrame  # for the CSV file: numbers unrounded
    columns: Mapping[str, Iterable[str | Cell]]  # by header, as they are shown
    labels: int = 1  # how many columns on the left hold text
    folded: bool = False  # shown when the reader asks
    verdicts: bool = False  # `data` holds claims, which a page shows as cards

    def __post_init__(self) -> None:
        rows = zip(*self.columns.values(), strict=True)
        self.header = list(self.columns)
        self.rows = [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


Block = str | Figure | Table


class Finding(NamedTuple):
    headline: str
    detail: str
    notes: Sequence[str] = ()  # what a reader must know before trusting it


@dataclass
class Page:
    title: str
    origin: Origin | None
    findings: list[Finding]  # the answer, which comes first
    sections: dict[str, list[Block]]  # by heading. An empty one is not shown
    links: Links = field(default_factory=dict)
