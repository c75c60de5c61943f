"""A study's folder, `data/NAME/`: copies of its jobs' outputs, under the paths that the manual gives."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from schedlab.base.files import PARTIAL, checksum
from schedlab.base.ledger import Entry, Ledger, files_in
from schedlab.pipeline.jobs.job import DATA, STORE, Job
from schedlab.pipeline.jobs.record import Record

SETTINGS, KEYS = "settings.yaml", ".keys"  # the second lists the stored jobs that the study uses
RESULTS = ("results", "figures", "tables", "report.html", "runs.csv")  # never left over from other settings


class StudyFolder:
    """In its ledger, a file's source is "KEY/PATH": the stored output that it is, or is a part of."""

    def __init__(self, name: str, jobs: list[Job]) -> None:
        self.path, self.jobs = DATA / name, jobs
        self.stored = {documented(path): path for job in jobs for path in job_files(job)}

    def require_free(self) -> None:
        """The files within an output that is a folder are known, and checked, only when they are copied."""
        self._ledger().require_free([SETTINGS, *(name for name in self.stored if Path(name).suffix)])

    def lacks(self, jobs: list[Job]) -> bool:
        """Whether a copy of an output of these jobs is missing, or is of an earlier attempt."""
        entries = self._ledger().entries
        deleted = {entry.source for name, entry in entries.items() if not (self.path / name).exists()}
        return any(
            entries.get(documented(job.record)) != (checksum(job.record), _source(job.record))
            or deleted.intersection(map(_source, job_files(job)))
            for job in jobs
            if self.stored.get(documented(job.record)) == job.record  # not those of a sweep's points
        )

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

        leftovers = [name for name, entry in ledger.entries.items() if outdated(name, entry.source)]
        self.path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.path, prefix=PARTIAL) as draft:
            Path(draft, SETTINGS).write_text(yaml.safe_dump(settings, sort_keys=False))
            Path(draft, KEYS).write_text("\n".join(keys))
            ledger.add(Path(draft), {SETTINGS: "", KEYS: ""}, leftovers)

    def fill(self) -> None:
        """Copy in what has been made so far."""
        with TemporaryDirectory(dir=self.path, prefix=PARTIAL) as draft:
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
            ledger.entries = dict(_named_by_records(self.path))
        return ledger


def _named_by_records(folder: Path) -> Iterator[tuple[str, Entry]]:
    """For a folder without a ledger, as of release 0.1. The store may have no copy, so none is deleted."""
    records = {path: record for path in folder.glob("records/**/*.json") if (record := Record.load(path))}
    if records or (folder / ".locks").exists():
        for path in [folder / SETTINGS, *folder.glob("logs/**/*.log"), *records]:
            yield (name := str(path.relative_to(folder))), Entry(None, f"old/{name}")
    for record in records.values():
        for written, digest in record.wrote.items():
            output = Path(documented(written) if record.job.key else written.split("/", 2)[2])
            unchanged = not (folder / output).is_dir() or checksum(folder / output) == digest
            for part in _parts(folder / output):
                # Any other file may be the user's, and stays until it is in the way.
                ours = unchanged or record.started < (folder / output / part).stat().st_mtime < (
                    record.ended or 0
                )
                yield str(output / part), Entry(None, f"old/{output}" if ours else "")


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
