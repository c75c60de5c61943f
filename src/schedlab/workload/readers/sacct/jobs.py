"""From a log's records to its jobs."""

from pathlib import Path

import numpy as np
import pandas as pd

from schedlab.workload.estimates import fill_estimates
from schedlab.workload.origin import Origin
from schedlab.workload.parsing import cells
from schedlab.workload.readers.logs import join_parts, usable_jobs, with_repairs
from schedlab.workload.readers.sacct.clock import read_times
from schedlab.workload.readers.sacct.records import Records
from schedlab.workload.readers.sacct.resources import read_resources


def read_sacct(path: Path, cpus: float | None = None) -> pd.DataFrame:
    """The jobs of a log. Each run of a requeued job is a job, and times count from the first arrival."""
    log = Records(path)
    runs = _runs(log)
    faults = {
        "job step": runs["id"].str.contains(".", regex=False),
        "never started": runs["start"].isna(),
        "unfinished": runs["running"],
        "listed twice": runs.duplicated(["job", "start", "end"]),
    }
    arrival, partition = runs["eligible"].fillna(runs["submit"]), log["partition"]
    records = pd.DataFrame(
        {
            "id": runs["id"],
            "submit": arrival,
            "runtime": runs["elapsed"],
            "estimate": log.duration("timelimit").fillna(60 * log.number("timelimitraw")),
            **read_resources(log),
            "user": log["user"].fillna(log["uid"]),
            "account": log["account"],
            "qos": log["qos"],
            "partition": log["cluster"] + "/" + partition if log["cluster"].nunique() > 1 else partition,
            "recorded_wait": (runs["start"] - arrival).clip(lower=0),
        }
    )
    resizes = _resizes(runs[~(faults["job step"] | faults["never started"] | faults["listed twice"])])
    if len(resizes):
        first = pd.Series(runs.index, runs.index).mask(runs.index.isin(resizes.index), resizes["first"])
        records.loc[resizes.index, "runtime"] -= resizes["repeated"]
        records = join_parts(records, first.to_numpy())
        faults["unfinished"] = faults["unfinished"].groupby(first).transform("any")
        faults["part of a listed job"] = first != runs.index
    if (component := runs["id"].str.contains(r"^\d+\+\d+$")).any():
        records["workflow"] = _heterogeneous_jobs(runs, component)

    origin = Origin(path.name, "sacct", capacity={"cpu": cpus} if cpus else {}, notes=log.notes)
    jobs = usable_jobs(records, {reason: rows.to_numpy() for reason, rows in faults.items()}, origin)
    run = jobs.groupby("id").cumcount() + 1
    jobs["id"] = cells.labels(jobs["id"].where(run == 1, jobs["id"] + "#" + run.astype("str")))
    if "workflow" in jobs:
        jobs["workflow"] = jobs["workflow"].factorize()[0]
    jobs["submit"] -= jobs["submit"].min()
    unknown = jobs["memory"].isna().sum() if jobs["memory"].count() else 0
    repairs = {"memory unknown, so none": unknown, "resized, so its mean size": resizes["first"].nunique()}
    return with_repairs(fill_estimates(jobs), repairs).fillna({"memory": 0, "gpu": 0})


def _runs(log: Records) -> pd.DataFrame:
    """Which job each record is of, and when it ran."""
    ids = log["jobid"].fillna(log["jobidraw"])
    if ids.hasnans:
        raise log.fault(ids.isna().idxmax(), "has no JobID")
    if ids.str.endswith(".0").all():  # saved as fractions, since steps never come without their jobs
        ids = ids.str.removesuffix(".0")
    elapsed = log.number("elapsedraw").fillna(log.duration("elapsed"))
    times, state = read_times(log, elapsed), log["state"]
    return times.assign(
        id=ids,
        job=(log["cluster"].fillna("") + "/" + ids),
        state=state,
        running=(times["end"].isna() & ("end" in log)) | state.isin(["RUNNING", "SUSPENDED"]),
        end=times["end"].fillna(times["start"] + elapsed),
        elapsed=elapsed.fillna(times["end"] - times["start"]),  # Elapsed leaves out suspensions
    )


def _resizes(runs: pd.DataFrame) -> pd.DataFrame:
    """The records that go on with a job at another size: its `first` record, and the seconds they repeat.

    Such a record is submitted when the last one ends. It starts then too, or else with the job.
    """
    runs = runs[runs["job"].duplicated(keep=False)].sort_values(["job", "submit", "end"])
    last = runs.groupby("job").shift()
    seamless = (runs["submit"].fillna(runs["eligible"]) == last["end"]) & (runs["start"] <= last["end"])
    goes_on = (last["state"] == "RESIZING") | (
        seamless & (last["state"].isna() | (runs["start"] < last["end"]))
    )
    first = runs.index.to_series().mask(goes_on).ffill().astype(np.int64)
    repeated = last["elapsed"].where(runs["start"] == last["start"], 0)
    return pd.DataFrame({"first": first, "repeated": repeated})[goes_on]


def _heterogeneous_jobs(runs: pd.DataFrame, component: pd.Series) -> pd.Series:
    """A workflow for each run of a job, which the components 7+0 and 7+1 share."""
    parts = runs[component].sort_values("start", kind="stable")
    run = (parts["start"].groupby(parts["job"]).rank(method="dense")).fillna(0)
    first = parts.index.to_series().groupby([parts["job"].str.replace(r"\+\d+$", "", regex=True), run])
    return runs.index.to_series().mask(component, first.transform("min")).astype(np.int64)
