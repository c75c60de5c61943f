"""Finding trained models: a study's current ones, and what a folder holds."""

from collections.abc import Iterable
from itertools import cycle
from pathlib import Path

from pydantic import ConfigDict

from schedlab.base.errors import InputError
from schedlab.base.settings import Settings, read_yaml
from schedlab.policies import ALIASES, LEARNED, STUDENT
from schedlab.runtime.model_folder import CARD, read_card

DEFAULT_MODELS = Path("data/default/models")


class _Study(Settings):
    """The keys of a study's `settings.yaml` that say what it trains."""

    model_config = ConfigDict(extra="ignore")

    seeds: tuple[int, ...] = ()
    policies: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    policy: tuple[str, ...] = ()
    network: tuple[str, ...] = ()
    studies: tuple[str, ...] = ("dos",)

    def listed(self) -> set[str]:
        names = (*self.policies.get("edge", ()), *self.policy, *self.network)
        return {ALIASES.get(name, name) for name in names if "dos" in self.studies}


def current_models(models: Path, policy: str) -> dict[int, Path]:
    """By seed. Whatever else lies in the folder is left over from earlier settings."""
    if not (file := models.parent / "settings.yaml").is_file():
        return {}
    study = _Study.checked(read_yaml(file), file)
    trained = study.listed() & {folder.name for folder in models.glob("*")}
    if trained - {"dos_plus"}:  # each student learns from the expert
        trained.add("ac")
    folders = {seed: models / policy / f"seed={seed}" for seed in study.seeds if policy in trained}
    return {seed: folder for seed, folder in folders.items() if folder.is_dir()}


def one_per_seed(trained: dict[int, Path], seeds: Iterable[int]) -> dict[int, Path]:
    """A seed takes the model of its number. Others take those that are left, and then all in turn."""
    seeds = list(seeds)
    spare = cycle(sorted(trained, key=lambda seed: seed in seeds))
    return {seed: trained[seed if seed in trained else next(spare)] for seed in seeds}


def scheduler_of(folder: Path) -> str:
    """The "module:Class" that runs a model."""
    card = read_card(folder)
    if card.policy not in LEARNED and not (card.student and card.student.name == card.policy):
        known = [*LEARNED, *([card.student.name] if card.student else [])]
        raise InputError(
            f"{folder / CARD}: there is no learned policy {card.policy!r}. Correct `policy` to the one that "
            f"was trained ({', '.join(dict.fromkeys(known))}), or upgrade schedlab."
        )
    return LEARNED.get(card.policy, STUDENT)
