"""Fetch the published trace into `data/raw/`, once for all experiments."""

import os

from schedlab.base.files import atomic_write, checksum
from schedlab.pipeline.jobs.job import DATA, Job, Metrics
from schedlab.workload.readers.download import download


def run(job: Job) -> Metrics:
    # The output is a link, because Snakemake deletes a job's outputs before it runs the job again.
    link = job.output("trace")
    kept, sha256 = DATA / "raw" / link.name, job.settings["download"]["sha256"].lower()
    if kept.exists() and checksum(kept) != sha256:  # another file of that name, which may be the user's
        kept = kept.parent / sha256[:16] / link.name
    download(**job.settings["download"], path=kept)
    with atomic_write(link) as draft:
        draft.symlink_to(os.path.relpath(kept.resolve(), link.parent.resolve()))
    return {"bytes": kept.stat().st_size}
