"""The cloud-edge simulator as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
import pandas as pd

from schedlab.edge.rl.episodes import OVER, Episodes
from schedlab.edge.rl.observation import action_nodes, observation_size
from schedlab.edge.rl.reward import Reward
from schedlab.edge.scenarios import workload_on
from schedlab.edge.setup import new_state
from schedlab.edge.simulator import finished_schedule
from schedlab.platforms.files import continuum_for
from schedlab.schedule.validate_edge import validate
from schedlab.workload.origin import Origin


class EdgeEnv(gymnasium.Env):
    """A step places one task, with the observation, mask and reward that the expert learns from.

    A masked action earns the penalty and changes nothing. Blocked steps, which leave no choice, pass by
    themselves, and their penalties join the step before.
    """

    def __init__(self, workload: pd.DataFrame, platform: Any = None, reward: Reward = Reward()) -> None:  # noqa: B008
        self.platform = continuum_for(Origin.of(workload), platform)
        self.workload, self.reward = workload_on(workload, self.platform), reward
        self.action_space = gymnasium.spaces.Discrete(action_nodes(self.platform).shape[1])
        self.observation_space = gymnasium.spaces.Box(-1.0, 50.0, (observation_size(self.platform),))

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self._seed = int(self.np_random.integers(2**31))
        self._state = new_state(self.workload, self.platform, self._seed)
        self._episodes = Episodes([self._state], self.platform, self.reward)
        return self._episodes.buffers.observation[0].copy(), {"action_mask": self.action_masks()}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        buffers, earned = self._episodes.buffers, 0.0
        if self.action_space.contains(action) and buffers.mask[0, action]:
            buffers.scores[0] = np.arange(self._episodes.actions) == action
            while buffers.cluster[0] != OVER:
                self._episodes.step()
                earned += float(buffers.reward[0])
                if buffers.mask.any():
                    break
        else:
            earned = -self.reward.penalty
        over = bool(buffers.cluster[0] == OVER)
        return buffers.observation[0].copy(), earned, over, False, {"action_mask": self.action_masks()}

    def action_masks(self) -> np.ndarray:
        return self._episodes.buffers.mask[0].copy()

    def schedule(self) -> pd.DataFrame:
        """The validated schedule of an episode that is over."""
        table = finished_schedule(self.workload, self._state)
        validate(self.workload, self.platform, table, self._seed)
        return table
