"""Records as the pipeline's jobs leave them, without running any."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, chdir
from pathlib import Path
from uuid import uuid4

import pytest
import requests

from schedlab.base.files import checksum
from schedlab.pipeline.jobs.job import Job
from schedlab.pipeline.jobs.record import Record

MODELS = Path(__file__).parents[2] / "samples/models_v1"
CLOCK = itertools.count(1_700_000_000)


class Jobs:
    """Of the experiment `study`, in the current folder."""

    models, makespan = MODELS, "mean_makespan/400 at load 1.1"

    def record(self, stage, policy, settings, inputs, outputs, metrics):
        inputs = {name: [str(path)] for name, path in inputs.items()}
        outputs = {name: str(path) for name, path in outputs.items()}
        job = Job("study", stage, stage, policy, 0, settings, "code", inputs, outputs)
        read = {path: checksum(path) for [path] in inputs.values()}
        wrote = {path: checksum(path) for path in outputs.values()}
        return Record(uuid4().hex, job, next(CLOCK), next(CLOCK), "FINISHED", None, read, wrote, metrics)

    def place(self):
        (folder := Path("data", uuid4().hex)).mkdir(parents=True)
        return folder

    def train(self, stage, policy, settings, **inputs):
        model = shutil.copytree(MODELS / policy, self.place() / "model")
        return self.record(stage, policy, settings, inputs, {"model": model}, {"parameters": 10})

    def evaluate(self, policy, makespan, **inputs):
        (table := self.place() / "edge.csv").write_text(f"makespan\n{makespan}\n")
        stage, metrics = "evaluate" if inputs else "simulate_edge", {self.makespan: makespan}
        return self.record(
            stage, policy, {"edge_study": {"top_load": 1.1}}, inputs, {"table": table}, metrics
        )

    def sweep(self):
        """An expert, its trajectories, `heft`, and for two contexts the training and evaluation of `udc`."""
        expert = self.train("train_expert", "ac", {"expert": {"lr": 0.5}})
        (steps := self.place() / "steps.parquet").write_text("steps")
        collected = self.record("collect", "arrival", {}, expert.job.outputs, {"trajectories": steps}, {})
        records = [expert, collected, self.evaluate("heft", 60.0)]
        trainings = [
            self.train("train_student", "udc", settings, trajectories=steps)
            for settings in ({"model": {"context": context}, "udc": {"kernel": 3}} for context in (10, 20))
        ]
        for training, makespan in zip(trainings, (70.0, 50.0), strict=True):
            records += [training, self.evaluate("udc", makespan, **training.job.outputs)]
        return records


@pytest.fixture(scope="session")
def jobs():
    return Jobs()


@pytest.fixture(scope="session")
def original(tmp_path_factory, jobs):
    """A folder in which the sweep has been filed, and its records."""
    from schedlab.pipeline.tracking.runs import file_runs

    with chdir(folder := tmp_path_factory.mktemp("original")), pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        patch.setattr("schedlab.pipeline.tracking.store.LOCAL_URI", f"sqlite:///{folder}/mlruns/mlflow.db")
        file_runs(records := jobs.sweep())
    return folder.rename(tmp_path_factory.mktemp("moved") / "study"), records


@pytest.fixture
def filed(original, tmp_path, monkeypatch):
    """Works in a copy of that folder, and returns its records."""
    monkeypatch.chdir(folder := shutil.copytree(original[0], tmp_path / "a copy", symlinks=True))
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    # MLflow keeps a store open by its address, so in one process each folder needs its own.
    monkeypatch.setattr("schedlab.pipeline.tracking.store.LOCAL_URI", f"sqlite:///{folder}/mlruns/mlflow.db")
    return original[1]


@pytest.fixture
def start():
    """Starts Python with these arguments, until the test ends."""
    with ExitStack() as stack:

        def start(*arguments, **options):
            options |= {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
            process = stack.enter_context(subprocess.Popen([sys.executable, *arguments], **options))
            stack.callback(os.killpg, process.pid, signal.SIGKILL)
            return process

        yield start


@pytest.fixture
def web(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with requests.Session() as session:
        yield session
