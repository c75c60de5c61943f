"""Runs the job on standard input, and records how it went. Every rule's command is this module."""

import hashlib
import json
import os
import platform
import shutil
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from importlib import import_module, metadata
from uuid import uuid4

from schedlab.base.errors import InputError
from schedlab.pipeline.job import Job
from schedlab.pipeline.record import DATA, Record, checksum, job_lock, record_path

PACKAGES = (
    "schedlab numpy pandas pyarrow numba scipy scikit-learn torch pytorch-lightning onnxruntime "
    "snakemake hydra-core mlflow"
)


def execute(job: Job, commit: str | None = None) -> bool:
    """Whether the job succeeded."""
    with job_lock(job):  # waits for the same job of a run that was killed, should that have outlived it
        record = Record(uuid4().hex, job, time.time(), versions=_versions(commit))
        record.read = {path: checksum(path) for paths in job.inputs.values() for path in paths}
        record.save(record.pending_path)
        try:
            _run_stage(record)
        except (InputError, OSError) as error:
            record.error = str(error)
        except Exception as error:
            traceback.print_exc()
            record.error = f"{type(error).__name__}: {error}"
        record.ended, record.status = time.time(), "FINISHED" if record.error is None else "FAILED"
        print(f"{job.name}: {record.error or 'done'} ({record.ended - record.started:.1f} s)", flush=True)
        record.save(record.pending_path)
        if record.error is None:  # last, for this is what makes the job up to date
            record.save(record_path(job.experiment, job.name))
    return record.error is None


def _run_stage(record: Record) -> None:
    job = record.job
    # A checkpoint serves only the very same training.
    identity = hashlib.sha256(json.dumps([job.settings, job.code, record.read]).encode()).hexdigest()[:16]
    checkpoints = DATA / job.experiment / ".checkpoints" / job.name / identity
    if checkpoints.exists():
        print(f"{job.name}: resuming from {checkpoints}", flush=True)
    record.metrics = import_module(job.module).run(replace(job, checkpoints=checkpoints))
    record.wrote = {path: checksum(path) for path in job.outputs.values()}
    shutil.rmtree(checkpoints.parent, ignore_errors=True)


def _versions(commit: str | None) -> dict[str, str]:
    versions = {"python": platform.python_version()} | ({"commit": commit} if commit else {})
    for name in PACKAGES.split():
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


if __name__ == "__main__":
    os.environ["NUMBA_NUM_THREADS"] = os.environ.get("OMP_NUM_THREADS", "1")  # which Snakemake sets
    order = json.load(sys.stdin)
    sys.exit(not execute(Job(**order["job"]), order["commit"]))
