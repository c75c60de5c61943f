"""From what a user calls a policy to something that can schedule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from schedlab.base.errors import InputError
from schedlab.base.hooks import Policy
from schedlab.base.settings import read_yaml
from schedlab.policies import ABLATIONS, ALIASES, BATCH, EDGE, LEARNED
from schedlab.runtime.model_folder import CARD, ModelScheduler, read_card
from schedlab.schedule.scheduler import Scheduler
from schedlab.study.models import DEFAULT_MODELS, current_models, one_per_seed, scheduler_of
from schedlab.study.python_policy import PythonPolicy, load_class

BUILT_IN = BATCH | EDGE | LEARNED


@dataclass(frozen=True)
class Candidate:
    name: str  # in tables and file names
    scheduler: Scheduler
    simulator: str | None  # "batch" or "edge"; a Python policy runs on either
    trained: dict[int, Path] = field(default_factory=dict)  # a study's models by seed, if it was named there

    def by_seed(self, seeds: Iterable[int]) -> dict[int, Scheduler]:
        if not self.trained:
            return dict.fromkeys(seeds, self.scheduler)
        models = one_per_seed(self.trained, seeds)
        return {seed: self.scheduler.model_copy(update={"folder": models[seed]}) for seed in models}


def choose(
    policy: Any, settings: Mapping[str, Any] | None = None, models: Path = DEFAULT_MODELS
) -> Candidate:
    """A built-in name, a YAML file, a model folder, "my_file.py:MyPolicy", or a Policy or Scheduler.

    `settings` has those of built-in policies, by name. `models` is where the learned ones are looked for.
    """
    if isinstance(policy, Candidate):
        return policy
    if isinstance(policy, ModelScheduler):
        return Candidate(read_card(policy.folder).policy, policy, "edge")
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
        return _named(text, name, _own_settings(name, settings or {}), models)
    if ".py:" in text.lower():
        return Candidate(load_class(text).__name__, PythonPolicy(source=text), None)
    if not (path / CARD).exists() and current_models(models, text):  # a user's student
        return _learned(text, text, {}, models)
    if path.is_dir():
        label = f"{path.parent.name}-{path.name}" if path.name.startswith("seed=") else _last_part(path)
        return _learned(label, read_card(path).policy, {"folder": path}, models)
    if path.suffix.lower() in (".yaml", ".yml"):
        values = read_yaml(path)
        name = str(values.pop("policy", None))
        name = ALIASES.get(name, name)
        own = read_card(Path(str(values["folder"]))).policy if values.get("folder") else None
        if name not in (*BUILT_IN, own) and not current_models(models, name):
            raise InputError(f"{path}: needs a line `policy: NAME`, with one of {', '.join(BUILT_IN)}")
        return _named(path.stem, name, values, models)
    guesses = "".join(f" Did you mean {guess}?" for guess in get_close_matches(text, BUILT_IN, 1))
    raise InputError(
        f"there is no policy {text!r}.{guesses} Give a YAML file, a model's folder, my_file.py:MyPolicy, "
        f"a student of the study in {models.parent}, or one of {', '.join(BUILT_IN)}."
    )


def require_running(with_settings: Iterable[str], running: Iterable[str]) -> None:
    """The settings of a policy that does not run would change nothing, and nobody would know."""
    if unused := set(with_settings).difference(*((name, ABLATIONS.get(name)) for name in running)):
        raise InputError(f"{min(unused)} is not among the policies, so its settings would have no effect")


def _last_part(path: Path) -> str:
    """A link keeps its own name."""
    return path.resolve().name if path.name in ("", "..") else path.name


def _own_settings(name: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """An ablation takes its policy's too, so that the two differ by its own part alone."""
    shared = settings.get(ABLATIONS[name], {}) if name in ABLATIONS else {}
    part = resolve_name(BUILT_IN[name]).__annotations__ if shared else {}
    return {key: value for key, value in shared.items() if key not in part} | settings.get(name, {})


def _named(label: str, name: str, values: Mapping[str, Any], models: Path) -> Candidate:
    if name in BATCH | EDGE:
        scheduler = resolve_name(BUILT_IN[name]).checked(values, f"policy {label}")
        return Candidate(label, scheduler, _simulator_of(name))
    return _learned(label, name, values, models)


def _learned(label: str, name: str, values: Mapping[str, Any], models: Path) -> Candidate:
    trained = {} if values.get("folder") else current_models(models, name)
    if not (folder := values.get("folder") or next(iter(trained.values()), None)):
        raise InputError(
            f"policy {label} has not been trained under the current settings of {models.parent}. Train it "
            "with `schedlab run`, name another study with experiment=NAME, or give a model's folder."
        )
    folder = Path(str(folder))
    if (reference := scheduler_of(folder)) != LEARNED.get(name, reference):
        raise InputError(
            f"policy {label}: {folder} holds a model of {read_card(folder).policy}, not of {name}"
        )
    scheduler = resolve_name(reference).checked({**values, "folder": folder}, f"policy {label}")
    return Candidate(label, scheduler, "edge", trained)


def _simulator_of(name: str) -> str | None:
    return "batch" if name in BATCH else "edge" if name in BUILT_IN else None
