import pytest

from schedlab.base.errors import InputError
from schedlab.report.folder import adding_to


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_text() for path in folder.rglob("*")}


def write(folder, **files):
    (folder / "figures").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "figures" / name).write_text(text)


def test_only_files_of_the_same_name_are_replaced(tmp_path):
    write(tmp_path, ours="old", theirs="kept")
    with adding_to(tmp_path) as draft:
        write(draft, ours="new")
    assert contents(tmp_path) == {"figures": False, "figures/ours": "new", "figures/theirs": "kept"}


def test_an_interruption_leaves_not_even_the_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), adding_to(tmp_path / "new" / "out") as draft:
        write(draft, ours="half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    "obstacle", [lambda out: (out / "figures").touch(), lambda out: (out / "figures/b").mkdir(parents=True)]
)
def test_an_obstacle_stops_every_file(tmp_path, obstacle):
    obstacle(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="figures"), adding_to(tmp_path) as draft:
        (draft / "report.html").touch()
        write(draft, a="", b="", c="")
    assert contents(tmp_path) == before
