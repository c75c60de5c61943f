"""Fetch the published trace into `data/raw/`, once for all experiments."""

import os
from pathlib import Path

from schedlab.base.files import atomic_write
from schedlab.pipeline.job import Job, Metrics
from schedlab.workload.readers.download import download


def run(job: Job) -> Metrics:
    # The output is a link, because Snakemake deletes a job's outputs before it runs the job again.
    link = job.output("trace")
    kept = Path("data", "raw", link.name)
    download(**job.settings["download"], path=kept)
    with atomic_write(link) as draft:
        draft.symlink_to(os.path.relpath(kept.resolve(), link.parent.resolve()))
    return {"bytes": kept.stat().st_size}
