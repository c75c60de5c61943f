"""Typed settings that refuse unknown keys and name the key at fault."""

from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from schedlab.base.errors import InputError


class Settings(BaseModel):
    """A group of settings. Its fields hold the defaults; `conf/` holds only what differs."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True, coerce_numbers_to_str=True
    )

    @classmethod
    def checked(cls, values: Any, source: object) -> Self:
        """Build from plain values, or raise an error that names `source` and each bad key."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = "; ".join(_describe(fault) for fault in error.errors())
            raise InputError(f"{source}: {faults}") from None

    def changed(self, *keys: str) -> list[str]:
        """Those of the keys whose values are not their defaults."""
        return [key for key in keys if getattr(self, key) != type(self).model_fields[key].default]

    def without_effect(self, reason: str, *keys: str) -> list[str]:
        """A note for each of the keys that was changed, though for this reason it does nothing."""
        return [f"{key} has no effect, as {reason}." for key in self.changed(*keys)]


def _describe(fault: Any) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        return f"unknown setting {key}"
    reason = fault["msg"].removeprefix("Value error, ")
    if isinstance(fault["input"], str | int | float):
        reason += f", not {fault['input']!r}"
    return f"{key}: {reason}" if key else reason


class _Loader(yaml.SafeLoader):
    """PyYAML's own keeps the last of two equal keys."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        for place, (key, _) in enumerate(node.value):
            if key.value in keys[:place]:
                raise yaml.YAMLError(f"line {key.start_mark.line + 1} repeats the key {key.value}")
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file."""
    try:
        values = yaml.load(path.read_bytes(), _Loader)
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path}: cannot be read as YAML: {error}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path}: expected lines of the form `key: value`")
    return values
