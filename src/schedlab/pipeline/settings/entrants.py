"""The policies of a study, each described so that a job can build it without knowing the others."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from schedlab.base.errors import InputError
from schedlab.policies import LEARNED, STUDENT
from schedlab.study.choose import BUILT_IN, choose
from schedlab.study.python_policy import PythonPolicy


@dataclass(frozen=True)
class Entrant:
    name: str
    reference: str  # "module:Class" of its scheduler
    settings: dict[str, Any] = field(default_factory=dict)
    simulator: str | None = "edge"  # a Python policy runs on either
    folder: str | None = None  # of a user's own model
    trained_by: str | None = None  # the rule, if this study trains it

    @property
    def scheduler(self) -> dict[str, Any]:
        """As `Job.scheduler` reads it."""
        return {"reference": self.reference, "settings": self.settings}

    @property
    def code(self) -> list[str]:
        return [self.reference, *([self.settings["source"]] if self.simulator is None else [])]


def learner(name: str) -> Entrant:
    rule = {"ac": "train_expert", "dos_plus": "train_dos_plus"}.get(name, "train_student")
    return Entrant(name, LEARNED.get(name, STUDENT), trained_by=rule)


def ready_made(text: str, settings: dict[str, dict[str, Any]]) -> Entrant:
    """A policy that needs no training here. `settings` are those given for built-in policies."""
    candidate = choose(text, settings)
    name, kind = candidate.name, type(candidate.scheduler)
    if (name in BUILT_IN and name != text) or not re.fullmatch(r"\w[\w.=-]*", name):
        raise InputError(f"policy {text}: rename it. {name!r} is a built-in name, or not a plain file name.")
    reference = f"{kind.__module__}:{kind.__name__}"
    if kind is PythonPolicy:
        return Entrant(name, reference, {"source": text}, None)
    values = candidate.scheduler.model_dump(mode="json")
    folder = values.pop("folder", None)
    return Entrant(name, reference, values, candidate.simulator, folder)


def by_name(entrants: Iterable[Entrant], simulator: str | None = None) -> dict[str, Entrant]:
    named: dict[str, Entrant] = {}
    for entrant in entrants:
        if simulator and entrant.simulator not in (simulator, None):
            raise InputError(f"policy {entrant.name} cannot run on the {simulator} simulator")
        if named.setdefault(entrant.name, entrant) != entrant:
            raise InputError(f"two policies are named {entrant.name}. Rename one.")
    return named
