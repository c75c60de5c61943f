"""Record the expert's trajectories, with ready tasks in one order."""

import pyarrow.parquet as pq

from schedlab.learn.settings import TrajectorySettings
from schedlab.learn.trajectories import collect
from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import world


def run(job: Job) -> Metrics:
    settings, path = TrajectorySettings(**job.settings["trajectories"]), job.output("trajectories")
    collect(*world(job), job.input("model"), settings, str(job.policy), job.seed, path)
    return {"steps": pq.read_metadata(path).num_rows}
