"""What learning and learned policies cost, beside the plain way to do each, on one thread."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import torch

import schedlab
from benchmarks.timing import best, by_turns, require, row, tenfold
from benchmarks.workloads import DEFAULT, repeated, scenario, trace
from schedlab.edge.rl.episodes import OVER, Episodes
from schedlab.edge.setup import copy_of
from schedlab.edge.state import State
from schedlab.learn import settings
from schedlab.learn.eager import eager_masters
from schedlab.learn.networks.dt import DecisionTransformer
from schedlab.learn.networks.udc import Udc
from schedlab.learn.training.distill import distill
from schedlab.learn.training.dos_plus import train_dos_plus
from schedlab.learn.training.expert import train_expert
from schedlab.learn.training.imitation import imitate, imitation_loss, optimizer_for
from schedlab.learn.training.run import TrainingRun
from schedlab.learn.training.scenarios import TrainingScenarios
from schedlab.learn.training.windows import Windows
from schedlab.learn.trajectories import Trajectories, collect, read_trajectories, record

FEW = {"episodes": 1, "workflows": 200, "loads": [0.5]}
STUDENTS = {"udc": partial(Udc, kernel=6), "dt": partial(DecisionTransformer, heads=2)}


def measure(real_data: Path | None, quick: bool) -> list[dict]:
    """Networks have their default sizes, and are trained only briefly."""
    torch.set_num_threads(1)
    table = trace(real_data)
    episodes = settings.TrajectorySettings(**({"workflows": 150} if quick else {}))
    with TemporaryDirectory() as name:
        models = Path(name)
        _train_briefly(table, models)
        few = scenario(table, 200 if quick else 1_000, 0.8)
        return [
            *_collecting(table, models, episodes),
            _training(read_trajectories(models / "steps.parquet")[0], 50 if quick else 300),
            *(_deployed(models / policy, few) for policy in ("ac", *STUDENTS, "dos_plus")),
        ]


def _train_briefly(table: pd.DataFrame, models: Path) -> None:
    expert, steps = settings.ExpertSettings(rounds=1, validation=FEW), models / "steps.parquet"
    train_expert(expert, TrainingRun(table, DEFAULT, 0, models / "ac"))
    collect(table, DEFAULT, models / "ac", settings.TrajectorySettings(workflows=200), "arrival", 0, steps)
    model = settings.ModelSettings(steps=100, validation=FEW)
    for policy, student in STUDENTS.items():
        distill(student, model, steps, policy, TrainingRun(table, DEFAULT, 0, models / policy))
    plus = settings.DosPlusSettings(generations=1, pairs=2, busy=FEW, calm=FEW, validation_episodes=1)
    train_dos_plus(plus, TrainingRun(table, DEFAULT, 0, models / "dos_plus"))


def _collecting(table: pd.DataFrame, models: Path, episodes: settings.TrajectorySettings) -> list[dict]:
    """The peer runs the first episode alone, and its time is scaled to the decisions of all."""
    expert, states = (
        models / "ac",
        TrainingScenarios(table, DEFAULT).training(episodes, np.random.default_rng(0)),
    )
    ours, peer = by_turns(
        lambda: record([copy_of(state) for state in states], DEFAULT, expert, episodes.decay),
        lambda: _one_at_a_time(copy_of(states[0]), expert),
        repeats=3,
    )
    steps, (cluster, *_, action, _) = ours.result, zip(*peer.result, strict=True)
    by_master = np.array(action)[np.argsort(cluster, kind="stable")]
    require(np.array_equal(by_master, steps.action[steps.episode == 0]), "eager torch")

    work = f"Collecting {len(steps.action):,} decisions in {len(states)} episodes"
    beside = (
        "one simulation with an eager call per decision",
        peer.seconds * len(steps.action) / len(action),
    )
    stage = partial(collect, table, DEFAULT, expert, episodes, "arrival", 0, models / "timed.parquet")
    return [
        row(work, ours.seconds, *beside, faster=30),
        row("It, with drawing the scenarios and writing the file", best(stage, 2), "it", ours.seconds),
    ]


def _one_at_a_time(state: State, expert: Path) -> list[tuple]:
    episode = Episodes([state], DEFAULT)
    buffers, steps = episode.buffers, []
    masters = eager_masters(expert, buffers)
    while (cluster := buffers.cluster[0]) != OVER:
        seen = cluster, buffers.observation.copy(), buffers.mask.copy()
        masters[cluster]()
        episode.step()
        steps.append((*seen, buffers.action[0], buffers.reward[0]))
    return steps


def _training(trajectories: Trajectories, steps: int) -> dict:
    model = settings.ModelSettings(steps=steps)
    windows = Windows(trajectories, model.context, torch.device("cpu"))
    batches = [windows.draw(model.batch, np.random.default_rng([0, 6, step])) for step in range(steps)]

    def untrained() -> Udc:
        torch.manual_seed(0)
        return STUDENTS["udc"](trajectories.observation.shape[1], trajectories.mask.shape[1], model)

    def bare_loop() -> float:
        optimizer = optimizer_for(network := untrained(), model.lr)
        for step, batch in enumerate(batches):
            optimizer.param_groups[0]["lr"] = model.lr * min(20 * (step + 1) / steps, 1 - step / steps)
            optimizer.zero_grad()
            (loss := imitation_loss(network, batch)[0]).backward()
            optimizer.step()
        return loss.item()

    ours, peer = by_turns(lambda: imitate(untrained(), trajectories, model, 0, None), bare_loop, repeats=3)
    losses = [value for _, metric, value in ours.result if metric == "loss"]
    require(np.isclose(losses[-1], peer.result, rtol=1e-3), "the bare loop")
    beside = "a bare torch loop on ready batches"
    return row(f"Training UDC for {steps} steps", ours.seconds, beside, peer.seconds, within=1.3)


def _deployed(model: Path, few: pd.DataFrame) -> dict:
    many = repeated(few, 10)
    work = f"`{model.name}`, {many['workflow'].nunique():,} workflows ({len(many):,} tasks)"
    return tenfold(work, *(partial(schedlab.simulate, table, model) for table in (many, few)), repeats=2)
