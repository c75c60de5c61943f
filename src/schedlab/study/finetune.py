"""The paper's remedy for a changed world: a short further training in it."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from schedlab.learn.networks.udc import Udc
from schedlab.learn.settings import (
    DosPlusSettings,
    ExpertSettings,
    FinetuneSettings,
    ModelSettings,
    TrajectorySettings,
    UdcSettings,
)
from schedlab.learn.training.distill import distill
from schedlab.learn.training.dos_plus import train_dos_plus
from schedlab.learn.training.expert import train_expert
from schedlab.learn.training.scenarios import Disturbance
from schedlab.learn.trajectories import collect
from schedlab.platforms.continuum import Continuum
from schedlab.runtime.dos_plus import DosPlus
from schedlab.runtime.model_folder import read_card
from schedlab.runtime.placement import LearnedPlacement, same_layout
from schedlab.study.robustness import RobustnessStudy, evaluate


def finetune(
    policy: str,
    model: Path,
    expert: Path | None,
    table: pd.DataFrame,
    platform: Continuum,
    study: RobustnessStudy,
    settings: FinetuneSettings,
    seed: int,
    folder: Path,
) -> pd.DataFrame:
    """Rows as from `robustness.evaluate`, each of a model in `folder` that was tuned to that change.

    Tuning sees the trace's earlier half alone. UDC is tuned through its `expert`, and cannot be where the
    number of nodes has changed.
    """
    tables = []
    for change in study.changes:
        changed, tuned = study.platform(platform, change), folder / change
        disturb = partial(study.scenario, changed, change)
        if policy == "dos_plus":
            search = DosPlusSettings(**read_card(model).settings["dos_plus"])
            search = _shortened(search, "generations", settings)
            train_dos_plus(table, changed, search, seed, tuned, start_from=model, disturb=disturb)
        elif expert and same_layout(platform, changed):
            _tune_udc(model, expert, table, changed, disturb, settings, seed, tuned)
        else:
            tuned = model
        scheduler = (DosPlus if policy == "dos_plus" else LearnedPlacement)(folder=tuned)
        tables.append(evaluate(table, platform, scheduler, study, seed, [change]))
    return pd.concat(tables, ignore_index=True)


def _tune_udc(
    model: Path,
    expert: Path,
    table: pd.DataFrame,
    platform: Continuum,
    disturb: Disturbance,
    settings: FinetuneSettings,
    seed: int,
    folder: Path,
) -> None:
    card = read_card(model)
    exploring = _shortened(ExpertSettings(**read_card(expert).settings["expert"]), "updates", settings)
    imitating = _shortened(ModelSettings(**card.settings["model"]), "steps", settings)
    collecting = TrajectorySettings(workflows=exploring.workflows, loads=exploring.loads)
    with TemporaryDirectory() as scratch:
        teacher, trajectories = Path(scratch, "expert"), Path(scratch, "trajectories.parquet")
        train_expert(table, platform, exploring, seed, teacher, start_from=expert, disturb=disturb)
        collect(table, platform, teacher, collecting, card.order, seed, trajectories, disturb=disturb)
        architecture = UdcSettings(**card.settings["architecture"])
        learning = (Udc, architecture, imitating, trajectories, table, platform, card.policy, seed, folder)
        distill(*learning, start_from=model, disturb=disturb)


def _shortened(training: Any, length: str, settings: FinetuneSettings) -> Any:
    return training.model_copy(update={length: max(1, round(getattr(training, length) * settings.share))})
