"""Tables as CSV and LaTeX, in which users' names stay text."""

import re
from pathlib import Path

import pandas as pd

from schedlab.report.page import Cell, Table
from schedlab.report.words import MISSING, TIMES, printable

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*-`"}  # after a row's end, or doubled, these act
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {TIMES: r"$\times$", MISSING: "--", "\N{MICRO SIGN}": r"$\mu$", "\N{PLUS-MINUS SIGN}": r"$\pm$"}
)


def write_csv(path: Path, data: pd.DataFrame) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    words = data.select_dtypes(exclude=["number", "bool"]).columns
    inert = data.assign(**{column: data[column].map(_inert) for column in words})
    inert.rename(columns=_inert).to_csv(path, index=False)


def _inert(value: object) -> object:
    if not isinstance(value, str):
        return value
    return "'" * bool(_FORMULA.match(value)) + printable(value)


def latex(table: Table) -> str:
    """A `tabular` for the booktabs package."""
    columns = "l" * table.labels + "r" * (len(table.header) - table.labels)
    header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [map(Cell, table.header), *table.rows])
    comment = printable(f"% {table.heading}. {table.caption} Trace: {table.trace}.").replace("^", "")
    lines = [comment, rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _latex(cell: Cell) -> str:
    text = printable(cell.text).translate(_LATEX)
    text = rf"\textbf{{{text}}}" if cell.best else text
    return rf"{text} $\pm$ {cell.spread}" if cell.spread else text
