"""The decision process of DOS: any number of simulations, each stepped to its next placement in one call."""

from typing import Any, NamedTuple

import numpy as np
from numba.typed import List

from schedlab.base.compiled import bound, kernel, step
from schedlab.edge.dispatching.rules import by_arrival
from schedlab.edge.rl.observation import action_nodes, observation_size, observe
from schedlab.edge.rl.reward import Reward, reward_for
from schedlab.edge.simulator import DONE, ORDER, WAIT, advance, commit
from schedlab.edge.state import State
from schedlab.platforms.continuum import Continuum

OVER = -1  # in `Buffers.cluster`, once an episode has no decision left


class Buffers(NamedTuple):
    """A row per episode. A policy writes `scores`, and reads the rest."""

    scores: np.ndarray  # [episode, action]: the highest that the mask allows is taken
    action: np.ndarray  # that was just taken; one past the last action stands for a blocked step
    reward: np.ndarray  # that it earned
    cluster: np.ndarray  # whose master decides next
    observation: np.ndarray  # [episode, feature]: what that master sees
    mask: np.ndarray  # [episode, action]: which actions it may take
    previous_action: np.ndarray  # of that master
    last_action: np.ndarray  # [episode, cluster]: each master's latest action
    last_time: np.ndarray  # [episode, cluster]: and when it took it


class Episodes:
    """Simulations on one platform, at their first decisions. `step()` takes one in each."""

    def __init__(self, states: list[State], platform: Continuum, reward: Reward = Reward()) -> None:  # noqa: B008
        nodes, count = action_nodes(platform), len(states)
        self.actions = nodes.shape[1]
        self.buffers = Buffers(
            scores=np.zeros((count, self.actions), np.float32),
            action=np.zeros(count, np.int64),
            reward=np.zeros(count, np.float32),
            cluster=np.zeros(count, np.int64),
            observation=np.zeros((count, observation_size(platform)), np.float32),
            mask=np.zeros((count, self.actions), bool),
            previous_action=np.zeros(count, np.int64),
            last_action=np.full((count, platform.clusters), self.actions),
            last_time=np.zeros((count, platform.clusters)),
        )
        listed = _list_of(states[0])
        for state in states[1:]:
            _append(listed, state)
        self.step = bound(_step, listed, self.buffers, nodes, reward)
        self.step()


def linearize(state: State, order: str, seed: int) -> State:
    """Under the ablation, a workflow's ready tasks go in a random order, not by critical path."""
    if order == "random":
        state.tasks["tie"] = np.random.default_rng([seed, 2]).random(len(state.tasks))
    return state


@kernel
def _list_of(state: State) -> Any:
    states = List()  # made in a cached kernel: from Python it would be compiled anew in each process
    states.append(state)
    return states


@kernel
def _append(states: Any, state: State) -> None:
    states.append(state)


@kernel
def _step(states: Any, buffers: Buffers, nodes: np.ndarray, reward: Reward) -> None:
    for episode, state in enumerate(states):
        if buffers.cluster[episode] != OVER:
            _step_one(state, buffers, episode, nodes, reward)


@step
def _step_one(state: State, buffers: Buffers, episode: int, nodes: np.ndarray, reward: Reward) -> None:
    clock, cluster = state.clock[0], buffers.cluster[episode]
    if clock.decision != DONE:
        action = _masked_argmax(buffers.scores[episode], buffers.mask[episode])
        commit(state, float(nodes[cluster, action] if action < nodes.shape[1] else WAIT))
        buffers.action[episode] = buffers.last_action[episode, cluster] = action
        buffers.reward[episode] = reward_for(state, clock.task, reward)
    while advance(state) == ORDER:
        commit(state, by_arrival(state, clock.task, None))
    if clock.decision == DONE:
        buffers.cluster[episode] = OVER
        return
    cluster = state.workflows[state.tasks[clock.task].workflow].home
    idle = clock.now - buffers.last_time[episode, cluster]
    observe(state, clock.task, nodes[cluster], idle, buffers.observation[episode], buffers.mask[episode])
    buffers.cluster[episode], buffers.last_time[episode, cluster] = cluster, clock.now
    buffers.previous_action[episode] = buffers.last_action[episode, cluster]


@step
def _masked_argmax(scores: np.ndarray, mask: np.ndarray) -> int:
    best = len(mask)
    for action in range(len(mask)):
        if mask[action] and (best == len(mask) or scores[action] > scores[best]):
            best = action
    return best
