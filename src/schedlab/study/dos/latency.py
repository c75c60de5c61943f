"""How long a decision takes (DOS, Table 2)."""

from pathlib import Path
from time import perf_counter_ns

import numpy as np
import pandas as pd

from schedlab.edge.rl.episodes import Episodes
from schedlab.edge.setup import new_state
from schedlab.learn.eager import eager_masters
from schedlab.learn.student import Network
from schedlab.platforms.continuum import Continuum
from schedlab.runtime.dos_plus import DosPlus
from schedlab.runtime.model_folder import read_card
from schedlab.runtime.network import open_network
from schedlab.runtime.placement import masters
from schedlab.schedule.scheduler import Scheduler
from schedlab.study.benches.edge import EdgeBench
from schedlab.study.dos.scales import DosStudy, LatencySettings, benches

METHODS = ("eager", "deployed")


def measure_latency(
    table: pd.DataFrame,
    platform: Continuum,
    models: dict[str, Path],
    heuristics: dict[str, Scheduler],
    study: DosStudy,
    settings: LatencySettings,
    seed: int,
    networks: dict[str, Network],
) -> pd.DataFrame:
    """A row per policy, method and scale, on one CPU thread. `networks` has the class of each student.

    The expert and students are timed a decision at a time, without the simulator, halfway through a scenario.
    A compiled policy has no call of its own to time, so it gets a whole run's time per task.
    """
    stepped = {name: folder for name, folder in models.items() if read_card(folder).policy != "dos_plus"}
    compiled = heuristics | {name: DosPlus(folder=models[name]) for name in models if name not in stepped}
    scales = [
        (facts, bench) for facts, bench in benches(table, platform, study, seed) if facts["table"] == "edge"
    ]
    timers = [
        _Timer({"policy": name, "method": method}, folder, networks.get(name), bench)
        for _, bench in scales
        for name, folder in stepped.items()
        for method in METHODS
    ]
    for _ in range(settings.turns):  # by turns, so that a noisy moment falls on all of them alike
        for timer in timers:
            timer.time(max(1, settings.decisions // settings.turns))
    rows = [timer.row() for timer in timers]
    rows += [
        _time_whole_runs(name, policy, bench) for _, bench in scales for name, policy in compiled.items()
    ]
    return pd.DataFrame(rows).assign(seed=seed, device="cpu", trace=scales[0][0]["trace"])


class _Timer:
    def __init__(
        self, names: dict[str, str], folder: Path, network: Network | None, bench: EdgeBench
    ) -> None:
        self.names, self.times = names | {"workflows": len(bench.workload.arrival)}, list[int]()
        self.episodes = Episodes([new_state(bench.workload, bench.platform, bench.seed)], bench.platform)
        for _ in range(len(bench.workload) // 2):  # on the first node with room, to fill the platform
            self.episodes.step()
        if names["method"] == "eager":
            self.masters = eager_masters(folder, self.episodes.buffers, network)
        else:
            self.masters = masters(open_network(folder), read_card(folder), self.episodes.buffers)

    def time(self, decisions: int) -> None:
        for decision in range(-3, decisions):  # the first few bring the model back into the processor's cache
            decide = self.masters[max(self.episodes.buffers.cluster[0], 0)]
            began = perf_counter_ns()
            decide()
            if decision >= 0:
                self.times.append(perf_counter_ns() - began)
            self.episodes.step()

    def row(self) -> dict[str, object]:
        p50, p99 = np.percentile(self.times, [50, 99]) / 1000
        return self.names | {"p50_us": p50, "p99_us": p99, "includes_simulator": False}


def _time_whole_runs(name: str, policy: Scheduler, bench: EdgeBench) -> dict[str, object]:
    times = []
    for _ in range(3):
        began = perf_counter_ns()
        policy.schedule(bench.workload, bench.platform, bench.seed)
        times.append((perf_counter_ns() - began) / 1000 / len(bench.workload))
    names = {"policy": name, "method": "deployed", "workflows": len(bench.workload.arrival)}
    return names | {"p50_us": np.median(times), "p99_us": np.nan, "includes_simulator": True}
