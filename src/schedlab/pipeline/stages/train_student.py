"""Distil the expert's trajectories into UDC or the Decision Transformer."""

from hydra.utils import instantiate

from schedlab.learn.settings import ModelSettings
from schedlab.learn.training.distill import distill
from schedlab.learn.training.run import TrainingRun
from schedlab.pipeline.jobs.gpu import own_gpu
from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import model_metrics, world


def run(job: Job) -> Metrics:
    settings, folder = job.settings, job.output("model")
    network = instantiate(settings[settings["network"]], _partial_=True, _convert_="all")
    model = ModelSettings(**settings["model"])
    with own_gpu():
        training = TrainingRun(*world(job), job.seed, folder, job.checkpoints)
        distill(network, model, job.input("trajectories"), str(job.policy), training)
    return model_metrics(folder)
