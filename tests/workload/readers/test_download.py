import hashlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from schedlab.base.errors import InputError
from schedlab.workload.readers.download import download

BODY = b"row\n" * 50_000
SHA256 = hashlib.sha256(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/missing":
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write({"/good": BODY, "/altered": BODY.upper(), "/cut": BODY[:70_000]}[self.path])


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        Thread(target=running.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_a_download_shows_progress_and_replaces_a_bad_copy(server, saved, capsys):
    path = saved("raw/trace.tar.gz", "stale")
    download(f"{server}/good", SHA256, path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [BODY]
    assert "100%" in capsys.readouterr().err


def test_a_good_copy_is_not_fetched_again(server, saved):
    path = saved("trace.tar.gz", BODY)
    download(f"{server}/missing", SHA256, path)
    assert path.read_bytes() == BODY


@pytest.mark.parametrize(
    ("route", "cause"), [("altered", "does not match"), ("missing", "404"), ("cut", "IncompleteRead")]
)
def test_a_failure_leaves_nothing_and_says_how_to_supply_the_file(server, tmp_path, route, cause):
    with pytest.raises(InputError, match=f"(?s){cause}.*trace_file="):
        download(f"{server}/{route}", SHA256, tmp_path / "trace.tar.gz")
    assert not list(tmp_path.iterdir())
