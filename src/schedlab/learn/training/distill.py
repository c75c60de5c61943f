"""From the expert's trajectories to a deployable sequence model."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from schedlab.base.files import atomic_write
from schedlab.edge.rl.episodes import linearize
from schedlab.learn.export import count, export, load_weights, save_training
from schedlab.learn.networks.sequence import SequenceModel
from schedlab.learn.settings import ModelSettings
from schedlab.learn.training.imitation import imitate
from schedlab.learn.training.scenarios import Disturbance, World, Yardstick
from schedlab.learn.trajectories import read_trajectories
from schedlab.platforms.continuum import Continuum
from schedlab.runtime.model_folder import Card
from schedlab.runtime.placement import dispatch

RETURN_QUANTILES = (0.5, 0.9, 0.1)  # of the trajectories: the candidates for the return-to-go at inference


def distill(
    network: type[SequenceModel],
    architecture: Any,
    model: ModelSettings,
    trajectories: Path,
    table: pd.DataFrame,
    platform: Continuum,
    policy: str,
    seed: int,
    folder: Path,
    checkpoints: Path | None = None,
    *,
    start_from: Path | None = None,
    disturb: Disturbance | None = None,
) -> None:
    """Train, export, and choose the return-to-go on validation scenarios of `table`."""
    torch.manual_seed(seed)
    steps, order = read_trajectories(trajectories)
    student = network(steps.observation.shape[1], steps.mask.shape[1], model, architecture)
    if start_from:
        load_weights(student, start_from)
    curve = imitate(student, steps, model, seed, checkpoints)

    world = World(table, platform, disturb)
    yardstick = Yardstick(world.validation(model.validation, seed))
    card = Card(
        policy=policy,
        trace=world.label,
        seed=seed,
        platform=platform,
        settings={"model": model.model_dump(), "architecture": architecture.model_dump()},
        parameters=count(student.parameters()),
        validation_makespan=0.0,
        order=order,
        blank_steps=model.context - 1,
    )
    with atomic_write(folder) as draft:
        export_step(student, draft)
        targets = np.quantile(steps.return_to_go, RETURN_QUANTILES).tolist()
        cards = [
            _validated(card.model_copy(update={"return_to_go": target}), draft, yardstick)
            for target in targets
        ]
        card = min(cards, key=lambda card: card.validation_makespan)
        card.write(draft)
        save_training(
            student, [*curve, (model.steps, "validation_makespan", card.validation_makespan)], draft
        )


def export_step(student: SequenceModel, folder: Path) -> None:
    """The forward pass for one step, from caches."""
    caches = {f"cache_{index}": cache for index, cache in enumerate(student.empty_caches())}
    inputs = {
        "return_to_go": torch.zeros(1, 1),
        "observation": torch.zeros(1, student.embed_state.in_features),
        "previous_action": torch.zeros(1, dtype=torch.int64),
    }
    export(student, inputs | caches, ["logits", *(f"next_{name}" for name in caches)], folder, batched=False)


def _validated(card: Card, folder: Path, yardstick: Yardstick) -> Card:
    states = yardstick.fresh()
    for state in states:
        dispatch(linearize(state, card.order, card.seed), card.platform, folder, card)
    return card.model_copy(update={"validation_makespan": yardstick.score(states)})
