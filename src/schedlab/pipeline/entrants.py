"""The policies of an experiment, each described so that a job can build it without knowing the others."""

import ast
import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from schedlab.base.errors import InputError
from schedlab.pipeline.config import Config
from schedlab.policies import ALIASES, LEARNED
from schedlab.study.choose import BUILT_IN, choose
from schedlab.study.python_policy import PythonPolicy


@dataclass(frozen=True)
class Entrant:
    name: str
    reference: str  # "module:Class" of its scheduler
    settings: dict[str, Any] = field(default_factory=dict)
    simulator: str | None = "edge"  # a Python policy runs on either
    source_digest: str | None = None  # of a user's Python file, blind to comments
    folder: str | None = None  # of a user's own model

    def describe(self) -> dict[str, Any]:
        """As `Job.scheduler` reads it."""
        digest = {"source_digest": self.source_digest} if self.source_digest else {}
        return {"reference": self.reference, "settings": self.settings} | digest


@dataclass(frozen=True)
class Entrants:
    batch: list[Entrant]
    edge: list[Entrant]
    log: list[Entrant]


def entrants(config: Config, settings: dict[str, dict[str, Any]]) -> Entrants:
    """`settings` are those given for built-in policies."""

    def listed(texts: tuple[str, ...]) -> list[Entrant]:
        return [_entrant(text, settings) for text in texts]

    added = listed(config.policy)
    to_edge = [entrant for entrant in added if entrant.simulator != "batch"]
    to_batch = [entrant for entrant in added if entrant.simulator == "batch"] + listed(config.batch_policy)
    return Entrants(
        _checked(listed(config.policies.batch) + to_batch, "batch"),
        _checked(listed(config.policies.edge) + to_edge, "edge"),
        _checked(listed(config.policies.log) + to_batch, "batch") if config.batch_log else [],
    )


def names(listed: list[Entrant]) -> list[str]:
    return [entrant.name for entrant in listed]


def _entrant(text: str, settings: dict[str, dict[str, Any]]) -> Entrant:
    text = ALIASES.get(text, text)
    if text in LEARNED:
        return Entrant(text, LEARNED[text])
    candidate = choose(text, settings)
    name, kind = candidate.name, type(candidate.scheduler)
    if (name in BUILT_IN and name != text) or not re.fullmatch(r"\w[\w.=-]*", name):
        raise InputError(f"policy {text}: rename it. {name!r} is a built-in name, or not a plain file name.")
    reference = f"{kind.__module__}:{kind.__name__}"
    if kind is PythonPolicy:
        tree = ast.dump(ast.parse(Path(text.rpartition(":")[0]).read_bytes()))
        return Entrant(name, reference, {"source": text}, None, hashlib.sha256(tree.encode()).hexdigest())
    values = candidate.scheduler.model_dump(mode="json")
    folder = values.pop("folder", None)
    return Entrant(name, reference, values, candidate.simulator, folder=folder)


def _checked(listed: list[Entrant], simulator: str) -> list[Entrant]:
    by_name: dict[str, Entrant] = {}
    for entrant in listed:
        if entrant.simulator not in (simulator, None):
            raise InputError(f"policy {entrant.name} cannot run on the {simulator} simulator")
        if by_name.setdefault(entrant.name, entrant) != entrant:
            raise InputError(f"two policies are named {entrant.name}. Rename one.")
    return list(by_name.values())
