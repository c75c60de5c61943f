"""The settings that `compare` and `tune` take as key=value."""

from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from schedlab.base.errors import InputError
from schedlab.pipeline.settings.overrides import single_value, take_policy_settings
from schedlab.platforms.files import Platform, load_platform
from schedlab.study.compare import Scenarios


class _Compared(Scenarios):
    platform: str | dict[str, Any] | None = None
    experiment: str = "default"  # whose trained models the learned policies use


def compare_settings(
    overrides: list[str],
) -> tuple[Scenarios, dict[str, dict[str, Any]], Platform | None, Path]:
    """Scenarios, settings by policy, the platform and the folder of models."""
    values = _nested(overrides)
    policies, chosen = take_policy_settings(values), _Compared.checked(values, "settings")
    scenarios = Scenarios(**chosen.model_dump(include=set(Scenarios.model_fields)))
    platform = None if chosen.platform is None else load_platform(chosen.platform)
    return scenarios, policies, platform, Path("data", chosen.experiment, "models")


def _nested(overrides: list[str]) -> dict[str, Any]:
    """Whether a key exists is for the settings classes to say."""
    values = OmegaConf.create()
    for text in overrides:
        try:
            OmegaConf.update(values, *single_value(text))
        except OmegaConfBaseException as error:
            raise InputError(f"{text}: {str(error).splitlines()[0]}") from None
    return OmegaConf.to_container(values)  # type: ignore[return-value]
