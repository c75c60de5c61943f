"""A small study, really simulated. Plain policies stand in for the learned ones, under their names."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from schedlab.platforms.files import load_platform
from schedlab.report.charts.palette import palette
from schedlab.report.charts.render import styled
from schedlab.report.claims.judge import claims
from schedlab.report.study import StudyResults
from schedlab.study import prioris
from schedlab.study.choose import choose
from schedlab.study.compare import Scenarios, run_comparison
from schedlab.study.dos import robustness
from schedlab.study.dos import scales as dos
from schedlab.workload.hpc_jobs import HpcJobs, generate
from schedlab.workload.origin import Origin
from schedlab.workload.readers.formats import read
from schedlab.workload.synthetic.trace import write_synthetic_trace

EDGE = {"heft": "heft", "est": "est", "greedy": "greedy", "least_work": "least_work", "ac": "greedy"}
EDGE |= {"udc": "greedy", "udc_random": "est", "dos_plus": "least_work"}
ROBUST = {"heft": "heft", "udc": "est", "udc_finetuned": "greedy"}
BATCH = {"prioris": "sjf", "prioris_no_metric": "fcfs", "fcfs_blind_2": "fcfs", "predictor": "easy"}


def _table(policies, evaluate):
    rows = [
        evaluate(choose(real).scheduler, seed).assign(policy=name)
        for name, real in policies.items()
        for seed in (0, 1)
    ]
    return pd.concat(rows, ignore_index=True)


@pytest.fixture(scope="session")
def trace(tmp_path_factory):
    path = tmp_path_factory.mktemp("trace") / "synthetic_batch_task.csv"
    write_synthetic_trace(path, 1200, seed=0)
    return read(path)


@pytest.fixture(scope="session")
def log():
    rng, jobs = np.random.default_rng(0), 400
    columns = {
        "id": np.arange(jobs),
        "submit": np.sort(rng.integers(0, 20_000, jobs)),
        "runtime": rng.integers(1, 300, jobs),
        "cpu": 2 ** rng.integers(0, 5, jobs),
        "user": [f"user{code}" for code in rng.integers(0, 20, jobs)],
        "recorded_wait": rng.integers(0, 100, jobs),
    }
    origin = Origin("site.swf", "swf", left_out={"no runtime": 7}, capacity={"cpu": 24})
    return origin.stamp(pd.DataFrame(columns))


@pytest.fixture(scope="session")
def results(trace, log):
    platform, jobs = load_platform("default"), generate(HpcJobs(jobs=60), 0)
    scales = dos.DosStudy(scales=(20, 400), top_scale=400, sweep_workflows=200, sweep_loads=(0.8, 1.1))
    changes = robustness.RobustnessStudy(
        changes=("none", "cold_starts", "nodes_added"), workflows=100, loads=(1.1,)
    )
    rows = _table(EDGE, lambda policy, seed: dos.evaluate(trace, platform, policy, scales, seed))
    edge = rows[rows["table"] == "edge"]
    robust = _table(ROBUST, lambda policy, seed: robustness.evaluate(trace, platform, policy, changes, seed))
    refused = (robust["policy"] != "heft") & (robust["change"] == "nodes_added")
    robust = robust.assign(refused=refused, mean_makespan=robust["mean_makespan"].mask(refused))
    batch = _table(BATCH, lambda policy, seed: prioris.evaluate(jobs, policy, prioris.PriorisStudy(), seed))
    latency = pd.DataFrame(
        {"policy": policy, "method": "eager", "workflows": size, "p50_us": time, "seed": 0, "device": "cpu"}
        for policy, time in (("udc", 300), ("dt", 400))
        for size in scales.scales
    ).assign(trace=edge["trace"].iloc[0])
    tables = {"batch": batch, "edge": edge, "load": rows[rows["table"] == "load"], "latency": latency}
    runs = [("simulate_edge", "heft", 0, ""), ("simulate_edge", "heft", 1, ""), ("evaluate", "udc", 0, "")]
    runs += [("train_student", "udc", 0, ""), ("evaluate", "udc", 0, "model.context=10")]
    runs += [("disturb", "heft", 0, ""), ("finetune", "udc_finetuned", 0, ""), ("extract", None, None, "")]
    runs += [("simulate_batch", "prioris", 0, ""), ("simulate_batch", "easy", 0, "")]
    runs += [("simulate_log", "easy", None, ""), ("measure_latency", None, None, "")]
    runs = pd.DataFrame(runs, columns=["stage", "policy", "seed", "point"]).astype({"seed": "Int64"})
    return StudyResults(
        experiment="test",
        tables=tables | {"robustness": robust, "claims": claims(batch, edge, latency)},
        curves=pd.DataFrame(
            {"policy": "udc", "seed": 0, "step": [0, 10, 20], "metric": "loss", "value": [2, 1, 0.5]}
        ),
        origin=replace(Origin.of(trace), left_out={"no edge": 1234}),
        example=run_comparison(trace, "heft,greedy", scenarios=Scenarios(load=1.1, workflows=500)),
        log=run_comparison(log, "fcfs,easy"),
        runs=runs.assign(url=[f"http://127.0.0.1:5000/#/{run}" for run in runs.index]),
    )


@pytest.fixture(scope="session")
def drawn():
    """Draws a panel on axes of its own, and returns those."""

    def draw(panel, policies=()):
        with styled():
            axes = Figure().subplots()
            panel.draw(axes, palette([*policies, *panel.legend]))
        return axes

    return draw


@pytest.fixture(scope="session")
def awkward():
    """A comparison in which every name is one that HTML, LaTeX or a spreadsheet could take for its own."""
    names = [
        "<img src=x onerror=alert(1)>",
        "=1+1",
        r"\input{x}_50%&",
        "_[a]$#~^$",
        "</svg><script>",
        "Ζωή" * 40 + "调度",
    ]
    columns = {"id": names, "submit": range(6), "runtime": 50, "cpu": [1, 2, 3] * 2, "user": names}
    table = pd.DataFrame(columns | {"parents": [[], *([name] for name in names[:-1])], "workflow": names[0]})
    table = Origin("</title><script>@.csv").stamp(table)
    policies = [replace(choose("fcfs"), name="=SUM(A1)"), replace(choose("sjf"), name="_<b onclick=x>$5%$")]
    return run_comparison(table, policies, cpus=4)
