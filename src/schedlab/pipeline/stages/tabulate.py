"""Join the jobs' rows into the result tables, and judge the papers' claims."""

import pandas as pd

from schedlab.base.files import atomic_write
from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import read_csv
from schedlab.report.claims.judge import claims
from schedlab.report.tables import write_csv


def run(job: Job) -> Metrics:
    tables = {name: pd.concat(map(read_csv, paths), ignore_index=True) for name, paths in job.inputs.items()}
    if "edge" in tables:
        tables |= {str(name): rows.drop(columns="table") for name, rows in tables["edge"].groupby("table")}
    tables["claims"] = claims(*map(tables.get, ("batch", "edge", "latency")))
    write_tables(job, tables)
    return {
        f"claims/{verdict}": count for verdict, count in tables["claims"]["verdict"].value_counts().items()
    }


def write_tables(job: Job, tables: dict[str, pd.DataFrame]) -> None:
    for name in job.outputs:
        with atomic_write(job.output(name)) as draft:
            write_csv(draft, tables[name])
