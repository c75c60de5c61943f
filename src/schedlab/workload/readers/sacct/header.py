"""Which fields a log has, and what parts them."""

import re
from collections import Counter
from typing import NamedTuple

import pandas as pd

from schedlab.base.errors import InputError
from schedlab.workload.readers.sacct.fields import COMMAND, EXPORTED, REQUIRED
from schedlab.workload.readers.sacct.free_text import are_records

_SEARCHED = 200  # lines, as titles and the command itself may stand above the header
_XDMOD = (
    "JobID,JobIDRaw,Cluster,Partition,{}Account,Group,GID,User,UID,Submit,Eligible,Start,End,Elapsed,"
    "ExitCode,State,NNodes,NCPUS,ReqCPUS,ReqMem,{},Timelimit,NodeList,JobName"
)
# Ours, and those that Open XDMoD has documented over the years, which it takes with --noheader.
_KNOWN_EXPORTS = (
    EXPORTED,
    _XDMOD.format("QOS,", "ReqTRES,AllocTRES"),
    _XDMOD.format("", "ReqTRES,AllocTRES"),
    _XDMOD.format("", "ReqGRES,ReqTRES,AllocTRES"),
    _XDMOD.format("", "ReqGRES,ReqTRES"),
)


class Header(NamedTuple):
    line: int  # from 1, and 0 where there is none
    names: list[str]
    delimiter: str


def find_header(file: str, lines: pd.Series) -> Header:
    """The line that names most of the required fields, or else the known export that the lines fit."""
    lines = lines.head(_SEARCHED).str[: 2**16]
    header = min((_as_header(*line) for line in lines.items()), key=lambda line: len(_missing(line)))
    if not (missing := _missing(header)):
        return header
    for export in _KNOWN_EXPORTS:
        names = export.lower().split(",")
        if are_records(lines, names, "|").any():
            return Header(0, names, "|")
    if len(missing) < len(REQUIRED):
        raise InputError(f"{file}: needs the columns {', '.join(missing)}. Print it with `{COMMAND}`.")
    raise InputError(
        f"{file}: has no header as sacct prints it. Add a first line that names the columns, print the log "
        f"with `{COMMAND}`, or name the file's format with --format."
    )


def _as_header(number: int, line: str) -> Header:
    """`--delimiter` may be any text, so it is whatever stands between most of the words."""
    line = line.replace('"', "")
    gaps = Counter(gap.strip(" ") or " " for gap in re.findall(r"(?<=\w)\W+(?=\w)", line))
    delimiter = max(gaps, key=lambda gap: (gap != " ", gaps[gap]), default="|")
    headings = line.split() if delimiter == " " else line.split(delimiter)
    names = [re.sub(r"[\W_]", "", heading.lower()) for heading in headings]
    # In fixed width, this heading is longer than its column.
    return Header(number, ["timelimitraw" if name == "timelimitr" else name for name in names], delimiter)


def _missing(header: Header) -> list[str]:
    return [group[0] for group in REQUIRED if {name.lower() for name in group}.isdisjoint(header.names)]
