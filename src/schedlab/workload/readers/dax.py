"""Pegasus's abstract workflows in XML (DAX), versions 2.1 to 3.6."""

import math
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse

from schedlab.base.errors import InputError
from schedlab.workload.parsing.source import read_bytes
from schedlab.workload.readers.dag import MAX_DOCUMENT_BYTES, MAX_NESTING, Task, check_parts

_JOBS = ("job", "dag", "dax")
_STREAMS = {"stdin": "input", "stdout": "output", "stderr": "output"}


def parse(path: Path) -> list[Task]:
    """The jobs of a DAX. A sub-workflow is one task."""
    tasks: list[Task] = []
    parents: dict[str, list[str]] = {}
    catalog: dict[str, str | None] = {}
    for element in _top_elements(path):
        if element.tag == "file":
            catalog[element.get("name", "")] = _setting(element, "size")
        elif element.tag in _JOBS:
            tasks.append(_task(path, element, catalog))
        elif element.tag == "child":
            named = [parent.get("ref", "") for parent in element.findall("parent")]
            parents.setdefault(element.get("ref", ""), []).extend(named)
    if unknown := parents.keys() - {task.id for task in tasks}:
        raise InputError(f"{path.name}: task {min(unknown)} is named as a child, but is not among the jobs")
    for task in tasks:
        task.parents = parents.get(task.id, [])
    return tasks


def _top_elements(path: Path) -> Iterator[Element]:
    """The children of the root, one at a time and without their namespace."""
    data = read_bytes(path, MAX_DOCUMENT_BYTES).lstrip()
    check_parts(path, data.count(b"<"))
    open_elements: list[Element] = []
    try:
        for event, element in iterparse(BytesIO(data), ("start", "end")):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                open_elements.append(element)
                if open_elements[0].tag != "adag":
                    raise InputError(f"{path.name}: is not a DAX: it begins with <{element.tag}>, not <adag>")
                if len(open_elements) > MAX_NESTING:
                    raise InputError(f"{path.name}: is nested more than {MAX_NESTING} levels deep")
            else:
                open_elements.pop()
                if len(open_elements) == 1:
                    yield element
                    open_elements[0].clear()
    except DefusedXmlException:
        raise InputError(
            f"{path.name}: declares XML entities, which are never expanded. Remove them."
        ) from None
    except InputError:
        raise
    except (ParseError, LookupError, ValueError) as error:  # the last two for an encoding that expat lacks
        raise InputError(f"{path.name}: is cut short, or not readable XML: {error}") from None


def _task(path: Path, job: Element, catalog: dict[str, str | None]) -> Task:
    if not job.get("id"):
        raise InputError(f"{path.name}: a job named {job.get('name')} has no id")
    task = Task(job.attrib["id"], _setting(job, "runtime"), _setting(job, "cores") or 1)
    for use in job:
        if use.tag == "uses" or use.tag in _STREAMS:
            file, link = use.get("name") or use.get("file", ""), use.get("link") or _STREAMS.get(use.tag)
            if link in ("input", "inout"):
                task.reads.append(file)
            if link in ("output", "inout") and task.writes.get(file) is None:
                task.writes[file] = _size(path, task, _setting(use, "size") or catalog.get(file))
    return task


def _setting(element: Element, key: str) -> str | None:
    """Generators give a figure as an attribute, and Pegasus itself as a profile or as metadata."""
    nested = (part.text for part in element if part.tag in ("profile", "metadata") and part.get("key") == key)
    return element.get(key) or next(nested, None)


def _size(path: Path, task: Task, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"{path.name}: task {task.id} writes a file of size {text}: give bytes, zero or more")
