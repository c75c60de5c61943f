"""Train `dos_plus`, which chooses order and placement."""

from schedlab.learn.settings import DosPlusSettings
from schedlab.learn.training.dos_plus import train_dos_plus
from schedlab.learn.training.run import TrainingRun
from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import model_metrics, world


def run(job: Job) -> Metrics:
    settings = DosPlusSettings(**job.settings["dos_plus"])
    train_dos_plus(settings, TrainingRun(*world(job), job.seed, job.output("model"), job.checkpoints))
    return model_metrics(job.output("model"))
