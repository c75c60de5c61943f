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
from uuid import uuid4

from matplotlib import matplotlib_fname

from schedlab.base.errors import InputError
from schedlab.base.files import checksum
from schedlab.base.project import PACKAGE, PROJECT
from schedlab.pipeline.folder import StudyFolder, documented
from schedlab.pipeline.jobs.graph import Graph, Request
from schedlab.pipeline.jobs.job import STORE, Job
from schedlab.pipeline.jobs.record import Record
from schedlab.pipeline.jobs.why import why
from schedlab.pipeline.launch import is_forced
from schedlab.pipeline.settings.config import GROUPS
from schedlab.pipeline.settings.study import Study
from schedlab.pipeline.store import lock_folder
from schedlab.pipeline.tracking.store import DATABASE, FILED, PENDING, own_uri, separate_artifacts
from schedlab.pipeline.tracking.tables import browsing_hint

# This interpreter, as the environment need not be on PATH; -P keeps the user's files from hiding modules.
_PYTHON = shlex.quote(sys.executable).replace("{", "{{").replace("}", "}}")
EXECUTE = f"{_PYTHON} -P -m schedlab.pipeline.jobs.execute <<< {{params.job:q}}"
RUN = f"{EXECUTE} > {{log:q}} 2>&1"
COPY_OUT = f".snakemake/copy-out-{uuid4().hex}"  # never there yet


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
        logging.raiseExceptions = False  # or a full disk gives a traceback for each line of Snakemake's log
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

    def plan(self, last_rule: str) -> dict[str, list[str]]:
        """Give every job its key, once all rules are defined. Returns the inputs of each target."""
        with one_message():
            report = self.graph.job(last_rule, self.request)
            self.folder = folder = StudyFolder(self.study.config.name, self.graph.jobs_of(self.study))
            folder.require_free()
            targets = {"all": self._inputs(report.record)}
            for argument in sys.argv:
                path = Path(os.path.relpath(argument or ".", folder.path))
                if stored := next(
                    filter(None, map(folder.stored.get, map(str, [path, *path.parents]))), None
                ):
                    targets[argument] = self._inputs(stored)
                    if is_forced(argument):
                        raise InputError(f"{argument} is a copy. To make it again, force {stored}.")
        if not (own_uri() or DATABASE.exists()):
            shutil.rmtree(FILED, ignore_errors=True)
        used = {key for job in self.graph.jobs.values() for key in job.settings}
        for key in sorted(self.study.named & set(GROUPS) - used):
            print(f"note: no job of this study uses the settings under {key}", file=sys.stderr)
        self._reasons = {
            key: ""
            if Path(job.record).exists()
            else why(job, Record.load(folder.path / documented(job.record)))
            for key, job in self.graph.jobs.items()
        }
        return targets

    def _inputs(self, stored: str) -> list[str]:
        jobs = self.graph.behind([stored])
        files = [path for job in jobs for path in [*job.outputs.values(), job.record]]
        files += [f"{FILED}/{job.key}" for job in jobs if job.stage == "track"]
        return [*files, COPY_OUT] if self.folder.lacks(jobs) else files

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
        """Copy out what was made. Say what failed, each cause once, or where the report is."""
        Path(COPY_OUT).unlink(missing_ok=True)
        failures = {record.error: record.job for record in self._failures()}
        for error, job in failures.items():
            print(f"error: {error}\n  (job {job.name}, log {job.log})", file=sys.stderr)
        with one_message():
            _file_runs()
            self.folder.fill()
        if not failures and (report := self.folder.path / "report.html").exists():
            print(f"The report is {report}. {browsing_hint(report.with_name('runs.csv'))}", file=sys.stderr)

    def worth_showing(self, entry: logging.LogRecord) -> bool:
        """A job that has said itself why it failed needs no page of commands. `end` reports it."""
        of_job = getattr(entry, "event", None) == "job_error" or "CalledProcessError" in entry.getMessage()
        return not (of_job and self._failures())

    def _failures(self) -> list[Record]:
        records = filter(None, map(Record.load, PENDING.glob("*.json")))
        return [record for record in records if record.error and record.started > self._began]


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
