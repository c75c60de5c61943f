"""Pegasus's abstract workflows in XML (DAX), versions 2.1 to 3.6."""

import math
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse

from schedlab.base.errors import InputError
from schedlab.workload.parsing.source import read_bytes
from schedlab.workload.readers.workflows.dag import MAX_DOCUMENT_BYTES, MAX_NESTING, Task, check_parts
from schedlab.workload.readers.workflows.dax_profiles import Profiles, apply_profiles, profiles_of

_JOBS = ("job", "dag", "dax")
_STREAMS = {"stdin": "input", "stdout": "output", "stderr": "output"}
_SIZE = ("size", "metadata.size", "stat.size", "pegasus.size")

Program = tuple[str | None, str | None]  # a namespace and a name


def parse(path: Path) -> list[Task]:
    """The jobs of a DAX. A sub-workflow is one task."""
    jobs: list[tuple[Task, Program, Profiles]] = []
    executables: dict[Program, list[Profiles]] = defaultdict(list)
    parents: dict[str, list[str]] = defaultdict(list)
    catalog: dict[str, str | None] = {}
    for element in _top_elements(path):
        program = element.get("namespace") or None, element.get("name")
        if element.tag == "file":
            catalog[element.get("name", "")] = _stated_size(element)
        elif element.tag == "executable":
            executables[program].append(profiles_of(element))
        elif element.tag in _JOBS:
            jobs.append((_task(path, element, catalog), program, profiles_of(element)))
        elif element.tag == "child":
            parents[element.get("ref", "")] += [parent.get("ref", "") for parent in element.findall("parent")]
    if unknown := parents.keys() - {task.id for task, _, _ in jobs}:
        raise InputError(f"{path.name}: task {min(unknown)} is named as a child, but is not among the jobs")
    for task, program, own in jobs:
        task.parents = parents[task.id]
        # Pegasus lets an executable's profiles overrule those of its jobs.
        apply_profiles(path, task, own | _of_version(executables[program], own.get("version")))
    return [task for task, _, _ in jobs]


def _of_version(executables: list[Profiles], version: str | None) -> Profiles:
    """The first of that version, or else the first where one of the two names none."""
    exact = [executable for executable in executables if executable.get("version") == version]
    unversioned = [executable for executable in executables if not (version and executable.get("version"))]
    return next(iter(exact + unversioned), {})


def _top_elements(path: Path) -> Iterator[Element]:
    """The children of the root, one at a time and without the root's XML namespace. Others keep theirs."""
    data = read_bytes(path, MAX_DOCUMENT_BYTES).lstrip()
    check_parts(path, data.count(b"<"))
    open_elements: list[Element] = []
    try:
        for event, element in iterparse(BytesIO(data), ("start", "end")):
            if event == "start":
                if not open_elements:
                    namespace = element.tag[: element.tag.find("}") + 1]
                element.tag = element.tag.removeprefix(namespace)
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
    """A job with its files."""
    if not job.get("id"):
        raise InputError(f"{path.name}: a job named {job.get('name')} has no id")
    task = Task(job.attrib["id"], runtime=None)
    for use in job:
        if use.tag == "uses" or use.tag in _STREAMS:
            file, link = use.get("name") or use.get("file", ""), use.get("link") or _STREAMS.get(use.tag)
            if link in ("input", "inout"):
                task.reads.append(file)
            if link in ("output", "inout") and task.writes.get(file) is None:
                task.writes[file] = _size(path, task, _stated_size(use) or catalog.get(file))
    return task


def _stated_size(file: Element) -> str | None:
    return next(filter(None, map(profiles_of(file).get, _SIZE)), None)


def _size(path: Path, task: Task, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        size = float(text)
    except ValueError:
        size = math.nan
    if not math.isfinite(size):
        raise InputError(f"{path.name}: task {task.id} writes a file of size {text}: give a number of bytes")
    if size < 0:  # the generator of the standard benchmarks draws sizes and runtimes without a floor
        task.repairs.add("negative size taken as zero")
    return max(size, 0.0)
