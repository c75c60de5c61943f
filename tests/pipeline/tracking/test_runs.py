import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import mlflow
import pytest
import tiny_problem as tiny
from mlflow import MlflowClient
from mlflow.models import Model

import schedlab
from schedlab.base.errors import InputError
from schedlab.pipeline.tracking import store
from schedlab.pipeline.tracking.runs import file_runs, local_tables
from schedlab.pipeline.tracking.tables import browsing_hint


@pytest.fixture
def client(filed):
    return MlflowClient(store.LOCAL_URI)


@pytest.fixture
def schedules_as(monkeypatch):
    def schedules_as(uri, folder):
        monkeypatch.setenv("MLFLOW_TRACKING_URI", store.LOCAL_URI)
        table = tiny.workload(0, 20)
        schedule = mlflow.pyfunc.load_model(uri).predict(table)
        return schedule.equals(schedlab.simulate(table, folder, tiny.PLATFORM))

    return schedules_as


def table_of(client, experiment, key="edge"):
    """The saved view, and the runs that it shows."""
    experiment = client.get_experiment_by_name(experiment)
    view = json.loads(json.loads(experiment.tags[f"mlflow.sharedViewState.{key}"])["state"])
    order = [f"{view['orderByKey']} {'ASC' if view['orderByAsc'] else 'DESC'}"]
    return view, client.search_runs([experiment.experiment_id], view["searchFilter"], order_by=order)


def archived(client, run, name):
    return Path(client.download_artifacts(run.info.run_id, name)).read_text()


def test_an_evaluation_holds_the_settings_of_all_that_its_model_was_made_from(filed, jobs):
    *_, first, _, second = file_runs(filed)
    common = {
        "expert.lr": "0.5",
        "udc.kernel": "3",
        "edge_study.top_load": "1.1",
        "policy": "udc",
        "seed": "0",
    }
    assert (first.data.params, first.data.metrics) == (common | {"model.context": "10"}, {jobs.makespan: 70})
    assert (second.data.params, second.data.metrics) == (
        common | {"model.context": "20"},
        {jobs.makespan: 50},
    )


def test_the_evaluation_of_a_users_own_model_holds_the_settings_of_its_card(filed, jobs):
    [run] = file_runs([jobs.evaluate("mine", 1.0, model=shutil.copytree(jobs.models / "udc", "Bob's"))])
    assert run.data.params["model.context"] == "6"


def test_a_model_is_logged_with_its_training_and_its_results(filed, client, jobs):
    training, evaluation = (client.get_run(run.info.run_id) for run in file_runs(filed[-2:]))
    [made], [used] = training.outputs.model_outputs, evaluation.inputs.model_inputs
    model = client.get_logged_model(made.model_id)
    assert (model.model_id, model.source_run_id) == (used.model_id, training.info.run_id)
    assert (model.name, model.status, model.params["model.context"]) == ("udc seed=0", "READY", "20")
    assert {metric.key: metric.value for metric in model.metrics} == {"parameters": 10, jobs.makespan: 50}


def test_each_fine_tuned_model_is_logged(filed, client, jobs):
    for change in ("jitter", "none"):
        shutil.copytree(jobs.models / "udc", f"tuned/{change}")
    tuning = jobs.record(
        "finetune", "udc_finetuned", {}, filed[-2].job.outputs, {"models": "tuned"}, {"m": 1}
    )
    [run] = file_runs([tuning])
    names = {client.get_logged_model(model.model_id).name for model in run.outputs.model_outputs}
    assert names == {"udc_finetuned seed=0 jitter", "udc_finetuned seed=0 none"}


def test_models_load_from_a_moved_folder_by_run_and_by_id(filed, jobs, schedules_as):
    training = file_runs(filed)[-2]
    shutil.rmtree("data")
    assert schedules_as(f"runs:/{training.info.run_id}/model", jobs.models / "udc")
    assert schedules_as(f"models:/{training.outputs.model_outputs[0].model_id}", jobs.models / "udc")


def test_one_table_ranks_heuristics_and_models_and_shows_what_a_sweep_varies(filed, client, jobs):
    view, rows = table_of(client, "study")
    names = ["udc seed=0 evaluate", "heft seed=0 simulate_edge", "udc seed=0 evaluate"]
    assert [run.info.run_name for run in rows] == names
    assert [run.data.metrics[jobs.makespan] for run in rows] == [50, 60, 70]
    assert view["selectedColumns"][:2] == [f"metrics.`{jobs.makespan}`", "params.`model.context`"]
    assert local_tables()["study"].endswith("viewStateShareKey=edge")


