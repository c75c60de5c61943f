"""Draw the synthetic HPC jobs of the PRIORIS study."""

from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.workload.hpc_jobs import HpcJobs, generate
from schedlab.workload.store import write_table


def run(job: Job) -> Metrics:
    jobs = generate(HpcJobs(**job.settings["hpc_jobs"]), job.seed)
    write_table(jobs, job.output("jobs"))
    return {"jobs": len(jobs), "total_runtime": float(jobs["runtime"].sum())}
