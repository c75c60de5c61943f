"""Run one batch policy on the user's log, as it stands."""

import pandas as pd

from schedlab.base.files import atomic_write
from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import write_rows
from schedlab.study.benches.batch import BatchBench
from schedlab.workload.store import read_parquet


def run(job: Job) -> Metrics:
    table, scheduler = read_parquet(job.input("workload")), job.scheduler()
    scheduler.unused(table)  # refuses a name that no job has; the report gives its notes
    bench = BatchBench.of(table, job.settings["pools"], job.settings["cpus"])
    schedule = bench.run(scheduler)
    with atomic_write(job.output("schedule")) as draft:
        bench.handed_out(schedule).to_parquet(draft, index=False)
    rows = pd.DataFrame(
        [bench.measure(schedule) | {"seed": bench.seed, "trace": bench.workload.origin.label}]
    )
    return write_rows(job, rows, "log", "mean_wait", "max_wait", "mean_bounded_slowdown", "utilization")
