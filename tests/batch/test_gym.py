import numpy as np
import pytest
from batch_cases import TWO_POOLS, awkward_cases, busy_log, jobs, pool, starts
from gymnasium.utils.env_checker import check_env
from hypothesis import given

from schedlab.batch.gym import PENALTY, BatchEnv
from schedlab.batch.metrics import metrics
from schedlab.platforms.pools import Pools


def play(env, choose):
    total, over, (_, info) = 0.0, False, env.reset(seed=0)
    while not over:
        observation, reward, over, _, info = env.step(choose(np.flatnonzero(info["action_mask"])))
        assert observation in env.observation_space
        total += reward
    return total


def test_it_passes_gymnasiums_checker():
    check_env(BatchEnv(busy_log(0), Pools(**TWO_POOLS, background={})), skip_render_check=True)


def test_taking_the_first_legal_action_is_fcfs_that_skips():
    table = busy_log(0).drop(columns="parents")
    env = BatchEnv(table, Pools(**TWO_POOLS), window=len(table))
    play(env, min)
    assert env.schedule()["start"].tolist() == list(starts(table, TWO_POOLS, "fcfs_skip").values())


@given(awkward_cases())
def test_any_legal_play_runs_every_job_and_returns_minus_the_mean_slowdown(case):
    env = BatchEnv(case[0], Pools(**case[1]), window=3)
    total = play(env, np.random.default_rng(0).choice)
    assert -total == pytest.approx(
        metrics(env.workload, env.platform, env.schedule())["mean_bounded_slowdown"]
    )


def test_a_masked_action_costs_a_penalty_and_changes_nothing():
    env = BatchEnv(jobs("submit runtime cpu", a=(0, 10, 1)), Pools(**pool(1)), window=2)
    before, info = env.reset(seed=0)
    assert info["action_mask"].tolist() == [True, False, False]
    for action in (1, 2, 7):
        after, reward, *_ = env.step(action)
        assert reward == -PENALTY
        assert (after == before).all()
