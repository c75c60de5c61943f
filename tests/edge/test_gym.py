import numpy as np
import pytest
from edge_cases import random_case, tasks
from gymnasium.utils.env_checker import check_env

from schedlab.edge.gym import EdgeEnv

TWO_NODES = {"nodes": [{"cpu": 1}, {"cluster": "cloud", "cpu": 1, "speed": 2}]}


def test_the_environment_passes_gymnasiums_checker():
    env = EdgeEnv(*random_case(3))
    check_env(env, skip_render_check=True)
    assert env.reset(seed=0)[1]["action_mask"].shape == (env.action_space.n,)


@pytest.mark.parametrize("seed", range(10))
def test_any_masked_play_takes_a_step_per_task_and_is_valid(seed):
    table, platform = random_case(seed)
    env, rng = EdgeEnv(table, platform), np.random.default_rng(seed)
    info = env.reset(seed=seed)[1]
    for left in reversed(range(len(table))):
        observation, _, over, _, info = env.step(rng.choice(np.flatnonzero(info["action_mask"])))
        assert observation in env.observation_space
        assert over == (left == 0)
    assert len(env.schedule()) == len(table)


def test_rewards_of_a_hand_worked_episode():
    """Actions are the cloud's node, then the cluster's. The third task is blocked once."""
    env = EdgeEnv(tasks({"workflow": 0}, {"workflow": 0}, {"workflow": 1}), TWO_NODES)
    env.reset(seed=0)
    assert env.step(0)[1] == pytest.approx(1 - (2 + 5) / 10)
    assert env.step(0)[1] == -1  # masked: nothing happens
    assert env.step(1)[1] == pytest.approx(1 - 10.2 / 10 + 0.01 + 1 / (1 + 10.2 / 10) - 1)
    assert env.step(0)[1:3] == (pytest.approx(1 - 5 / 10 + 1 / (1 + 12 / 10)), True)
