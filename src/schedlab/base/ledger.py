"""The record of what schedlab wrote in a folder. It deletes and replaces nothing else."""

import json
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from schedlab.base.errors import InputError
from schedlab.base.files import checksum

LEDGER, SET_ASIDE = ".schedlab.json", "replaced"


class Entry(NamedTuple):
    sha256: str | None  # as written. None marks a file that must never be deleted
    source: str  # what it came from, in the writer's own terms


class Ledger:
    """Files are named by their paths within the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / LEDGER
        try:
            stored = json.loads(self.path.read_bytes()) if self.path.exists() else {}
            self.entries = {name: Entry(*entry) for name, entry in stored.items() if _within(name)}
        except (ValueError, TypeError, AttributeError):
            raise InputError(f"{self.path} is damaged. Move the folder away, or choose another.") from None

    def require_free(self, names: Iterable[str]) -> None:
        """Refuse to go on if a file of the user's stands where one of these would go."""
        for name in names:
            path = self.folder / name
            nearest_folder(path.parent)
            if path.is_dir():
                raise InputError(f"cannot write {path}: a folder has that name")
            if name not in self.entries and (path.exists() or path.is_symlink()):
                raise InputError(
                    f"cannot write {path}: a file that schedlab did not write has that name. "
                    "Move it, or write to another folder."
                )

    def add(self, draft: Path, sources: Mapping[str, str], leftovers: Iterable[str] = ()) -> None:
        """Move the files that `sources` names from `draft` into the folder, and withdraw the `leftovers`."""
        self.require_free(sources)
        going = self.entries.keys() & {*sources, *leftovers}
        entries = {name: entry for name, entry in self.entries.items() if name not in going}
        entries |= {name: Entry(checksum(draft / name), source) for name, source in sources.items()}
        (draft / LEDGER).write_text(json.dumps(entries))  # before anything goes, as the disk may be full
        self._free(sorted(going))
        self.entries = entries
        for name in (LEDGER, *sources):  # in this order, a crash leaves no file of ours unlisted
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(self.folder / name)

    def intact(self, name: str) -> bool:
        written = self.entries[name].sha256
        return written is not None and checksum(self.folder / name) == written

    def _free(self, names: list[str]) -> None:
        """A file that is not as it was written is set aside rather than deleted."""
        aside, kept = self.folder / SET_ASIDE / time.strftime("%Y-%m-%d_%H-%M-%S"), []
        for name in names:
            path = self.folder / name
            if path.exists() and not self.intact(name):
                kept.append(name)
                (aside / name).parent.mkdir(parents=True, exist_ok=True)
                path.rename(aside / name)
            path.unlink(missing_ok=True)
            with suppress(OSError):  # as soon as a folder is not empty
                for parent in Path(name).parents[:-1]:
                    (self.folder / parent).rmdir()
        if kept:
            others = f" and {len(kept) - 1} more" * (len(kept) > 1)
            print(f"Set aside in {aside}, as edited or from 0.1: {kept[0]}{others}", file=sys.stderr)


def files_in(folder: Path) -> list[str]:
    """The files under a folder, by their paths within it, but for Snakemake's time stamp."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".snakemake_timestamp")
    return sorted(str(path.relative_to(folder)) for path in files)


def nearest_folder(path: Path) -> Path:
    """The path, or else the first of its parents that exists."""
    nearest = next(place for place in (path, *path.parents) if place.exists())
    if not nearest.is_dir():
        raise InputError(f"cannot write in {path}: {nearest} is a file, not a folder")
    return nearest


def _within(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts
