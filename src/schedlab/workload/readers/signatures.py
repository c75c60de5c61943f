"""What a file that could not be read is, by how it begins."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import AnyStr

from schedlab.base.errors import InputError
from schedlab.workload.parsing.source import read_head

_STATUS = "(?:Terminated|Waiting|Running|Failed|Ready|Cancelled|Interrupted)"

# What to do, the kinds of file that it suits, and the first bytes of each. The first that matches counts.
_BINARY = {
    "Save the table as CSV or Parquet.": {
        "a spreadsheet": rb"PK\x03\x04.*(?:xl/|\[Content_Types]|opendocument\.spreadsheet)|\xd0\xcf\x11\xe0",
        "an SQLite database": rb"SQLite format 3",
        "an Arrow or Feather file": rb"ARROW1",
        "an HDF5 file": rb"\x89HDF",
        "a Python pickle": rb"\x80[\x02-\x05]",
    },
    "Unpack it first, or pack it as .gz or .tar.gz.": {
        "a zip archive": rb"PK\x03\x04",
        "a 7z archive": rb"7z\xbc\xaf",
        "packed with xz": rb"\xfd7zXZ",
        "packed with bzip2 (bz2)": rb"BZh\d1AY",
        "packed with Zstandard": rb"\x28\xb5\x2f\xfd",
    },
    "End its name with .gz, .tar or .tar.gz, to match.": {
        "packed with gzip under another suffix": rb"\x1f\x8b",
        "a tar archive under another suffix": rb".{257}ustar",
    },
}
# Likewise, with a pattern for any of the first lines.
_TEXT = {
    "Download the file itself.": {
        "a Git LFS pointer": r"\Aversion https://git-lfs",
        "a web page": r"(?i)\A\s*<(?:!doctype html|html)",
    },
    "Of Alibaba's traces, give batch_task.csv of cluster-trace-v2018.": {
        "a table of Alibaba's 2017 trace (cluster-trace-v2017)": rf"^(?:-?\d*,){{5}}{_STATUS},",
        "batch_instance.csv of Alibaba's 2018 trace": r"^ins_\d+,",
        "a table of Alibaba's machines or containers": r"^(?:c_\d+,)?m_\d+,\d",
        "a table of an Alibaba GPU trace": rf"^[0-9a-f]{{24}},.*,{_STATUS},|,cpu_milli,memory_mib,",
    },
    "Convert it to a table with the columns id, submit, runtime and cpu.": {
        "a PBS or Torque log": r'^\d\d/\d\d/\d{4} [\d:.]+;\w+;|^Job Id: \d|"pbs_version"',
        "an LSF log": r'^"JOB_[A-Z_2]+" "\d|^Job <\d+|^JOBID +USER +STAT ',
        "a Grid Engine log": r"^(?:[^:\n]*:){5}\d+:[^:\n]*:-?\d+(?::\d+){3}:|^qname +\S+\s+hostname ",
        "an HTCondor log": r"^(?:ClusterId|GlobalJobId) = |^000 \(\d+\.\d+\.\d+\) ",
        "a Grid Workloads (GWF) log": r"Grid Workloads? (?:Format|Archive)|JobID\W+SubmitTime\W+WaitTime",
        "a table of Google's cluster trace": r"^\d+,\d?,\d+,(?:\d*,){1,3}[\w+/]{43}=,|\bcollection_id\b",
        "a Batsim workload in JSON": r'"(?:nb_res|subtime)"\s*:',
        "Batsim's table of results": r"^(?=.*\bworkload_name\b).*\bsubmission_time\b",
    },
    "Export the log with `sacct -P`.": {
        "Slurm's JSON, as from `sacct --json`": (
            r'"[sS]lurm"\s*:\s*\{|"derived_exit_code"|\A(?s:(?=.*"jobs"\s*:).*"job_id"\s*:)'
        ),
        "Slurm's YAML, as from `sacct --yaml`": r"^ +[sS]lurm:$|^[- ] +derived_exit_code:",
        "Slurm's job completion log, or the output of scontrol": r"^JobId=\d+ ",
        "the output of Slurm's squeue": r"^ *JOBID +PARTITION +NAME ",
    },
    "Give a DAX, a record of a run in WfFormat, or a table with a column of parents.": {
        "a Pegasus 5 workflow in YAML": r"""^pegasus: *['"]?\d""",
        "an HTCondor DAGMan file": r"^JOB +\S+ +\S+\.\w+",
        "a CWL workflow": r'\bcwlVersion"?:',
        "a Nextflow trace": r"^task_id\Whash\W",
    },
    "Load it with networkx, and give the graph to schedlab.from_networkx.": {
        "a graph in DOT or GraphML": r"^(?:strict )?digraph\b|<graphml\b",
    },
}
_READ = {
    "table": r"(?i)^(?=.*\bid\b)(?=.*\bsubmit\b).*\bruntime\b",
    "wfformat": r'"schemaVersion"\s*:',
    "dax": r"<(?:\w+:)?adag\b",
    "sacct": r"(?i)^(?=.*\bJobID(?:Raw)?\b).*\b(?:Elapsed(?:Raw)?|Alloc(?:CPUS|TRES)|NCPUS)\b",
    "alibaba": rf"^[^,\n]+,[\d.]*,j_\d+,[^,\n]*,{_STATUS},(?:[^,\n]*,){{3}}[^,\n]*$",
    "swf": r"^[ \t]*(?:-?[\d.]+[ \t]+){17}-?[\d.]+\s*$",
}


@contextmanager
def naming_other_formats(path: Path, format: str) -> Iterator[None]:
    """Where a reader fails on a file of another format, say that instead. A good file is not looked at."""
    try:
        yield
    except InputError:
        if identity := identify(path, format):
            raise InputError(f"{path.name}: {identity}") from None
        raise


def identify(path: Path, tried: str | None = None) -> str | None:
    """What the file is and what to do, unless it is of the format that was tried, or of none known."""
    head = read_head(path)
    if head.startswith(b"PAR1"):
        if tried == "table" and ".parquet" in path.name.lower():
            return None
        return "is Parquet. Give it a name that ends in .parquet, and no --format."
    if other := _match(_BINARY, lambda magic: re.match(magic, head, re.S)):
        return other
    text = head.decode("ascii", "ignore").replace("\0", "").replace("\r", "\n")  # UTF-16 as well
    formats = [format for format, pattern in _READ.items() if re.search(pattern, text, re.M)]
    if tried in formats:
        return None
    if other := _match(_TEXT, lambda pattern: re.search(pattern, text, re.M)):
        return other
    return f"looks like the format {formats[0]}. Give --format {formats[0]}." if formats else None


def _match(signatures: dict[str, dict[str, AnyStr]], matches: Callable[[AnyStr], object]) -> str | None:
    for advice, kinds in signatures.items():
        for kind, signature in kinds.items():
            if matches(signature):
                return f"is {kind}, which schedlab does not read. {advice}"
    return None
