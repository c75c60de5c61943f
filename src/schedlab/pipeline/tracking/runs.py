"""Files the jobs' records as MLflow runs. One process at a time does so, whatever nodes the jobs ran on."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from mlflow import MlflowClient
from mlflow.entities import Experiment, Run

from schedlab.base.errors import InputError
from schedlab.base.files import atomic_write
from schedlab.pipeline.jobs.record import Record, job_lock
from schedlab.pipeline.tracking import store
from schedlab.pipeline.tracking.contents import fill_run, milliseconds
from schedlab.pipeline.tracking.tables import save_tables


def file_runs(current: Iterable[Record] = ()) -> list[Run]:
    """File the pending records, and those of `current` that the store lacks. Returns `current`'s runs."""
    current = list(current)
    with _opened(store.own_uri()) as client:
        archives, runs = dict[str, _Archive](), {}
        for record in sorted([*current, *_ended()], key=lambda record: record.started):
            if (name := record.job.experiment) not in archives:
                archives[name] = _Archive(client, _experiment(client, name))
            runs[name, record.id] = archives[name].file(record)
            record.pending_path.unlink(missing_ok=True)
        for archive in archives.values():
            archive.save_tables()
    return [runs[record.job.experiment, record.id] for record in current]


def local_tables() -> dict[str, str]:
    """The page that compares the policies, for each experiment in this folder's store."""
    with _opened(None) as client:
        archives = {found.name: _Archive(client, found) for found in client.search_experiments()}
        return {name: archive.save_tables() for name, archive in archives.items() if archive.runs}


@contextmanager
def _opened(uri: str | None) -> Iterator[MlflowClient]:
    """The store at `uri`, or else this folder's."""
    logging.getLogger("mlflow").setLevel(logging.CRITICAL)  # it logs a traceback with what it raises
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")  # not minutes of silence
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    if not uri:
        store.require_plugins()
    with FileLock(store.MLRUNS / ".lock"):
        try:
            store.separate_artifacts()
            yield MlflowClient(uri or _local_uri())
        except Exception as error:  # MLflow lets those of its database and its storage through
            shown = store.public_uri() if uri else store.LOCAL_URI
            cause = str(error).replace(uri or shown, shown).partition("\n")[0]
            raise InputError(
                f"MLflow at {shown} did not take the runs: {cause}\n"
                "Their results are kept. Run the same command again when it is in order."
            ) from None


def _local_uri() -> str:
    if not store.DATABASE.exists():
        with atomic_write(store.DATABASE) as draft:  # a store whose creation is cut short can never be opened
            MlflowClient(f"sqlite:///{os.path.relpath(draft)}").search_experiments()
    with suppress(OSError):
        Path(store.DATABASE.name).symlink_to(store.DATABASE)  # where MLflow looks by default
    return store.LOCAL_URI


def _ended() -> Iterable[Record]:
    """The pending records of jobs that are over. One that died before it could say so was killed."""
    for path in store.PENDING.glob("*.json"):
        record = Record.load(path)
        if record and record.ended:
            yield record
        elif record:
            with suppress(Timeout), job_lock(record.job).acquire(blocking=False):
                record = Record.load(path) or record  # it may have ended since
                if not record.ended:
                    record.status, record.ended = "KILLED", record.started
                yield record


def _experiment(client: MlflowClient, name: str) -> Experiment:
    if not (experiment := client.get_experiment_by_name(name)):
        location = None if store.own_uri() else f"{store.PLUGIN}:{store.MLRUNS / name}"
        kind = {"mlflow.experimentKind": "custom_model_development"}
        return client.get_experiment(client.create_experiment(name, location, kind))
    if experiment.lifecycle_stage == "deleted":
        client.restore_experiment(experiment.experiment_id)
    return experiment


class _Archive:
    """One experiment's runs, by the id of their record."""

    def __init__(self, client: MlflowClient, experiment: Experiment) -> None:
        self.client, self.id = client, experiment.experiment_id
        self.runs = {run.data.tags["record"]: run for run in self._search([self.id], "tags.record != ''")}

    def save_tables(self) -> str:
        return save_tables(self.client, self.id, self.runs.values())

    def file(self, record: Record) -> Run:
        """Safe to repeat after a crash: a run that was left open is made anew."""
        client, job = self.client, record.job
        if run := self.runs.get(record.id):
            if run.info.status != "RUNNING":
                return run
            for model in client.search_logged_models([self.id], f"source_run_id = '{run.info.run_id}'"):
                client.delete_logged_model(model.model_id)
            client.delete_run(self.runs.pop(record.id).info.run_id)
        sources = {path: run for path, digest in record.read.items() if (run := self._writer(path, digest))}
        stage, *rest = job.name.split("/")
        name = " ".join([*rest, stage] if job.policy else [stage, *rest])  # MLflow cuts a name at its end
        run = client.create_run(self.id, milliseconds(record.started), {"record": record.id}, name)
        fill_run(client, run, record, sources)
        client.set_terminated(run.info.run_id, record.status, milliseconds(record.ended or record.started))
        self.runs[record.id] = client.get_run(run.info.run_id)
        return self.runs[record.id]

    def _writer(self, path: str, digest: str | None) -> Run | None:
        """The latest run that wrote this content at this path."""
        for run in self._candidates(path):
            if path in run.data.tags.get("wrote", "").splitlines() and digest in run.data.tags.values():
                return run
        return None

    def _candidates(self, path: str) -> Iterator[Run]:
        yield from reversed(self.runs.values())
        if "'" not in path:  # a job that studies share may so far be a run of another study only
            everywhere = [experiment.experiment_id for experiment in self.client.search_experiments()]
            yield from self._search(everywhere, f"tags.wrote LIKE '%{path}%'")

    def _search(self, experiments: list[str], condition: str) -> Iterator[Run]:
        token = None
        while True:
            page = self.client.search_runs(experiments, condition, order_by=["start_time"], page_token=token)
            yield from page
            if not (token := page.token):
                return
