"""The fingerprint of a job's code: this package's modules, and the user's own files with all they import."""

import hashlib
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from schedlab.base.fingerprint import fingerprint, outline

_INSTALLED = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())


@cache
def code_fingerprint(*references: str) -> str:
    """Each is "module", "module:Class", "module.Class" or "my_file.py:Class"."""
    names = [reference.rpartition(":")[0] or reference for reference in references]
    own = [Path(name) for name in names if name.lower().endswith(".py")]
    roots = [Path.cwd(), *(file.resolve().parent for file in own)]
    pending = [(Path(), name) for name in names if Path(name) not in own]
    modules, digests = set(), dict[Path, str]()
    while pending or own:
        if not own:
            folder, name = pending.pop()
            if name.startswith("schedlab."):
                modules |= {name, name.rpartition(".")[0]}
            else:
                own += _own_files(name, folder, roots)
        elif (file := own.pop().resolve()) not in digests:
            digests[file], imports = "", list[str]()
            with suppress(SyntaxError):  # the job that imports it says where
                digests[file], imports = outline(file)
            pending += [(file.parent, name) for name in imports]
    parts = [fingerprint(*modules), *sorted(file.name + digest for file, digest in digests.items())]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


def _own_files(name: str, folder: Path, roots: list[Path]) -> Iterator[Path]:
    """The files, outside installed packages, that importing a name from a file in `folder` may run."""
    parts = name.lstrip(".").split(".")
    if dots := len(name) - len(name.lstrip(".")):
        roots = [folder.joinpath(*[".."] * (dots - 1))]
    elif parts[0] not in (*sys.stdlib_module_names, "schedlab", "__main__"):
        spec = find_spec(parts[0])  # on PYTHONPATH, or installed as editable
        places = spec and (spec.submodule_search_locations or [spec.origin or ""])
        roots = roots + [Path(place).parent for place in places or [] if not place.startswith(_INSTALLED)]
    for root in roots:
        for depth in range(1, len(parts) + 1):
            stem = root.joinpath(*parts[:depth])
            yield from filter(Path.is_file, (Path(f"{stem}.py"), stem / "__init__.py"))
