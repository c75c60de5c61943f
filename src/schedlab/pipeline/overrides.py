"""Settings as `key=value`, in Hydra's syntax."""

import re
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from schedlab.base.errors import InputError
from schedlab.platforms.files import Platform, load_platform
from schedlab.policies import BATCH, EDGE
from schedlab.study.compare import Scenarios


def split(text: str) -> list[str]:
    """The overrides in one string. A space starts a new one only before `key=`, so lists may hold spaces."""
    return [part for part in re.split(r"\s+(?=[+~]*[\w.]+=)", text.strip()) if part]


def parse(overrides: list[str]) -> dict[str, Any]:
    """Nested values. Whether a key exists is for the settings classes to say."""
    parser, values = OverridesParser.create(), OmegaConf.create()
    for text in overrides:
        try:
            override = parser.parse_override(text)
            if override.is_sweep_override():
                raise InputError(f"{text}: write a list in brackets, as in seeds=[0,1]")
            if override.is_delete():
                raise InputError(f"{text}: a setting cannot be removed. Set it to null to switch it off.")
            OmegaConf.update(values, override.key_or_group, override.value())
        except (HydraException, OmegaConfBaseException) as error:
            raise InputError(
                f"{text}: is not a setting as key=value ({str(error).splitlines()[0]})"
            ) from None
    return OmegaConf.to_container(values)  # type: ignore[return-value]


def take_policy_settings(values: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Move the keys that name a built-in policy out of `values`, checked."""
    taken = {name: values.pop(name) for name in BATCH | EDGE if name in values}
    for name, settings in taken.items():
        resolve_name((BATCH | EDGE)[name]).checked(settings, f"policy {name}")
    return taken


class _Compared(Scenarios):
    platform: str | dict[str, Any] | None = None
    experiment: str = "default"  # whose trained models the learned policies use


def compare_settings(
    overrides: list[str],
) -> tuple[Scenarios, dict[str, dict[str, Any]], Platform | None, Path]:
    """For `schedlab compare`: scenarios, settings by policy, the platform and the folder of models."""
    values = parse(overrides)
    policies, chosen = take_policy_settings(values), _Compared.checked(values, "settings")
    scenarios = Scenarios(**chosen.model_dump(include=set(Scenarios.model_fields)))
    platform = None if chosen.platform is None else load_platform(chosen.platform)
    return scenarios, policies, platform, Path("data", chosen.experiment, "models")
