import os
import site
import subprocess
import sys
import venv

import pytest

from schedlab.base.project import PROJECT

pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_runs_the_study_in_an_empty_folder(source, tmp_path):
    requirement = f"git+{PROJECT.as_uri()}"
    if source == "wheel":
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, PROJECT], check=True
        )
        [requirement] = tmp_path.glob("*.whl")
    venv.create(environment := tmp_path / "the environment", with_pip=True)
    variables = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    install = [environment / "bin/python", "-m", "pip", "install", "-q", "--no-deps", requirement]
    subprocess.run(install, env=variables, check=True)
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(site.getsitepackages()[0])  # spares installing them again
    before = files_in(environment)

    (folder := tmp_path / "my study").mkdir()
    command = [environment / "bin/schedlab", "run", "--config", "experiment=smoke"]
    subprocess.run(command, cwd=folder, env=variables, check=True)
    assert (folder / "data/smoke/report.html").exists() and (folder / "mlruns/mlflow.db").exists()
    assert files_in(environment) == before
