"""Names each job's outputs by a hash of what its rule declares, so that only a missing file needs a run.

A rule's inputs and settings are functions of a `Request`. To name an input, they ask the rule that makes it,
whose key is the hash of its own settings, its code, the user's files, and its inputs' names in turn.
"""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, product
from typing import Any

from pydantic_core import to_jsonable_python

from schedlab.base.files import checksum
from schedlab.base.user_code import code_behind, code_digest
from schedlab.pipeline.jobs.job import STORE, Job
from schedlab.pipeline.settings.study import Study


@dataclass(frozen=True)
class Request:
    """A job before it has a key: its study, and its rule's other wildcards."""

    graph: "Graph"
    study: Study
    policy: Any = None
    seed: Any = None

    def made_by(self, rule: str, output: str, **wildcards: Any) -> list[str]:
        """An output of another rule. A wildcard is this job's own unless given, and a list expands."""
        chosen = {"policy": self.policy, "seed": self.seed} | wildcards
        pattern = getattr(self.graph.rules, rule).output.record
        axes = [_listed(value) if f"{{{name}}}" in pattern else [None] for name, value in chosen.items()]
        requests = (Request(self.graph, self.study, *values) for values in product(*axes))
        jobs = (self.graph.job(rule, request) for request in requests)
        return [job.record if output == "record" else job.outputs[output] for job in jobs]

    def records_behind(self, paths: Iterable[str]) -> list[str]:
        return [job.record for job in self.graph.behind(paths)]

    def at(self, point: Study) -> "Request":
        return replace(self, study=point)


class Graph:
    def __init__(self, rules: Any) -> None:
        """`rules` is Snakemake's object of that name."""
        self.rules, self._checksum, self._digest = rules, cache(checksum), cache(code_digest)
        self.jobs: dict[str, Job] = {}  # by key
        self._requests: dict[str, Request] = {}
        self._known: dict[tuple[str, Request], Job] = {}

    def each(self, function: Callable[[Request], Any]) -> Callable[[Any], Any]:
        """A function of a request, as the function of wildcards that a rule takes."""
        return lambda job: function(job if isinstance(job, Request) else self._requests[job.key])

    def uses(self, *keys: Any, code: Any = (), files: Any = (), module: str = "", **values: Any) -> Any:
        """A job's settings, as the study's `keys` and as `values`; the `code` that its stage loads by name;
        and the user's `files`, by input. Each may be a function of the request.
        """

        def declared(job: Request) -> dict[str, Any]:
            def of(value: Any) -> Any:
                return value(job) if callable(value) else value

            settings = {key: job.study.settings[key] for given in keys for key in _listed(of(given))}
            settings |= {key: of(value) for key, value in values.items()}
            named = {name: [path] for name, path in dict(of(files)).items() if path}
            return {"settings": settings, "loads": _listed(of(code)), "files": named, "module": module}

        return self.each(declared)

    def job(self, rule: str, request: Request) -> Job:
        if (rule, request) not in self._known:
            job = self._known[rule, request] = self._declared(rule, request)
            self.jobs.setdefault(job.key, job)
            self._requests.setdefault(job.key, request)
        return self._known[rule, request]

    def _declared(self, stage: str, request: Request) -> Job:
        rule = getattr(self.rules, stage)
        uses = rule.params.uses(request)
        module = f"schedlab.pipeline.stages.{uses['module'] or stage}"
        settings, loads = to_jsonable_python(uses["settings"]), code_behind(module, *uses["loads"])
        code = self._digest(*loads)
        inputs = {name: list(map(str, paths(request))) for name, paths in rule.input.items()} | uses["files"]
        given = {path: self._checksum(path) for [path] in uses["files"].values()}
        identity = json.dumps([stage, request.policy, request.seed, settings, code, inputs, given])
        key = hashlib.sha256(identity.encode()).hexdigest()[:16]
        wildcards = {"key": key, "policy": request.policy, "seed": request.seed}
        outputs = {name: str.format(pattern, **wildcards) for name, pattern in rule.output.items()}
        outputs = {name: path for name, path in outputs.items() if path.startswith(f"{STORE}/")}
        record, log = outputs.pop("record"), str.format(rule.log[0], **wildcards)
        job = Job(request.study.config.name, stage, module, request.policy, request.seed, settings, code)
        return replace(
            job, inputs=inputs, outputs=outputs, record=record, log=log, loads=loads, given=given, key=key
        )

    def maker(self, path: str) -> Job:
        return self.jobs[path.removeprefix(f"{STORE}/").partition("/")[0]]

    def behind(self, paths: Iterable[str]) -> list[Job]:
        """The jobs that make these stored files, and all that those need, each after its own inputs' jobs."""
        found: dict[str, Job] = {}

        def visit(job: Job) -> None:
            if job.key not in found:
                for path in chain(*job.inputs.values()):
                    if path not in job.given:
                        visit(self.maker(path))
                found[job.key] = job

        for path in paths:
            visit(self.maker(path))
        return list(found.values())

    def jobs_of(self, study: Study) -> list[Job]:
        """Those that the study itself asked for, rather than a point of its sweep."""
        return [job for (_, request), job in self._known.items() if request.study is study]


def _listed(value: Any) -> list[Any]:
    return [value] if value is None or isinstance(value, str | int) else list(value)
