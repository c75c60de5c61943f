"""Why a job's outputs are not in the store, for its message."""

from collections.abc import Iterator
from typing import Any

from schedlab.pipeline.jobs.job import Job
from schedlab.pipeline.jobs.record import Record


def why(job: Job, last: Record | None) -> str:
    """What differs from the study's last job of the same name, in brackets."""
    if not last:
        return ""
    old = last.job
    changes = [*_changed(old.settings, job.settings), *["its code"] * (old.code != job.code)]
    changes += [path for path, digest in job.given.items() if last.read.get(path, digest) != digest]
    if not changes:
        changes = [f"input {name}" for name, paths in job.inputs.items() if paths != old.inputs.get(name)]
    return f" (changed: {', '.join(changes[:4])})" if changes else ""


def _changed(old: Any, new: Any, key: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _changed(old.get(name), new.get(name), f"{key}.{name}".lstrip("."))
    elif old != new:
        yield f"{key} from {old} to {new}" if len(f"{old}{new}") < 60 else key
