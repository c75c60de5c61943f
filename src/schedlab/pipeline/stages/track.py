"""File the jobs' records in MLflow, and list their runs for the report."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.jobs.record import Record
from schedlab.pipeline.stages.files import write_csv
from schedlab.pipeline.tracking.contents import page_of
from schedlab.pipeline.tracking.runs import file_runs
from schedlab.pipeline.tracking.store import ui_address


def run(job: Job) -> Metrics:
    listed = [("", path) for path in job.inputs["records"]]
    for index, point in enumerate(job.settings["points"]):
        listed += [(point, path) for path in job.inputs[f"point_{index}"]]
    records = {path: record for _, path in listed if (record := Record.load(Path(path)))}
    for record in records.values():  # another study may have run it
        record.job = replace(record.job, experiment=job.experiment)
    runs = dict(zip(records, file_runs(records.values()), strict=True))
    rows = [
        {"stage": record.job.stage, "policy": record.job.policy, "seed": record.job.seed}
        | {"name": f"{record.job.name.replace('/', ' ')} {point}".strip(), "run_id": runs[path].info.run_id}
        | {"url": f"{ui_address()}/{page_of(runs[path])}", "point": point}
        for point, path in listed
        for record in [records[path]]
    ]
    write_csv(pd.DataFrame(rows).astype({"seed": "Int64"}), job.output("runs"))
    return {"runs": len(records)}
