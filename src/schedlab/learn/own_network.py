"""Trying a user's network before any job starts."""

import inspect
from functools import partial
from pkgutil import resolve_name
from typing import Any

import torch
from pydantic import create_model

from schedlab.base.errors import InputError, describe
from schedlab.edge.rl.observation import action_nodes, observation_size
from schedlab.learn.settings import Architecture, ModelSettings
from schedlab.learn.student import Sizes, build_student
from schedlab.platforms.files import continuum_for
from schedlab.workload.origin import Origin

_PLAIN = {key: kind for kind in (int, float, bool, str) for key in (kind, kind.__name__)}


def try_network(name: str, target: str, keywords: dict[str, Any], model: ModelSettings) -> None:
    """On the default platform's sizes. The keys are the arguments that follow the three sizes."""
    torch.set_num_threads(1)  # on a busy machine, threads that wait for each other make this take a minute
    try:
        network = resolve_name(":".join(target.rsplit(".", 1)))
        arguments = list(inspect.signature(network).parameters.values())[len(Sizes._fields) :]
    except Exception as error:
        raise InputError(
            f"{name}._target_: {target} cannot be imported ({describe(error)}). "
            "For a class Gru in gru.py in the working folder, write gru.Gru."
        ) from error
    for key, value in keywords.items():
        if isinstance(value, dict) and "_target_" in value:
            raise InputError(f"{name}.{key}: a network's settings are plain values, and have no _target_")
    if not any(argument.kind is argument.VAR_KEYWORD for argument in arguments):
        _keys(arguments).of(name, keywords)
    platform = continuum_for(Origin(format="alibaba"), None)
    sizes = Sizes(observation_size(platform), action_nodes(platform).shape[1], model)
    build_student(name, partial(network, **keywords), sizes)


def _keys(arguments: list[inspect.Parameter]) -> type[Architecture]:
    fields: dict[str, Any] = {
        argument.name: (
            _PLAIN.get(argument.annotation, Any),
            ... if argument.default is argument.empty else argument.default,
        )
        for argument in arguments
    }
    return create_model("Keys", __base__=Architecture, **fields)
