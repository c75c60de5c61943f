"""A workflow as a document describes it: tasks, the files that they read and write, and their parents."""

from dataclasses import dataclass, field

from schedlab.workload.source import MIB

MAX_DOCUMENT_BYTES = 512 * MIB
MAX_NESTING = 200


@dataclass(slots=True)
class Task:
    id: str
    runtime: float | str | None  # as the document gives it: the table checks it
    cpu: float | str = 1
    parents: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    writes: dict[str, float | None] = field(default_factory=dict)  # file to bytes, where the size is given
