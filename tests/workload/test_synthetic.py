from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest

from schedlab.workload.origin import Origin
from schedlab.workload.readers.formats import read
from schedlab.workload.synthetic import trace as synthetic
from schedlab.workload.synthetic.fitted import FITTED
from schedlab.workload.synthetic.model import JOBS_PER_SECOND, draw_arrivals, draw_sizes, draw_tasks
from schedlab.workload.synthetic_fit import DISPERSION, as_tasks, fit, shapes


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    path = tmp_path_factory.mktemp("synthetic") / "any_name.csv"
    synthetic.write_synthetic_trace(path, 40_000, seed=0)
    return path


@pytest.fixture(scope="module")
def sample(real_data):
    return read(real_data / "data/alibaba/batch_task_sample.csv")


def statistics(table):
    shape = shapes(as_tasks(table))
    logs = np.log(table[["runtime", "cpu"]])
    explained = logs.groupby(table["workflow"]).transform("mean").var() / logs.var()
    # Work as scenarios have it, without tasks over an hour and with at most 16 cores a task.
    short = table[table.groupby("workflow")["runtime"].transform("max") <= 3600]
    work = (short["runtime"] * short["cpu"].clip(upper=16)).groupby(short["workflow"]).sum()
    close = shape[["size", "edges", "depth", "chain"]].mean().to_dict() | {
        "mean log runtime": logs["runtime"].mean(),
        "share up to one core": (table["cpu"] <= 1).mean(),
        "rank correlation of runtime and cores": table["runtime"].corr(table["cpu"], method="spearman"),
        "variance of runtime between workflows": explained["runtime"],
        "variance of cores between workflows": explained["cpu"],
        "work in the top tenth": work.nlargest(len(work) // 10).sum() / work.sum(),
    }
    tails = {
        "median critical path": shape["critical_path"].median(),
        "mean work": work.mean(),
        "99th percentile of work": work.quantile(0.99),
        "work in the top hundredth": work.nlargest(len(work) // 100).sum() / work.sum(),
    }
    return close, tails


def test_the_reader_finds_the_workflows_and_knows_them_for_synthetic(trace):
    table = read(trace, "alibaba")
    assert table["workflow"].nunique() == 40_000
    assert Origin.of(table).synthetic
    assert set(Origin.of(table).left_out) == {"unfinished", "no edge"}


def test_the_trace_has_the_quirks_of_the_real_one(trace):
    rows = pd.read_csv(trace, header=None)
    for pattern in ("^task_", "^MergeTask$", "_Stg", "^.{50}$", "^R1_2$", "^J2_1_1$"):
        assert rows[0].str.contains(pattern).any(), pattern
    assert rows[7].hasnans
    assert (rows[2] != rows[2].shift()).sum() > rows[2].nunique()  # some jobs' rows are not adjacent


def test_the_quirks_do_not_change_the_tasks(tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr(synthetic, "draw_tasks", lambda *given: drawn.append(draw_tasks(*given)) or drawn[-1])
    monkeypatch.setattr(synthetic, "FITTED", replace(FITTED, unfinished_jobs=0, edgeless_jobs=0))
    synthetic.write_synthetic_trace(tmp_path / "batch_task.csv", 3000, seed=1)
    table = read(tmp_path / "batch_task.csv")
    assert sorted(zip(table["runtime"], table["cpu"], strict=True)) == sorted(
        zip(drawn[0].runtime, drawn[0].cpu, strict=True)
    )


@pytest.mark.parametrize(("name", "workflows"), [("batch_task.csv", 1), ("batch_task.csv.gz", 50)])
def test_the_seed_decides_the_trace(tmp_path, name, workflows):
    def written(seed):
        synthetic.write_synthetic_trace(tmp_path / name, workflows, seed)
        assert read(tmp_path / name)["workflow"].nunique() == workflows
        return (tmp_path / name).read_bytes()

    assert written(0) == written(0) != written(1)


def test_small_workflows_are_chains_as_often_as_fitted():
    rng = np.random.default_rng(0)
    shape = shapes(draw_tasks(FITTED, draw_sizes(FITTED, 20_000, rng), rng))
    assert shape["chain"].groupby(shape["size"]).mean()[[2, 3, 4]].tolist() == pytest.approx(
        FITTED.chain_share[:3], abs=0.03
    )


def test_arrivals_are_as_bursty_as_the_real_ones():
    arrivals = draw_arrivals(FITTED, 1_000_000, np.random.default_rng(0))
    assert len(arrivals) / arrivals[-1] == pytest.approx(JOBS_PER_SECOND, rel=0.01)
    for window, dispersion in DISPERSION.items():
        counts = np.bincount(arrivals // window)[:-1]
        assert counts.var() / counts.mean() == pytest.approx(dispersion, rel=0.08)


def test_generated_statistics_match_the_real_ones(trace, sample):
    (close, tails), (real_close, real_tails) = statistics(read(trace, "alibaba")), statistics(sample)
    assert close == pytest.approx(real_close, rel=0.1)
    assert tails == pytest.approx(real_tails, rel=0.25)


def test_fitting_again_gives_the_stored_parameters(sample):
    for name, value in asdict(fit(sample)).items():
        np.testing.assert_allclose(value, getattr(FITTED, name), atol=0.02, err_msg=name)
