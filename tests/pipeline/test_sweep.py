import shutil
from collections import Counter

import pandas as pd
import pytest

from schedlab.base.project import PROJECT

pytestmark = pytest.mark.slow


def test_a_sweep_runs_just_the_stages_that_its_keys_reach(finished):
    jobs = Counter(
        name.split("/")[0] for name in finished.dry_run(sweep="model.context=10,20,40 model.width=32,64")
    )
    new_points = 5  # the sixth is the study itself
    once = {"tabulate_sweep": 1, "track": 1, "write_report": 1}
    assert (
        jobs
        == {"train_student": 2 * new_points, "evaluate": 2 * new_points, "measure_latency": new_points} | once
    )


def test_a_sweep_that_would_change_no_result_is_refused(finished):
    assert "very same simulations" in finished.run("-n", fails=True, sweep="finetune.share=0.1,0.2")


def test_a_sweep_gives_the_rows_of_each_point_and_a_figure(study):
    study.run(sweep="hpc_jobs.jobs=100,300")
    sweep, own = (pd.read_csv(study.data / f"results/{name}.csv") for name in ("sweep", "batch"))
    assert set(sweep.pop("table")) == {"batch"} and (study.data / "figures/sweep.pdf").exists()
    fewer, same = (rows.drop(columns="hpc_jobs.jobs") for _, rows in sweep.groupby("hpc_jobs.jobs"))
    pd.testing.assert_frame_equal(same.reset_index(drop=True), own)
    assert (fewer["makespan"].to_numpy() < own["makespan"]).all()
    runs = pd.read_csv(study.data / "runs.csv", index_col="name", keep_default_na=False)
    assert runs.index.is_unique and set(runs["point"]) == {"", "hpc_jobs.jobs=100", "hpc_jobs.jobs=300"}


def test_the_example_network_joins_a_study_that_leaves_prioris_out(study):
    shutil.copytree(PROJECT / "examples/gru", study.path, dirs_exist_ok=True)
    study.run(network="gru", studies="dos")
    for table in ("edge", "latency"):
        assert {"udc", "dt", "gru"} <= set(pd.read_csv(study.data / f"results/{table}.csv")["policy"])
    assert "train_student gru seed=0" in set(pd.read_csv(study.data / "runs.csv")["name"])
    assert (
        "gru" in (study.data / "report.html").read_text() and not (study.data / "results/batch.csv").exists()
    )
    (study.path / "gru.py").write_text((study.path / "gru.py").read_text() + "CHANGED = 1\n")
    assert "train_student/gru/seed=0" in study.would_run(network="gru", studies="dos")


def test_prioris_alone_needs_no_trace(study):
    study.run(name="alone", studies="prioris", policy="null")
    folder = study.path / "data/alone"
    assert set(pd.read_csv(folder / "results/claims.csv")["paper"]) == {"PRIORIS"}
    assert (folder / "report.html").exists() and not (folder / "workload.parquet").exists()
