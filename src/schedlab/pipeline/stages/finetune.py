"""Train a model a little further in each changed world, and judge it there."""

from contextlib import nullcontext

from hydra.utils import instantiate

from schedlab.base.files import atomic_write
from schedlab.learn.settings import FinetuneSettings
from schedlab.pipeline.jobs.gpu import own_gpu
from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.stages.files import world, write_rows
from schedlab.study.dos.finetune import finetune
from schedlab.study.dos.robustness import RobustnessStudy


def run(job: Job) -> Metrics:
    network = instantiate(job.settings.get("network"), _partial_=True, _convert_="all")
    expert = job.input("expert") if network else None
    study, settings = (
        RobustnessStudy(**job.settings["robustness"]),
        FinetuneSettings(**job.settings["finetune"]),
    )
    with own_gpu() if network else nullcontext(), atomic_write(job.output("models")) as draft:
        draft.mkdir()
        rows = finetune(network, job.input("model"), expert, *world(job), study, settings, job.seed, draft)
    return write_rows(job, rows, "{change} at load {load:g}", "mean_makespan")
