"""WfFormat, the JSON schema of WfCommons, versions 1.4 to 1.6."""

from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import AliasChoices, BaseModel, ConfigDict, FailFast, Field, ValidationError
from pydantic.alias_generators import to_camel

from schedlab.base.errors import InputError
from schedlab.workload.parsing.source import read_text
from schedlab.workload.readers.workflows.dag import MAX_DOCUMENT_BYTES, Task, check_parts

VERSIONS = ("1.4", "1.5", "1.6")
_Item = TypeVar("_Item")
_List = Annotated[list[_Item], FailFast()]  # one error is reported, so no more are gathered


class _Part(BaseModel):
    """The properties that matter here. The schema allows any others."""

    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True)


class _File(_Part):
    id: str = ""
    size_in_bytes: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    # Version 1.4:
    name: str = ""
    path: str = ""
    link: str = "output"


class _Task(_Part):
    id: str = ""
    parents: _List[str] = []
    children: _List[str] = []
    input_files: _List[str] = []
    output_files: _List[str] = []
    runtime_in_seconds: float | None = None
    cores: float | None = Field(None, validation_alias=AliasChoices("coreCount", "cores"))
    # Version 1.4:
    name: str = ""
    files: _List[_File] = []


class _Section(_Part):
    tasks: _List[_Task] = []
    files: _List[_File] = []


class _Workflow(_Section):
    specification: _Section | None = None
    execution: _Section | None = None


class _Instance(_Part):
    schema_version: str
    workflow: _Workflow


def parse(path: Path) -> list[Task]:
    """The tasks of an instance. An edge may be declared at either of its ends."""
    text = read_text(path, MAX_DOCUMENT_BYTES)
    check_parts(path, text.count("{"))
    try:
        instance = _Instance.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = ".".join(map(str, fault["loc"]))
        problem = f"is not valid WfFormat at {place}" if place else "is cut short, or not WfFormat"
        raise InputError(f"{path.name}: {problem}: {fault['msg']}") from None
    if instance.schema_version not in VERSIONS:
        raise InputError(
            f"{path.name}: is WfFormat {instance.schema_version}, and schedlab reads {VERSIONS[0]} to "
            f"{VERSIONS[-1]}. WfFormat's wfcommons-migrate-instance.py converts older files."
        )
    workflow = instance.workflow
    if workflow.specification:
        listed = workflow.specification.tasks
        tasks = _by_section(path, workflow.specification, workflow.execution or _Section())
    else:
        listed, tasks = workflow.tasks, _by_task(workflow.tasks)
    if unnamed := [place for place, task in enumerate(tasks, 1) if not task.id]:
        raise InputError(f"{path.name}: task number {unnamed[0]} has no id")
    _link(path, listed, tasks)
    return tasks


def _by_section(path: Path, specification: _Section, execution: _Section) -> list[Task]:
    """From version 1.5, structure and measurements stand apart."""
    sizes = {file.id: file.size_in_bytes for file in specification.files}
    known, runs = {task.id for task in specification.tasks}, {}
    for run in execution.tasks:
        if run.id in runs or run.id not in known:
            problem = "has two execution records" if run.id in runs else "is executed but not specified"
            raise InputError(f"{path.name}: task {run.id} {problem}")
        runs[run.id] = run
    tasks = []
    for task in specification.tasks:
        run = runs.get(task.id, task)
        writes = {file: sizes.get(file) for file in task.output_files}
        tasks.append(Task(task.id, run.runtime_in_seconds, run.cores or 1, [], task.input_files, writes))
    return tasks


def _by_task(listed: list[_Task]) -> list[Task]:
    """In version 1.4 a task holds its own files, and goes by its name unless names repeat."""
    by_name = len({task.name for task in listed} - {""}) == len(listed)
    return [
        Task(
            task.name if by_name else task.id or task.name,
            task.runtime_in_seconds,
            task.cores or 1,
            reads=[file.path + file.name for file in task.files if file.link.lower() == "input"],
            writes={f.path + f.name: f.size_in_bytes for f in task.files if f.link.lower() == "output"},
        )
        for task in listed
    ]


def _link(path: Path, listed: list[_Task], tasks: list[Task]) -> None:
    named = {entry.id: task for entry, task in zip(listed, tasks, strict=True)}
    named |= {task.id: task for task in tasks}
    for entry, task in zip(listed, tasks, strict=True):
        task.parents = [named[parent].id if parent in named else parent for parent in entry.parents]
    for entry, task in zip(listed, tasks, strict=True):
        for child in entry.children:
            if child not in named:
                raise InputError(
                    f"{path.name}: task {task.id} has the child {child}, which is not in the file"
                )
            named[child].parents.append(task.id)
