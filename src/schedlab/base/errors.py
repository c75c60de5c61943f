"""The errors that users see as one message, without a traceback."""

import sys
import traceback

_NOT_THE_USERS = {"schedlab", "torch", "onnxruntime", *sys.stdlib_module_names}


class InputError(ValueError):
    """A file, setting or policy is at fault. The message says what, where, and what to do."""


def describe(error: Exception) -> str:
    """An error in a user's code, with their line that led to it and the task in hand."""
    where = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_USERS:
            task = getattr(frame.f_locals.get("task"), "id", None)
            where = f" at {frame.f_code.co_filename}, line {line}"
            where += f", on task {task}" if task is not None else ""
            break
    return f"{type(error).__name__}: {error}{where}"
