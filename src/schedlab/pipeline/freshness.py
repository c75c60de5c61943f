"""Which jobs are out of date. Contents decide, never times, and nothing in `.snakemake/` is needed."""

from collections.abc import Collection, Iterable
from functools import cache

from schedlab.pipeline.job import Job
from schedlab.pipeline.record import Record, checksum, record_path


def stale_jobs(jobs: Iterable[Job], given: Collection[str]) -> list[Job]:
    """`jobs` each follow those that they read. `given` are the user's files.

    A job is up to date if its last success had the same settings and code, read what up-to-date jobs wrote,
    and wrote what is there now.
    """
    on_disk = cache(checksum)
    current, stale = {path: on_disk(path) for path in given}, []
    for job in jobs:
        path = record_path(job.experiment, job.name)
        record = Record.load(path)
        if (
            record
            and (record.job.settings, record.job.code) == (job.settings, job.code)
            and record.read.items() <= current.items()
            and all(on_disk(output) == digest for output, digest in record.wrote.items())
        ):
            current |= record.wrote | {str(path): on_disk(path)}
        else:
            stale.append(job)
    return stale
