"""Time the decisions of every built-in cloud-edge policy."""

from pathlib import Path

from hydra.utils import instantiate

from schedlab.pipeline.jobs.job import Job, Metrics, build_scheduler
from schedlab.pipeline.stages.files import world, write_rows
from schedlab.study.dos.latency import measure_latency
from schedlab.study.dos.scales import DosStudy, LatencySettings


def run(job: Job) -> Metrics:
    settings = job.settings
    rows = measure_latency(
        *world(job),
        dict(zip(settings["models"], map(Path, job.inputs["models"]), strict=True)),
        {name: build_scheduler(described) for name, described in settings["heuristics"].items()},
        DosStudy(**settings["edge_study"]),
        LatencySettings(**settings["latency"]),
        settings["scenario_seed"],
        {
            name: instantiate(entry, _partial_=True, _convert_="all")
            for name, entry in settings["networks"].items()
        },
    )
    return write_rows(job, rows, "{policy} {method} {workflows}", "p50_us")
