"""File the jobs' records in MLflow, and list their runs for the report."""

from pathlib import Path

import pandas as pd

from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.jobs.record import Record
from schedlab.pipeline.stages.files import write_csv
from schedlab.pipeline.tracking.runs import file_runs
from schedlab.pipeline.tracking.store import ui_address


def run(job: Job) -> Metrics:
    records = [record for path in job.inputs["records"] if (record := Record.load(Path(path)))]
    links = file_runs(records)
    rows = [
        {"stage": record.job.stage, "policy": record.job.policy, "seed": record.job.seed}
        | {"name": link.name, "run_id": link.run_id, "url": f"{ui_address()}/{link.fragment}"}
        for record in records
        for link in [links[record.id]]
    ]
    write_csv(pd.DataFrame(rows).astype({"seed": "Int64"}), job.output("runs"))
    return {"runs": len(rows)}
