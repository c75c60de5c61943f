"""Sliding windows over trajectories, cut by index from one copy of the data on the training device."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from schedlab.learn.trajectories import Trajectories


class Batch(NamedTuple):
    """[window, step, ...]."""

    return_to_go: Tensor
    observation: Tensor
    previous_action: Tensor
    mask: Tensor
    action: Tensor  # one past the last action where there is none to learn


class Windows:
    def __init__(self, trajectories: Trajectories, context: int, device: torch.device) -> None:
        """Each trajectory follows blank steps, as a master's history does when it is deployed."""
        none = trajectories.mask.shape[1]
        blanks = np.repeat(trajectories.starts, context - 1)
        blank = {
            "previous_action": none,
            "action": none,
            "return_to_go": np.median(trajectories.return_to_go),
        }
        columns = (
            np.insert(getattr(trajectories, name), blanks, blank.get(name, 0), axis=0)
            for name in Batch._fields
        )
        steps = Batch(*(torch.as_tensor(column, device=device) for column in columns))
        self._steps = steps._replace(return_to_go=steps.return_to_go[:, None])
        self._ends = np.flatnonzero(np.insert(np.ones(len(trajectories.action), bool), blanks, False))
        self._offsets = np.arange(1 - context, 1)

    def draw(self, windows: int, rng: np.random.Generator) -> Batch:
        rows = torch.as_tensor(
            rng.choice(self._ends, (windows, 1)) + self._offsets, device=self._steps.action.device
        )
        return Batch(*(column[rows] for column in self._steps))
