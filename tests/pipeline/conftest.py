import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from filelock import FileLock

from schedlab.base.project import PROJECT

# The smoke experiment, with fewer policies, and with a user's policy and log.
STUDY = {
    "experiment": "smoke",
    "policies": "{batch: [prioris, fcfs], edge: [peft, greedy, ac, udc, dt], log: [fcfs, easy]}",
    "policy": "mine.py:EdgeFirst",
    "batch_log": "log.swf",
}


@dataclass
class Folder:
    """Where a user runs Snakemake."""

    path: Path
    config: dict = field(default_factory=lambda: {"experiment": "smoke"})
    project: Path = PROJECT
    env: dict = field(default_factory=dict)

    @property
    def data(self):
        return self.path / "data" / "smoke"

    def start(self, *arguments, popen=None, **config):
        settings = [f"{key}={value}" for key, value in (self.config | config).items()]
        command = [sys.executable, "-P", "-m", "snakemake", *arguments, "-s", self.project / "Snakefile"]
        return subprocess.Popen(
            [*command, "--config", *settings],
            cwd=self.path,
            env=self.environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **popen or {},
        )

    def environment(self):
        usual = {key: value for key, value in os.environ.items() if key != "MLFLOW_TRACKING_URI"}
        return usual | {"PYTHONPATH": str(self.project / "src"), "no_proxy": "127.0.0.1"} | self.env

    def run(self, *arguments, fails=False, **config):
        process = self.start(*arguments, **config)
        output = process.communicate()[0]
        assert bool(process.returncode) == fails, output
        assert "Traceback" not in output
        return output

    def would_run(self, *arguments, **config):
        """The names of the jobs in a dry run."""
        return set(self.dry_run(*arguments, **config))

    def dry_run(self, *arguments, **config):
        """The same, with a name once for each point of a sweep that has a job of its own."""
        return re.findall(r"> data/\.store/\w+/logs/(\S+)\.log", self.run(*arguments, "-n", "-p", **config))

    def stored(self, path):
        """Where the store has a file of the study's folder."""
        [key] = {
            key for key in (self.data / ".keys").read_text().split() if self.in_store(key, path).exists()
        }
        return self.in_store(key, path)

    def in_store(self, key, path):
        return self.path / "data" / ".store" / key / path

    def python(self, code):
        options = {"cwd": self.path, "env": self.environment(), "stdout": subprocess.PIPE, "text": True}
        return subprocess.run([sys.executable, "-c", code], check=True, **options).stdout.strip()

    def records(self):
        """Of each job's last success, by its name."""
        root = self.data / "records"
        return {
            str(path.relative_to(root))[:-5]: json.loads(path.read_text()) for path in root.rglob("*.json")
        }

    def tables(self):
        """Those without measured times."""
        return {
            name: (self.data / "results" / f"{name}.csv").read_text() for name in ("batch", "edge", "load")
        }

    def runs(self, uri=None):
        """The jobs' MLflow runs, oldest first."""
        from mlflow import MlflowClient

        client = MlflowClient(uri or f"sqlite:///{self.path}/mlruns/mlflow.db")
        experiment = client.get_experiment_by_name("smoke").experiment_id
        return client.search_runs([experiment], order_by=["start_time ASC"])

    def edit_code(self, module, old, new):
        """In a copy of the project, which this folder runs from now on."""
        if self.project == PROJECT:
            self.project = self.path.parent / "project"
            for name in ("src", "conf", "workflow", "profiles"):
                shutil.copytree(PROJECT / name, self.project / name)
            shutil.copy(PROJECT / "Snakefile", self.project)
        path = self.project / "src" / "schedlab" / module
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    @staticmethod
    def wait_for(condition, process):
        while not (found := condition()):
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.02)
        return found


def with_own_files(path):
    path.mkdir(exist_ok=True)
    shutil.copy(PROJECT / "examples" / "edge_first.py", path / "beside.py")
    (path / "lib").mkdir(exist_ok=True)
    (path / "lib/far.py").touch()
    (path / "mine.py").write_text(
        "import sys\nsys.path.append('lib')\nimport far\nfrom beside import EdgeFirst\n"
    )
    jobs = (f"{n} {40 * n} 0 {20 + n * 37 % 300} {1 + n % 7} -1 -1 -1 400" + " 1" * 9 for n in range(1, 80))
    (path / "log.swf").write_text("\n".join(["; MaxProcs: 16", *jobs, ""]))
    return Folder(path, STUDY)


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "study").mkdir()
    return Folder(tmp_path / "study")


@pytest.fixture
def unstarted(tmp_path):
    return with_own_files(tmp_path / "study")


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The study, run once on two cores for all workers. Not to be changed."""
    base = tmp_path_factory.getbasetemp()
    path = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "finished"
    with FileLock(path.with_suffix(".lock")):
        if not (path / "data" / "smoke" / "report.html").exists():
            with_own_files(path).run("--cores=2")
    return Folder(path, STUDY)


@pytest.fixture
def study(finished, tmp_path):
    """A copy of the finished study, in another place."""
    shutil.copytree(finished.path, tmp_path / "copied study", symlinks=True)
    return Folder(tmp_path / "copied study", STUDY)
