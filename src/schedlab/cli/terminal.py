"""A comparison, as the terminal shows it."""

import shutil
import textwrap
from pathlib import Path

from schedlab.report.page import Page
from schedlab.report.sections.compared import summary
from schedlab.report.words import printable
from schedlab.study.compare import Comparison

_LEFT_TO_THE_REPORT = ("P99 wait (s)", "End time (s)", "Throughput (workflows/s)", "Cloud share")


def show(comparison: Comparison, page: Page, out: Path) -> None:
    table = summary(comparison.metrics)
    columns = [
        (header, [printable(cell.text + (f" +-{cell.spread}" if cell.spread else "")) for cell in cells])
        for header, *cells in zip(table.header, *table.rows, strict=True)
        if header not in _LEFT_TO_THE_REPORT
    ]
    print(_aligned(columns), end="\n\n")
    finding, origin = page.findings[0], comparison.bench.workload.origin
    paragraphs = [f"{finding.headline}. {finding.detail}", *finding.notes]
    for done, counts in (("Left out", origin.left_out), ("Repaired", origin.repaired)):
        if counts:
            paragraphs.append(f"{done}: {'; '.join(f'{count:,} ({why})' for why, count in counts.items())}.")
    width = min(100, shutil.get_terminal_size().columns)
    for paragraph in paragraphs:
        print(textwrap.fill(printable(paragraph), width, break_on_hyphens=False, break_long_words=False))
    print(f"\nThe report is {out / 'report.html'}")


def _aligned(columns: list[tuple[str, list[str]]]) -> str:
    """Headers wrap, and numbers never do."""
    widths = [max(9, *map(len, [*cells, *header.split()])) for header, cells in columns]
    headers = [textwrap.wrap(header, width) for (header, _), width in zip(columns, widths, strict=True)]
    depth = max(map(len, headers))
    stacks = [
        [""] * (depth - len(header)) + [*header, "-" * width, *cells]
        for header, width, (_, cells) in zip(headers, widths, columns, strict=True)
    ]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in zip(*stacks, strict=True)
    )
