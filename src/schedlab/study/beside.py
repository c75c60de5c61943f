"""The modules that lie beside a user's file."""

import importlib
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType


@contextmanager
def modules_beside(file: Path) -> Iterator[None]:
    """Import as a script at `file` would, and then forget: another folder may have modules of these names."""
    folder, before, no_bytecode = file.resolve().parent, set(sys.modules), sys.dont_write_bytecode
    importlib.invalidate_caches()
    namesakes = {
        found.name for found in pkgutil.iter_modules([str(folder)]) if _elsewhere(found.name, folder)
    }
    hidden = _take(namesakes)
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # or an edit made within the second is missed
    try:
        yield
    finally:
        new = set(sys.modules) - before
        _take(namesakes | {name for name in new if "." not in name and _home(name) == folder})
        sys.modules.update(hidden)
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = no_bytecode


def _elsewhere(name: str, folder: Path) -> bool:
    """Whether the caller has imported a module of their own by this name, from another folder."""
    home = _home(name)
    library = name in (*sys.stdlib_module_names, "schedlab", "__main__")
    return not (home is None or home == folder or library or home.name.endswith("-packages"))


def _home(name: str) -> Path | None:
    """The folder from which a module or package was imported."""
    spec = getattr(sys.modules.get(name), "__spec__", None)
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    return Path(place).parent.resolve() if place else None


def _take(packages: set[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in packages}
