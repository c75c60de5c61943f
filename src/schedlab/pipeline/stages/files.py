"""The files that stages hand to one another."""

from pathlib import Path

import pandas as pd

from schedlab.base.files import atomic_write
from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.platforms.continuum import Continuum
from schedlab.runtime.model_folder import read_card
from schedlab.workload.store import read_parquet


def world(job: Job) -> tuple[pd.DataFrame, Continuum]:
    """The workload table and the cloud-edge platform."""
    return read_parquet(job.input("workload")), Continuum(**job.settings["platform"])


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with atomic_write(path) as draft:
        table.to_csv(draft, index=False)


def read_csv(path: str | Path) -> pd.DataFrame:
    """With every number as it was written, and names as text."""
    names = {"policy": str, "trace": str}
    return pd.read_csv(path, float_precision="round_trip", dtype=names, keep_default_na=False, na_values=[""])


def write_rows(job: Job, rows: pd.DataFrame, label: str, *headline: str) -> Metrics:
    """Write the job's `table`. Returns the `headline` columns, under each row's formatted `label`."""
    if job.policy:
        rows = pd.concat([pd.Series(job.policy, rows.index, name="policy"), rows], axis=1)
    write_csv(rows, job.output("table"))
    return {
        f"{column}/{label.format_map(row)}": float(row[column])
        for row in rows.to_dict("records")
        for column in headline
        if pd.notna(row.get(column))
    }


def model_metrics(folder: Path) -> Metrics:
    card = read_card(folder)
    return {"parameters": card.parameters, "chosen_validation_makespan": card.validation_makespan}
