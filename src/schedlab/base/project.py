"""Where the Snakefile, `workflow/` and `conf/` are: inside a wheel, or at the top of a checkout."""

from pathlib import Path

from schedlab.base.errors import InputError

PACKAGE = Path(__file__).parents[1]
PROJECT = PACKAGE / "project" if (PACKAGE / "project" / "Snakefile").is_file() else PACKAGE.parents[1]
CONF = PROJECT / "conf"


def options(group: str) -> dict[str, Path]:
    """The entries of a config group, by name: the shipped ones, and those in the working folder's `conf/`."""
    found = {path.stem: path for path in sorted((CONF / group).glob("*.yaml"))}
    for path in sorted(Path("conf", group).glob("*.yaml")):
        if found.setdefault(path.stem, path).read_bytes() != path.read_bytes():
            raise InputError(f"{path}: schedlab ships a group entry of that name. Rename yours.")
    return found
