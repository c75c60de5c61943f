"""An experiment as the Snakefile sees it: its paths, its jobs, and what happens around them."""

import json
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from schedlab.base.errors import InputError
from schedlab.base.files import atomic_write
from schedlab.pipeline.config import load_config
from schedlab.pipeline.entrants import entrants
from schedlab.pipeline.freshness import stale_jobs
from schedlab.pipeline.plan import Plan
from schedlab.pipeline.project import PROJECT
from schedlab.pipeline.record import DATA, Record, log_path, record_path
from schedlab.pipeline.tracking.store import DATABASE, PENDING, own_uri

# This interpreter, as the environment need not be on PATH; -P keeps the user's files from hiding modules.
EXECUTE = f"{shlex.quote(sys.executable)} -P -m schedlab.pipeline.execute <<< {{params.job:q}}"
RUN = f"{EXECUTE} > {{log:q}} 2>&1"


class Experiment:
    def __init__(self, given: dict[str, Any]) -> None:
        self.config, policy_settings = load_config(given)
        self._settings = self.config.model_dump(mode="json") | policy_settings
        self.plan = Plan(self.config, entrants(self.config, policy_settings))
        self.folder, self._began = DATA / self.config.name, time.time()
        self._by_record = {self.record(name): job for name, job in self.plan.jobs.items()}
        self._lock = FileLock(DATA / ".locks" / "run", blocking=False)
        self._stale: list[str] = []

    def lock(self) -> None:
        """Keep other runs out of this folder, for as long as this process lives."""
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(f"another run is at work in {Path.cwd()}. Wait for it, or stop it.") from None

    def stale(self) -> list[str]:
        """The records of the jobs that are out of date."""
        folders = (entrant.folder for entrant in self.plan.edge.values())
        given = [_plain(path) for path in (self.config.trace_file, self.config.batch_log, *folders) if path]
        self._stale = [job.name for job in stale_jobs(self.plan.jobs.values(), given)]
        if not (own_uri() or DATABASE.exists()):
            self._stale += ["track", "write_report"]
        return [self.record(name) for name in self._stale]

    def path(self, pattern: str) -> str:
        return str(self.folder / pattern)

    def record(self, name: str) -> str:
        return str(record_path(self.config.name, name))

    def log(self, name: str) -> str:
        return str(log_path(self.config.name, name))

    def records(self, without: tuple[str, ...] = ()) -> list[str]:
        return [path for path, job in self._by_record.items() if job.stage not in without]

    def job(self, wildcards: Any, input: Any, output: Any) -> str:
        """A rule's `params`: the planned job with the rule's files, for `execute`."""
        inputs = {
            name: [_plain(path) for path in ([paths] if isinstance(paths, str) else paths)]
            for name, paths in input.items()
        }
        outputs = {name: str(path) for name, path in output.items() if name != "record"}
        if output.record not in self._by_record:
            raise InputError(f"these settings have no job that makes {output[0]}")
        job = replace(self._by_record[output.record], inputs=inputs, outputs=outputs)
        return json.dumps({"job": asdict(job), "commit": self._commit})

    @cached_property
    def _commit(self) -> str | None:
        if not ((PROJECT / ".git").exists() and shutil.which("git")):
            return None
        describe = ["git", "--no-optional-locks", "describe", "--always", "--dirty", "--abbrev=40"]
        return subprocess.run(describe, cwd=PROJECT, capture_output=True, text=True).stdout.strip()

    def begin(self) -> None:
        """Clear up after a crash, and take away results that are out of date, lest this run fail."""
        self._file_runs()
        for draft in list(self.folder.rglob(".partial-*")):
            shutil.rmtree(draft, ignore_errors=True)
        if "write_report" in self._stale:
            (self.folder / "report.html").unlink(missing_ok=True)
        for name, job in {"results": "tabulate", "figures": "write_report", "tables": "write_report"}.items():
            if job in self._stale:
                shutil.rmtree(self.folder / name, ignore_errors=True)
        with atomic_write(self.folder / "settings.yaml") as draft:
            draft.write_text(yaml.safe_dump(self._settings, sort_keys=False))

    def end(self) -> None:
        """Say what failed, each cause once, or where the report is."""
        failures = {record.error: record.job for record in self.failures()}
        self._file_runs()
        for error, job in failures.items():
            print(f"error: {error}\n  (job {job.name}, log {self.log(job.name)})", file=sys.stderr)
        if not failures and (report := self.folder / "report.html").exists():
            print(f"The report is {report}. Browse the runs with `schedlab ui`.", file=sys.stderr)

    def failures(self) -> list[Record]:
        records = filter(None, map(Record.load, PENDING.glob("*.json")))
        return [record for record in records if record.error and record.started > self._began]

    def _file_runs(self) -> None:
        if any(PENDING.glob("*.json")):
            from schedlab.pipeline.tracking.runs import file_runs

            with suppress(InputError):  # they stay pending, and the rule `track` says why
                file_runs()


def _plain(path: str) -> str:
    return str(Path(path))
