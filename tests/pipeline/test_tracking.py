import hashlib
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, build_opener

import pandas as pd
import pytest

from schedlab.pipeline.tracking.ui import choose_port

pytestmark = pytest.mark.slow
UDC = "train_student udc seed=0"


def by_name(runs):
    return {run.info.run_name: run for run in runs if "record" in run.data.tags}


def fetch(url):
    with suppress(OSError), build_opener(ProxyHandler({})).open(url) as response:
        return response.read()


@contextmanager
def serving(folder, *command):
    options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(
        [sys.executable, *command], cwd=folder.path, env=folder.environment(), **options
    ) as server:
        try:
            yield server
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def test_every_job_is_a_finished_run_under_its_stage(finished):
    runs = finished.runs()
    names = {run.info.run_id: run.info.run_name for run in runs}
    assert set(by_name(runs)) == {name.replace("/", " ") for name in finished.records()}
    for name, run in by_name(runs).items():
        assert run.info.status == "FINISHED" and run.data.metrics
        assert names[run.data.tags["mlflow.parentRunId"]] == name.split()[0]


def test_the_report_leads_to_an_evaluation_and_that_back_to_the_trace(finished):
    runs = {run.info.run_id: run for run in finished.runs()}
    listed = pd.read_csv(finished.data / "runs.csv").set_index("name").loc["evaluate udc seed=0"]
    assert listed["url"] in (finished.data / "report.html").read_text()
    reached, pending = set(), [listed["run_id"]]
    while pending:
        run = runs[pending.pop()]
        reached.add(run.data.tags["stage"])
        pending += re.findall(r"/runs/(\w+)", run.data.tags.get("mlflow.note.content", ""))
    assert reached == {"evaluate", "train_student", "collect", "train_expert", "extract", "generate_trace"}


def test_a_run_has_its_settings_checksums_versions_and_curve(finished):
    from mlflow import MlflowClient

    run = by_name(finished.runs())[UDC]
    assert run.data.params.items() >= {"udc.kernel": "6", "model.width": "32", "seed": "0"}.items()
    trajectories = (finished.data / "trajectories/arrival/seed=0.parquet").read_bytes()
    assert run.data.tags["sha256.input.trajectories"] == hashlib.sha256(trajectories).hexdigest()
    assert run.data.tags["version.pandas"] == pd.__version__ and run.data.tags["code_fingerprint"]
    history = MlflowClient(f"sqlite:///{finished.path}/mlflow.db").get_metric_history(run.info.run_id, "loss")
    curve = pd.read_csv(finished.data / "models/udc/seed=0/curve.csv").query("metric == 'loss'")
    assert [point.value for point in history] == pytest.approx(curve["value"].tolist())


def test_the_store_holds_no_second_copy_of_an_output(finished):
    own = ("record.json", "job.log", "MLmodel")
    artifacts = [path for path in finished.path.glob("mlruns/smoke/**/*") if path.is_file()]
    outputs = {path.stat().st_ino for path in finished.data.rglob("*")}
    assert {path.suffix for path in artifacts} >= {".onnx", ".csv", ".html"}
    assert all(path.stat().st_ino in outputs for path in artifacts if path.name not in own)


def test_a_copied_folder_is_browsed_and_its_models_load(study):
    run = by_name(study.runs())[UDC]
    assert not os.path.isabs(run.info.artifact_uri)  # noqa: PTH117
    with serving(study, "-c", "from schedlab.pipeline.tracking.ui import serve; serve(None)") as ui:
        address = re.search(r"http://127\.0\.0\.1:\d+", ui.stdout.readline())[0]
        assert f"smoke: {address}/#/experiments/{run.info.experiment_id}/runs?" in ui.stdout.readline()
        url = f"{address}/get-artifact?path=model/model.json&run_uuid={run.info.run_id}"
        assert json.loads(study.wait_for(lambda: fetch(url), ui))["policy"] == "udc"
    same = study.python(
        f"""
import schedlab, mlflow
table = schedlab.read("data/smoke/workload.parquet").query("submit < submit.median()")
schedule = mlflow.pyfunc.load_model("runs:/{run.info.run_id}/model").predict(table)
print(schedule.equals(schedlab.simulate(table, "data/smoke/models/udc/seed=0")))
"""
    )
    assert same == "True"


def test_a_server_gets_the_runs_once_it_is_up(study, empty):
    port = choose_port(0)
    study.env["MLFLOW_TRACKING_URI"] = uri = f"http://127.0.0.1:{port}"
    study.env["MLFLOW_HTTP_REQUEST_MAX_RETRIES"] = "0"
    assert f"error: MLflow at {uri} did not take the runs" in study.run(fails=True)

    empty.env["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"
    options = ["--host=127.0.0.1", f"--port={port}", "--workers=1", "--uvicorn-opts=--log-level error"]
    with serving(empty, "-m", "mlflow", "server", *options) as server:
        empty.wait_for(lambda: fetch(f"{uri}/health"), server)
        study.run()
        runs = by_name(study.runs(uri))
        assert set(runs) == {name.replace("/", " ") for name in study.records()}
        model = fetch(f"{uri}/get-artifact?path=model/model.onnx&run_uuid={runs[UDC].info.run_id}")
    assert model == (study.data / "models/udc/seed=0/model.onnx").read_bytes()
    assert pd.read_csv(study.data / "runs.csv")["url"].str.startswith(uri).all()


def test_mlflows_telemetry_is_off(empty):
    unset = "import os; os.environ.pop('MLFLOW_DISABLE_TELEMETRY', 0); import schedlab.pipeline.tracking.runs"
    assert empty.python(f"{unset}; print(os.environ['MLFLOW_DISABLE_TELEMETRY'])") == "true"
