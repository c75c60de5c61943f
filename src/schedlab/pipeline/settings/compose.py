"""Hydra composes `conf/`, the working folder's own `conf/`, and what Snakemake was given."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from schedlab.base.errors import InputError
from schedlab.base.files import checksum
from schedlab.base.project import CONF, options
from schedlab.learn.settings import fitting_kernel
from schedlab.pipeline.settings.config import Config
from schedlab.pipeline.settings.overrides import single_value, split
from schedlab.policies import BATCH, EDGE

OWN_CONF = Path("conf")
OmegaConf.register_new_resolver("fitting_kernel", fitting_kernel)


def composed(config: dict[str, Any], point: Sequence[str] = ()) -> tuple[dict[str, Any], set[str]]:
    """Every value, from Snakemake's `config` and a sweep's overrides; and the keys that those two set."""
    given = {key: None if value == "null" else value for key, value in config.items()}
    groups = {path.name for root in (CONF, OWN_CONF) for path in root.glob("*/")}
    choices = {
        key: given.pop(key) for key in list(given) if key in groups and not isinstance(given[key], dict)
    }
    overrides, named = [], {*given, *choices}
    for text in [*split(str(given.pop("hydra", None) or "")), *point]:
        key, value = single_value(text)
        named.add(key.partition(".")[0])
        if key in groups:
            choices[key] = value
        else:  # whether the key exists is for the settings classes to say
            overrides.append("++" + text.lstrip("+"))
    experiment = str(choices.pop("experiment", "default"))
    if experiment not in (known := options("experiment")):
        raise InputError(f"there is no experiment {experiment!r}. Choose from {', '.join(known)}.")
    if (own := OWN_CONF / "config.yaml").is_file() and checksum(own) != checksum(CONF / own.name):
        raise InputError(f"{own} would not be read. Put its settings in conf/experiment/NAME.yaml.")
    # Another value for a group's key stays a value: a platform's file, or the networks to add.
    chosen = [key for key in choices if key != "network" and str(choices[key]) in options(key)]
    entries = [f"{'+' * (key != 'platform')}{key}={choices.pop(key)}" for key in chosen]
    if "platform" in chosen:  # which then goes before any that the experiment spells out
        choices["platform"] = _compose("default", {}, entries)["platform"]
    return _compose(experiment, given | choices, [*entries, *overrides]), named


def _compose(experiment: str, given: dict[str, Any], overrides: list[str]) -> dict[str, Any]:
    built_in = Config(name="default").model_dump(mode="json") | {"name": experiment}
    for name, path in (networks := options("network")).items():
        if name in built_in | BATCH | EDGE or not re.fullmatch(r"[A-Za-z]\w*", name):
            raise InputError(f"{path}: a network needs a plain name that no setting or policy has")
    built_in["defaults"] = [*({f"network@{name}": name} for name in networks), "_self_"]
    search = f"hydra.searchpath=[{json.dumps(f'file://{OWN_CONF.resolve()}', ensure_ascii=False)}]"
    try:
        ConfigStore.instance().store("built_in", built_in)
        ConfigStore.instance().store("given", given)
        with initialize_config_dir(str(CONF), version_base=None):
            tree = compose("config", [f"experiment={experiment}", *overrides, *[search] * OWN_CONF.is_dir()])
        values: Any = OmegaConf.to_container(tree, resolve=True, throw_on_missing=True)
    except (HydraException, OmegaConfBaseException, YAMLError, ValueError, TypeError) as error:
        cause = " ".join(f"{error} {error.__cause__ or ''}".partition("Config search path")[0].split())
        raise InputError(f"settings: {cause}") from None
    if "experiment" in values:
        raise InputError(f"{options('experiment')[experiment]}: begin it with the line `# @package _global_`")
    return values
