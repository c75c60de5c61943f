"""A problem with a known best action, and settings that learn it in a second."""

from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from runpy import run_path

import numpy as np
from edge_cases import tasks

from schedlab.learn import settings
from schedlab.platforms.continuum import Continuum

# The cloud is four times as fast and ten seconds away: a 1 s task should stay, and a 100 s task should go.
PLATFORM = Continuum(nodes=[{"cpu": 64}, {"cluster": "cloud", "cpu": 64, "speed": 4}], cloud_delay=10)
FEW = {"episodes": 1, "workflows": 40, "loads": [0.01]}
EXPERT = settings.ExpertSettings(
    episodes=8, workflows=60, loads=[0.01], rounds=2, updates=25, width=12, lr=0.01, validation=FEW
)
TRAJECTORIES = settings.TrajectorySettings(episodes=3, workflows=50, loads=[0.01])
MODEL = settings.ModelSettings(width=8, context=6, steps=80, batch=16, lr=0.02, validation=FEW)
STUDENTS = {
    "udc": ("schedlab.learn.networks.udc.Udc", {"kernel": 3}),
    "dt": ("schedlab.learn.networks.dt.DecisionTransformer", {"heads": 2}),
}
GRU = Path(__file__).parents[1] / "examples/gru"
BUSY = {"episodes": 2, "workflows": 300, "loads": [1.1]}
DOS_PLUS = settings.DosPlusSettings(generations=6, pairs=2, busy=BUSY, calm=FEW, validation_episodes=1)


def workload(seed, count=300):
    runtimes = np.random.default_rng(seed).choice([1.0, 100.0], count)
    return tasks(*({"submit": 50.0 * turn, "runtime": runtime} for turn, runtime in enumerate(runtimes)))


def network(name):
    """Imported only now, as most tests need no torch."""
    if name == "gru":
        return partial(run_path(str(GRU / "gru.py"), run_name="gru")["Gru"], dropout=0.0)
    return partial(resolve_name(STUDENTS[name][0]), **STUDENTS[name][1]) if name in STUDENTS else None


def best_nodes(table):
    return (table["runtime"] == 100).astype(int).tolist()
