import numpy as np
import pytest
from edge_cases import tasks

from schedlab import simulate
from schedlab.edge.dispatching.pricing import SHARED, TERMS, dispatch_by_price
from schedlab.edge.rl.task_features import FEATURES, task_features
from schedlab.edge.setup import new_state
from schedlab.platforms.continuum import Continuum
from schedlab.workload.table import Workload

# Two wide tasks, of which the second cannot start, and so makes a backlog.
BACKLOG = [{"cpu": 4, "service": "wide", "runtime": 5}, {"cpu": 4, "service": "wide", "runtime": 1000}]


def run(table, nodes, **terms):
    """With every term off but those given."""
    state = new_state(Workload(table), Continuum(nodes=nodes, site_delay=0))
    values = np.full((len(table), len(TERMS)), -np.inf)
    values[:, 0] = 0
    for name, value in terms.items():
        values[:, TERMS.index(name)] = value
    dispatch_by_price(state, values, np.full(len(SHARED), -9.0))
    return state.tasks


def test_the_order_term_overrides_least_work():
    table = tasks({"runtime": 1}, {"runtime": 20})
    assert run(table, [{"cpu": 1}])["start"].tolist() == [0, 1]
    assert run(table, [{"cpu": 1}], order=[9, 0])["start"].tolist() == [20, 0]


@pytest.mark.parametrize("term", ["room", "speed"])
def test_a_charge_moves_a_narrow_task_to_the_slow_node_only_under_a_backlog(term):
    nodes = [{"cpu": 5, "speed": 2}, {"cpu": 1, "services": ["narrow"]}]
    narrow = {"submit": 1, "service": "narrow"}
    assert run(tasks(*BACKLOG, narrow), nodes)["node"][2] == 0
    assert run(tasks(*BACKLOG, narrow), nodes, **{term: 5})["node"][2] == 1
    assert run(tasks(BACKLOG[0], narrow), nodes, **{term: 5})["node"][1] == 0


def test_room_for_the_widest_task_is_kept_whole():
    nodes = [{"cpu": 4, "services": ["wide"]}, {"cpu": 4, "speed": 2, "services": ["any"]}]
    nodes.append({"cpu": 5, "services": ["any"]})
    table = tasks(*BACKLOG, {"cpu": 4, "service": "any", "runtime": 1}, {"submit": 1, "service": "any"})
    assert run(table, nodes)["node"][3] == 1
    assert run(table, nodes, splitting=5)["node"][3] == 2


def test_a_patient_task_waits_for_the_fast_node():
    nodes = [{"cpu": 4, "speed": 4}, {"cpu": 1, "services": ["narrow"]}]
    table = tasks(*BACKLOG, {"submit": 1, "service": "narrow", "runtime": 100})
    assert run(table, nodes)[["node", "start"]][2].tolist() == (1, 1)
    assert run(table, nodes, patience=0)[["node", "start"]][2].tolist() == (0, 1.25)


def test_without_a_backlog_the_plain_rule_is_earliest_finish():
    table = tasks(*({"submit": 100 * turn, "cpu": 1 + turn % 16} for turn in range(40)))
    assert simulate(table, "least_work_plus").equals(simulate(table, "greedy"))


def test_tasks_that_are_ready_together_and_all_have_room_are_no_backlog():
    table = tasks(*({"cpu": 2, "runtime": 100 * turn, "workflow": 0} for turn in range(1, 30)))
    assert simulate(table, "least_work_plus").equals(simulate(table, "greedy"))


def test_features_of_a_hand_worked_fork():
    table = tasks({"cpu": 2}, {"runtime": 30, "parents": [0], "cpu": 4}, {"parents": [0]})
    rows = task_features(new_state(Workload(table), Continuum(nodes=[{}])))
    features = dict(zip(FEATURES, rows.T, strict=True))
    assert features["slack"].tolist() == [0, 0, 2 * 20 / 40]
    assert features["critical_path"] == pytest.approx((np.log([41, 31, 11]) - 4) / 2, abs=1e-6)
    assert features["work"] == pytest.approx((np.log(151) - 7) / 2)
    assert features["width"] == pytest.approx(np.log((40 + 480 + 10) / 150) - 2, abs=0.01)
