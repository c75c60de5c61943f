"""The study of the DOS paper: its five scales, and a sweep over load."""

from collections.abc import Iterator

import pandas as pd
from pydantic import Field, PositiveFloat, PositiveInt

from schedlab.base.settings import Settings
from schedlab.platforms.continuum import Continuum
from schedlab.schedule.scheduler import Scheduler
from schedlab.study.benches.edge import EdgeBench
from schedlab.workload.scenario import EVALUATION
from schedlab.workload.table import Workload


class DosStudy(Settings):
    scales: tuple[PositiveInt, ...] = Field((500, 1000, 5000, 10_000, 20_000), min_length=1)  # published
    top_load: PositiveFloat = 1.1  # at `top_scale` workflows; other scales have a load in proportion
    top_scale: PositiveInt = 20_000
    sweep_workflows: PositiveInt = 10_000
    sweep_loads: tuple[PositiveFloat, ...] = Field((0.8, 0.95, 1.1), min_length=1)

    def points(self) -> Iterator[tuple[str, int, float]]:
        """Each scenario's table (`edge` or `load`), number of workflows and load."""
        for workflows in self.scales:
            yield "edge", workflows, round(self.top_load * workflows / self.top_scale, 9)
        for load in self.sweep_loads:
            yield "load", self.sweep_workflows, load


class LatencySettings(Settings):
    decisions: PositiveInt = 500  # timed for each model, method and scale
    turns: PositiveInt = 10  # that they are spread over


def benches(
    table: pd.DataFrame, platform: Continuum, study: DosStudy, seed: int
) -> Iterator[tuple[dict, EdgeBench]]:
    """Each scenario of one seed, from the trace's later half, after the columns that describe it."""
    trace = EdgeBench.of(table, platform).trace(*EVALUATION)
    for name, workflows, load in study.points():
        bench = EdgeBench(Workload(trace.draw(workflows, load, seed)), platform, seed)
        facts = {"table": name, "load": load, "seed": seed, "redrawn": workflows > len(trace.work)}
        yield facts | {"trace": bench.workload.origin.label}, bench


def evaluate(
    table: pd.DataFrame, platform: Continuum, scheduler: Scheduler, study: DosStudy, seed: int
) -> pd.DataFrame:
    """A row of metrics per scenario."""
    scenarios = benches(table, platform, study, seed)
    return pd.DataFrame([bench.measure(bench.run(scheduler)) | facts for facts, bench in scenarios])
