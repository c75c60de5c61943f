"""Settings as `key=value`, in Hydra's syntax."""

import re
from itertools import islice, product
from math import prod
from pkgutil import resolve_name
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException

from schedlab.base.errors import InputError
from schedlab.policies import BATCH, EDGE

MOST_POINTS = 256


def split(text: str) -> list[str]:
    """The overrides in one string. A space starts a new one only before `key=`, so lists may hold spaces."""
    return [part for part in re.split(r"\s+(?=[+~]*[\w.]+=)", text.strip()) if part]


def read_override(text: str) -> Override:
    try:
        override = OverridesParser.create().parse_override(text)
    except HydraException as error:
        raise InputError(f"{text}: is not a setting as key=value ({str(error).splitlines()[0]})") from None
    if override.package or override.is_hydra_override():
        raise InputError(f"{text}: Hydra's own keys and its @ would have no effect here")
    if override.is_delete():
        raise InputError(f"{text}: a setting cannot be removed. Set it to null to switch it off.")
    return override


def single_value(text: str) -> tuple[str, Any]:
    if (override := read_override(text)).is_sweep_override():
        raise InputError(f"{text}: write a list in brackets, as in seeds=[0,1]. A grid goes in sweep=...")
    return override.key_or_group, override.value()


def grid(sweep: str) -> list[list[str]]:
    """The overrides of each point of a sweep, such as "model.context=10,20 model.width=range(32,97,32)"."""
    axes = {}
    for text in split(sweep):
        key = (override := read_override(text)).key_or_group
        if key in axes:
            raise InputError(f"sweep: {key} is given twice")
        if key in ("name", "sweep", "policy"):
            raise InputError(f"sweep: {key} cannot be swept. Set it outside the sweep.")
        if override.is_sweep_override() and not (override.is_choice_sweep() or override.is_range_sweep()):
            raise InputError(f"sweep: {text}: list the values with commas, or as range(FROM,TO,STEP)")
        if override.is_range_sweep() and not override.value().step:  # type: ignore[union-attr]
            raise InputError(f"sweep: {text}: a range needs a step other than 0")
        swept = override.is_sweep_override()
        values = override.sweep_string_iterator() if swept else [override.get_value_element_as_str()]
        axes[key] = [f"{key}={value}" for value in islice(values, MOST_POINTS + 1)]
    if not 0 < prod(map(len, axes.values())) <= MOST_POINTS:
        raise InputError(f"sweep: a grid may have from 1 to {MOST_POINTS} points")
    return [list(point) for point in product(*axes.values())]


def take_policy_settings(values: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Move the keys that name a built-in policy out of `values`, checked."""
    taken = {name: values.pop(name) for name in BATCH | EDGE if name in values}
    for name, settings in taken.items():
        resolve_name((BATCH | EDGE)[name]).checked(settings, f"policy {name}")
    return taken
