"""A decision as the paper makes it, in eager torch on the full window. It is only timed, never deployed."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import nn

from schedlab.edge.rl.episodes import Buffers
from schedlab.learn.export import load_weights
from schedlab.learn.networks.expert import actor_critic
from schedlab.learn.settings import ModelSettings
from schedlab.learn.student import Network
from schedlab.runtime.model_folder import Card, read_card


def eager_masters(folder: Path, buffers: Buffers, network: Network | None = None) -> list[Callable[[], None]]:
    """The counterpart of `runtime.placement.masters`, with the same scores. A student needs its `network`."""
    card = read_card(folder)
    torch.set_num_threads(1)  # as deployed
    if network is None:
        expert = actor_critic(card.platform, card.settings["expert"]["width"])
        load_weights(expert, folder)
        return [_actor(actor.eval(), buffers) for actor in expert["actors"].actors]  # type: ignore[union-attr]
    model = ModelSettings(**card.settings["model"])
    student = network(buffers.observation.shape[1], buffers.scores.shape[1], model)
    load_weights(student, folder)
    return [_student(student.eval(), card, model.context, buffers) for _ in range(card.platform.clusters)]


def _actor(actor: nn.Module, buffers: Buffers) -> Callable[[], None]:
    observation, scores = torch.from_numpy(buffers.observation), torch.from_numpy(buffers.scores)

    @torch.inference_mode()
    def decide() -> None:
        scores.copy_(actor(observation))

    return decide


def _student(student: nn.Module, card: Card, context: int, buffers: Buffers) -> Callable[[], None]:
    returns = torch.full((1, context, 1), card.return_to_go)
    observations = torch.zeros(1, context, buffers.observation.shape[1])
    actions = torch.full((1, context), buffers.scores.shape[1])
    histories = [
        (observations.numpy()[0], buffers.observation),
        (actions.numpy()[0], buffers.previous_action),
    ]

    @torch.inference_mode()
    def decide() -> None:
        for history, newest in histories:
            history[:-1], history[-1:] = history[1:], newest
        buffers.scores[:] = student(returns, observations, actions)[:, -1].numpy()

    return decide
