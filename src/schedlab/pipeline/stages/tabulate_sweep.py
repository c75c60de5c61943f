"""Join the rows of a sweep's points, with a column for each swept key."""

import json

import pandas as pd

from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import read_csv
from schedlab.pipeline.stages.tabulate import write_tables


def run(job: Job) -> Metrics:
    points, parts = job.settings["points"], dict[str, list[pd.DataFrame]]()
    for name, paths in job.inputs.items():
        table, _, index = name.rpartition("_")
        keys = {key: _cell(value) for key, value in points[int(index)].items()}
        for rows in map(read_csv, paths):
            kind = rows.pop("table") if "table" in rows else table
            front = pd.DataFrame(keys | {"table": kind}, rows.index)
            parts.setdefault("sweep_latency" if table == "latency" else "sweep", []).append(front.join(rows))
    write_tables(job, {name: pd.concat(rows, ignore_index=True) for name, rows in parts.items()})
    return {"points": len(points)}


def _cell(value: object) -> object:
    return json.dumps(value) if isinstance(value, list | dict | None) else value
