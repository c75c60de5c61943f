"""Put one cloud-edge policy through each change of the robustness study."""

from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import world, write_rows
from schedlab.study.dos.robustness import RobustnessStudy, evaluate


def run(job: Job) -> Metrics:
    rows = evaluate(*world(job), job.scheduler(), RobustnessStudy(**job.settings["robustness"]), job.seed)
    return write_rows(job, rows, "{change} at load {load:g}", "mean_makespan")
