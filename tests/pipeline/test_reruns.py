import shutil

import pandas as pd
import pytest

from schedlab import read
from schedlab.workload.store import write_table
from schedlab.workload.synthetic.trace import write_synthetic_trace

pytestmark = pytest.mark.slow


def seeded(*names, seed=0):
    return {f"{name}/seed={seed}" for name in names}


def of_seed(seed):
    """Every job that has a seed."""
    batch = ["generate_jobs", "simulate_batch/prioris", "simulate_batch/fcfs"]
    return seeded(*batch, *HEURISTICS, "train_expert/ac", "evaluate/ac", *IMITATION, seed=seed)


HEURISTICS = ["simulate_edge/peft", "simulate_edge/greedy", "simulate_edge/EdgeFirst"]
IMITATION = ["collect/arrival", "train_student/udc", "train_student/dt", "evaluate/udc", "evaluate/dt"]
REPORT = {"track", "write_report"}
RESULTS = {"tabulate"} | REPORT
TIMED = {"measure_latency"} | RESULTS
UDC, DT = (seeded(f"train_student/{name}", f"evaluate/{name}") | TIMED for name in ("udc", "dt"))
LEARNING = seeded("train_expert/ac", "evaluate/ac", *IMITATION) | TIMED
BATCH = seeded("simulate_batch/prioris", "simulate_batch/fcfs") | RESULTS
LOG = {"extract_log", "simulate_log/fcfs", "simulate_log/easy"} | RESULTS
MINE = seeded("simulate_edge/EdgeFirst") | RESULTS
EDGE = seeded(*HEURISTICS) | LEARNING


@pytest.mark.parametrize(
    ("setting", "rerun"),
    [
        ("udc.kernel=6", set()),  # its default
        ("udc.kernel=4", UDC),
        ("dt.heads=4", DT),
        ("model.width=48", UDC | DT),
        ("trajectories.episodes=6", seeded(*IMITATION) | TIMED),
        ("expert.lr=0.01", LEARNING),
        ("synthetic.seed=1", {"generate_trace", "extract"} | EDGE),
        ("platform=small", EDGE),
        ("edge_study.top_load=1", seeded(*HEURISTICS, "evaluate/ac", "evaluate/udc", "evaluate/dt") | TIMED),
        ("latency.turns=5", TIMED),
        ("hpc_jobs.jobs=200", seeded("generate_jobs") | BATCH),
        ("batch_study.load=0.5", BATCH),
        ("prioris.patience=60", seeded("simulate_batch/prioris") | RESULTS),
        ("batch_cpus=32", LOG),
        ("example.load=0.5", {"write_report"}),
        ("seeds=2", of_seed(1) | RESULTS),
        ("batch_policy=sjf", seeded("simulate_batch/sjf") | {"simulate_log/sjf"} | RESULTS),
        ("policies.batch=[prioris]", RESULTS),
    ],
)
def test_a_setting_reruns_just_the_jobs_that_it_reaches(finished, setting, rerun):
    assert finished.would_run(hydra=setting) == rerun


@pytest.mark.parametrize(
    ("module", "added", "rerun"),
    [
        ("edge/policies/peft.py", "CHANGED = 1", seeded("simulate_edge/peft") | TIMED),
        ("learn/networks/udc.py", "CHANGED = 1", UDC),
        ("pipeline/stages/simulate_batch.py", "CHANGED = 1", BATCH),
        ("workload/readers/swf.py", "CHANGED = 1", LOG),
        ("base/compiled.py", "# a comment", set()),
    ],
)
def test_code_reruns_just_the_jobs_that_import_it(study, module, added, rerun):
    study.edit_code(module, "\n\n\n", f"\n{added}\n\n")
    assert study.would_run() == rerun


@pytest.mark.parametrize(
    ("file", "added", "rerun"),
    [
        ("mine.py", "CHANGED = 1\n", MINE),
        ("mine.py", "# a comment\n", set()),
        ("log.swf", "; another line\n", LOG),
        ("beside.py", "CHANGED = 1\n", MINE),
        ("beside.py", "# a comment\n", set()),
        ("mlruns/mlflow.db", None, REPORT),
    ],
)
def test_an_edited_or_deleted_file_reruns_just_what_follows_it(study, file, added, rerun):
    path = study.path / file
    path.write_text(path.read_text() + added) if added else path.unlink()
    assert study.would_run() == rerun


def test_an_output_that_the_store_has_lost_is_made_again_with_what_follows_it(study):
    shutil.rmtree(study.stored("models/dt/seed=0"))
    assert study.would_run() == DT


def test_a_deleted_copy_comes_back_from_the_store(study):
    before = study.records()
    for name in ("models/dt/seed=0/model.onnx", "results/edge.csv"):
        (study.data / name).unlink()
    shutil.rmtree(study.path / ".snakemake")
    study.run()
    assert study.records() == before and (study.data / "models/dt/seed=0/model.onnx").exists()


def test_a_dry_run_says_what_changed(finished):
    output = finished.run("-n", hydra="udc.kernel=4")
    assert "Training udc, seed 0 (changed: udc.kernel from 6 to 4)" in output
    assert "Evaluating udc, seed 0 (changed: input model)" in output
    assert "Missing output files" in output and "Forced" not in output


