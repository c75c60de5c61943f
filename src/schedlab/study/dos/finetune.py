"""The paper's remedy for changed conditions: a short further training under them."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from schedlab.learn.settings import (
    DosPlusSettings,
    ExpertSettings,
    FinetuneSettings,
    ModelSettings,
    TrajectorySettings,
)
from schedlab.learn.student import Network
from schedlab.learn.training.distill import distill
from schedlab.learn.training.dos_plus import train_dos_plus
from schedlab.learn.training.expert import train_expert
from schedlab.learn.training.run import TrainingRun
from schedlab.learn.trajectories import collect
from schedlab.platforms.continuum import Continuum
from schedlab.runtime.dos_plus import DosPlus
from schedlab.runtime.model_folder import Card, read_card
from schedlab.runtime.placement import LearnedPlacement, same_layout
from schedlab.schedule.scheduler import Scheduler
from schedlab.study.dos.robustness import RobustnessStudy, evaluate


def finetune(
    network: Network | None,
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

    Tuning sees the trace's earlier half alone. A student needs its `network` and is tuned through its
    `expert`, which cannot be done where the number of nodes has changed. `dos_plus` needs neither.
    """
    card, tables = read_card(model), []
    for change in study.changes:
        changed = study.platform(platform, change)
        disturb = partial(study.scenario, changed, change)
        run = TrainingRun(table, changed, seed, folder / change, start_from=model, disturb=disturb)
        scheduler: Scheduler = LearnedPlacement(folder=model)
        if card.policy == "dos_plus":
            train_dos_plus(
                _shortened(DosPlusSettings(**card.settings["dos_plus"]), "generations", settings), run
            )
            scheduler = DosPlus(folder=run.folder)
        elif same_layout(platform, changed):
            assert network and expert
            _tune_student(network, card, expert, settings, run)
            scheduler = LearnedPlacement(folder=run.folder)
        tables.append(evaluate(table, platform, scheduler, study, seed, [change]))
    return pd.concat(tables, ignore_index=True)


def _tune_student(
    network: Network, card: Card, expert: Path, settings: FinetuneSettings, run: TrainingRun
) -> None:
    exploring = _shortened(ExpertSettings(**read_card(expert).settings["expert"]), "updates", settings)
    imitating = _shortened(ModelSettings(**card.settings["model"]), "steps", settings)
    collecting = TrajectorySettings(workflows=exploring.workflows, loads=exploring.loads)
    with TemporaryDirectory() as scratch:
        teacher, steps = Path(scratch, "expert"), Path(scratch, "trajectories.parquet")
        train_expert(exploring, replace(run, folder=teacher, start_from=expert))
        collect(
            run.table, run.platform, teacher, collecting, card.order, run.seed, steps, disturb=run.disturb
        )
        distill(network, imitating, steps, card.policy, run)


def _shortened(training: Any, length: str, settings: FinetuneSettings) -> Any:
    return training.model_copy(update={length: max(1, round(getattr(training, length) * settings.share))})
