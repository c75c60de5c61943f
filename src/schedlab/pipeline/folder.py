"""A study's folder, `data/NAME/`: copies of its jobs' outputs, under the paths that the manual gives."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

import yaml

from schedlab.base.files import PARTIAL, checksum
from schedlab.base.ledger import Entry, Ledger, files_in
from schedlab.pipeline.jobs.job import DATA, STORE, Job
from schedlab.pipeline.jobs.record import Record

SETTINGS, KEYS = "settings.yaml", ".keys"  # the second lists the stored jobs that the study uses
FOLDERS = ("models/", "finetuned/", "figures", "tables")  # how the outputs begin that are folders
RESULTS = ("results", "figures", "tables", "report.html", "runs.csv")  # never left over from other settings


class StudyFolder:
    """In its ledger, a file's source is "KEY/PATH": the stored output that it is, or is a part of."""

    def __init__(self, name: str, jobs: list[Job]) -> None:
        self.path, self.jobs, self._filling = DATA / name, jobs, Lock()
        self.stored = {documented(path): path for job in jobs for path in job_files(job)}

    def require_free(self) -> None:
        files = [name for name in self.stored if not name.startswith(FOLDERS)]
        self._ledger().require_free([SETTINGS, *files])

    def lacks(self, paths: list[str]) -> bool:
        """Whether a copy of any of these stored outputs is missing."""
        entries = self._ledger().entries
        copied = {entry.source for entry in entries.values()}
        deleted = {entry.source for name, entry in entries.items() if not (self.path / name).exists()}
        return bool({_source(path) for path in paths} - (copied - deleted))

    def begin(self, settings: dict[str, Any], keys: list[str]) -> None:
        """Take away what is out of date, lest this run fail and leave it to be taken for current."""
        ledger, given = self._ledger(), [Path(path).resolve() for job in self.jobs for path in job.given]
        for abandoned in list(self.path.glob(f"{PARTIAL}*")):
            shutil.rmtree(abandoned, ignore_errors=True)

        def outdated(name: str, source: str) -> bool:
            if any(map((self.path / name).resolve().is_relative_to, given)):  # this run is to read it
                return False
            if wanted := self.stored.get(source.partition("/")[2]):
                return source != _source(wanted)
            return bool(source) and name.startswith(RESULTS)

        ledger.withdraw(name for name, entry in ledger.entries.items() if outdated(name, entry.source))
        with TemporaryDirectory(dir=self.path, prefix=PARTIAL) as draft:
            Path(draft, SETTINGS).write_text(yaml.safe_dump(settings, sort_keys=False))
            Path(draft, KEYS).write_text("\n".join(keys))
            ledger.add(Path(draft), {SETTINGS: "", KEYS: ""})

    def fill(self) -> None:
        """Copy in what has been made so far."""
        with self._filling, TemporaryDirectory(dir=self.path, prefix=PARTIAL) as draft:
            ledger, sources = self._ledger(), {}
            for name, file, source in self._finished_files():
                if ledger.entries.get(name) != (checksum(file), source) or not (self.path / name).exists():
                    Path(draft, name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, Path(draft, name))
                    sources[name] = source
            ledger.add(Path(draft), sources)

    def _finished_files(self) -> Iterator[tuple[str, Path, str]]:
        for job in self.jobs:
            for path in job_files(job) if Path(job.record).exists() else [job.log]:
                for part in _parts(Path(path)):
                    yield str(Path(documented(path), part)), Path(path, part), _source(path)

    def _ledger(self) -> Ledger:
        ledger = Ledger(self.path)
        if not ledger.path.exists():
            ledger.entries = dict(_written_by_first_release(self.path))
        return ledger


def _written_by_first_release(folder: Path) -> Iterator[tuple[str, Entry]]:
    """Release 0.1 kept no ledger, but its records name its files. The store has no copy, so all are kept."""
    if (folder / ".locks").exists() or any(folder.glob("records/*/**/*.json")):
        for path in [folder / SETTINGS, *folder.glob("logs/**/*.log"), *folder.glob("records/**/*.json")]:
            yield (name := str(path.relative_to(folder))), Entry(None, f"0.1/{name}")
            record = Record.load(path) if path.suffix == ".json" else None
            for written, digest in record.wrote.items() if record else ():
                output = Path(*Path(written).parts[2:])
                # In a folder that has changed, a file may be the user's, and stays until it is in the way.
                mixed = (folder / output).is_dir() and checksum(folder / output) != digest
                for part in _parts(folder / output):
                    yield str(output / part), Entry(None, "" if mixed else f"0.1/{output}")


def _parts(output: Path) -> list[str]:
    """The paths of an output's files within it."""
    return files_in(output) if output.is_dir() else [""] * output.exists()


def job_files(job: Job) -> list[str]:
    return [*job.outputs.values(), job.log, job.record]


def documented(stored: str) -> str:
    """The path of a stored output within a study's folder."""
    return _source(stored).partition("/")[2]


def _source(stored: str) -> str:
    return stored.removeprefix(f"{STORE}/")
