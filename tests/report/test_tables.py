import pandas as pd
import pytest

from schedlab.report.metrics import metric_table
from schedlab.report.page import Cell
from schedlab.report.tables import latex, write_csv

ROWS = pd.DataFrame(
    {
        "policy": [*"aabb"],
        "seed": [0, 1] * 2,
        "workflows": 500,
        "mean_makespan": [10, 14, 30, 30],
        "throughput": [1, 1, 2, 2],
        "trace": "t",
    }
)


def test_cells_hold_mean_and_spread_and_mark_the_best_in_each_metrics_own_direction():
    table = metric_table("", "", ROWS, ["mean_makespan", "throughput"])
    assert table.rows == [
        [Cell("a"), Cell("12", "3", best=True), Cell("1")],
        [Cell("b"), Cell("30"), Cell("2", best=True)],
    ]
    assert table.data["Mean makespan (s) sd"][0] == pytest.approx(8**0.5)


def test_a_policy_that_lacks_a_column_gets_a_dash():
    rows = ROWS.assign(workflows=[500, 20_000, 500, 500])
    table = metric_table("", "", rows, ["mean_makespan"], across="workflows")
    assert table.header == ["Policy", "500", "20,000"]
    assert [cell.text for cell in table.rows[1]] == ["b", "30", "\N{EN DASH}"]


def test_no_text_in_a_csv_is_a_formula_and_numbers_stay_numbers(tmp_path):
    names = ["=1+1", "+1", "-x", "@a", " =b", "a\n=b", "plain, too"]
    write_csv(tmp_path / "t.csv", pd.DataFrame({"=user": names, "gain": -1.5}))
    table = pd.read_csv(tmp_path / "t.csv")
    assert list(table["'=user"]) == ["'=1+1", "'+1", "'-x", "'@a", "' =b", "a =b", "plain, too"]
    assert (table["gain"] == -1.5).all()


def test_latex_escapes_every_letter_that_would_act():
    rows = ROWS.assign(policy=[r"[\x{1}]"] * 2 + ["50%_&$#~^<"] * 2, trace="t\n\\input")
    lines = latex(metric_table("", "", rows, ["mean_makespan"])).splitlines()
    assert lines[0].startswith("%") and lines[1] == r"\begin{tabular}{lr}"
    assert lines[5] == r"{[}\textbackslash{}x\{1\}{]} & \textbf{12} $\pm$ 3 \\"
    assert lines[6] == r"50\%\_\&\$\#\textasciitilde{}\textasciicircum{}\textless{} & 30 \\"
