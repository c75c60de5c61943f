"""Put one batch policy through the scenarios of the PRIORIS study."""

from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import write_rows
from schedlab.study.prioris import PriorisStudy, evaluate
from schedlab.workload.store import read_parquet


def run(job: Job) -> Metrics:
    study = PriorisStudy(**job.settings["batch_study"])
    rows = evaluate(read_parquet(job.input("jobs")), job.scheduler(), study, job.seed)
    return write_rows(job, rows, "{scenario}", "makespan", "mean_wait", "failures", "dependency_violations")
