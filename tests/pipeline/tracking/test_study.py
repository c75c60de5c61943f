"""Tracking of a whole study."""

import hashlib
import re
import socket

import pandas as pd
import pytest

from schedlab.base.project import PROJECT

pytestmark = pytest.mark.slow
UDC = "train_student udc seed=0"


def by_name(runs):
    """As `runs.csv` names them."""
    named = {}
    for run in runs:
        policy, seed = map(run.data.params.get, ("policy", "seed"))
        named[" ".join(filter(None, (run.data.tags["stage"], policy, seed and f"seed={seed}")))] = run
    return named


def test_every_job_is_a_finished_run(finished):
    runs = by_name(finished.runs())
    assert set(runs) == {name.replace("/", " ") for name in finished.records()}
    assert all(run.info.status == "FINISHED" and run.data.metrics for run in runs.values())


def test_an_evaluation_has_its_models_settings_beside_its_results(finished):
    run = by_name(finished.runs())["evaluate udc seed=0"]
    assert {"model.context", "udc.kernel", "expert.lr"} <= set(run.data.params)
    assert "mean_makespan/400 at load 1.1" in run.data.metrics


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


def test_the_docs_example_loads_a_model_in_a_copied_folder(study):
    [example] = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/tracking.md").read_text(), re.DOTALL)
    check = 'schedlab.simulate(schedlab.read("data/smoke/workload.parquet"), "data/smoke/models/udc/seed=0")'
    assert study.python(f"{example.replace('default', 'smoke')}print(schedule.equals({check}))") == "True"


def test_a_server_gets_the_runs_once_it_is_up_and_the_report_links_to_them(study, empty, start, web):
    with socket.socket() as reserved:  # refuses connections until the server listens on it
        reserved.bind(("127.0.0.1", 0))
        study.env["MLFLOW_TRACKING_URI"] = uri = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        study.env["MLFLOW_HTTP_REQUEST_MAX_RETRIES"] = "0"
        assert f"MLflow at {uri} did not take the runs" in study.run(fails=True)
        reserved.listen()
        empty.env["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"
        options = [
            f"--port={reserved.getsockname()[1]}",
            "--workers=1",
            "--uvicorn-opts=--fd 0 --log-level error",
        ]
        start("-m", "mlflow", "server", *options, stdin=reserved, cwd=empty.path, env=empty.environment())
    assert web.get(f"{uri}/health").ok
    assert f"Compare the policies at {uri}/#/experiments/" in study.run()

    runs = by_name(study.runs(uri))
    assert set(runs) == {name.replace("/", " ") for name in study.records()}
    report = (study.data / "report.html").read_text()
    linked = set(re.findall(r'href="([^"]*)/#/experiments/(\w+)/runs/(\w+)', report))
    assert linked and linked <= {(uri, run.info.experiment_id, run.info.run_id) for run in runs.values()}
    model = f"runs:/{runs[UDC].info.run_id}/model"
    load = f"import schedlab, mlflow; print(mlflow.pyfunc.load_model({model!r}).model_id)"
    assert study.python(load) == runs[UDC].outputs.model_outputs[0].model_id


def test_mlflows_telemetry_is_off(empty):
    unset = "import os; os.environ.pop('MLFLOW_DISABLE_TELEMETRY', 0); import schedlab.pipeline.tracking.runs"
    assert empty.python(f"{unset}; print(os.environ['MLFLOW_DISABLE_TELEMETRY'])") == "true"
