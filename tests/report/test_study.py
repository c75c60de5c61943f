import re
from dataclasses import replace
from html import unescape

import pandas as pd
import pytest

from schedlab.report.claims.judge import claims
from schedlab.report.page import Exhibit, Figure, Table
from schedlab.report.study import study_page, write_study_report

EVALUATED = "evaluate, seed 0"


@pytest.fixture(scope="module")
def folder(results, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_study_report(folder, results)
    return folder


@pytest.fixture(scope="module")
def html(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def page(results):
    return study_page(results)


def blocks(page, kind):
    return [block for each in page.sections.values() for block in each if isinstance(block, kind)]


def named(page, kind, name):
    return next(block for block in blocks(page, kind) if block.name == name)


def test_the_answer_and_then_every_verdict_come_before_any_chart(results, html):
    top = unescape(html[: html.index("<svg")])
    assert top.index("mean makespan") < top.index("Verdicts")
    assert all(text in top for text in results.tables["claims"]["claim"])
    assert "<strong>synthetic</strong>" in top


def test_every_exhibit_is_saved_and_names_its_trace(page, folder):
    figures, tables = ([block.name for block in blocks(page, kind)] for kind in (Figure, Table))
    assert {"figure3", "load", "gains", "learning", "prioris_changed", "gantt", "use", "dag", "log_fit"} <= {
        *figures
    }
    assert {"table2_latency", "table2_throughput", "table3", "ablation_at_once", "left_out"} <= {*tables}
    assert sorted(path.stem for path in folder.glob("figures/*.pdf")) == sorted(figures)
    for suffix in ("csv", "tex"):
        assert sorted(path.stem for path in folder.glob(f"tables/*.{suffix}")) == sorted(tables)
    for block in blocks(page, Exhibit):
        assert block.trace == "site.swf" if block.name.startswith("log_") else "synthetic" in block.trace


def test_the_page_needs_nothing_outside_itself_and_shows_no_missing_number(html):
    assert not re.search(r"<script|\bsrc=|url\((?!#)|@import|\b(nan|inf|None)\b", html)
    assert all(
        re.match("#|data:|http://127.0.0.1:5000/#/", link) for link in re.findall('href="(.*?)"', html)
    )


@pytest.mark.parametrize(
    ("kind", "name", "runs"),
    [
        (Figure, "figure3", {"heft": ["simulate_edge, seed 0", "simulate_edge, seed 1"], "udc": [EVALUATED]}),
        (Table, "table3", {"udc": [EVALUATED]}),
        (Figure, "learning", {"udc": ["train_student, seed 0"]}),
        (Table, "table2_latency", {"": ["measure_latency"]}),
        (Figure, "degradation_1_1", {"heft": ["disturb, seed 0"]}),
        (Table, "finetuning_1_1", {"udc_finetuned": ["finetune, seed 0"]}),
        (Figure, "prioris_at_once", {"prioris": ["simulate_batch, seed 0"]}),
        (Table, "claims_prioris", {"prioris": ["simulate_batch, seed 0"]}),
        (Figure, "log_metrics", {"easy": ["simulate_log"]}),
        (Table, "left_out", {"": ["extract"]}),
        (Figure, "gantt", {}),
    ],
)
def test_an_exhibit_links_to_the_runs_that_made_it_and_no_others(page, kind, name, runs):
    links = named(page, kind, name).links
    assert {policy: [label for label, _ in each] for policy, each in links.items()} == runs


def test_the_page_groups_links_by_policy(html):
    figure = re.search('<figure id="figure3-figure">.*?</figure>', html, re.DOTALL)[0]
    groups = re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", figure)
    assert [(policy, re.findall(r"/#/(\d+)", runs)) for policy, runs in groups] == [
        ("heft", ["0", "1"]),
        ("udc", ["2"]),
    ]


def test_overload_is_marked_and_the_controls_stand_beside_learned_policies(page, drawn):
    assert named(page, Table, "makespan_by_load").header == ["Policy", "0.8", "1.1*"]
    for name in ("figure3", "load"):
        panel = named(page, Figure, name).panels[0]
        assert {"udc", "greedy", "least_work", "lower bound"} <= set(panel.legend)
        assert [(shade.get_x(), shade.get_width()) for shade in drawn(panel).patches] == [(0.5, 1)]
    assert {"greedy", "least_work"} <= set(named(page, Table, "table3").data["policy"])


def test_a_users_student_stands_beside_the_papers(results):
    def with_gru(table):
        return pd.concat([table, table[table["policy"] == "udc"].assign(policy="gru")], ignore_index=True)

    tables = {name: with_gru(results.tables[name]) for name in ("edge", "load", "latency", "robustness")}
    curves = with_gru(pd.concat([results.curves, results.curves.assign(metric="accuracy")]))
    page = study_page(replace(results, tables=tables, curves=curves))
    for name in ("figure3", "load", "learning"):
        assert all({"udc", "gru"} <= set(panel.legend) for panel in named(page, Figure, name).panels)
    for name in ("top_scale", "table2_latency", "table2_throughput", "robustness_1_1"):
        assert {"udc", "gru"} <= set(named(page, Table, name).data["policy"])


def test_scales_that_cannot_tell_policies_apart_are_named(results):
    edge = results.tables["edge"]
    tied = edge.assign(mean_makespan=edge["lower_bound"] * edge["workflows"].map({20: 1.005, 400: 2}))
    text = " ".join(blocks(study_page(replace(results, tables={"edge": tied})), str))
    assert "At 20 workflows, every policy is within 1% of the lower bound." in text


def test_the_gain_is_split_between_plain_rules_and_learning(results):
    edge = results.tables["edge"]
    makespans = edge["policy"].map({"heft": 500, "least_work": 200, "dos_plus": 100}).fillna(900)
    page = study_page(replace(results, tables={"edge": edge.assign(mean_makespan=makespans)}))
    gains = named(page, Table, "gains").data
    assert list(gains["policy"]) == ["heft", "least_work", "dos_plus"]
    assert list(gains["share_of_gain"][1:]) == [0.75, 0.25]


def test_fine_tuning_is_credited_with_its_share_of_the_loss_and_refusals_are_named(results, drawn):
    table = results.tables["robustness"]
    changed = table["policy"].map({"heft": 110, "udc": 200, "udc_finetuned": 125})
    makespans = changed.where(table["change"] != "none", 100).mask(table["refused"])
    page = study_page(replace(results, tables={"robustness": table.assign(mean_makespan=makespans)}))
    recovery = named(page, Table, "finetuning_1_1").data.set_index("change")
    assert recovery.loc["cold_starts", "recovered"] == 0.75
    figure = named(page, Figure, "degradation_1_1")
    assert [text.get_text() for text in drawn(figure.panels[0], figure.policies).texts] == ["10.0", "100"]
    assert page.findings[0].headline == "heft is first under 2 of 2 changes to the world"
    assert any("With nodes added, there is no result for udc" in text for text in blocks(page, str))


@pytest.mark.parametrize(
    "kept", [[], ["greedy"], ["udc_random", "prioris_no_metric"], ["dos_plus", "predictor"]]
)
def test_any_policy_may_be_absent_and_a_users_present(results, kept, tmp_path):
    tables = {name: table for name, table in results.tables.items() if name != "claims"}
    tables = {
        name: table[table["policy"].isin(kept)].replace("greedy", "Mine") for name, table in tables.items()
    }
    tables["claims"] = claims(tables["batch"], tables["edge"], tables["latency"])
    write_study_report(
        tmp_path, replace(results, tables=tables, curves=pd.DataFrame(), example=None, log=None)
    )
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ("Mine has a mean makespan" in html) == (kept == ["greedy"])
    assert "not testable here" in html


@pytest.mark.parametrize(
    ("kept", "papers"), [(["batch"], {"PRIORIS"}), (["edge", "load", "latency"], {"DOS"}), ([], set())]
)
def test_either_papers_study_can_be_left_out(results, kept, papers, tmp_path):
    tables = {name: results.tables[name] for name in kept}
    tables["claims"] = claims(*map(tables.get, ("batch", "edge", "latency")))
    bare = replace(results, tables=tables, curves=pd.DataFrame(), origin=None, example=None, log=None)
    write_study_report(tmp_path, bare)
    assert set(tables["claims"]["paper"]) == papers
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert set(re.findall(r"The (\w+) paper</h3>", html)) == papers
