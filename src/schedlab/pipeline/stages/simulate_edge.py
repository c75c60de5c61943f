"""Put one cloud-edge policy, a heuristic or a trained model, through the scenarios of the DOS study."""

from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import world, write_rows
from schedlab.study.benches.edge import EdgeBench
from schedlab.study.dos.scales import DosStudy, evaluate
from schedlab.study.unseen import require_unseen
from schedlab.workload.scenario import EVALUATION


def run(job: Job) -> Metrics:
    table, platform = world(job)
    if job.given:  # the user's own model, which may have been trained on any trace
        require_unseen(EdgeBench.of(table, platform).trace(*EVALUATION).workload, job.input("model"))
    rows = evaluate(table, platform, job.scheduler(), DosStudy(**job.settings["edge_study"]), job.seed)
    return write_rows(job, rows, "{workflows} at load {load:g}", "mean_makespan", "p99_makespan")
