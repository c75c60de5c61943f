"""A workflow as a document describes it: tasks, the files that they read and write, and their parents."""

from dataclasses import dataclass, field
from pathlib import Path

from schedlab.base.errors import InputError
from schedlab.workload.parsing.source import MIB

MAX_DOCUMENT_BYTES = 256 * MIB
MAX_PARTS = 3_000_000  # JSON objects or XML tags: each takes far more memory than its text
MAX_NESTING = 200


@dataclass(slots=True)
class Task:
    id: str
    runtime: float | str | None  # as the document gives it: the table checks it
    cpu: float | str = 1
    parents: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    writes: dict[str, float | None] = field(default_factory=dict)  # file to bytes, where the size is given


def check_parts(path: Path, parts: int) -> None:
    """Refuse a document before parsing it."""
    if parts > MAX_PARTS:
        raise InputError(f"{path.name}: has more than {MAX_PARTS:,} objects or tags, the limit. Use a table.")
