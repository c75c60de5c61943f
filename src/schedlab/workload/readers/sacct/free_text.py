"""Records whose free text holds the delimiter or a line break. Slurm escapes neither.

The fields of a known form, such as times and counts, show where such text ends. The patterns are Arrow's,
which take linear time.
"""

import re
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from schedlab.workload.readers.sacct import fields

_OPENS, _CLOSES = "\x02", "\x03"
_NO_VALUE = "|".join(map(re.escape, fields.NO_VALUE))
_TIMES_USED = ("suspended", "cputime", "systemcpu", "totalcpu", "usercpu")
_NEVER_EMPTY = (*fields.COUNTS, *_TIMES_USED, "elapsed", "submit", "state")  # as Slurm prints them
_FORMS = {
    **dict.fromkeys(fields.IDS, r"\d[\w.+\[\]%,-]*?"),
    **dict.fromkeys(fields.TIMES, r"\d{4}-\d\d-\d\d[T ][\d:+Z-]+|\d{9,}"),
    **dict.fromkeys((*fields.DURATIONS, *_TIMES_USED), r"\d[\d:.-]*"),
    **dict.fromkeys((*fields.COUNTS, "uid", "gid", "reqmem"), r"\d[\d.-]*[KMGTP]?[nc?]?"),
    # Nothing that is read comes before `cpu`, so a second `cpu` begins another list where commas part them.
    **dict.fromkeys(fields.TRES, r"(?:b\w+[^\s,=]*=[\w.]+,)*\w+=[\w.]+(?:,[^\s,=c][^\s,=]*=[\w.]+)*"),
    "state": r"[A-Z_]+(?: by \d+)?",
}
_LISTS = (*fields.GRES, "partition", "nodelist", "flags", "tresusage")  # with commas


def are_records(lines: pd.Series, names: list[str], delimiter: str) -> pd.Series:
    """Which lines are whole records of these fields."""
    return lines.str.fullmatch(_pattern(names, delimiter))


def gather(lines: pd.Series, irregular: np.ndarray, names: list[str], delimiter: str) -> pd.Series:
    """The records among the irregular lines, by their first lines. NaN marks a line that is damaged."""
    follows_regular = ~np.append(False, irregular[:-1])[irregular]
    lines = lines[irregular].str.replace(f"[{_OPENS}{_CLOSES}]", " ", regex=True)
    pattern, marks = f"(?m)^(?:{_pattern(names, delimiter)})$", rf"{_OPENS}\0{_CLOSES}"
    marked = pc.replace_substring_regex(_joined(lines, follows_regular), pattern, marks)
    marked = pc.split_pattern(marked, "\n").flatten()
    opens, closes = (np.asarray(pc.match_substring(marked, mark)) for mark in (_OPENS, _CLOSES))
    inside = opens.cumsum() > closes.cumsum() - closes
    records = _joined(lines[inside], opens[inside]).to_pandas().set_axis(lines.index[opens])
    # A line with a whole record's cells is no part of another's free text, though they may not fit.
    wide = lines.str.count(re.escape(delimiter)) >= np.count_nonzero(names) - 1
    records = records.mask(wide[inside].groupby(opens.cumsum()[inside]).sum().to_numpy() > 1)
    stray = lines[~inside]
    if any(name in fields.FREE_TEXT for name in _ends(names)):  # other lines are more of that text
        stray = stray[wide[~inside] | stray.str.match(_opening(names, delimiter))]
    return records.reindex(records.index.union(stray.index))


def readings(records: pd.Series, names: list[str], delimiter: str) -> list[pd.DataFrame]:
    """The fields that are read, in each way that may be right.

    Spare cells go to the first free text that fits, or to the last. And where records end in free text, the
    lines with which one seems to begin may be more of the record before.
    """
    runs_on = _ends(names)[1] in fields.FREE_TEXT and records.str.contains("\n").any()
    texts, found = pa.array(records), []
    for skipped, greedy in product(("", r"(?s:.*\n)?") if runs_on else ("",), (True, False)):
        strict, loose = (f"^{skipped}(?:{_pattern(names, delimiter, greedy, s)})$" for s in (True, False))
        cells = pc.extract_regex(texts, strict)
        if cells.null_count:
            cells = pc.coalesce(cells, pc.extract_regex(texts, loose))
        found.append(pa.table(cells).to_pandas().set_axis(records.index))
    return found


def _ends(names: list[str]) -> tuple[str, str]:
    """The first field and the last. -p ends each line with the delimiter."""
    named = [name for name in names if name]
    return named[0], named[-1]


def _pattern(names: list[str], delimiter: str, greedy: bool = False, strict: bool = False) -> str:
    cells = [_form(name, delimiter, "*" if greedy else "*?", strict) for name in names]
    for name in set(names).intersection(fields.READ):
        cells[names.index(name)] = f"(?P<{name}>{cells[names.index(name)]})"
    gap = re.escape(delimiter)
    return gap.join(cells) if names[-1] else f"{gap.join(cells[:-1])}(?:{gap})?"


def _form(name: str, delimiter: str, repeat: str, strict: bool) -> str:
    if name in fields.FREE_TEXT:
        return f"(?s:.{repeat})"
    if name in fields.IDS or (strict and name in _NEVER_EMPTY):
        return f"(?:{_FORMS[name]})"
    if strict and name in fields.TIMES:
        return f"(?:{_FORMS[name]}|Unknown|None)"
    if name in _FORMS:
        return f"(?:{_FORMS[name]}|{_NO_VALUE})"
    if delimiter == "," and name.startswith(_LISTS):
        return rf"(?:[^\n,]*(?:,[^\n,]+){repeat})"
    return rf"(?:[^\n{re.escape(delimiter[0])}]*)"


def _opening(names: list[str], delimiter: str) -> str:
    """How a record begins, up to the cell after its id. A stray line that does so is a damaged record."""
    last = min(names.index(name) for name in fields.IDS if name in names)
    return _pattern(names[: last + 1], delimiter) + re.escape(delimiter)


def _joined(lines: pd.Series, begins: np.ndarray) -> pa.Array:
    """One text for each run of lines."""
    offsets = np.append(np.flatnonzero(begins), len(lines))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, pa.array(lines.to_list(), "string")), "\n")
