"""The settings of training. The papers publish none of these values; all are chosen."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt, create_model

from schedlab.base.errors import InputError
from schedlab.base.settings import Settings

Loads = Annotated[tuple[PositiveFloat, ...], Field(min_length=1)]


class Episodic(Settings):
    """Scenarios to learn from or to be judged on. They take the `loads` in turn."""

    episodes: PositiveInt
    workflows: PositiveInt  # in each
    loads: Loads


class Validation(Episodic):
    episodes: PositiveInt = 6
    workflows: PositiveInt = 800
    loads: Loads = (0.3, 0.6)  # higher loads say more about the order than about placement


class ExpertSettings(Episodic):
    episodes: PositiveInt = 64  # stepped together
    workflows: PositiveInt = 500
    loads: Loads = (0.1, 0.3, 0.55, 0.8, 1.1)
    rounds: PositiveInt = 6  # each has new episodes, and ends with a validation and a checkpoint
    updates: PositiveInt = 100  # in a round
    horizon: PositiveInt = 16  # decisions of each episode in an update
    width: PositiveInt = 64
    lr: PositiveFloat = 2e-3
    discount: Annotated[float, Field(ge=0, lt=1)] = (
        0.1  # higher values add the noise of the next task's runtime
    )
    entropy: NonNegativeFloat = 0.3  # its weight at first; it falls to zero with the learning rate
    kappa: PositiveFloat = 10.0  # see `edge.rl.reward.Reward` for this and the next three
    phi: float = 0.01
    completion: NonNegativeFloat = 1.0
    penalty: NonNegativeFloat = 1.0
    validation: Validation = Validation()


class TrajectorySettings(Episodic):
    episodes: PositiveInt = 20
    workflows: PositiveInt = 1500
    loads: Loads = (0.1, 0.3, 0.55, 0.8, 1.1)
    decay: Annotated[float, Field(ge=0, lt=1)] = 0.99  # of the return-to-go


class ModelSettings(Settings):
    """Shared by all students, which keeps their size, context and training equal."""

    width: PositiveInt = 64
    layers: PositiveInt = 2
    context: Annotated[int, Field(ge=2)] = 20  # steps
    steps: PositiveInt = 1000
    batch: PositiveInt = 32  # windows
    lr: PositiveFloat = 4e-3
    validation: Validation = Validation(episodes=2)


class Architecture(Settings):
    """A network's own keys, whose defaults are in `conf/network/`. The class gets them just as written."""

    model_config = ConfigDict(strict=True, coerce_numbers_to_str=False)

    @classmethod
    def of(cls, name: str, keywords: dict[str, Any]) -> Self:
        """An error names the key as `name.key`."""
        named = create_model("Named", __base__=Settings, keywords=(cls, Field(alias=name)))
        return dict(named.checked({name: keywords}, "settings"))["keywords"]

    def check(self, name: str, model: ModelSettings) -> None:
        """Refuse sizes that cannot go together."""


class _Convolution(Architecture):
    kernel: Annotated[int, Field(ge=2)]

    def check(self, name: str, model: ModelSettings) -> None:
        if (reach := model.layers * (self.kernel - 1) + 1) > model.context:
            raise InputError(
                f"{name}.kernel={self.kernel} in model.layers={model.layers} looks back {reach} steps, "
                f"more than model.context={model.context}"
            )


def fitting_kernel(widest: int, model: Mapping[str, Any]) -> int:
    """UDC's default kernel, for `conf/network/udc.yaml`."""
    try:
        return max(2, min(widest, (int(model["context"]) - 1) // int(model["layers"]) + 1))
    except (ArithmeticError, LookupError, TypeError, ValueError):  # `ModelSettings` says what is wrong
        return widest


class _Attention(Architecture):
    heads: PositiveInt

    def check(self, name: str, model: ModelSettings) -> None:
        if model.width % self.heads:
            raise InputError(f"model.width={model.width} must be a multiple of {name}.heads={self.heads}")
        if model.context <= model.layers:
            raise InputError(
                f"for {name}, model.context={model.context} must be more than model.layers={model.layers}"
            )


_SHIPPED: dict[str, type[Architecture]] = {
    "schedlab.learn.networks.udc.Udc": _Convolution,
    "schedlab.learn.networks.dt.DecisionTransformer": _Attention,
}


def check_network(name: str, entry: dict[str, Any], model: ModelSettings) -> None:
    """Refuse an entry of `conf/network/` that could not be trained. Only a user's class needs torch."""
    if not isinstance(entry, dict) or not isinstance(target := entry.get("_target_"), str):
        raise InputError(f"{name}._target_: name the network's class, as in `_target_: gru.Gru`")
    keywords = {key: entry[key] for key in entry if key not in ("_target_", "_partial_", "_convert_")}
    if target in _SHIPPED:
        _SHIPPED[target].of(name, keywords).check(name, model)
    else:  # by name, or every job that reads these settings would count as depending on it
        resolve_name("schedlab.learn.own_network:try_network")(name, target, keywords, model)


class Busy(Episodic):
    episodes: PositiveInt = 10
    workflows: PositiveInt = 20_000
    loads: Loads = (1.1,)


class Calm(Episodic):
    episodes: PositiveInt = 21
    workflows: PositiveInt = 5000
    loads: Loads = (0.95, 0.8, 0.55)


class DosPlusSettings(Settings):
    """Each candidate is tried on one `busy` and one `calm` scenario, which change with the generation."""

    generations: PositiveInt = 60
    pairs: PositiveInt = 7  # of candidates in a generation
    sigma: PositiveFloat = 0.5  # their spread
    busy: Busy = Busy()
    calm: Calm = Calm()
    calm_weight: NonNegativeFloat = 0.4
    validation_episodes: PositiveInt = 4  # of each kind


class FinetuneSettings(Settings):
    share: Annotated[float, Field(gt=0, le=1)] = 0.2  # of the steps that the model was trained for
