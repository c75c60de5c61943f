"""Adding several files to a folder: all of them or none, and harming no others."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from schedlab.base.errors import InputError


@contextmanager
def adding_to(folder: Path, source: Path | None = None) -> Iterator[Path]:
    """Yield a place to write. If the block succeeds, its files replace those of their names in `folder`.

    `source`, which they were made from, is never replaced.
    """
    home = _nearest_folder(folder)
    try:
        scratch = TemporaryDirectory(dir=home, prefix=".partial-")  # on the same disk, so that files can move
    except OSError as error:
        raise InputError(f"cannot write in {home}: {error.strerror}") from None
    with scratch as draft:
        yield Path(draft)
        moves = {file: folder / file.relative_to(draft) for file in Path(draft).rglob("*") if file.is_file()}
        for target in moves.values():
            _nearest_folder(target.parent)
            if target.is_dir():
                raise InputError(f"cannot write {target}: a folder has that name")
            if source and target.exists() and target.samefile(source):
                raise InputError(f"cannot write {target}: it is the input. Choose another folder.")
        for file, target in moves.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)


def _nearest_folder(path: Path) -> Path:
    nearest = next(place for place in (path, *path.parents) if place.exists())
    if not nearest.is_dir():
        raise InputError(f"cannot write in {path}: {nearest} is a file, not a folder")
    return nearest
