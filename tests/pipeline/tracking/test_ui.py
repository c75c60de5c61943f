import re
import socket
from contextlib import suppress
from pathlib import Path

import pytest
from selenium.webdriver.support.wait import WebDriverWait

from schedlab.base.errors import InputError
from schedlab.pipeline.tracking.contents import page_of
from schedlab.pipeline.tracking.runs import file_runs
from schedlab.pipeline.tracking.ui import listen, serve


def test_the_ui_takes_a_free_port_when_the_usual_one_is_taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr("schedlab.pipeline.tracking.store.USUAL_PORT", taken := other.getsockname()[1])
        with listen(None) as listener:
            assert listener.getsockname()[1] != taken
        with pytest.raises(InputError, match=f"port {taken} cannot be used"):
            listen(taken)
    with listen(None) as listener:
        assert listener.getsockname() == ("127.0.0.1", taken)


def test_the_ui_says_so_when_there_are_no_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="no runs in this folder"):
        serve(None)


@pytest.fixture
def ui(filed, start):
    """The printed link, with its address and its token."""
    server = start("-c", "from schedlab.cli.main import main; main()", "ui", "--port=0")
    server.stdout.readline()
    return re.search(r"(http://127\.0\.0\.1:\d+)/\?token=(\w+)#.*", server.stdout.readline())


@pytest.mark.slow
def test_runs_are_read_and_deleted_only_after_a_visit_with_the_token(filed, ui, web):
    link, address, token = ui.group(0, 1, 2)
    run = file_runs(filed)[-2].info.run_id
    card = f"{address}/get-artifact?path=model/model.json&run_uuid={run}"
    delete = {"url": f"{address}/api/2.0/mlflow/runs/delete", "json": {"run_id": run}}
    assert web.get(card).status_code == web.post(**delete).status_code == 403
    for route in ("", "health", "graphql", "v1/traces", "ajax-api/3.0/mlflow/assistant/config"):
        assert web.get(f"{address}/{route}").status_code == 403
    assert web.get(link).ok
    assert web.get(card).json()["policy"] == "udc" and web.post(**delete).ok
    for path in [*Path("/proc").glob("[0-9]*/cmdline"), *Path().rglob("*")]:
        with suppress(OSError):
            assert token.encode() not in path.read_bytes()


@pytest.mark.slow
def test_in_a_browser_the_link_shows_the_table_and_then_a_reports_link_shows_its_run(
    filed, ui, jobs, chromium
):
    def wait_for(text):
        WebDriverWait(chromium, 120).until(lambda _: text in chromium.find_element("tag name", "body").text)
        return chromium.find_element("tag name", "body").text

    def follow_the_report():
        chromium.get(report.resolve().as_uri())
        chromium.find_element("link text", "run").click()

    (report := Path("report.html")).write_text(f'<a href="{ui[1]}/{page_of(file_runs(filed)[-1])}">run</a>')
    follow_the_report()
    wait_for("needs a token")
    chromium.get(ui[0])
    page = wait_for("heft seed=0 simulate_edge")
    assert jobs.makespan in page and "model.context" in page and "train_student" not in page
    assert ui[2] not in chromium.current_url
    follow_the_report()
    assert "udc seed=0 evaluate" in wait_for("Made from")
