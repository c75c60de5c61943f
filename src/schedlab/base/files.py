"""Outputs that appear whole or not at all, their checksums, and the versions of their formats."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from schedlab.base.errors import InputError

PARTIAL = ".partial-"  # begins the name of a folder of drafts


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a place to write a file or folder, which replaces `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=PARTIAL) as scratch:
        draft = Path(scratch) / path.name
        yield draft
        if draft.is_dir() and path.is_dir():
            shutil.move(path, draft.with_name(f"{path.name}.old"))
        draft.replace(path)


def checksum(path: str | Path) -> str | None:
    """The SHA-256 of a file, or of a folder's visible files and their names; None if it is missing."""
    path = Path(path)
    if path.is_dir():
        parts = [(part.name, checksum(part)) for part in sorted(path.iterdir()) if part.name[0] != "."]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def check_version(path: Path, found: int, known: int) -> None:
    """Refuse what a later release stored."""
    if found > known:
        raise InputError(
            f"{path} has format version {found}, and this schedlab reads up to {known}. Upgrade schedlab."
        )
