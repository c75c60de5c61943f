"""The expert or any student, deployed: a master per cluster takes the masked argmax of a network."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from onnxruntime import InferenceSession

from schedlab.base.errors import InputError
from schedlab.edge.rl.episodes import OVER, Buffers, Episodes, linearize
from schedlab.edge.setup import new_state
from schedlab.edge.simulator import finished_schedule
from schedlab.edge.state import State
from schedlab.platforms.continuum import Continuum
from schedlab.runtime.model_folder import Card, ModelScheduler, read_card
from schedlab.runtime.network import decider, open_network
from schedlab.workload.table import Workload


class LearnedPlacement(ModelScheduler):
    changed_platform: bool = False  # accept other speeds, sizes and delays, though not other nodes

    def schedule(self, workload: Workload, platform: Continuum, seed: int) -> pd.DataFrame:
        card, network = read_card(self.folder), open_network(self.folder)
        if not self.takes(platform):
            raise InputError(
                f"the {card.policy} model in {self.folder} was not trained for this platform. Train one with "
                "`schedlab run --config platform=FILE trace_file=TRACE`."
            )
        state = linearize(new_state(workload, platform, seed), card.order, seed)
        dispatch(state, platform, network, card)
        return finished_schedule(workload, state)

    def takes(self, platform: Continuum) -> bool:
        trained_on = read_card(self.folder).platform
        if self.changed_platform:
            return same_layout(trained_on, platform)
        untidy: Any = {"cold_start": True, "keep_alive": True, "jitter": True, "nodes": {"__all__": {"name"}}}
        return trained_on.model_dump(exclude=untidy) == platform.model_dump(exclude=untidy)


def dispatch(state: State, platform: Continuum, network: InferenceSession, card: Card) -> None:
    episodes = Episodes([state], platform)
    decide, cluster = masters(network, card, episodes.buffers), episodes.buffers.cluster.data
    while cluster[0] != OVER:
        decide[cluster[0]]()
        episodes.step()


def same_layout(one: Continuum, other: Continuum) -> bool:
    """Whether the two have the same actions and observations."""
    return np.array_equal(one.sites, other.sites) and one.services == other.services


def masters(network: InferenceSession, card: Card, buffers: Buffers) -> list[Callable[[], None]]:
    """For each cluster, a call that turns the observation in `buffers` into scores, with its own history."""
    arrays = {
        "return_to_go": np.array([[card.return_to_go]], np.float32),
        "observation": buffers.observation,
        "previous_action": buffers.previous_action,
        "logits": buffers.scores,
    }
    decide = [decider(network, arrays) for _ in range(card.platform.clusters)]
    first = buffers.observation.copy(), buffers.previous_action.copy()
    buffers.observation[:], buffers.previous_action[:] = 0, buffers.scores.shape[1]
    for master in decide * card.blank_steps:
        master()
    buffers.observation[:], buffers.previous_action[:] = first
    return decide
