"""A workflow as a document describes it: tasks, the files that they read and write, and their parents."""

from collections import defaultdict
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
    demands: dict[str, float] = field(default_factory=dict)  # other than cores, by their columns
    repairs: set[str] = field(default_factory=set)


def check_parts(path: Path, parts: int) -> None:
    """Refuse a document before parsing it."""
    if parts > MAX_PARTS:
        raise InputError(f"{path.name}: has more than {MAX_PARTS:,} objects or tags, the limit. Use a table.")


def join_by_files(tasks: list[Task]) -> None:
    """Make the writer of a file a parent of its readers, as Pegasus does, where the document has not."""
    implied = _implied_edges(tasks)
    if not implied:
        return
    import networkx as nx

    declared = nx.DiGraph((parent, task.id) for task in tasks for parent in task.parents)
    declared.add_nodes_from(task.id for task in tasks)
    joined = declared.copy()
    joined.add_edges_from((writer, reader.id) for writer, reader in implied)
    cycle = {task: at for at, some in enumerate(nx.strongly_connected_components(joined)) for task in some}
    for writer, reader in implied:
        # A task that is declared to come before the writer reads an older file of that name.
        if cycle[writer] != cycle[reader.id] or not nx.has_path(declared, reader.id, writer):
            reader.parents.append(writer)
            reader.repairs.add("joined to the writer of an input")


def _implied_edges(tasks: list[Task]) -> list[tuple[str, Task]]:
    """Benchmarks reuse a name for many tasks' files, so such a name never adds to declared parents."""
    writers: dict[str, dict[str, None]] = defaultdict(dict)  # of each file, in order
    for task in tasks:
        for file in task.writes:
            writers[file][task.id] = None
    implied, latest = [], dict[str, str]()
    for task in tasks:
        parents = dict.fromkeys(task.parents).keys()
        for file in task.reads:
            if file not in writers or not writers[file].keys().isdisjoint(parents):
                continue
            # A task that updates a file follows the writer before it, and any other the last of all.
            writer = latest.get(file) if file in task.writes else next(reversed(writers[file]))
            if writer and parents and len(writers[file]) > 1 + (file in task.writes):
                task.repairs.add("input of several writers taken as present")
            elif writer:
                implied.append((writer, task))
        latest |= dict.fromkeys(task.writes, task.id)
    return implied
