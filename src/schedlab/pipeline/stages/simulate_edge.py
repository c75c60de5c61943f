"""Put one cloud-edge policy, a heuristic or a trained model, through the scenarios of the DOS study."""

from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import world, write_rows
from schedlab.study.dos.scales import DosStudy, evaluate


def run(job: Job) -> Metrics:
    rows = evaluate(*world(job), job.scheduler(), DosStudy(**job.settings["edge_study"]), job.seed)
    return write_rows(job, rows, "{workflows} at load {load:g}", "mean_makespan", "p99_makespan")
