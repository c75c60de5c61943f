import numpy as np
import pytest
from edge_cases import tasks

from schedlab.workload import disturb

TABLE = tasks(*({"submit": row, "service": row % 3, "cpu": 2 ** (row % 3)} for row in range(1200)))


def test_wrong_estimates_have_the_spread_asked_for_and_leave_runtimes_alone():
    table = disturb.wrong_estimates(TABLE, 0.8, np.random.default_rng(0))
    error = np.log(table["estimate"] / TABLE["runtime"])
    assert (error.mean(), error.std()) == pytest.approx((0, 0.8), abs=0.06)
    assert table["runtime"].equals(TABLE["runtime"])


def test_a_cluster_burst_is_a_run_of_workflows_with_one_home():
    table = disturb.cluster_burst(TABLE, np.arange(1200) % 3, 1, 0.25, np.random.default_rng(0))
    runs = table["home"].diff().ne(0).cumsum().value_counts()
    assert 300 <= runs.iloc[0] <= 302
    assert runs.iloc[1] == 1


def test_a_service_burst_takes_that_services_footprint_and_keeps_the_work():
    table = disturb.service_burst(TABLE, 1, 0.25, np.random.default_rng(0))
    assert 300 <= table["service"].diff().ne(0).cumsum().value_counts().iloc[0] <= 302
    assert (table["cpu"] == 2 ** table["service"]).all()
    assert table["runtime"] @ table["cpu"] == pytest.approx(TABLE["runtime"] @ TABLE["cpu"])
