"""A log's text as columns, and each column as what it holds."""

import csv
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from schedlab.base.errors import InputError
from schedlab.workload.parsing import cells
from schedlab.workload.parsing.source import read_text
from schedlab.workload.readers.logs import nothing_left
from schedlab.workload.readers.sacct import fields, fixed_width, free_text
from schedlab.workload.readers.sacct.header import Header, find_header

_UNQUOTED = "\x1f"  # parts cells once their quotes are gone


class Records:
    """The records of a log, indexed by line."""

    def __init__(self, path: Path) -> None:
        self.name, self.notes = path.name, list[str]()
        lines = pc.split_pattern(pa.array([read_text(path)], pa.large_string()), "\n").values.to_pandas()
        lines.index += 1
        header = find_header(self.name, lines)
        if header.line:
            lines = lines[(lines.index > header.line) & (lines != lines[header.line])]  # logs get joined
        else:
            self.notes.append(f"The log has no header. Its columns were read as {', '.join(header.names)}.")
        if header.delimiter == " " and len(lines) and re.fullmatch(fixed_width.RULER, lines.iloc[0]):
            self._cells, notes = fixed_width.whole_cells(self.name, fixed_width.cut_out(lines, header.names))
            self.notes += notes
        else:
            self._cells = self._split(_without_empty_rows(lines, header), header)
        if self._cells.empty:
            raise nothing_left(self.name, "jobs", {})
        self.lines = self._cells.index

    def __contains__(self, name: str) -> bool:
        return name in self._cells

    def __getitem__(self, name: str) -> pd.Series:
        """A column as text, missing wherever the log has no value."""
        if name not in self:
            return pd.Series(None, self.lines, "str", name)
        column = self._cells[name].str.strip()
        return column.mask(column.isin(fields.NO_VALUE))

    def fault(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}: line {line} {problem}")

    def checked(self, text: pd.Series, values: pd.Series, expected: str) -> pd.Series:
        """The values read from a column, which must leave no cell unread."""
        if (unread := text.notna() & values.isna()).any():
            line = unread.idxmax()
            raise self.fault(line, f"has {text.name} {text[line][:40]!r}, which is not {expected}")
        return values

    def number(self, name: str) -> pd.Series:
        return self.checked(text := self[name], cells.numbers(text), "a number")

    def duration(self, name: str) -> pd.Series:
        return self.checked(text := self[name], cells.durations(text), "a duration such as 1-12:00:00")

    def _split(self, lines: pd.Series, header: Header) -> pd.DataFrame:
        if lines.empty:
            return pd.DataFrame()
        lines, delimiter = _unquoted(lines, header)
        names, rows = (
            header.names,
            pc.split_pattern(pa.table([lines], ["line"])[0].combine_chunks(), delimiter),
        )
        widths = pd.Series(rows.value_lengths(), lines.index)
        regular = widths.to_numpy() == len(names)
        # A piece of a broken record may have the right width by chance.
        suspects = regular & ~(np.roll(regular, 1) & np.roll(regular, -1))
        if suspects.any():
            regular[suspects] = free_text.are_records(lines[suspects], names, delimiter)
        first = rows.offsets.to_numpy()[:-1][regular]
        columns = {name: rows.values.take(first + names.index(name)) for name in fields.READ if name in names}
        table = pa.table(columns).to_pandas().set_axis(lines.index[regular])
        if regular.all():
            return table
        records = free_text.gather(lines, ~regular, names, delimiter)
        if records.hasnans:
            line = records.isna().idxmax()
            count = f"has {widths[line]} cells where {len(names)} are expected. Is it cut short?"
            problem = count if widths[line] != len(names) else "has cells that do not fit their headings."
            raise self.fault(line, f"{problem} {fields.ADVICE}")
        if records.empty:
            return table
        readings = free_text.readings(records, names, delimiter)
        return pd.concat([table, self._likeliest(readings, table)]).sort_index()

    def _likeliest(self, readings: list[pd.DataFrame], sure: pd.DataFrame) -> pd.DataFrame:
        """Where readings differ, that with the most names which the records beyond doubt have too."""
        every = pd.concat(readings).rename_axis("line").reset_index().drop_duplicates().set_index("line")
        sure = pd.concat([sure, every[~every.index.duplicated(keep=False)]])
        known = every.isin({name: sure[name].unique() for name in sure if name not in fields.IDS})
        score = known.sum(axis="columns")
        best = every[(score == score.groupby("line").transform("max")).to_numpy()]
        if best.index.has_duplicates:
            problem = "has the delimiter or a line break within a cell, and could be read in two ways."
            raise self.fault(best.index[best.index.duplicated()].min(), f"{problem} {fields.ADVICE}")
        return best.rename_axis(None)


def _without_empty_rows(lines: pd.Series, header: Header) -> pd.Series:
    """A few delimiters and nothing else are no empty row, but the end of a record that free text broke."""
    bare = lines[lines.str.strip(f' \t"{header.delimiter}') == ""]
    gaps = bare.str.strip(" ").str.count(re.escape(header.delimiter))
    return lines[~lines.index.isin(bare.index[~gaps.between(1, len(header.names) - 2)])]


def _unquoted(lines: pd.Series, header: Header) -> tuple[pd.Series, str]:
    """A spreadsheet quotes cells, where Slurm prints a quote like any other sign. The better fit decides."""
    delimiter, width = header.delimiter, len(header.names)
    if len(delimiter) > 1 or not lines.str.contains('"').any():
        return lines, delimiter
    reader, rows, read = csv.reader(lines.to_list(), delimiter=delimiter, strict=True), {}, 0
    try:
        for row in reader:
            rows[lines.index[read]], read = _UNQUOTED.join(row), reader.line_num
    except csv.Error:  # a quote that does not close where its cell ends
        return lines, delimiter
    unquoted = pd.Series(rows, dtype="str")
    fits = np.count_nonzero(unquoted.str.count(_UNQUOTED) == width - 1)
    if fits < np.count_nonzero(lines.str.count(re.escape(delimiter)) == width - 1):
        return lines, delimiter
    return unquoted, _UNQUOTED
