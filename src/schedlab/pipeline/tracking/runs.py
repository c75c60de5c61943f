"""Files the jobs' records as MLflow runs. One process at a time does so, whatever nodes the jobs ran on."""

import logging
import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from mlflow import MlflowClient
from mlflow.entities import Run

from schedlab.base.errors import InputError
from schedlab.base.files import atomic_write
from schedlab.pipeline.jobs.record import Record, job_lock
from schedlab.pipeline.tracking.contents import Link, fill_run
from schedlab.pipeline.tracking.store import DATABASE, LOCAL_URI, MLRUNS, PENDING, own_uri, public_uri

RECORD_TAG, GROUP_TAG = "record", "group"


def file_runs(current: Iterable[Record] = ()) -> dict[str, Link]:
    """File the pending records, and those of `current` that the store lacks. Returns runs by record id."""
    logging.getLogger("mlflow").setLevel(logging.ERROR)
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")  # not minutes of silence
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    with FileLock(MLRUNS / ".lock"):
        records = {record.id: record for record in [*current, *_ended()]}
        try:
            client, shelves, links = _client(), dict[str, _Shelf](), {}
            for record in sorted(records.values(), key=lambda record: record.started):
                if (name := record.job.experiment) not in shelves:
                    shelves[name] = _Shelf(client, name)
                links[record.id] = shelves[name].file(record)
                record.pending_path.unlink(missing_ok=True)
        except Exception as error:  # MLflow lets those of its database and its storage through
            cause = str(error).replace(own_uri() or LOCAL_URI, public_uri()).partition("\n")[0]
            raise InputError(
                f"MLflow at {public_uri()} did not take the runs: {cause}\n"
                "Their results are kept. Run the same command again when it is in order."
            ) from None
    return links


def _ended() -> Iterable[Record]:
    """The pending records of jobs that are over. One that died before it could say so was killed."""
    for path in PENDING.glob("*.json"):
        record = Record.load(path)
        if record and record.ended:
            yield record
        elif record:
            with suppress(Timeout), job_lock(record.job).acquire(blocking=False):
                record = Record.load(path) or record  # it may have ended since
                if not record.ended:
                    record.status, record.ended = "KILLED", record.started
                yield record


def _client() -> MlflowClient:
    if own_uri():
        return MlflowClient(own_uri())
    if not DATABASE.exists():
        with atomic_write(DATABASE) as draft:  # a store whose creation is cut short can never be opened
            MlflowClient(f"sqlite:///{os.path.relpath(draft)}").search_experiments()
    with suppress(OSError):
        Path(DATABASE.name).symlink_to(DATABASE)  # where MLflow looks by default
    return MlflowClient(LOCAL_URI)


class _Shelf:
    """One MLflow experiment. Its runs stand under a parent for each stage."""

    def __init__(self, client: MlflowClient, name: str) -> None:
        self.client, experiment = client, client.get_experiment_by_name(name)
        self.id = experiment.experiment_id if experiment else client.create_experiment(name)
        if experiment and experiment.lifecycle_stage == "deleted":
            client.restore_experiment(self.id)
        if not own_uri():  # MLflow makes the path absolute, and the folder could then not be moved
            with closing(sqlite3.connect(DATABASE)) as database, database:
                update = "UPDATE experiments SET artifact_location = ? WHERE experiment_id = ?"
                database.execute(update, (str(MLRUNS / name), self.id))
        self.runs: dict[str, Run] = {}  # by the id of their record; parents by their stage
        self.writers: dict[str, Link] = {}  # the latest run to have written each path
        for run in self._all_runs():
            self._note(run)

    def _all_runs(self) -> Iterable[Run]:
        token = None
        while True:
            page = self.client.search_runs([self.id], order_by=["start_time ASC"], page_token=token)
            yield from page
            if not (token := page.token):
                return

    def _note(self, run: Run) -> None:
        tags = run.data.tags
        self.runs[tags.get(RECORD_TAG) or tags.get(GROUP_TAG, "")] = run
        if "wrote" in tags:
            self.writers |= dict.fromkeys(tags["wrote"].splitlines(), Link.to(run))

    def file(self, record: Record) -> Link:
        """Safe to repeat after a crash: a run that was left open is completed."""
        job, run = record.job, self.runs.get(record.id)
        if run and run.info.status != "RUNNING":
            return Link.to(run)
        tags = {
            RECORD_TAG: record.id,
            "mlflow.parentRunId": self._parent(record),
            "wrote": "\n".join(record.wrote),
        }
        name = job.name.replace("/", " ")
        run = run or self.client.create_run(self.id, _ms(record.started), tags, name)
        sources = [self.writers[path] for path in record.read if path in self.writers]
        fill_run(self.client, run, record, list(dict.fromkeys(sources)))
        self.client.set_terminated(run.info.run_id, record.status, _ms(record.ended or record.started))
        self._note(run)
        return Link.to(run)

    def _parent(self, record: Record) -> str:
        stage, time = record.job.stage, _ms(record.started)
        run = self.runs.get(stage) or self.client.create_run(self.id, time, {GROUP_TAG: stage}, stage)
        if run.info.status == "RUNNING":
            self.client.set_terminated(run.info.run_id, "FINISHED", time)
            self._note(self.client.get_run(run.info.run_id))
        return run.info.run_id


def _ms(seconds: float) -> int:
    return round(1000 * seconds)
