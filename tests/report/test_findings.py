import pandas as pd

from schedlab.report.findings import duel, winner


def rows(bound=1, **makespans):
    table = pd.DataFrame(
        {"policy": policy, "seed": seed, "mean_makespan": value, "max_makespan": 1000 / value}
        for policy, values in makespans.items()
        for seed, value in enumerate(values)
    )
    return table.assign(workflows=50, lower_bound=bound, trace="mine.csv")


def test_the_answer_says_who_won_by_how_much_how_sure_and_where():
    found = winner(rows(slow=[400, 400, 400], fast=[49, 50, 51], next=[100, 100, 100]), baseline="slow")
    assert found.headline == "fast has the lowest mean makespan: 50 s"
    assert "50 workflows of mine.csv" in found.detail
    assert "50.0% lower than next's (95% interval: 47.5% to 52.4% lower)" in found.detail
    assert "87.5% lower than slow's" in found.detail
    assert "longest makespan is 8.00 times as high as slow's" in found.detail


def test_a_lead_that_seeds_dispute_is_no_win():
    assert winner(rows(a=[80, 120, 90], b=[100, 100, 100])).headline.startswith("No sure winner")


def test_equal_policies_tie():
    assert winner(rows(a=[10], b=[10], c=[20])).headline == "a and b tie on mean makespan: 10 s"


def test_nobody_wins_where_all_are_at_the_bound():
    assert "within 1% of the lower bound" in winner(rows(100, a=[100.2], b=[100.9])).headline
    assert "within 1%" not in winner(rows(100, a=[100.2], b=[101.1])).headline


def test_one_run_and_repeated_runs_claim_no_interval():
    for table, words in ((rows(a=[1], b=[2]), "one run"), (rows(a=[1, 1], b=[2, 2]), "gave the same")):
        assert words in winner(table).detail
        assert "95%" not in winner(table).detail


def test_a_tuned_policy_that_loses_is_said_to():
    assert duel(rows(tuned=[110], easy=[100]), "tuned", "easy").headline.endswith("10.0% higher than easy's")
