"""What an MLflow run holds: settings, checksums, versions, metrics, models, artifacts and its sources."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from mlflow import MlflowClient
from mlflow.entities import (
    Dataset,
    DatasetInput,
    LoggedModelInput,
    LoggedModelOutput,
    Metric,
    Param,
    Run,
    RunTag,
)

from schedlab.base.errors import InputError
from schedlab.base.files import checksum
from schedlab.pipeline.jobs.record import Record
from schedlab.pipeline.mlflow_model import write_mlmodel
from schedlab.pipeline.tracking.store import TRAINING_VIEW
from schedlab.runtime.model_folder import CARD, CURVE, read_card

# Inputs and outputs that may be large. A run names them by path and checksum, and holds no copy.
BULK = ("trace", "workload", "jobs", "trajectories", "schedule")
LONGEST_VALUE = 6000  # characters that MLflow takes; `record.json` has them all


def page_of(run: Run) -> str:
    """The fragment of its address."""
    return f"#/experiments/{run.info.experiment_id}/runs/{run.info.run_id}{TRAINING_VIEW}"


def milliseconds(seconds: float) -> int:
    return round(1000 * seconds)


def fill_run(client: MlflowClient, run: Run, record: Record, sources: dict[str, Run]) -> None:
    """`sources` are the runs that wrote this one's inputs, by path."""
    job, run_id, params = record.job, run.info.run_id, _params(record, sources)
    with TemporaryDirectory() as scratch:
        folder = _gather(Path(scratch), record)
        made = [_log_model(client, run, card.parent, params) for card in sorted(folder.rglob(CARD))]
        client.log_artifacts(run_id, scratch)  # a model too, for `runs:/ID/model`
        curve = pd.read_csv(path).to_dict("records") if (path := folder / "model" / CURVE).exists() else []
    trained = [sources[path].outputs for path in job.inputs.get("model", []) if path in sources]
    used = [model.model_id for outputs in filter(None, trained) for model in outputs.model_outputs]
    measured = made or used  # the results are a model's too, unless they are of several
    of_model = {"model_id": measured[0] if len(measured) == 1 else None}
    time = milliseconds(record.started)
    client.log_batch(
        run_id,
        [Metric(_key(key), value, time, 0, **of_model) for key, value in record.metrics.items()]
        + [Metric(_key(point["metric"]), point["value"], time, int(point["step"])) for point in curve],
        [Param(key, value) for key, value in params.items()],
        [RunTag(key, value) for key, value in _tags(record, sources).items()],
    )
    datasets = [
        DatasetInput(Dataset(path, (record.read[path] or "")[:32], "local", json.dumps({"uri": path})))
        for name in BULK
        for path in job.inputs.get(name, [])
    ]
    if datasets or used:
        client.log_inputs(run_id, datasets, [LoggedModelInput(model) for model in used])
    if made:
        client.log_outputs(run_id, [LoggedModelOutput(model, step=0) for model in made])


def _params(record: Record, sources: dict[str, Run]) -> dict[str, str]:
    """A policy's job also holds the settings of all that its inputs were made from."""
    job, params = record.job, dict[str, str]()
    for source in sorted(sources.values(), key=lambda run: run.info.start_time) if job.policy else ():
        params |= source.data.params
    for path in job.inputs.get("model", []):
        if path not in sources and checksum(path) == record.read[path]:  # a user's own model
            with suppress(InputError):  # the job has failed, and says why
                params |= _flatten(read_card(Path(path)).settings)
    return params | dict(_flatten(job.settings | {"policy": job.policy, "seed": job.seed}))


def _flatten(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if isinstance(value, dict) and key not in ("platform", "pools", "heuristics", "drawn"):
            yield from _flatten(value, f"{prefix}{key}.")
        elif value is not None or prefix:
            yield _key(prefix + key), (value if isinstance(value, str) else json.dumps(value))[:LONGEST_VALUE]


def _tags(record: Record, sources: dict[str, Run]) -> dict[str, str]:
    job = record.job
    files = {f"input.{name}": record.read[paths[0]] for name, paths in job.inputs.items() if len(paths) == 1}
    files |= {f"output.{name}": record.wrote.get(path) for name, path in job.outputs.items()}
    lines = [f"Failed: {record.error}"] if record.error else []
    if links := list(dict.fromkeys(f"[{run.info.run_name}]({page_of(run)})" for run in sources.values())):
        lines.append(f"Made from {', '.join(links[:40])}{' and more' * (len(links) > 40)}.")
    tags = {
        "stage": job.stage,
        "wrote": "\n".join(record.wrote),
        "code_fingerprint": job.code,
        "mlflow.source.name": job.module,
        "mlflow.source.git.commit": record.versions.get("commit"),
        "mlflow.note.content": "\n\n".join(lines)[:LONGEST_VALUE],
    }
    tags |= {f"sha256.{name}": digest for name, digest in files.items()}
    tags |= {f"version.{name}": version for name, version in record.versions.items() if name != "commit"}
    return {key: value for key, value in tags.items() if value}


def _gather(folder: Path, record: Record) -> Path:
    """Copy the job's record, its log, and those of its outputs that are still as it wrote them."""
    (folder / "record.json").write_text(json.dumps(asdict(record), indent=1))
    if (log := Path(record.job.log)).is_file():
        shutil.copyfile(log, folder / "job.log")
    for name, path in record.job.outputs.items():
        if name in BULK or path not in record.wrote or checksum(path) != record.wrote[path]:
            continue
        if Path(path).is_dir():
            shutil.copytree(path, folder / name, ignore=shutil.ignore_patterns(".*"))
        else:
            shutil.copyfile(path, folder / Path(path).name)
    return folder


def _log_model(client: MlflowClient, run: Run, folder: Path, params: dict[str, str]) -> str:
    """Returns its id. A fine-tuning has a folder for each change."""
    change = [folder.name] * (folder.name != "model")
    name = re.sub(r"[^\w= -]", "_", " ".join([params["policy"], f"seed={params['seed']}", *change]))
    model = client.create_logged_model(run.info.experiment_id, name, run.info.run_id, params=params)
    write_mlmodel(folder, run.info.run_id, model.model_id)
    client.log_model_artifacts(model.model_id, str(folder))
    return client.finalize_logged_model(model.model_id, "READY").model_id


def _key(text: str) -> str:
    return re.sub(r"[^\w./ -]", "_", text)
