"""Runs the job on standard input, and records how it went. Every rule's command is this module."""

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
from pathlib import Path
from uuid import uuid4

from schedlab.base.errors import InputError
from schedlab.base.files import PARTIAL, checksum
from schedlab.base.fingerprint import forget
from schedlab.base.user_code import code_digest
from schedlab.pipeline.jobs.job import Job
from schedlab.pipeline.jobs.record import Record, job_lock

PACKAGES = (
    "schedlab numpy pandas pyarrow numba scipy scikit-learn torch pytorch-lightning onnxruntime "
    "snakemake hydra-core mlflow"
)


def execute(job: Job, commit: str | None = None) -> bool:
    """Whether the job succeeded."""
    with job_lock(job):  # waits for the same job of a run that was killed, should that have outlived it
        for draft in list(job.folder.rglob(f"{PARTIAL}*")):
            shutil.rmtree(draft, ignore_errors=True)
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
        if record.error is None:  # last, for a job without its record is not done
            record.save(Path(job.record))
    return record.error is None


def _run_stage(record: Record) -> None:
    job, checkpoints = record.job, record.job.folder / ".checkpoints"
    _require_unchanged(job, record.read)
    if checkpoints.exists():
        print(f"{job.name}: resuming from {checkpoints}", flush=True)
    record.metrics = import_module(job.module).run(replace(job, checkpoints=checkpoints))
    record.wrote = {path: checksum(path) for path in job.outputs.values()}
    shutil.rmtree(checkpoints, ignore_errors=True)
    _require_unchanged(job, {path: checksum(path) for path in job.given})


def _require_unchanged(job: Job, checksums: dict[str, str | None]) -> None:
    """Or outputs would be stored, for good, under the key of something that did not make them."""
    forget()
    if code_digest(*job.loads) != job.code or not job.given.items() <= checksums.items():
        raise InputError("the code or a file of this job has changed since the run began. Run it again.")


def _versions(commit: str | None) -> dict[str, str]:
    versions = {"python": platform.python_version()} | ({"commit": commit} if commit else {})
    for name in PACKAGES.split():
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


if __name__ == "__main__":
    os.environ["NUMBA_NUM_THREADS"] = os.environ.get("OMP_NUM_THREADS", "1")  # which Snakemake sets
    sys.path.append(str(Path.cwd()))  # last, so that the user's modules hide no others
    order = json.load(sys.stdin)
    try:
        sys.exit(not execute(Job(**order["job"]), order["commit"]))
    except OSError as error:  # not even a record could be written
        sys.exit(str(error))
