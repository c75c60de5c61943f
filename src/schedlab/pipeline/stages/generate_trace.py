"""Write the synthetic trace, in Alibaba's format."""

from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.workload.synthetic.trace import write_synthetic_trace


def run(job: Job) -> Metrics:
    write_synthetic_trace(job.output("trace"), **job.settings["synthetic"])
    return {"bytes": job.output("trace").stat().st_size}
