"""sacct without -P: columns as wide as the dashes under their headings, and longer values cut short."""

import re

import pandas as pd

from schedlab.base.errors import InputError
from schedlab.workload.readers.sacct import fields

RULER = r" *-+( +-+)+ *"
_CUT_LIMITS = {r"Partition\w*\+": "Partition_Limit", r"(-\d\d:\d\d):?0?\+": r"\1:00"}  # in whole minutes


def cut_out(lines: pd.Series, names: list[str]) -> pd.DataFrame:
    """The cells under the ruler that `lines` begin with."""
    ruler = lines.iloc[0]
    # Slurm pads by bytes, and to the same length even where free text breaks the line.
    padded = rb"(?s:.{%d}) $|" % (len(ruler) - 1) if ruler.endswith(" ") else b""
    records = pd.Series(re.findall(rb"(?m)^(?:%s.*)" % padded, "\n".join(lines).encode()))
    heights = pd.Series([record.count(b"\n") + 1 for record in records])
    records.index = lines.index[heights.cumsum() - heights]
    records = records[[bool(record.strip(b" -\n")) for record in records]]
    columns = {}
    for name, dashes in zip(names, re.finditer("-+", ruler), strict=False):
        if name in fields.READ:
            cells = [record[dashes.start() : dashes.end()].decode(errors="replace") for record in records]
            columns[name] = pd.Series(cells, records.index, "str")
    return pd.DataFrame(columns)


def whole_cells(file: str, table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Without the fields in which a `+` marks a value as cut, and a note on them. A name still serves."""
    table = table.replace({"timelimit": _CUT_LIMITS}, regex=True)
    jobs = table[~table.filter(fields.IDS).iloc[:, 0].str.contains(".", regex=False)]
    cut = [name for name in table if name != "state" and jobs[name].str.endswith("+").any()]
    table = table.drop(columns=[name for name in cut if name not in fields.LABELS])
    for group in fields.REQUIRED:
        lost = [name for name in group if name.lower() in cut]
        if lost and not any(name.lower() in table for name in group if not name.startswith("Req")):
            raise InputError(f"{file}: sacct cut {lost[0]} short to fit its column. {fields.ADVICE}")
    note = (
        f"sacct cut {', '.join(cut)} short to fit the columns. Names are read as they stand, and the other "
        "fields not at all. With -P it prints them whole."
    )
    return table, [note] if cut else []
