"""A comparison, as the terminal shows it."""

import shutil
import textwrap
from pathlib import Path

from rich.box import SIMPLE_HEAD
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table

from schedlab.report.comparison import summary
from schedlab.report.page import Cell, Page
from schedlab.report.words import printable
from schedlab.study.compare import Comparison

_LEFT_TO_THE_REPORT = ("P99 wait (s)", "End time (s)", "Throughput (workflows/s)", "Cloud share")


def show(comparison: Comparison, page: Page, out: Path) -> None:
    _print_table(comparison)
    finding, origin = page.findings[0], comparison.bench.workload.origin
    paragraphs = [f"{finding.headline}. {finding.detail}", *finding.notes]
    for done, counts in (("Left out", origin.left_out), ("Repaired", origin.repaired)):
        if counts:
            paragraphs.append(f"{done}: {'; '.join(f'{count:,} ({why})' for why, count in counts.items())}.")
    width = min(100, shutil.get_terminal_size().columns)
    for paragraph in paragraphs:
        print(textwrap.fill(printable(paragraph), width, break_on_hyphens=False, break_long_words=False))
    print(f"\nThe report is {out / 'report.html'}")


def _print_table(comparison: Comparison) -> None:
    """Headers wrap, and numbers never do, however narrow the terminal."""
    metrics, columns, texts = summary(comparison.metrics), list[Column](), []
    for header, *cells in zip(metrics.header, *metrics.rows, strict=True):
        if header not in _LEFT_TO_THE_REPORT:
            texts.append(list(map(_text, cells)))
            width = max(9, *map(cell_len, [*texts[-1], *header.split()]))
            columns.append(Column(header, width=width, justify="right" if columns else "left"))
    table = Table(*columns, box=SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for row in zip(*texts, strict=True):
        table.add_row(*row)
    Console(width=1000, markup=False, emoji=False, highlight=False).print(table, "")


def _text(cell: Cell) -> str:
    return printable(cell.text + (f" +-{cell.spread}" if cell.spread else ""))
