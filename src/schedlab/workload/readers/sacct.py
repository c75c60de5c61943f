"""Slurm's accounting records, as `sacct -P` prints them."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.parsing import cells
from schedlab.workload.parsing.delimited import Layout, find_header
from schedlab.workload.parsing.source import read_text
from schedlab.workload.readers.logs import nothing_left, occurring, usable_jobs

COMMAND = (
    "sacct -a -X -D -P -S FROM -E TO "
    "-o JobID,User,Account,QOS,Partition,Submit,Eligible,Start,End,Elapsed,Timelimit,AllocTRES"
)
# One column of each group is needed.
_REQUIRED = (
    ("JobID", "JobIDRaw"),
    ("Submit", "Eligible"),
    ("Start",),
    ("End", "Elapsed", "ElapsedRaw"),
    ("AllocTRES", "AllocCPUS", "NCPUS", "ReqCPUS"),
)
_FREE_TEXT = (
    "jobname",
    "submitline",
    "comment",
    "constraints",
    "workdir",
    "admincomment",
    "systemcomment",
    "extra",
)
_TIMES = ("submit", "eligible", "start", "end")
_NO_VALUE = ("", "Unknown", "None", "UNLIMITED", "Partition_Limit", "INVALID", "N/A")
_GIB = {"K": 2.0**-20, "M": 2.0**-10, "G": 1.0, "T": 2.0**10, "P": 2.0**20}
_NONSENSE_GIB = 2.0**20  # ReqMem can have one of Slurm's flag bits set


class _Records:
    """The rows of a log, indexed by line. A column is cut out when it is asked for."""

    def __init__(self, path: Path) -> None:
        self.name, text = path.name, read_text(path)
        layout = self._find_layout(text)
        self.names = [name.lower() for name in layout.names]
        lines = pd.Series(text.split("\n"), dtype="str").rename(index=lambda row: row + 1)
        header, lines = lines[layout.skipped], lines.iloc[layout.skipped :]
        lines = lines[
            (lines.str.strip(f" \t{layout.delimiter}") != "") & (lines != header)
        ]  # logs get joined
        if lines.empty:
            raise nothing_left(self.name, "jobs", {})
        if layout.delimiter == "|" and '"' not in header:
            rows = pc.split_pattern(pa.array(lines.to_numpy()), "|")
        else:  # saved again by a spreadsheet, which quotes where Slurm does not
            if (too_long := lines.str.len() > csv.field_size_limit()).any():
                raise self.fault(too_long.idxmax(), "is too long to be a job's record")
            rows = pa.array([next(csv.reader([line], delimiter=layout.delimiter)) for line in lines])
        self.lines, self._cells, self._first = lines.index, rows.values, rows.offsets.to_numpy()[:-1]
        self._extra = rows.value_lengths().to_numpy() - len(self.names)
        self._spill = np.full(len(lines), len(self.names))
        if self._extra.any():
            self._place_extra_cells()

    def fault(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}: line {line} {problem}")

    def __getitem__(self, name: str) -> pd.Series:
        """A column as text, missing wherever the log has no value."""
        if name not in self.names:
            return pd.Series(None, self.lines, "str", name)
        place = self.names.index(name)
        column = self._cells.take(self._first + place + self._extra * (place > self._spill)).to_pandas()
        column = column.set_axis(self.lines).rename(name).str.strip()
        return column.mask(column.isin(_NO_VALUE))

    def checked(self, text: pd.Series, values: pd.Series, expected: str) -> pd.Series:
        """The values read from a column, which must leave no cell unread."""
        if (unread := text.notna() & values.isna()).any():
            line = unread.idxmax()
            raise self.fault(line, f"has {text.name} {text[line][:40]!r}, which is not {expected}")
        return values

    def number(self, name: str) -> pd.Series:
        return self.checked(self[name], cells.numbers(self[name]), "a number")

    def duration(self, name: str) -> pd.Series:
        return self.checked(self[name], cells.durations(self[name]), "a duration such as 1-12:00:00")

    def time(self, name: str) -> pd.Series:
        """Seconds since 1970, which `SLURM_TIME_FORMAT=%s` prints as they are."""
        text = self[name]
        if text.dropna().str.isdigit().all():
            return cells.numbers(text)
        dates = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
        seconds = (dates - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
        return self.checked(text, seconds, "a time such as 2024-01-31T13:00:00. Unset SLURM_TIME_FORMAT.")

    def _find_layout(self, text: str) -> Layout:
        layout = find_header(text, [name.lower() for group in _REQUIRED for name in group])
        if layout is None:
            advice = f"Print the log with `{COMMAND}`, or name the file's format with --format."
            raise InputError(f"{self.name}: has no header as sacct -P prints it. {advice}")
        names = {name.lower() for name in layout.names}
        if missing := [group[0] for group in _REQUIRED if names.isdisjoint(map(str.lower, group))]:
            raise InputError(
                f"{self.name}: needs the columns {', '.join(missing)}. Print it with `{COMMAND}`."
            )
        return layout

    def _place_extra_cells(self) -> None:
        """Slurm does not escape a `|` in free text. Put it in the first such column that makes sense."""
        unplaced = self._extra != 0
        free = [self.names.index(name) for name in _FREE_TEXT if name in self.names]
        for place in free if self._extra.min() >= 0 else []:
            self._spill[unplaced] = place
            sound = [self[name].str.match(r"\d{4}-\d\d-|\d{9,}$") | self[name].isna() for name in _TIMES]
            sound.append(self["alloctres"].str.contains("cpu=") | self["alloctres"].isna())
            unplaced &= ~np.all(sound, axis=0)
        if unplaced.any():
            row = self._extra.argmin() if self._extra.min() < 0 else unplaced.argmax()
            problem = f"has {len(self.names) + self._extra[row]} cells where {len(self.names)} are expected"
            raise self.fault(self.lines[row], f"{problem}. Is it cut short? Print the log with `{COMMAND}`.")


def read_sacct(path: Path, cpus: float | None = None) -> pd.DataFrame:
    """The jobs of a log. Each run of a requeued job is a job, and times count from the first arrival."""
    log = _Records(path)
    job_id = log["jobid"].fillna(log["jobidraw"])
    if job_id.hasnans:
        raise log.fault(job_id.isna().idxmax(), "has no JobID")
    submit, eligible, start, end = map(log.time, _TIMES)
    arrival = eligible.fillna(submit)
    # Elapsed, unlike the clock, leaves out suspensions and is right across a change to summer time.
    runtime = log.number("elapsedraw").fillna(log.duration("elapsed")).fillna(end - start)
    cpu = _cores(log)
    records = pd.DataFrame(
        {
            "id": job_id,
            "submit": arrival,
            "runtime": runtime,
            "estimate": log.duration("timelimit").fillna(60 * log.number("timelimitraw")),
            "cpu": cpu,
            "memory": _memory(log, cpu),
            "gpu": _gpus(log),
            "user": log["user"].fillna(log["uid"]),
            "account": log["account"],
            "qos": log["qos"],
            "partition": log["cluster"] + "/" + log["partition"]
            if log["cluster"].nunique() > 1
            else log["partition"],
            "recorded_wait": (start - arrival).clip(lower=0),
        }
    )
    running = (end.isna() & ("end" in log.names)) | log["state"].isin(["RUNNING", "SUSPENDED"])
    faults = {
        "job step": job_id.str.contains(".", regex=False),
        "never started": start.isna(),
        "unfinished": running,
        "listed twice": pd.concat([job_id, log["cluster"], start, end], axis=1).duplicated(),
    }
    origin = Origin(path.name, "sacct", capacity={"cpu": cpus} if cpus else {})
    jobs = usable_jobs(records, {reason: rows.to_numpy() for reason, rows in faults.items()}, origin)
    run = jobs.groupby("id").cumcount() + 1
    jobs["id"] = cells.labels(jobs["id"].where(run == 1, jobs["id"] + "#" + run.astype("str")))
    jobs["submit"] -= jobs["submit"].min()
    origin = Origin.of(jobs)
    if "memory" in jobs:
        origin.repaired.update(occurring({"memory unknown, so none": jobs["memory"].isna().sum()}))
    return origin.stamp(jobs.fillna({"memory": 0, "gpu": 0}))


def _trackable(log: _Records, name: str) -> pd.Series:
    """One resource of a list such as `cpu=4,mem=16G,gres/gpu=1`."""
    listed = log["alloctres"].fillna(log["reqtres"])
    return cells.extract(listed, f"(?:^|,){name}=(?P<amount>[^,]+)")["amount"].astype("str").rename(name)


def _cores(log: _Records) -> pd.Series:
    text = _trackable(log, "cpu")
    cores = log.checked(text, cells.numbers(text), "a number")
    for column in ("alloccpus", "ncpus", "reqcpus"):
        if cores.hasnans:
            cores = cores.fillna(log.number(column))
    return cores


def _memory(log: _Records, cpu: pd.Series) -> pd.Series:
    """GiB for the whole job. Before Slurm 21.08, ReqMem is per core or per node."""
    text = _trackable(log, "mem").fillna(log["reqmem"])
    parts = cells.extract(text, r"^(?P<amount>[\d.]+)(?P<unit>[KMGTP]?)(?P<per>[nc?]?)$").astype("str")
    amount = cells.numbers(parts["amount"]) * parts["unit"].fillna("M").map(_GIB)
    amount = log.checked(text, amount, "a size such as 16G")
    nodes = cells.numbers(log["nnodes"].fillna(log["allocnodes"])).fillna(1)
    copies = np.select([parts["per"] == "c", parts["per"] == "n"], [cpu, nodes], 1)
    return amount.where(amount < _NONSENSE_GIB) * copies


def _gpus(log: _Records) -> pd.Series:
    """Slurm lists the total as well as each type, unless it is set to track only types."""
    gpus = cells.numbers(_trackable(log, "gres/gpu"))
    only_typed = log["alloctres"][gpus.isna() & log["alloctres"].str.contains("gres/gpu:")]
    return gpus.fillna(
        only_typed.str.findall(r"gres/gpu:[^=,]+=(\d+)").map(lambda counts: sum(map(float, counts)))
    )