def test_a_study_without_cloud_edge_policies_opens_on_its_batch_table(filed, client, jobs):
    record = jobs.record(
        "simulate_batch", "fcfs", {}, {}, {}, {"mean_wait/at_once": 9, "makespan/at_once": 5}
    )
    file_runs([replace(record, job=replace(record.job, experiment="hpc"))])
    assert local_tables()["hpc"].endswith("viewStateShareKey=batch")
    assert table_of(client, "hpc", "batch")[0]["orderByKey"] == "metrics.`makespan/at_once`"


def test_a_shared_job_is_a_run_of_each_study_and_knows_sources_that_only_the_other_has(filed):
    shared = replace(filed[-1], job=replace(filed[-1].job, experiment="other"))
    ours, theirs = file_runs([filed[-1], shared])
    assert ours.info.experiment_id != theirs.info.experiment_id
    assert ours.data.params == theirs.data.params


def test_editing_an_output_leaves_its_archived_copy(filed, client, jobs):
    [run] = file_runs([record := jobs.evaluate("peft", 1.0)])
    record.job.output("table").write_text("edited in place")
    assert archived(client, run, "edge.csv") == "makespan\n1.0\n"


def test_filing_that_was_cut_short_leaves_one_run_and_one_model(filed, client, jobs, monkeypatch):
    record = jobs.train("train_student", "dt", {})
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Their results are kept"):
        patch.setattr(MlflowClient, "set_terminated", None)
        file_runs([record])
    [run] = file_runs([record])
    experiment = [run.info.experiment_id]
    assert [found.info for found in client.search_runs(experiment, "params.policy = 'dt'")] == [run.info]
    [model] = client.search_logged_models(experiment, "name = 'dt seed=0'")
    assert model.source_run_id == run.info.run_id


def file_as_released(client, records):
    """As release 0.1 did: under parent runs, at a relative path, with hard links to the outputs."""
    experiment = client.create_experiment("old")
    with closing(sqlite3.connect(store.DATABASE)) as database, database:
        database.execute("UPDATE experiments SET artifact_location = 'mlruns/old' WHERE name = 'old'")
    for record in records:
        job, [(name, path)] = record.job, record.job.outputs.items()
        parent = client.create_run(experiment, 0, {"group": job.stage}, job.stage).info.run_id
        tags = {"record": record.id, "mlflow.parentRunId": parent, "stage": job.stage, "wrote": path}
        run = client.create_run(experiment, 0, tags, job.name.replace("/", " ")).info
        (artifacts := Path(run.artifact_uri)).mkdir(parents=True)
        if name == "model":
            shutil.copytree(path, artifacts / name, copy_function=os.link)
            model = Model().add_flavor("python_function", loader_module="schedlab.pipeline.mlflow_model")
            model.save(artifacts / name / "MLmodel")
        else:
            os.link(path, artifacts / Path(path).name)
        for key, value in record.metrics.items():
            client.log_metric(run.run_id, key, value)
        client.set_terminated(run.run_id)
        yield client.get_run(run.run_id)


def test_a_released_store_opens_whole_and_takes_new_runs(filed, client, jobs, schedules_as):
    records = [replace(record, job=replace(record.job, experiment="old")) for record in filed[2:]]
    old, new = records[:2], records[2:]
    heft, training = before = list(file_as_released(client, old))
    assert "old" in local_tables()
    old[0].job.output("table").write_text("edited in place")
    assert archived(client, heft, "edge.csv") == "makespan\n60.0\n"
    assert all(path.stat().st_nlink == 1 for path in store.MLRUNS.rglob("*") if path.is_file())

    runs = file_runs(old + new)
    assert [(run.info, run.data.tags) for run in runs[:2]] == [(run.info, run.data.tags) for run in before]
    assert [run.data.metrics[jobs.makespan] for run in table_of(client, "old")[1]] == [50, 60, 70]
    for run in (training, runs[-2]):
        assert schedules_as(f"runs:/{run.info.run_id}/model", jobs.models / "udc")


def test_an_install_that_lacks_the_plugins_is_told_what_to_do(filed, monkeypatch):
    monkeypatch.setattr(store, "PLUGIN", "absent")
    with pytest.raises(InputError, match="pip install"):
        file_runs(filed)


def test_a_servers_password_is_never_recorded(monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "https://me:secret@127.0.0.1:1/mlflow/")
    assert store.public_uri() == "https://127.0.0.1:1/mlflow"


@pytest.mark.parametrize(
    ("uri", "hint"),
    [
        ("", "with `schedlab ui`."),
        ("postgresql://me:secret@db/runs", "in postgresql://db/runs."),
        (
            "http://host",
            "http://host/#/experiments/7/runs?workflowType=machine_learning&viewStateShareKey=log",
        ),
    ],
)
def test_the_hint_leads_to_the_store_in_use(uri, hint, tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    (runs := tmp_path / "runs.csv").write_text(
        "stage,url\nsimulate_log,http://host/#/experiments/7/runs/a?b\n"
    )
    assert browsing_hint(runs).endswith(hint)