def test_another_model_folder_in_a_policys_file_reruns_its_jobs(study):
    rows = "data/smoke/rows/edge/mine/seed=0.csv"
    for name in ("udc", "dt"):
        shutil.copytree(study.data / "models/udc/seed=0", study.path / name)
    (study.path / "mine.yaml").write_text("{policy: udc, folder: udc}")
    study.run(rows, policy="mine.yaml")
    assert study.would_run(rows, policy="mine.yaml") == set()
    (study.path / "mine.yaml").write_text("{policy: udc, folder: dt}")
    assert study.would_run(rows, policy="mine.yaml") == seeded("simulate_edge/mine")


def test_a_users_model_that_has_seen_the_evaluation_workflows_is_refused(study):
    table = read(study.data / "workload.parquet")
    write_table(table[table["submit"] < table["submit"].quantile(0.6)], study.path / "earlier.parquet")
    shutil.copytree(study.data / "models/udc/seed=0", study.path / "mine")
    rows = "data/smoke/rows/edge/mine/seed=0.csv"
    assert "mine was trained on" in study.run(rows, policy="mine", trace_file="earlier.parquet", fails=True)


def test_a_path_in_the_studys_folder_is_a_target_however_it_is_spelt(finished):
    for target in ("./data/smoke/models/udc/seed=0/", f"{finished.data}/models/udc/seed=0/model.json"):
        assert finished.would_run(target, hydra="udc.kernel=4") == seeded("train_student/udc")
    assert "is a copy. To make it again, force data/.store/" in finished.run("-f", target, fails=True)


def test_runs_that_were_deleted_are_filed_again_though_another_study_has_a_new_store(study):
    shutil.rmtree(study.path / "mlruns")
    (study.path / "mlruns").mkdir()
    (study.path / "mlruns/mlflow.db").touch()
    assert study.would_run() == REPORT


def test_studies_share_the_jobs_that_they_have_in_common(finished):
    assert finished.would_run(name="other") == REPORT
    assert finished.would_run(name="other", hydra="model.context=30") == UDC | DT


def test_touched_files_and_other_cores_rerun_nothing(study):
    for name in ("mine.py", "log.swf", "data/smoke/workload.parquet", "data/smoke/results/edge.csv"):
        (study.path / name).touch()
    assert "Nothing to be done" in study.run("--cores=1")


def test_a_forced_rule_takes_what_follows_it_along(finished):
    assert finished.would_run("--forcerun=measure_latency") == TIMED


def test_without_snakemakes_folder_a_changed_setting_still_reruns_its_jobs(study):
    shutil.rmtree(study.path / ".snakemake")
    before, tables = study.records(), study.tables()
    study.run(hydra="hpc_jobs.jobs=200")
    rerun = {name for name, record in study.records().items() if record["id"] != before[name]["id"]}
    assert rerun == seeded("generate_jobs") | BATCH
    assert study.tables()["batch"] != tables["batch"]

    shutil.rmtree(study.path / ".snakemake")
    study.run()  # back again, with nothing to compute
    assert (study.records(), study.tables()) == (before, tables)

    assert "Deleted the outputs of 6 jobs" in study.python(
        "from schedlab.pipeline.store import clean; print(clean(False))"
    )
    assert study.would_run() == set()
    assert study.would_run(hydra="hpc_jobs.jobs=200") == seeded("generate_jobs") | BATCH


def test_switching_between_two_traces_and_back_leaves_nothing_stale(empty):
    def makespans(file):
        empty.run(rows := "data/smoke/rows/edge/greedy/seed=0.csv", trace_file=file)
        shutil.rmtree(empty.path / ".snakemake")
        return pd.read_csv(empty.path / rows)["mean_makespan"].tolist()

    for seed in (0, 1):
        write_synthetic_trace(empty.path / f"batch_task {{{seed}}}.csv", 1000, seed)
    first, second = makespans("batch_task {0}.csv"), makespans("batch_task {1}.csv")
    assert first != second and makespans("batch_task {0}.csv") == first
    (empty.path / "batch_task {1}.csv").replace(empty.path / "batch_task {0}.csv")  # older than the results
    assert makespans("batch_task {0}.csv") == second


def test_another_experiment_leaves_this_one_up_to_date(study):
    study.run("data/default/jobs/seed=0.parquet", experiment="default")
    assert study.would_run() == set()


@pytest.mark.exhaustive
def test_a_changed_kernel_is_not_served_from_numbas_cache(empty, tmp_path):
    empty.env["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")
    rows = empty.data / "rows/edge/least_work/seed=0.csv"
    empty.edit_code("engine/heap.py", "", "")
    empty.run(str(rows.relative_to(empty.path)))
    before = rows.read_text()
    empty.edit_code(
        "engine/heap.py", 'one["tie"] < other["tie"]', 'one["tie"] > other["tie"]'
    )  # a mere callee
    empty.run(str(rows.relative_to(empty.path)))
    assert rows.read_text() != before


def test_one_core_gives_the_tables_of_two(finished, unstarted):
    unstarted.run("--cores=1")
    assert unstarted.tables() == finished.tables()
