import signal
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest

from schedlab.base.errors import InputError
from schedlab.base.ledger import LEDGER
from schedlab.cli.output import adding_to, require_writable


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.name != LEDGER)
    return {str(path.relative_to(folder)): path.is_file() and path.read_text() for path in paths}


def write(folder, **files):
    (folder / "figures").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "figures" / name).write_text(text)


def test_a_second_comparison_clears_the_first_ones_files_and_no_others(tmp_path):
    with adding_to(tmp_path) as draft:
        write(draft, ours="old", leftover="old", edited="old", source="old")
        (draft / "tuned.yaml").write_text("a policy")
    write(tmp_path, theirs="kept", edited="kept")
    with adding_to(tmp_path, tmp_path / "figures/source") as draft:
        write(draft, ours="new")
    figures = {"ours": "new", "theirs": "kept", "edited": "kept", "source": "old"}
    assert contents(tmp_path / "figures") == figures and (tmp_path / "tuned.yaml").exists()


def test_a_users_file_of_the_same_name_is_refused_before_the_work(tmp_path):
    (tmp_path / "metrics.csv").write_text("mine")
    with pytest.raises(InputError, match=r"metrics\.csv: a file that schedlab did not write"):
        require_writable(tmp_path)


def test_a_comparison_of_the_first_release_is_set_aside_where_it_is_in_the_way(tmp_path):
    (tmp_path / "report.html").write_text('<p class="brand">schedlab</p>')
    write(tmp_path, same="old", other="old")
    require_writable(tmp_path)
    with adding_to(tmp_path) as draft:
        write(draft, same="new")
    assert contents(tmp_path / "figures") == {"same": "new", "other": "old"}
    assert [path.read_text() for path in tmp_path.glob("replaced/*/figures/*")] == ["old"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_not_even_the_folder(tmp_path, request, number):
    request.addfinalizer(partial(signal.signal, number, signal.signal(number, signal.SIG_DFL)))  # nohup
    with pytest.raises(SystemExit, match=str(128 + number)), adding_to(tmp_path / "out") as draft:
        write(draft, ours="half")
        signal.raise_signal(number)
    assert contents(tmp_path) == {} and signal.getsignal(number) == signal.SIG_DFL


def test_a_disk_with_no_room_for_the_ledger_keeps_the_last_comparison(tmp_path, monkeypatch):
    with adding_to(tmp_path) as draft:
        write(draft, ours="old", leftover="old")
    before = contents(tmp_path)
    with pytest.raises(OSError, match="No space"), adding_to(tmp_path) as draft:
        write(draft, ours="new")
        monkeypatch.setattr(Path, "write_text", Mock(side_effect=OSError("No space left on device")))
    assert contents(tmp_path) == before


def test_an_interruption_leaves_not_even_the_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), adding_to(tmp_path / "new" / "out") as draft:
        write(draft, ours="half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    "obstacle",
    [
        lambda out: write(out, b="mine"),
        lambda out: (out / "figures").touch(),
        lambda out: (out / "figures/b").mkdir(parents=True),
    ],
)
def test_an_obstacle_stops_every_file(tmp_path, obstacle):
    obstacle(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="figures"), adding_to(tmp_path) as draft:
        (draft / "report.html").touch()
        write(draft, a="", b="", c="")
    assert contents(tmp_path) == before
