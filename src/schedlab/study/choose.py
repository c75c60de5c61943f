"""From what a user calls a policy to something that can schedule."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from schedlab.base.errors import InputError
from schedlab.base.hooks import Policy
from schedlab.base.settings import read_yaml
from schedlab.policies import ABLATIONS, ALIASES, BATCH, EDGE, LEARNED
from schedlab.runtime.model_folder import CARD, read_card
from schedlab.schedule.scheduler import Scheduler
from schedlab.study.python_policy import PythonPolicy, load_class

BUILT_IN = BATCH | EDGE | LEARNED
DEFAULT_MODELS = Path("data/default/models")


@dataclass(frozen=True)
class Candidate:
    name: str  # in tables and file names
    scheduler: Scheduler
    simulator: str | None  # "batch" or "edge"; a Python policy runs on either


def choose(
    policy: Any, settings: Mapping[str, Any] | None = None, models: Path = DEFAULT_MODELS
) -> Candidate:
    """A built-in name, a YAML file, a model folder, "my_file.py:MyPolicy", or a Policy or Scheduler.

    `settings` has those of built-in policies, by name. `models` is where the learned ones are looked for.
    """
    if isinstance(policy, Candidate):
        return policy
    if isinstance(policy, Scheduler):
        reference = f"{type(policy).__module__}:{type(policy).__name__}"
        name = next((name for name, known in BUILT_IN.items() if known == reference), type(policy).__name__)
        return Candidate(name, policy, _simulator_of(name))
    if isinstance(policy, Policy) or (isinstance(policy, type) and issubclass(policy, Policy)):
        return Candidate(
            getattr(policy, "__name__", type(policy).__name__), PythonPolicy(source=policy), None
        )

    text, path = str(policy), Path(str(policy))
    if (name := ALIASES.get(text, text)) in BUILT_IN:
        return _built_in(text, name, _own_settings(name, settings or {}), models)
    if ".py:" in text:
        kind = load_class(text)
        return Candidate(kind.__name__, PythonPolicy(source=kind), None)
    if path.is_dir():
        name = _policy_in(path)
        label = f"{path.parent.name}-{path.name}" if path.name.startswith("seed=") else path.resolve().name
        return _built_in(label, name, {"folder": path}, models)
    if path.suffix in (".yaml", ".yml"):
        values = read_yaml(path)
        name = str(values.pop("policy", None))
        if (name := ALIASES.get(name, name)) not in BUILT_IN:
            raise InputError(f"{path}: needs a line `policy: NAME`, with one of {', '.join(BUILT_IN)}")
        return _built_in(path.stem, name, values, models)
    guesses = "".join(f" Did you mean {guess}?" for guess in get_close_matches(text, BUILT_IN, 1))
    raise InputError(
        f"there is no policy {text!r}.{guesses} Give a YAML file, a model's folder, my_file.py:MyPolicy, "
        f"or one of {', '.join(BUILT_IN)}."
    )


def _policy_in(folder: Path) -> str:
    card = read_card(folder)
    if card.policy in LEARNED:
        return card.policy
    if card.student and card.student.name == card.policy:
        return "ac"
    raise InputError(f"{folder / CARD}: there is no learned policy {card.policy!r}")


def _own_settings(name: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """An ablation takes its policy's too, so that the two differ by its own part alone."""
    shared = settings.get(ABLATIONS[name], {}) if name in ABLATIONS else {}
    part = resolve_name(BUILT_IN[name]).__annotations__ if shared else {}
    return {key: value for key, value in shared.items() if key not in part} | settings.get(name, {})


def _built_in(label: str, name: str, values: Mapping[str, Any], models: Path) -> Candidate:
    if name in LEARNED and not values.get("folder"):
        if not (trained := sorted((models / name).glob("seed=*"))):
            raise InputError(
                f"policy {label} has not been trained: {models / name} holds no model. Train it with "
                f"`schedlab run --config experiment={models.parent.name}`, or give a model's folder."
            )
        values = {**values, "folder": trained[0]}
    return Candidate(
        label, resolve_name(BUILT_IN[name]).checked(values, f"policy {label}"), _simulator_of(name)
    )


def _simulator_of(name: str) -> str | None:
    return "batch" if name in BATCH else "edge" if name in BUILT_IN else None
