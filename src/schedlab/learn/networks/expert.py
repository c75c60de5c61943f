"""The actor-critic expert (DOS, section 4.3.1): an actor per cluster, and one critic over all of them."""

import torch
from torch import Tensor, nn

from schedlab.edge.rl.observation import action_nodes, observation_size
from schedlab.platforms.continuum import Continuum


def mlp(inputs: int, width: int, outputs: int) -> nn.Sequential:
    hidden = nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
    return nn.Sequential(*hidden, nn.Linear(width, outputs))


def squash(value: Tensor) -> Tensor:
    """A signed logarithm. Rewards follow runtimes, which span four orders of magnitude."""
    return value.sign() * value.abs().log1p()


class Actors(nn.Module):
    def __init__(self, features: int, actions: int, clusters: int, width: int) -> None:
        super().__init__()
        self.actors = nn.ModuleList(mlp(features, width, actions) for _ in range(clusters))

    def forward(self, observation: Tensor) -> Tensor:
        """[batch, features] to [batch, actions], by the actor of the cluster that each observation names."""
        whose = observation[:, None, -len(self.actors) :]
        return (whose @ torch.stack([actor(observation) for actor in self.actors], dim=1))[:, 0]


class Critic(nn.Module):
    def __init__(self, features: int, clusters: int, width: int) -> None:
        super().__init__()
        self.body = mlp(features * (clusters + 1), width, 1)

    def forward(self, observation: Tensor, views: Tensor) -> Tensor:
        """The squashed value of the joined state: the deciding master's view, and each one's latest."""
        return self.body(torch.cat([observation, views.flatten(-2)], dim=-1))[..., 0]


def actor_critic(platform: Continuum, width: int) -> nn.ModuleDict:
    features, actions, clusters = (
        observation_size(platform),
        action_nodes(platform).shape[1],
        platform.clusters,
    )
    return nn.ModuleDict(
        {"actors": Actors(features, actions, clusters, width), "critic": Critic(features, clusters, width)}
    )


def td_target(reward: Tensor, next_squashed_value: Tensor, discount: Tensor) -> Tensor:
    return reward + discount * unsquash(next_squashed_value)


def td_advantage(target: Tensor, squashed_value: Tensor) -> Tensor:
    """Equation 7."""
    return target - unsquash(squashed_value)


def unsquash(value: Tensor) -> Tensor:
    return value.sign() * value.abs().expm1()
