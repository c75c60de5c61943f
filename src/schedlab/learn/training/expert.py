"""Training the expert from reward alone, on many simulations at once."""

from copy import deepcopy
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from schedlab.edge.rl.episodes import OVER, Episodes
from schedlab.edge.rl.observation import observation_size
from schedlab.edge.rl.reward import Reward
from schedlab.learn.export import to_onnx
from schedlab.learn.networks.expert import actor_critic, squash, td_advantage, td_target
from schedlab.learn.settings import ExpertSettings
from schedlab.learn.training.run import TrainingRun
from schedlab.learn.training.scenarios import TrainingScenarios, Yardstick
from schedlab.platforms.continuum import Continuum


class Rollout(NamedTuple):
    """[step, episode, ...]. `observation`, `views` and `running` have one more step, for the next state."""

    observation: Tensor
    views: Tensor  # each master's latest observation
    running: Tensor
    mask: Tensor
    action: Tensor
    reward: Tensor


def train_expert(settings: ExpertSettings, run: TrainingRun) -> None:
    """Write the model of the round with the best validation makespan. The reward barely sees queueing."""
    torch.manual_seed(run.seed)
    platform, expert = run.platform, actor_critic(run.platform, settings.width)
    actors = expert["actors"]
    run.initialize(expert)
    optimizer = torch.optim.Adam(expert.parameters(), settings.lr, fused=True)
    yardstick = Yardstick(run.scenarios.validation(settings.validation, run.seed))

    if progress := run.load_progress():
        expert.load_state_dict(progress["weights"])
        optimizer.load_state_dict(progress["optimizer"])
    else:
        score = _validate(actors, platform, yardstick)
        curve = [(0, "validation_makespan", score)]
        progress = {"rounds": 0, "curve": curve, "score": score, "best": deepcopy(expert.state_dict())}
    for number in range(progress["rounds"], settings.rounds):
        rng = np.random.default_rng([run.seed, 4, number])
        reward = _train_round(expert, optimizer, run.scenarios, settings, number, rng)
        score, step = _validate(actors, platform, yardstick), (number + 1) * settings.updates
        progress["curve"] += [(step, "reward", reward), (step, "validation_makespan", score)]
        if score <= progress["score"]:
            progress |= {"score": score, "best": deepcopy(expert.state_dict())}
        progress |= {
            "rounds": number + 1,
            "weights": expert.state_dict(),
            "optimizer": optimizer.state_dict(),
        }
        run.save_progress(progress)

    expert.load_state_dict(progress["best"])
    onnx = to_onnx(
        actors, {"observation": torch.zeros(1, observation_size(platform))}, ["logits"], batched=True
    )
    card = run.card("ac", actors, progress["score"], settings={"expert": settings.model_dump()})
    run.save_model(card, onnx, expert, progress["curve"])


def _train_round(
    expert: nn.ModuleDict,
    optimizer: torch.optim.Optimizer,
    scenarios: TrainingScenarios,
    settings: ExpertSettings,
    number: int,
    rng: np.random.Generator,
) -> float:
    """Returns the mean reward."""
    reward = Reward(*(getattr(settings, name) for name in Reward._fields))
    episodes = Episodes(scenarios.training(settings, rng), scenarios.platform, reward)
    views = np.zeros(
        (settings.episodes, scenarios.platform.clusters, observation_size(scenarios.platform)), np.float32
    )
    earned = []
    for update in range(settings.updates):
        if (episodes.buffers.cluster == OVER).all():
            episodes = Episodes(scenarios.training(settings, rng), scenarios.platform, reward)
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
