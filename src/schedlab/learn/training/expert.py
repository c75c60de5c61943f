"""Training the expert from reward alone, on many simulations at once."""

from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from schedlab.base.files import atomic_write
from schedlab.edge.rl.episodes import OVER, Episodes
from schedlab.edge.rl.observation import observation_size
from schedlab.edge.rl.reward import Reward
from schedlab.learn.export import count, export, load_weights, save_training
from schedlab.learn.networks.expert import actor_critic, squash, td_advantage, td_target
from schedlab.learn.settings import ExpertSettings
from schedlab.learn.training.checkpoint import Checkpoint
from schedlab.learn.training.scenarios import Disturbance, World, Yardstick
from schedlab.platforms.continuum import Continuum
from schedlab.runtime.model_folder import Card


class Rollout(NamedTuple):
    """[step, episode, ...]. `observation`, `views` and `running` have one more step, for the next state."""

    observation: Tensor
    views: Tensor  # each master's latest observation
    running: Tensor
    mask: Tensor
    action: Tensor
    reward: Tensor


def train_expert(
    table: pd.DataFrame,
    platform: Continuum,
    settings: ExpertSettings,
    seed: int,
    folder: Path,
    checkpoints: Path | None = None,
    *,
    start_from: Path | None = None,
    disturb: Disturbance | None = None,
) -> None:
    """Write the model of the round with the best validation makespan. The reward barely sees queueing."""
    torch.manual_seed(seed)
    world, features = World(table, platform, disturb), observation_size(platform)
    expert = actor_critic(platform, settings.width)
    actors = expert["actors"]
    if start_from:
        load_weights(expert, start_from)
    optimizer = torch.optim.Adam(expert.parameters(), settings.lr, fused=True)
    yardstick, checkpoint = Yardstick(world.validation(settings.validation, seed)), Checkpoint(checkpoints)

    if progress := checkpoint.load():
        expert.load_state_dict(progress["weights"])
        optimizer.load_state_dict(progress["optimizer"])
    else:
        score = _validate(actors, platform, yardstick)
        curve = [(0, "validation_makespan", score)]
        progress = {"rounds": 0, "curve": curve, "score": score, "best": deepcopy(expert.state_dict())}
    for number in range(progress["rounds"], settings.rounds):
        reward = _train_round(
            expert, optimizer, world, settings, number, np.random.default_rng([seed, 4, number])
        )
        score, step = _validate(actors, platform, yardstick), (number + 1) * settings.updates
        progress["curve"] += [(step, "reward", reward), (step, "validation_makespan", score)]
        if score <= progress["score"]:
            progress |= {"score": score, "best": deepcopy(expert.state_dict())}
        progress |= {
            "rounds": number + 1,
            "weights": expert.state_dict(),
            "optimizer": optimizer.state_dict(),
        }
        checkpoint.save(progress)

    expert.load_state_dict(progress["best"])
    with atomic_write(folder) as draft:
        export(actors, {"observation": torch.zeros(1, features)}, ["logits"], draft, batched=True)
        save_training(expert, progress["curve"], draft)
        Card(
            policy="ac",
            trace=world.label,
            seed=seed,
            platform=platform,
            settings={"expert": settings.model_dump()},
            parameters=count(actors.parameters()),
            validation_makespan=progress["score"],
        ).write(draft)


def _train_round(
    expert: nn.ModuleDict,
    optimizer: torch.optim.Optimizer,
    world: World,
    settings: ExpertSettings,
    number: int,
    rng: np.random.Generator,
) -> float:
    """Returns the mean reward."""
    reward = Reward(*(getattr(settings, name) for name in Reward._fields))
    episodes = Episodes(world.training(settings, rng), world.platform, reward)
    views = np.zeros(
        (settings.episodes, world.platform.clusters, observation_size(world.platform)), np.float32
    )
    earned = []
    for update in range(settings.updates):
        if (episodes.buffers.cluster == OVER).all():
            episodes = Episodes(world.training(settings, rng), world.platform, reward)
        left = 1 - (number * settings.updates + update) / (settings.rounds * settings.updates)
        optimizer.param_groups[0]["lr"] = settings.lr * left
        rollout = _explore(expert["actors"], episodes, views, settings.horizon, rng)
        optimizer.zero_grad()
        _loss(expert, rollout, settings.discount, settings.entropy * left).backward()
        optimizer.step()
        earned.append(rollout.reward[rollout.running[:-1]].mean().item())
    return float(np.mean(earned))


@torch.no_grad()
def _explore(
    actors: nn.Module, episodes: Episodes, views: np.ndarray, horizon: int, rng: np.random.Generator
) -> Rollout:
    buffers, rows = episodes.buffers, np.arange(len(views))
    noise = rng.gumbel(
        size=(horizon, *buffers.scores.shape)
    )  # makes the masked argmax a draw from the softmax
    states, moves = [], []
    for step in range(horizon + 1):
        views[rows, buffers.cluster] = buffers.observation
        states.append((buffers.observation.copy(), views.copy(), buffers.cluster != OVER))
        if step < horizon:
            mask = buffers.mask.copy()
            buffers.scores[:] = actors(torch.from_numpy(buffers.observation)).numpy() + noise[step]
            episodes.step()
            moves.append((mask, buffers.action.copy(), buffers.reward.copy()))
    columns = [*zip(*states, strict=True), *zip(*moves, strict=True)]
    return Rollout(*(torch.from_numpy(np.stack(column)) for column in columns))


def _loss(expert: nn.ModuleDict, rollout: Rollout, discount: float, entropy_weight: float) -> Tensor:
    value, running = expert["critic"](rollout.observation, rollout.views), rollout.running[:-1]
    target = td_target(rollout.reward, value[1:].detach(), discount * rollout.running[1:])
    critic_loss = (value[:-1] - squash(target))[running].square().mean()

    chose = running & rollout.mask.any(dim=-1)  # a blocked step has no action
    if chose.sum() < 2:
        return critic_loss
    advantage = squash(td_advantage(target, value[:-1].detach()))[chose]
    advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-6)
    logits = expert["actors"](rollout.observation[:-1][chose]).masked_fill(~rollout.mask[chose], -1e9)
    policy = torch.distributions.Categorical(logits=logits, validate_args=False)
    return (
        critic_loss
        - (advantage * policy.log_prob(rollout.action[chose]) + entropy_weight * policy.entropy()).mean()
    )


@torch.no_grad()
def _validate(actors: nn.Module, platform: Continuum, yardstick: Yardstick) -> float:
    states = yardstick.fresh()
    episodes = Episodes(states, platform)
    buffers = episodes.buffers
    observation, scores = torch.from_numpy(buffers.observation), torch.from_numpy(buffers.scores)
    while buffers.cluster.max() != OVER:
        scores.copy_(actors(observation))
        episodes.step()
    return yardstick.score(states)
