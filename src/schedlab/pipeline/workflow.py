"""What the Snakefile calls: the words that its rules are written in, and what happens around a run."""

import json
import logging
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib import matplotlib_fname

from schedlab.base.errors import InputError
from schedlab.base.files import checksum
from schedlab.base.project import PACKAGE, PROJECT
from schedlab.pipeline.folder import StudyFolder, documented, job_files
from schedlab.pipeline.jobs.graph import Graph, Request
from schedlab.pipeline.jobs.job import STORE, Job
from schedlab.pipeline.jobs.record import Record
from schedlab.pipeline.jobs.why import why
from schedlab.pipeline.settings.study import Study
from schedlab.pipeline.store import lock_folder
from schedlab.pipeline.tracking.store import DATABASE, PENDING, own_uri, separate_artifacts
from schedlab.pipeline.tracking.tables import browsing_hint

# This interpreter, as the environment need not be on PATH; -P keeps the user's files from hiding modules.
_PYTHON = shlex.quote(sys.executable).replace("{", "{{").replace("}", "}}")
EXECUTE = f"{_PYTHON} -P -m schedlab.pipeline.jobs.execute <<< {{params.job:q}}"
RUN = f"{EXECUTE} > {{log:q}} 2>&1"


def stored(path: str) -> str:
    """An output, given its path in a study's folder."""
    return f"{STORE}/{{key}}/{path}"


def report_style() -> list[str | None]:
    """Checksums of the report's files that are not Python, and of the user's style for Matplotlib."""
    report = PACKAGE / "report"
    files = report / "templates", report / "charts/column.mplstyle", Path(matplotlib_fname())
    return list(map(checksum, files))


@contextmanager
def one_message() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


class Run:
    """One call of Snakemake."""

    def __init__(self, config: dict[str, Any], rules: Any) -> None:
        with one_message():
            self.study = Study(config)
        self.graph, self._began = Graph(rules), time.time()
        self.request = Request(self.graph, self.study)

    def depends_on(self, *keys: Any, **more: Any) -> dict[str, Any]:
        """A rule's `params`. The arguments are those of `Graph.uses`."""
        return {
            "uses": self.graph.uses(*keys, **more),
            "job": lambda job, output: _order(self.graph.jobs[job.key]),
            "why": lambda job, output: self._reasons[job.key],
        }

    def plan(self, last_rule: str) -> StudyFolder:
        """Give every job its key, once all rules are defined."""
        with one_message():
            self.graph.job(last_rule, self.request)
            self.folder = StudyFolder(self.study.config.name, self.graph.jobs_of(self.study))
            self.folder.require_free()
        self._reasons = {
            key: ""
            if Path(job.record).exists()
            else why(job, Record.load(self.folder.path / documented(job.record)))
            for key, job in self.graph.jobs.items()
        }
        return self.folder

    def sources(self, target: Any) -> list[str]:
        """What a file of the study's folder is made from, and a reminder if a copy of any is out of date."""
        jobs = self.graph.behind([self.folder.stored[target.path]])
        files = [path for job in jobs for path in job_files(job) if path != job.log]
        own = [path for path in files if path in self.folder.stored.values()]
        copy = self.folder.path / target.path
        return files + (_reminder("copies_are_out_of_date", copy) if self.folder.lacks(own) else [])

    def if_runs_are_gone(self, output: str) -> Callable[[Any], list[str]]:
        """An input function for `track`. The database cannot be its output, which Snakemake would delete."""

        def reminder(job: Any) -> list[str]:
            if isinstance(job, Request) or own_uri() or DATABASE.exists():
                return []
            return _reminder("mlflow_db_is_missing", STORE / job.key / output)

        return reminder

    def reached_by_sweep(self, tables: Iterable[str], rows: Callable[[Request, str], list[str]]) -> list[str]:
        """The tables whose rows differ between points. `rows` gives their files."""
        points = self.study.points
        files = {table: [tuple(rows(self.request.at(point), table)) for point in points] for table in tables}
        reached = [table for table, of in files.items() if any(of) and (len(set(of)) > 1 or len(of) == 1)]
        results = list(zip(*(files[table] for table in files if table != "latency"), strict=True))
        for index, result in enumerate(results):
            if (first := results.index(result)) < index:
                pair = " and ".join(" ".join(points[place].point) for place in (first, index))
                raise InputError(f"sweep: {pair} would run the very same simulations")
        return reached

    def begin(self) -> None:
        with one_message():
            self._lock = lock_folder()
            separate_artifacts()
            self.folder.begin(self.study.as_given, list(self.graph.jobs))
            _file_runs()

    def end(self) -> None:
        """Say what failed, each cause once, or where the report is."""
        failures = {record.error: record.job for record in self._failures()}
        for error, job in failures.items():
            print(f"error: {error}\n  (job {job.name}, log {job.log})", file=sys.stderr)
        with one_message():
            self.folder.fill()
            _file_runs()
        if not failures and (report := self.folder.path / "report.html").exists():
            print(f"The report is {report}. {browsing_hint(report.with_name('runs.csv'))}", file=sys.stderr)

    def worth_showing(self, entry: logging.LogRecord) -> bool:
        """A job that has said itself why it failed needs no page of commands. `end` reports it."""
        return not (entry.levelno >= logging.ERROR and self._failures())

    def _failures(self) -> list[Record]:
        records = filter(None, map(Record.load, PENDING.glob("*.json")))
        return [record for record in records if record.error and record.started > self._began]


def _reminder(reason: str, outdated: Path) -> list[str]:
    """An input that is newer than a file which is out of date in a way that Snakemake cannot see."""
    if not outdated.exists():
        return []
    moment = max(time.time(), outdated.stat().st_mtime + 0.01)
    (note := Path(".snakemake", reason)).write_text(str(moment))
    os.utime(note, (moment, moment))
    return [str(note)]


def _file_runs() -> None:
    if any(PENDING.glob("*.json")):
        from schedlab.pipeline.tracking.runs import file_runs

        with suppress(InputError):  # they stay pending, and the rule `track` says why
            file_runs()


def _order(job: Job) -> str:
    """What `execute` reads."""
    return json.dumps({"job": asdict(job), "commit": _commit()})


@cache
def _commit() -> str | None:
    if not ((PROJECT / ".git").exists() and shutil.which("git")):
        return None
    describe = ["git", "--no-optional-locks", "describe", "--always", "--dirty", "--abbrev=40"]
    return subprocess.run(describe, cwd=PROJECT, capture_output=True, text=True).stdout.strip()
