import hashlib
import os
import socket
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Event, Thread

import pytest

from schedlab.base.errors import InputError
from schedlab.pipeline.jobs.execute import execute
from schedlab.pipeline.freshness import stale_jobs
from schedlab.pipeline.jobs.gpu import own_gpu
from schedlab.pipeline.jobs.job import Job
from schedlab.pipeline.jobs.record import Record
from schedlab.pipeline.tracking.store import PENDING, public_uri
from schedlab.pipeline.tracking.ui import choose_port, serve


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


def job(stage, settings, inputs, outputs):
    return Job(
        "test", stage, f"schedlab.pipeline.stages.{stage}", None, None, settings, "code", inputs, outputs
    )


TRACE = job("generate_trace", {"synthetic": {"workflows": 20, "seed": 0}}, {}, {"trace": "trace.csv"})
EXTRACT = job(
    "extract", {"format": "alibaba"}, {"trace": ["trace.csv"]}, {"workload": "w.pq", "summary": "s"}
)


def test_a_job_is_stale_by_its_settings_its_code_its_files_and_those_before_it():
    assert stale_jobs([TRACE, EXTRACT], []) == [TRACE, EXTRACT]
    assert execute(TRACE) and execute(EXTRACT)
    assert stale_jobs([TRACE, EXTRACT], []) == []
    recoded = replace(EXTRACT, code="other")
    assert stale_jobs([TRACE, recoded], []) == [recoded]
    reseeded = replace(TRACE, settings={"synthetic": {"workflows": 20, "seed": 1}})
    assert stale_jobs([reseeded, EXTRACT], []) == [reseeded, EXTRACT]
    assert execute(reseeded)  # and the run ends before the next job
    assert stale_jobs([reseeded, EXTRACT], []) == [EXTRACT]
    Path("trace.csv").write_text("edited")
    assert stale_jobs([reseeded], []) == [reseeded]


def test_a_failed_job_leaves_its_reason_and_no_output():
    Path("trace.csv").write_text("not,a,trace\n")
    assert not execute(EXTRACT)
    [record] = map(Record.load, PENDING.iterdir())
    assert record.status == "FAILED" and "trace.csv" in record.error
    assert not Path("w.pq").exists() and stale_jobs([EXTRACT], ["trace.csv"]) == [EXTRACT]


def test_a_download_is_kept_for_every_experiment(empty, tmp_path):
    Path("batch_task.csv").write_bytes(b"rows")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url, sha256 = (
            f"http://127.0.0.1:{server.server_port}/batch_task.csv",
            hashlib.sha256(b"rows").hexdigest(),
        )
        empty.config["hydra"] = f"download.url={url} download.sha256={sha256}"
        empty.env["MLFLOW_TRACKING_URI"] = "no-store://"  # spares the seconds that a new store takes
        assert "100%|" in empty.run("download_trace")
        server.shutdown()
    empty.run("download_trace", name="other")
    assert (empty.path / "data/other/trace/batch_task.csv").read_bytes() == b"rows"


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


def test_the_ui_takes_a_free_port_when_the_usual_one_is_taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr("schedlab.pipeline.tracking.ui.USUAL_PORT", taken := other.getsockname()[1])
        assert choose_port(None) != taken
        with pytest.raises(InputError, match=f"port {taken} cannot be used"):
            choose_port(taken)
    assert choose_port(None) == taken


def test_the_ui_says_so_when_there_are_no_runs():
    with pytest.raises(InputError, match="no runs in this folder"):
        serve(None)


def test_a_servers_password_is_never_recorded(monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "https://me:secret@127.0.0.1:1/mlflow/")
    assert public_uri() == "https://127.0.0.1:1/mlflow"
