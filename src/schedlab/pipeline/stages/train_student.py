"""Distil the expert's trajectories into UDC or the Decision Transformer."""

from pkgutil import resolve_name

from schedlab.learn.settings import DtSettings, ModelSettings, UdcSettings
from schedlab.learn.training.distill import distill
from schedlab.pipeline.gpu import own_gpu
from schedlab.pipeline.job import Job, Metrics
from schedlab.pipeline.stages.files import model_metrics, world


def run(job: Job) -> Metrics:
    settings, folder = job.settings, job.output("model")
    architecture = UdcSettings(**settings["udc"]) if "udc" in settings else DtSettings(**settings["dt"])
    student = resolve_name(settings["network"]), architecture, ModelSettings(**settings["model"])
    with own_gpu():
        distill(
            *student,
            job.input("trajectories"),
            *world(job),
            str(job.policy),
            job.seed,
            folder,
            job.checkpoints,
        )
    return model_metrics(folder)
