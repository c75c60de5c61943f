"""Train the actor-critic expert."""

from schedlab.learn.settings import ExpertSettings
from schedlab.learn.training.expert import train_expert
from schedlab.learn.training.run import TrainingRun
from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import model_metrics, world


def run(job: Job) -> Metrics:
    settings = ExpertSettings(**job.settings["expert"])
    train_expert(settings, TrainingRun(*world(job), job.seed, job.output("model"), job.checkpoints))
    return model_metrics(job.output("model"))
