"""The batch simulator as a Gymnasium environment."""

from collections import deque
from itertools import islice

import gymnasium
import numpy as np
import pandas as pd

from schedlab.base.compiled import kernel
from schedlab.batch.metrics import bounded_slowdown
from schedlab.batch.prepare import prepare
from schedlab.batch.run import begin, conclude
from schedlab.batch.simulator import advance, commit, next_instant
from schedlab.batch.state import NO_JOB, Simulation
from schedlab.platforms.pools import Pools, pools_for
from schedlab.schedule.validate_batch import validate
from schedlab.workload.table import Workload

PENALTY = 1.0  # for a masked action, which changes nothing
LOG_SCALE = 20.0  # log(1 + x) over this is below 1 for times of up to 15 years


class BatchEnv(gymnasium.Env):
    """Action i starts the i-th of the `window` longest-ready jobs; action `window` waits for the next event.

    The observation has a row for each of those jobs, or zeros: a one, the logarithms of its estimate, wait
    and priority and of the queue's length, its shares of its pool, and the shares of that pool that are free.
    Instants at which none of them fits pass by themselves. A job's completion costs its bounded slowdown over
    the number of jobs, so an episode's return is minus the mean bounded slowdown.
    """

    def __init__(self, workload: pd.DataFrame, platform: Pools | None = None, window: int = 32) -> None:
        self.platform = platform or pools_for(Workload(workload))
        self.workload, self.window = Workload(prepare(workload, self.platform)), window
        self._priority = self.workload.numbers("priority", 1.0)
        self._capacity = begin(self.workload, self.platform, 0).idle.clip(min=1e-12)
        self.action_space = gymnasium.spaces.Discrete(window + 1)
        self.observation_space = gymnasium.spaces.Box(0.0, 1.0, (window, 5 + 2 * self._capacity.shape[1]))

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self._seed = int(self.np_random.integers(2**31))
        self._sim = begin(self.workload, self.platform, self._seed)
        self._waiting: deque[int] = deque()
        self._over = False
        self._act(NO_JOB)
        return self._observation(), {"action_mask": self.action_masks()}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        if not (self.action_space.contains(action) and self._mask[action]):
            reward = -PENALTY
        elif action == self.window:
            reward = self._act(NO_JOB)
        else:
            del self._waiting[action]
            reward = self._act(self._shown[action])
        return self._observation(), reward, self._over, False, {"action_mask": self.action_masks()}

    def action_masks(self) -> np.ndarray:
        return self._mask.copy()

    def schedule(self) -> pd.DataFrame:
        """The validated schedule of an episode that is over."""
        table = conclude(self.workload, self._sim, "the agent")
        validate(self.workload, self.platform, table, self._seed)
        return table

    def _act(self, job: int) -> float:
        """Start a job or wait, and go on until there is a choice. Returns the reward on the way."""
        sim, clock, slowdown = self._sim, self._sim.clock[0], 0.0
        self._mask = np.zeros(self.window + 1, bool)
        while not self._mask.any() and not self._over:
            acted, can_wait = _start_or_advance(sim, job)
            self._over = not acted
            if acted and job == NO_JOB:
                self._waiting += sim.ready[clock["old_ready"] : clock["ready"]].tolist()
                ended = sim.jobs[sim.finished[: clock["finished"]]]
                wait, runtime = ended["start"] - ended["submit"], clock["now"] - ended["start"]
                slowdown += bounded_slowdown(wait, runtime).sum()
            self._shown = np.fromiter(islice(self._waiting, self.window), np.int64)
            free = sim.free[sim.jobs["pool"][self._shown]]
            self._mask[: len(free)] = (sim.demand[self._shown] <= free).all(axis=1)
            job = NO_JOB
        self._mask[self.window] = can_wait
        return -float(slowdown) / len(self.workload)

    def _observation(self) -> np.ndarray:
        sim, shown = self._sim, self._shown
        jobs, queued = sim.jobs[shown], np.full(len(shown), len(self._waiting))
        amounts = [jobs["estimate"], sim.clock["now"] - jobs["submit"], self._priority[shown], queued]
        capacity = self._capacity[jobs["pool"]]
        shares = [sim.demand[shown] / capacity, sim.free[jobs["pool"]] / capacity]
        rows = np.column_stack([np.ones(len(shown)), *np.log1p(amounts) / LOG_SCALE, *shares])
        observation = np.zeros((self.window, rows.shape[1]), np.float32)
        observation[: len(rows)] = rows.clip(0, 1)
        return observation


@kernel
def _start_or_advance(sim: Simulation, job: int) -> tuple[bool, bool]:
    """Whether that could be done, and whether an event is still to come."""
    if job != NO_JOB:
        commit(sim, job)
    return job != NO_JOB or advance(sim), next_instant(sim) < np.inf
