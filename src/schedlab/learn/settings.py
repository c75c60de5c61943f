"""The settings of training. The papers publish none of these values; all are chosen."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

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
    """Shared by UDC and the Decision Transformer, which keeps their size, context and training equal."""

    width: PositiveInt = 64
    layers: PositiveInt = 2
    context: Annotated[int, Field(ge=2)] = 20  # steps
    steps: PositiveInt = 1000
    batch: PositiveInt = 32  # windows
    lr: PositiveFloat = 4e-3
    validation: Validation = Validation(episodes=2)


class UdcSettings(Settings):
    kernel: Annotated[int, Field(ge=2)] = 6

    def check(self, model: ModelSettings) -> None:
        if (reach := model.layers * (self.kernel - 1) + 1) > model.context:
            raise InputError(
                f"udc.kernel={self.kernel} in model.layers={model.layers} looks back {reach} steps, "
                f"more than model.context={model.context}"
            )


class DtSettings(Settings):
    heads: PositiveInt = 2

    def check(self, model: ModelSettings) -> None:
        if model.width % self.heads:
            raise InputError(f"model.width={model.width} must be a multiple of dt.heads={self.heads}")
        if model.context <= model.layers:
            raise InputError(f"model.context={model.context} must be more than model.layers={model.layers}")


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
