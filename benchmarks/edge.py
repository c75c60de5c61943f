"""How fast the cloud-edge simulator is, beside SimPy and beside its own `greedy`."""

from functools import partial
from pathlib import Path

import pandas as pd

import schedlab
from benchmarks import simpy_continuum
from benchmarks.timing import Work, by_turns, require_same, row
from benchmarks.workloads import DEFAULT, scenario, trace
from schedlab.base.hooks import overrides
from schedlab.study.benches.edge import EdgeBench
from schedlab.study.choose import choose
from schedlab.study.python_policy import load_class
from schedlab.workload.table import Workload

EXAMPLES = Path(__file__).parents[1] / "examples"
PYTHON_POLICIES = {"order": "shortest_first.py:ShortestFirst", "place": "edge_first.py:EdgeFirst"}
TIMES_GREEDY = {"heft": 5, "peft": 5, "est": 5, "heft_static": None, "least_work_plus": None}


def measure(real_data: Path | None, quick: bool) -> list[dict]:
    """Without `real_data`, the synthetic trace stands in for the real ones."""
    workflows, source = 2_000 if quick else 20_000, trace(real_data)
    busy, name = scenario(source, workflows, 1.1), f"{workflows:,} workflows"
    rows = [
        *_greedy(busy, name, target=100),
        *_greedy(scenario(source, workflows, 0.55), f"{name} at load 0.55", target=100),
        *_greedy(scenario(source, 200, 1.1), "200 workflows"),
        *_python_policies(busy, name),
        *_other_policies(busy, name),
    ]
    if real_data:
        large = scenario(trace(real_data, "batch_task_large_jobs.csv"), workflows // 4, 1.1)
        name = f"{workflows // 4:,} large workflows"
        rows += [*_greedy(large, name), *_other_policies(large, name)]
    return rows


def _greedy(table: pd.DataFrame, name: str, target: int | None = None) -> list[dict]:
    alone, whole, peer = by_turns(
        _alone("greedy", EdgeBench.of(table)), partial(schedlab.simulate, table, "greedy"), _on_simpy(table)
    )
    for ours in (alone, whole):
        _require_same(ours.result, peer.result)
    return [
        row(f"`greedy`, {name} ({len(table):,} tasks)", alone.seconds, "SimPy", peer.seconds, faster=target),
        row("It, through `simulate`", whole.seconds, "SimPy", peer.seconds, faster=target),
    ]


def _python_policies(table: pd.DataFrame, name: str) -> list[dict]:
    rows = []
    for hook, source in PYTHON_POLICIES.items():
        policy = load_class(f"{EXAMPLES / source}")()
        ours, peer = by_turns(partial(schedlab.simulate, table, policy), _on_simpy(table, policy))
        _require_same(ours.result, peer.result)
        rows.append(row(f"A Python `{hook}`, {name}", ours.seconds, "SimPy", peer.seconds, faster=2))

    policies = (f"{EXAMPLES / 'heft.py'}:MyHeft", "heft")
    ours, built_in = by_turns(*(partial(schedlab.simulate, table, policy) for policy in policies), repeats=2)
    return [*rows, row(f"HEFT as a Python `plan`, {name}", ours.seconds, "our `heft`", built_in.seconds)]


def _other_policies(table: pd.DataFrame, name: str) -> list[dict]:
    bench = EdgeBench.of(table)
    schedule = bench.run(choose("greedy").scheduler)
    works = {f"`{policy}`": (_alone(policy, bench), limit) for policy, limit in TIMES_GREEDY.items()}
    works["Validating a schedule"] = (partial(bench.validate, schedule), None)
    works["Metrics and lower bound"] = (lambda: EdgeBench(bench.workload, DEFAULT).measure(schedule), None)
    greedy, *others = by_turns(_alone("greedy", bench), *(work for work, _ in works.values()))
    return [
        row(f"{work}, {name}", timed.seconds, "our `greedy`", greedy.seconds, within=limit)
        for (work, (_, limit)), timed in zip(works.items(), others, strict=True)
    ]


def _alone(policy: str, bench: EdgeBench) -> Work:
    """From a checked workload to a schedule that is not yet validated."""
    return partial(choose(policy).scheduler.schedule, bench.workload, bench.platform, 0)


def _on_simpy(table: pd.DataFrame, policy: schedlab.Policy | None = None) -> Work:
    """The peer gets its input as Python objects, made before its clock starts."""
    workload = Workload(table)
    given = table.assign(
        service=table["service"].astype(str), home=DEFAULT.homes(workload)[workload.workflow]
    )
    given["estimate"] = workload.estimate
    rows = list(map(simpy_continuum.Row, *(given[name].tolist() for name in simpy_continuum.Row._fields)))
    hooks = (
        getattr(policy, hook) if policy and overrides(policy, hook) else None for hook in PYTHON_POLICIES
    )
    return partial(simpy_continuum.run, rows, workload.graph.topological.tolist(), DEFAULT, *hooks)


def _require_same(ours: pd.DataFrame, tasks: list[simpy_continuum.Task]) -> None:
    """SimPy takes delays rather than times, so its clock can be a last bit off."""
    require_same(ours, [task.node.index for task in tasks], [task.start for task in tasks], "SimPy", 1e-12)
