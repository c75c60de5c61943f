"""How functions are compiled, cached and called."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

from schedlab.base.fingerprint import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache it outside the installation.

    Numba's own check misses a change to a callee in another file, so the cache folder is named by the
    fingerprint of the module's imports.
    """
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("schedlab"))
    usual = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = str(root / fingerprint(function.__module__))  # type: ignore[attr-defined]
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = usual  # type: ignore[attr-defined]


def step(function: Function) -> Function:
    """Compile a part of a kernel. It is inlined, and may neither allocate nor return an array.

    That spares it Numba's reference counting, which otherwise costs more than the work itself.
    """
    return routine(function, forceinline=True)


def routine(function: Function, forceinline: bool = False) -> Function:
    """A step that is too large to copy into each of its callers, which would make them slow to compile."""
    options: Any = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(forceinline=forceinline, error_model="numpy", **options)(function))


def driver(function: Function) -> Function:
    """Compile a loop that takes steps as arguments. Pasted into its kernel, it can be cached."""
    return cast(Function, numba.njit(inline="always")(function))


def bound(function: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
    """A kernel with its arguments fixed, for loops in Python: their types are looked up only once."""
    return partial(cast(Any, function).compile(tuple(map(numba.typeof, arguments))), *arguments)
