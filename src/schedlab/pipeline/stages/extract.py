"""Read a trace or a log into a workload table, counting what is left out."""

import json

from schedlab.base.files import atomic_write
from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.workload.readers.formats import read
from schedlab.workload.store import write_table
from schedlab.workload.summary import summarize


def run(job: Job) -> Metrics:
    table = read(job.input("trace"), job.settings["format"], job.settings.get("cpus"))
    summary = summarize(table)
    write_table(table, job.output("workload"))
    with atomic_write(job.output("summary")) as draft:
        draft.write_text(json.dumps(summary, indent=1))
    counts = {key: summary[key] for key in ("workflows", "tasks", "edges", "total_runtime")}
    return counts | {f"left_out/{reason}": count for reason, count in summary["left_out"].items()}
