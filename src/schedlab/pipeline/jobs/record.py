"""What a job leaves behind about itself. It becomes an MLflow run."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from filelock import FileLock

from schedlab.base.files import atomic_write
from schedlab.pipeline.jobs.job import Job, Metrics
from schedlab.pipeline.tracking.store import PENDING


@dataclass
class Record:
    id: str  # of this attempt
    job: Job
    started: float
    ended: float | None = None
    status: str = "RUNNING"  # MLflow's words
    error: str | None = None
    read: dict[str, str | None] = field(default_factory=dict)  # checksums by path
    wrote: dict[str, str | None] = field(default_factory=dict)
    metrics: Metrics = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> Self | None:
        """None where there is no record, or none that this release can read."""
        try:
            values: Any = json.loads(path.read_bytes())
            return cls(**values | {"job": Job(**values["job"])})
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def save(self, path: Path) -> None:
        with atomic_write(path) as draft:
            draft.write_text(json.dumps(asdict(self), indent=1))

    @property
    def pending_path(self) -> Path:
        return PENDING / f"{self.id}.json"


def job_lock(job: Job) -> FileLock:
    """Held while the job runs. The system releases it when the process dies, however that happens."""
    return FileLock(job.folder / ".lock")
