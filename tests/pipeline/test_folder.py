import json
from dataclasses import replace
from pathlib import Path

import pytest

from schedlab.base.errors import InputError
from schedlab.base.files import checksum
from schedlab.pipeline.folder import StudyFolder
from schedlab.pipeline.jobs.job import STORE, Job

HOME = Path("data/kth")


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder=HOME):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def run(key, files, outputs, fails=False):
    """A study of one job, which writes these files."""
    stored = {name: f"{STORE}/{key}/{name}" for name in outputs}
    job = Job("kth", "stage", "", None, None, {}, "", outputs=stored)
    job = replace(
        job, key=key, record=f"{STORE}/{key}/records/stage.json", log=f"{STORE}/{key}/logs/stage.log"
    )
    folder = StudyFolder("kth", [job])
    folder.require_free()
    folder.begin({"key": key}, [key])
    write(job.folder, {} if fails else files | {"records/stage.json": key})
    folder.fill()


THEIRS = {"results/thesis.csv": "mine", "figures/drawing.pdf": "mine", "models/notes.txt": "mine"}
FIRST = {"results/edge.csv": "1", "results/log.csv": "1", "figures/old.pdf": "1", "rows/a.csv": "1"}
OUTPUTS = ["results/edge.csv", "results/log.csv", "figures", "rows/a.csv"]
SECOND = {"results/edge.csv": "2", "figures/new.pdf": "2"}
AROUND = {"settings.yaml": "key: b\n", "records/stage.json": "b"}


def test_a_rerun_replaces_its_own_results_and_leaves_the_users_files():
    write(HOME, THEIRS)
    run("a", FIRST, OUTPUTS)
    run("b", SECOND, ["results/edge.csv", "figures"])
    assert contents() == THEIRS | SECOND | AROUND | {"rows/a.csv": "1"}


def test_a_failed_run_leaves_nothing_that_is_out_of_date():
    run("a", FIRST, OUTPUTS)
    run("b", {}, OUTPUTS, fails=True)
    assert contents() == {"settings.yaml": "key: b\n"}


@pytest.mark.parametrize("name", ["settings.yaml", "results/edge.csv", "figures/old.pdf", "results"])
def test_a_users_file_that_is_in_the_way_stops_the_run(name):
    write(HOME, {name: "mine"})
    with pytest.raises(InputError, match=name):
        run("a", FIRST, OUTPUTS)
    assert contents()[name] == "mine"


def test_an_edit_stays_out_of_the_store_and_is_set_aside_when_outdated():
    run("a", FIRST, OUTPUTS)
    write(HOME, {"results/edge.csv": "edited"})
    run("a", FIRST, OUTPUTS)
    assert contents()["results/edge.csv"] == "edited" and contents(STORE)["a/results/edge.csv"] == "1"
    run("b", SECOND, ["results/edge.csv", "figures"])
    [aside] = HOME.glob("replaced/*")
    assert contents(aside) == {"results/edge.csv": "edited"} and contents()["results/edge.csv"] == "2"


def test_a_folder_of_the_first_release_loses_nothing():
    old = FIRST | {
        "settings.yaml": "old",
        "logs/tabulate/x.log": "old",
        "models/udc/seed=5/model.json": "old",
    }
    write(HOME, old)
    wrote = {str(HOME / name): checksum(HOME / name) for name in [*OUTPUTS, "models/udc/seed=5"]}
    job = dict.fromkeys(["experiment", "stage", "module", "policy", "seed", "settings", "code"], "x")
    write(
        HOME, THEIRS | {"records/x/x.json": json.dumps({"id": "x", "job": job, "started": 0, "wrote": wrote})}
    )
    run("b", SECOND, ["results/edge.csv", "figures"])
    [aside] = HOME.glob("replaced/*")
    assert contents(aside).keys() == {"settings.yaml", "results/edge.csv", "results/log.csv"}
    assert contents().items() >= (THEIRS | SECOND | AROUND).items()
    assert (contents() | contents(aside)).items() >= old.items()
