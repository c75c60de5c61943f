import hashlib
import os
import shutil
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Event, Thread

import pytest

from schedlab.base.files import checksum
from schedlab.base.user_code import code_digest
from schedlab.pipeline.jobs.execute import execute
from schedlab.pipeline.jobs.gpu import own_gpu
from schedlab.pipeline.jobs.job import Job
from schedlab.pipeline.jobs.record import Record
from schedlab.pipeline.tracking.store import PENDING
from schedlab.workload.synthetic import write_synthetic_trace


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


def job(stage, settings, inputs, outputs):
    module = f"schedlab.pipeline.stages.{stage}"
    named = Job("test", stage, module, None, None, settings, code_digest(module), inputs, outputs)
    return replace(named, key="0", loads=[module], record="record.json")


EXTRACT = job(
    "extract", {"format": "alibaba"}, {"trace": ["trace.csv"]}, {"workload": "w.pq", "summary": "s"}
)


def test_a_failed_job_leaves_its_reason_and_no_output():
    Path("trace.csv").write_text("not,a,trace\n")
    assert not execute(EXTRACT)
    [record] = map(Record.load, PENDING.iterdir())
    assert record.status == "FAILED" and "trace.csv" in record.error
    assert not Path("w.pq").exists() and not Path("record.json").exists()


@pytest.mark.parametrize("planned", [{"code": "older"}, {"given": {"trace.csv": "older"}}])
def test_nothing_is_stored_under_the_key_of_code_or_a_file_that_has_changed_since(planned):
    write_synthetic_trace("trace.csv", 20, 0)
    assert not execute(replace(EXTRACT, **planned)) and not Path("w.pq").exists()
    assert execute(replace(EXTRACT, given={"trace.csv": checksum("trace.csv")})) and Path("w.pq").exists()


def test_nor_where_it_changes_while_the_job_runs(monkeypatch):
    Path("mine.py").write_text("SIGN = 1")
    monkeypatch.setattr(f"{EXTRACT.module}.run", lambda job: Path("mine.py").write_text("SIGN = -1") and {})
    assert not execute(replace(EXTRACT, loads=["mine.py"], code=code_digest("mine.py")))
    assert not Path("record.json").exists()


def test_a_download_is_kept_for_every_experiment(empty, tmp_path):
    Path("batch_task.csv").write_bytes(b"rows")
    (theirs := empty.path / "data/raw/batch_task.csv").parent.mkdir(parents=True)
    theirs.write_text("the user's")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url, sha256 = (
            f"http://127.0.0.1:{server.server_port}/batch_task.csv",
            hashlib.sha256(b"rows").hexdigest(),
        )
        empty.config["hydra"] = f"download.url={url} download.sha256={sha256}"
        empty.env["MLFLOW_TRACKING_URI"] = "no-store://"  # spares the seconds that a new store takes
        assert "100%|" in empty.run("data/smoke/trace/batch_task.csv")
        server.shutdown()
    shutil.rmtree(empty.path / "data/.store")
    empty.run("data/other/trace/batch_task.csv", name="other")
    assert (empty.path / "data/other/trace/batch_task.csv").read_bytes() == b"rows"
    assert theirs.read_text() == "the user's"


def test_two_jobs_get_a_gpu_each_and_a_third_waits(monkeypatch):
    monkeypatch.setattr("schedlab.pipeline.jobs.gpu.visible_gpus", lambda: ["0", "1"])
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,1")
    started = Event()

    def third():
        with own_gpu():
            started.set()

    with own_gpu():
        assert os.environ["CUDA_VISIBLE_DEVICES"] == "0"
        with own_gpu():
            assert os.environ["CUDA_VISIBLE_DEVICES"] == "1"
            (waiting := Thread(target=third)).start()
            assert not started.wait(0.3)
        waiting.join()
    assert started.is_set() and os.environ["CUDA_VISIBLE_DEVICES"] == "1"
