from dataclasses import replace

import pandas as pd
import pytest

from schedlab.report.study import study_page, write_study_report

CONTEXT, SHAPE = KEYS = ("model.context", "model.shape")
POINTS = [{CONTEXT: context, SHAPE: shape} for context in (100, 5, 20) for shape in ("wide", "$deep$")]


def swept(results, **tables):
    rows = [table.assign(table=name, **point) for name, table in tables.items() for point in POINTS]
    return replace(results, tables={"sweep": pd.concat(rows, ignore_index=True)}, swept=KEYS)


@pytest.fixture(scope="module")
def blocks(results):
    """The makespan of udc is its context, for each workflow of the scenario. That of heft does not move."""
    study = swept(results, edge=results.tables["edge"].query("policy in ['udc', 'heft']"))
    rows = study.tables["sweep"]
    rows["mean_makespan"] = (rows[CONTEXT] * rows["workflows"]).where(rows["policy"] == "udc", 7)
    return study_page(study).sections["The sweep"]


def test_the_longest_key_runs_across_in_order_and_the_others_get_a_panel_each(blocks, drawn):
    assert [panel.title.partition(", ")[2] for panel in blocks[0].panels] == [
        f"{SHAPE}=wide",
        f"{SHAPE}=$deep$",
    ]
    axes = drawn(blocks[0].panels[0])
    assert [label.get_text() for label in axes.get_xticklabels()] == ["5", "20", "100"]
    assert (axes.get_xlabel(), list(axes.lines[0].get_ydata())) == (CONTEXT, [2000, 8000, 40_000])


def test_a_policy_that_does_not_move_is_in_the_table_alone(blocks):
    figure, table = blocks
    assert figure.policies == {"udc"}
    assert table.header[:3] == ["Policy", *KEYS]
    assert list(table.data["policy"]) == ["heft"] * 6 + ["udc"] * 6


def test_a_sweep_links_to_its_points_and_to_the_study_for_a_policy_that_it_does_not_reach(blocks):
    assert {policy: [label for label, _ in runs] for policy, runs in blocks[1].links.items()} == {
        "heft": ["simulate_edge, seed 0", "simulate_edge, seed 1"],
        "udc": ["evaluate, model.context=10, seed 0"],
    }


@pytest.mark.filterwarnings("error")
def test_every_table_that_a_sweep_reaches_is_reported_first(results, tmp_path):
    tables = {name: results.tables[name] for name in ("edge", "load", "robustness", "batch")}
    study = swept(results, **tables, log=results.log.metrics)
    latency = results.tables["latency"].assign(method="deployed")
    study.tables["sweep_latency"] = pd.concat(
        [latency.assign(**point) for point in POINTS], ignore_index=True
    )
    write_study_report(tmp_path, replace(study, example=None, log=None))
    assert '<a href="#part-1">The sweep</a>' in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (tmp_path / "figures/sweep.pdf").exists()
    saved = {path.stem: pd.read_csv(path) for path in tmp_path.glob("tables/sweep_*.csv")}
    assert set(saved) == {f"sweep_{name}" for name in [*tables, "log", "latency"]}
    assert all(len(table) == len(POINTS) * table["policy"].nunique() for table in saved.values())


def test_a_batch_scenario_that_the_sweep_moves_stands_for_the_others(results):
    study = swept(results, batch=results.tables["batch"])
    rows = study.tables["sweep"]
    rows["mean_wait"] = rows[CONTEXT].where(rows["scenario"] == "poisson", 7)
    assert set(study_page(study).sections["The sweep"][1].data["Mean wait (s)"]) == {5, 20, 100}
