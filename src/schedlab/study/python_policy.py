"""A user's `Policy` subclass as a scheduler for either simulator."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd

from schedlab.base.errors import InputError, describe
from schedlab.base.hooks import Policy, overrides
from schedlab.platforms.pools import Pools
from schedlab.schedule.scheduler import Scheduler
from schedlab.study.beside import modules_beside
from schedlab.workload.table import Workload

HOOKS = ("order", "place", "plan")


class PythonPolicy(Scheduler):
    reads_priority = True  # or may

    source: Any  # "my_file.py:MyPolicy", a class (made anew for each run), or an instance

    def schedule(self, workload: Workload, platform: Any, seed: int) -> pd.DataFrame:
        if isinstance(platform, Pools):
            from schedlab.batch import hooks as batch

            run: Any = batch.schedule
        else:
            from schedlab.edge.hooks import dispatch as edge

            run = edge.schedule
        with _opened(self.source) if isinstance(self.source, str) else nullcontext(self.source) as source:
            kind = source if isinstance(source, type) else type(source)
            _check_hooks(kind)
            try:
                return run(kind() if source is kind else source, workload, platform, seed)
            except InputError as error:
                raise InputError(f"policy {kind.__name__}: {error}") from None
            except Exception as error:
                raise InputError(f"policy {kind.__name__}: {describe(error)}") from error


def _check_hooks(kind: type[Policy]) -> None:
    unused = [hook for hook in HOOKS if not overrides(kind, hook)]
    for name, method in inspect.getmembers(kind, inspect.isfunction):
        for hook in (
            [] if name in HOOKS or name[0] == "_" else get_close_matches(name.lower(), unused, 1, 0.8)
        ):
            if method.__code__.co_argcount == getattr(Policy, hook).__code__.co_argcount:
                raise InputError(f"policy {kind.__name__}: {name} is no hook. Name it {hook}, or _{name}.")
    if len(unused) == len(HOOKS):
        raise InputError(f"policy {kind.__name__} overrides none of the hooks order, place and plan")


def load_class(source: str) -> type[Policy]:
    """The class that "my_file.py:MyPolicy" names."""
    with _opened(source) as kind:
        return kind


@contextmanager
def _opened(source: str) -> Iterator[type[Policy]]:
    """The class, whose hooks can import the modules beside its file until the block ends."""
    file, _, name = source.rpartition(":")
    if not Path(file).is_file():
        raise InputError(f"policy {source}: there is no Python file {file}")
    module = ModuleType(f"schedlab_policy_{Path(file).stem}")
    module.__file__, sys.modules[module.__name__] = str(Path(file).absolute()), module
    with modules_beside(Path(file)):
        try:
            # Not through a loader, whose bytecode cache misses an edit made within the second.
            exec(compile(Path(file).read_bytes(), file, "exec"), module.__dict__)
        except Exception as error:
            raise InputError(f"policy {source}: {describe(error)}") from error
        found = getattr(module, name, None)
        if not (inspect.isclass(found) and issubclass(found, Policy)):
            raise InputError(f"policy {source}: {file} has no subclass of schedlab.Policy named {name}")
        yield found
