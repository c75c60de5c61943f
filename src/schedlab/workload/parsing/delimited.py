"""Text with a delimiter between cells: finding its header, and parsing its rows."""

import csv
import re
from collections.abc import Sequence
from mmap import mmap
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv as arrow_csv

from schedlab.base.errors import InputError
from schedlab.workload.parsing.columns import column_name

HEAD = 2**16  # the header is looked for in so many characters
_DELIMITERS = "\t;|,"  # the comma last, as it may be a decimal mark


class Layout(NamedTuple):
    skipped: int  # lines before the first row
    delimiter: str
    names: list[str]
    decimal: str = "."


def find_header(head: str, required: Sequence[str]) -> Layout | None:
    """The first of the lines that name most of the required columns. Titles may stand above it."""
    best, most = None, 0
    for number, line in enumerate(head[:HEAD].split("\n"), 1):
        if any(name in column_name(line) for name in required):
            delimiter = sniff(line)
            names = [name.strip() for name in next(csv.reader([line.strip("\r")], delimiter=delimiter))]
            if (found := len(set(required) & set(map(column_name, names)))) > most:
                best, most = Layout(number, delimiter, names), found
            if most == len(required):
                break
    return best


def sniff(lines: str) -> str:
    """The delimiter of a few lines."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        return sniffer.sniff(lines[:2000], _DELIMITERS).delimiter
    except csv.Error:  # a single cell
        return ","


def parse_rows(name: str, data: bytes | mmap, layout: Layout, types: dict[str, pa.DataType]) -> pa.Table:
    """The columns that `types` names. Empty cells are null, and empty lines are rows of them."""

    quoted = data.find(b'"') >= 0

    def parse(data: bytes | mmap, use_threads: bool) -> pa.Table:
        return arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                use_threads=use_threads, block_size=2**23, skip_rows=layout.skipped, column_names=layout.names
            ),
            arrow_csv.ParseOptions(
                delimiter=layout.delimiter,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=[""],
                strings_can_be_null=True,
                decimal_point=layout.decimal,
            ),
        )

    try:
        try:
            rows = parse(data, use_threads=True)
        except pa.ArrowInvalid:  # blank lines may be to blame, and only a single thread knows which line is
            blank = f"(?m)^[ \t\x1a{layout.delimiter}]+(?=\r?$)".encode()
            rows = parse(re.sub(blank, b"", data), use_threads=False)
    except pa.ArrowInvalid as error:
        raise InputError(f"{name}: {_reword(str(error), layout)}") from None
    if quoted and layout.skipped + len(rows) < _count_lines(content := data[:]):
        _require_closed_quotes(name, content.splitlines(keepends=True), layout)
    return rows


def _count_lines(data: bytes) -> int:
    """As `splitlines` would, without an object for each."""
    ends = data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
    return ends + (not data.endswith((b"\n", b"\r")))


def _require_closed_quotes(name: str, lines: list[bytes], layout: Layout) -> None:
    """Arrow lets an open quote swallow the rows after it."""
    text = (line.decode(errors="replace") for line in lines[layout.skipped :])
    reader, whole = csv.reader(text, delimiter=layout.delimiter, strict=True), 0
    try:
        for _ in reader:
            whole = reader.line_num
    except csv.Error:
        line = layout.skipped + whole + 1
        raise InputError(
            f"{name}: line {line} opens a quote that does not close where its cell ends"
        ) from None


def _reword(error: str, layout: Layout) -> str:
    if found := re.search(r"Row #(\d+): Expected (\d+) columns, got (\d+)", error):
        line, expected, got = map(int, found.groups())
        too_few = "Is that line no row of the table, or is the file cut short?"
        advice = too_few if got < expected else "Quote each cell that holds the delimiter."
        return f"line {line} has {got} cells where {expected} are expected. {advice}"
    if found := re.search(r"column #(\d+): Row #(\d+): .* invalid value ('.{0,40})", error):
        return f"line {found[2]} has {layout.names[int(found[1])]} {found[3]}, which is not a number"
    if "straddl" in error:
        return "has a line longer than 8 MiB, or a quote that is never closed"
    return "has no rows" if "Empty CSV" in error or "Could not skip" in error else error[:200]
