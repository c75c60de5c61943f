"""Outputs that appear whole or not at all, and the versions of their formats."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from schedlab.base.errors import InputError


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a place to write a file or folder, which replaces `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".partial-") as scratch:
        draft = Path(scratch) / path.name
        yield draft
        if draft.is_dir() and path.is_dir():
            shutil.move(path, draft.with_name(f"{path.name}.old"))
        draft.replace(path)


def check_version(path: Path, found: int, known: int) -> None:
    """Refuse what a later release stored."""
    if found > known:
        raise InputError(
            f"{path} has format version {found}, and this schedlab reads up to {known}. Upgrade schedlab."
        )
