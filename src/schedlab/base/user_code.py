"""The fingerprint of a job's code: this package's modules, and the user's own files with all they import."""

import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from schedlab.base.fingerprint import fingerprint, outline

_INSTALLED = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())


@cache
def code_behind(*references: str) -> list[str]:
    """This package's modules and the user's files, from "module:Class", "module.Class" or "file.py:Class"."""
    names = [reference.rpartition(":")[0] or reference for reference in references]
    unread = [Path(name) for name in names if _is_file(name)]
    roots = [Path.cwd(), *(file.resolve().parent for file in unread)]
    imports, found = [(Path(), name) for name in names if not _is_file(name)], set()
    while imports or unread:
        if not unread:
            folder, name = imports.pop()
            if name.startswith("schedlab."):
                found |= {name, name.rpartition(".")[0]}
            else:
                unread += _own_files(name, folder, roots)
        elif (file := os.path.relpath(unread.pop())) not in found:
            found.add(file)
            imports += [(Path(file).parent, name) for name in _outline(file)[1]]
    return sorted(found)


def code_digest(*code: str) -> str:
    """Of what `code_behind` found."""
    own = sorted(Path(name).name + _outline(name)[0] for name in code if _is_file(name))
    modules = fingerprint(*(name for name in code if not _is_file(name)))
    return hashlib.sha256("".join([modules, *own]).encode()).hexdigest()[:16]


def _is_file(name: str) -> bool:
    return name.lower().endswith(".py")


def _outline(file: str) -> tuple[str, list[str]]:
    try:
        return outline(Path(file))
    except SyntaxError:  # the job that imports it says where
        return "", []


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
