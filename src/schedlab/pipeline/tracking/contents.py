"""What an MLflow run holds: settings, checksums, versions, metrics, curves, artifacts and its sources."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

import pandas as pd
from mlflow import MlflowClient
from mlflow.entities import Dataset, DatasetInput, Metric, Param, Run, RunTag

from schedlab.base.files import checksum
from schedlab.pipeline.jobs.record import Record
from schedlab.pipeline.mlflow_model import write_mlmodel
from schedlab.pipeline.tracking.store import TRAINING_VIEW, own_uri
from schedlab.runtime.model_folder import CURVE

# Inputs and outputs that may be large. A run names them by path and checksum, and holds no copy.
BULK = ("trace", "workload", "jobs", "trajectories", "schedule")
LONGEST_VALUE = 6000  # characters that MLflow takes; `record.json` has them all


class Link(NamedTuple):
    name: str
    run_id: str
    fragment: str  # of its page's address

    @classmethod
    def to(cls, run: Run) -> Self:
        info = run.info
        page = f"#/experiments/{info.experiment_id}/runs/{info.run_id}{TRAINING_VIEW}"
        return cls(info.run_name, info.run_id, page)


def fill_run(client: MlflowClient, run: Run, record: Record, sources: list[Link]) -> None:
    """`sources` are the runs that wrote this one's inputs."""
    job, run_id = record.job, run.info.run_id
    # A job that was run again since has replaced these.
    outputs = {
        name: Path(path)
        for name, path in job.outputs.items()
        if name not in BULK and path in record.wrote and checksum(path) == record.wrote[path]
    }
    params = dict(_flatten(job.settings | {"policy": job.policy, "seed": job.seed}))
    client.log_batch(
        run_id,
        list(_metrics(record, outputs.get("model"))),
        [Param(key, value) for key, value in params.items()],
        [RunTag(key, value) for key, value in _tags(record, sources).items()],
    )
    datasets = [
        DatasetInput(Dataset(path, (record.read[path] or "")[:32], "local", json.dumps({"uri": path})))
        for name in BULK
        for path in job.inputs.get(name, [])
    ]
    if datasets:
        client.log_inputs(run_id, datasets)
    if own_uri():
        with TemporaryDirectory() as scratch:
            _gather(Path(scratch), record, outputs)
            client.log_artifacts(run_id, scratch)
    else:
        shutil.rmtree(run.info.artifact_uri, ignore_errors=True)
        _gather(Path(run.info.artifact_uri), record, outputs)


def _flatten(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if isinstance(value, dict) and key not in ("platform", "pools", "heuristics", "drawn"):
            yield from _flatten(value, f"{prefix}{key}.")
        elif value is not None or prefix:
            yield _key(prefix + key), (value if isinstance(value, str) else json.dumps(value))[:LONGEST_VALUE]


def _metrics(record: Record, model: Path | None) -> Iterator[Metric]:
    time = round(1000 * record.started)
    yield from (Metric(_key(key), value, time, 0) for key, value in record.metrics.items())
    if model:
        for step, key, value in pd.read_csv(model / CURVE)[["step", "metric", "value"]].to_numpy():
            yield Metric(_key(key), float(value), time, int(step))


def _tags(record: Record, sources: list[Link]) -> dict[str, str]:
    job = record.job
    files = {f"input.{name}": record.read[paths[0]] for name, paths in job.inputs.items() if len(paths) == 1}
    files |= {f"output.{name}": record.wrote.get(path) for name, path in job.outputs.items()}
    lines = [f"Failed: {record.error}"] if record.error else []
    if sources:
        shown = ", ".join(f"[{source.name}]({source.fragment})" for source in sources[:40])
        lines.append(f"Made from {shown}{' and more' * (len(sources) > 40)}.")
    tags = {
        "stage": job.stage,
        "code_fingerprint": job.code,
        "mlflow.source.name": job.module,
        "mlflow.source.git.commit": record.versions.get("commit"),
        "mlflow.note.content": "\n\n".join(lines)[:LONGEST_VALUE],
    }
    tags |= {f"sha256.{name}": digest for name, digest in files.items()}
    tags |= {f"version.{name}": version for name, version in record.versions.items() if name != "commit"}
    return {key: value for key, value in tags.items() if value}


def _gather(folder: Path, record: Record, outputs: dict[str, Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "record.json").write_text(json.dumps(asdict(record), indent=1))
    if (log := Path(record.job.log)).is_file():
        shutil.copy(log, folder / "job.log")
    for name, path in outputs.items():
        if path.is_dir():
            shutil.copytree(path, folder / name, copy_function=_link, ignore=shutil.ignore_patterns(".*"))
        else:
            _link(path, folder / path.name)
    if "model" in outputs:
        write_mlmodel(folder / "model")


def _link(source: str | Path, target: str | Path) -> None:
    """A second name for the same bytes. It outlives the first, as outputs are replaced and never edited."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


def _key(text: str) -> str:
    return re.sub(r"[^\w./ -]", "_", text)
