import pandas as pd
import pytest

from schedlab.report.claims.judge import VERDICTS, claims

NONE = pd.DataFrame()
SCALES = (500, 1000, 5000, 10_000, 20_000)


def edge(workflows=20_000, **makespans):
    same = {
        "workflows": workflows,
        "trace": "t (synthetic)",
        "end_time": 1,
        "blocked_steps": 1,
        "throughput": 1,
    }
    return pd.DataFrame(
        same | {"policy": policy, "seed": seed, "mean_makespan": value}
        for policy, values in makespans.items()
        for seed, value in enumerate(values)
    )


def batch(scenario="at_once", violations=0, **waits):
    same = {"scenario": scenario, "jobs": 5000, "trace": "jobs", "makespan": 1}
    return pd.DataFrame(
        same | {"policy": policy, "seed": seed, "mean_wait": value, "dependency_violations": violations}
        for policy, values in waits.items()
        for seed, value in enumerate(values)
    )


def latency(method="eager", **times):
    return pd.DataFrame(
        {"policy": policy, "method": method, "workflows": size, "p50_us": time, "seed": 0, "device": "cpu"}
        for policy, values in times.items()
        for size, time in zip(SCALES, values, strict=True)
    )


def claim(table, words):
    (row,) = table[table["claim"].str.contains(words, regex=False)].itertuples()
    return row


@pytest.mark.parametrize(
    ("udc", "verdict"),
    [
        ([35.3, 35.4, 35.5], "reproduced"),  # three quarters of 86% is 64.5%
        ([35.5, 35.6, 35.7], "smaller"),
        ([90, 99, 108], "no difference"),
        ([120, 121, 122], "reversed"),
        ([10], "reproduced"),
        ([50], "not testable here"),
    ],
)
def test_verdicts_follow_the_fixed_thresholds(udc, verdict):
    table = claims(NONE, edge(udc=udc, heft=[100] * 3), NONE)
    assert claim(table, "Mean makespan of DOS against heft").verdict == verdict


def test_a_claim_that_fails_has_our_figure_its_trace_and_a_reason_with_evidence():
    table = claims(NONE, edge(udc=[149, 150, 151], heft=[100] * 3, heft_static=[1500] * 3), NONE)
    row = claim(table, "Mean makespan of DOS against heft")
    assert (row.paper_value, row.ours, row.trace) == (86, pytest.approx(-50, abs=0.01), "t (synthetic)")
    assert row.low < row.ours < row.high < 0
    assert "blind to load, DOS's is 90.0% lower" in row.reason


def test_a_smaller_run_gives_its_figure_but_no_verdict():
    row = claim(
        claims(NONE, edge(400, udc=[10, 10], heft=[100, 100]), NONE), "Mean makespan of DOS against heft"
    )
    assert (row.verdict, row.ours) == ("not testable here", pytest.approx(90))
    assert "400" in row.reason


def test_the_papers_scale_is_judged_even_where_a_larger_one_ran():
    rows = pd.concat([edge(udc=[10, 10], heft=[100, 100]), edge(50_000, udc=[99, 99], heft=[100, 100])])
    assert claim(claims(NONE, rows, NONE), "Mean makespan of DOS against heft").ours == pytest.approx(90)


def test_prioris_is_judged_against_blind_fcfs_two_at_a_time_with_all_jobs_at_once():
    rows = pd.concat(
        [
            batch(prioris=[70, 70], fcfs_blind_2=[100, 100], fcfs_blind_1=[900, 900]),
            batch("poisson", prioris=[500, 500], fcfs_blind_2=[1, 1]),
        ]
    )
    row = claim(claims(rows, NONE, NONE), "Mean wait of PRIORIS against FCFS")
    assert (row.ours, row.verdict) == (pytest.approx(30), "reproduced")


@pytest.mark.parametrize(
    ("sjf", "verdict"), [([101, 101.1, 101.2], "reproduced"), ([80, 81, 82], "reversed")]
)
def test_a_claim_without_a_size_needs_only_a_sure_direction(sjf, verdict):
    table = claims(batch(prioris=[100] * 3, sjf_blind=sjf), NONE, NONE)
    assert claim(table, "Mean wait of PRIORIS against SJF").verdict == verdict


@pytest.mark.parametrize(("violations", "verdict"), [(0, "reproduced"), (501, "reversed")])
def test_violations_are_an_upper_limit(violations, verdict):
    table = claims(batch(violations=violations, prioris=[1]), NONE, NONE)
    assert claim(table, "Dependency violations").verdict == verdict


def test_decisions_are_judged_on_the_eager_pair_and_never_for_a_gpu():
    eager = latency(udc=[100, 101, 99, 100, 100], dt=[270] * 5)
    deployed = latency("deployed", udc=[1] * 5, dt=[9] * 5, heft=[1, 2, 10, 20, 40], est=[1, 4, 20, 60, 99])
    table = claims(NONE, NONE, pd.concat([eager, deployed]))
    assert claim(table, "against DT").verdict == "smaller"
    assert claim(table, "Speed of a DOS decision, from").verdict == "reproduced"
    assert (claim(table, "Growth of heft").ours, claim(table, "Growth of heft").verdict) == (
        pytest.approx(40),
        "smaller",
    )
    assert claim(table, "Growth of est").verdict == "reproduced"
    assert claim(table, "on a GPU").verdict == "not testable here"


def test_every_claim_keeps_its_row_when_nothing_ran(results):
    nothing, something = claims(NONE, NONE, NONE), results.tables["claims"]
    assert list(nothing["claim"]) == list(something["claim"])
    assert set(nothing["verdict"]) == {"not testable here"}
    assert set(something["verdict"]) <= set(VERDICTS)
    assert {24.7, 31.5, 500, 86, 78, 88, 74, 3.4, 3.82} <= set(nothing["paper_value"])
