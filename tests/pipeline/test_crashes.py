import os
import random
import resource
import shutil
import signal
import time
from contextlib import suppress

import pandas as pd
import pytest

from schedlab.pipeline.jobs.record import Record

pytestmark = pytest.mark.slow
OWN_GROUP = {"start_new_session": True}


def kill(process, with_jobs=True):
    with suppress(ProcessLookupError):
        (os.killpg if with_jobs else os.kill)(process.pid, signal.SIGKILL)
    process.wait()
    process.stdout.close()


def started(folder, stage, since):
    records = filter(None, map(Record.load, folder.path.glob("mlruns/pending/*.json")))
    return any(record.job.stage == stage and record.started > since for record in records)


def assert_recovered(folder, finished):
    assert folder.tables() == finished.tables()
    assert not list(folder.data.parent.rglob(".partial-*")) and not list(
        folder.path.glob("mlruns/pending/*.json")
    )
    assert {run.info.status for run in folder.runs()} >= {"FINISHED", "KILLED"}
    assert "RUNNING" not in {run.info.status for run in folder.runs()}


@pytest.mark.exhaustive
def test_a_run_that_is_killed_twice_in_every_stage_ends_like_an_unbroken_one(unstarted, finished):
    in_order = sorted(finished.records().values(), key=lambda record: record["started"])
    stages = {record["job"]["stage"]: record["ended"] - record["started"] for record in in_order}
    assert len(stages) >= 10
    moments = random.Random(0)
    for stage, seconds in stages.items():
        for with_jobs in (False, True):  # jobs that outlive Snakemake meet the next run
            since, process = time.time(), unstarted.start(f"--forcerun={stage}", popen=OWN_GROUP)
            unstarted.wait_for(lambda: started(unstarted, stage, since), process)  # noqa: B023
            time.sleep(moments.uniform(0, min(seconds, 10)))
            kill(process, with_jobs)
    unstarted.run()
    assert_recovered(unstarted, finished)


def test_killed_training_resumes_from_its_checkpoint_and_a_second_run_is_refused(study, finished):
    import torch

    shutil.rmtree(model := study.stored("models/udc/seed=0"))
    since, process = time.time(), study.start(popen=OWN_GROUP)
    try:
        study.wait_for(lambda: started(study, "train_student", since), process)
        [path] = study.wait_for(lambda: list(model.parents[2].glob(".checkpoints/last.ckpt")), process)
        os.killpg(process.pid, signal.SIGSTOP)
        assert "error: another run is at work" in study.run(fails=True)
    finally:
        kill(process)
    checkpoint = torch.load(path)
    checkpoint["curve"].append((0, "mark_in_the_checkpoint", 1.0))
    torch.save(checkpoint, path)

    study.run()
    assert "mark_in_the_checkpoint" in set(pd.read_csv(study.data / "models/udc/seed=0/curve.csv")["metric"])
    assert not path.exists()
    assert_recovered(study, finished)


def test_a_write_that_fails_leaves_no_part_of_the_file(empty):
    small_files = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))}
    output = empty.run("data/smoke/trace/synthetic_batch_task.csv", fails=True, popen=small_files)
    assert "File too large" in output
    assert not [path for path in empty.path.glob("data/**/trace/**/*") if path.is_file()]


def test_bad_input_gets_one_message_a_failed_run_and_no_stale_results(study):
    (study.path / "log.swf").write_text("; MaxProcs: 16\n1 0 0\n")
    output = study.run(fails=True)
    assert output.count("error: log.swf") == 1 and "CalledProcessError" not in output
    assert not any((study.data / name).exists() for name in ("report.html", "results", "log.parquet"))
    failed = study.runs()[-1]
    assert (failed.info.run_name, failed.info.status) == ("extract_log", "FAILED")
    assert "log.swf" in failed.data.tags["mlflow.note.content"]


def test_a_users_figure_that_is_in_the_way_gets_one_message_and_stays(study):
    (theirs := study.path / "data/other/figures/load.pdf").parent.mkdir(parents=True)
    theirs.write_text("mine")
    assert "error: cannot write data/other/figures/load.pdf" in study.run(name="other", fails=True)
    assert theirs.read_text() == "mine"
    theirs.unlink()
    study.run(name="other")
    assert theirs.read_bytes().startswith(b"%PDF")
