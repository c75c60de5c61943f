import numpy as np
import pytest
from edge_cases import random_case, tasks

from schedlab import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.scenario import EVALUATION, TRAINING, VALIDATION, Trace, part, with_services
from schedlab.workload.table import Workload

NUMBERED = Workload(tasks(*({"submit": number**1.5, "runtime": number} for number in range(300, 0, -1))))


def test_an_alibaba_trace_is_mapped_to_services_and_loses_its_long_workflows():
    cores = [0.5, 0.6, 4, 16, 17, 900, 1, 1]
    table = tasks(*({"cpu": cpu} for cpu in cores)).assign(
        workflow=[0] * 6 + [1, 1], runtime=[3600] * 7 + [3601]
    )
    assert with_services(table) is table
    fitted = with_services(Origin(format="alibaba").stamp(table))
    assert fitted["service"].tolist() == [0, 1, 2, 3, 4, 5]
    assert fitted["cpu"].tolist() == [0.5, 1, 2, 4, 8, 16]
    assert Origin.of(fitted).left_out == {"a task over 3600 s": 1}


def test_training_validation_and_evaluation_follow_one_another_in_time():
    parts = [sorted(part(NUMBERED, *span)["runtime"]) for span in (TRAINING, VALIDATION, EVALUATION)]
    assert parts == [list(range(1, 106)), list(range(106, 151)), list(range(151, 301))]


@pytest.mark.parametrize("workflows", [50, 300, 1000])
def test_a_scenario_has_the_size_and_load_asked_for_and_says_when_it_repeats(workflows):
    table = Trace(NUMBERED, power=8).draw(workflows, 0.7, seed=1)
    assert table["workflow"].nunique() == workflows
    assert table["runtime"].sum() / (table["submit"].max() * 8) == pytest.approx(0.7)
    assert bool(Origin.of(table).notes) == (workflows > 300)
    assert (np.diff(table["runtime"]) == 1).all() == (workflows <= 300)


def test_a_drawn_workflow_keeps_its_edges_and_their_bytes():
    def edges(workload):
        graph, name = workload.graph, workload.table["user"].to_numpy()
        return set(zip(name[graph.parent], name[graph.child], graph.bytes, strict=True))

    table = random_case(0)[0]
    workload = Workload(table.assign(user=table["id"]))
    assert edges(Workload(Trace(workload, 1).draw(200, None, 0))) == edges(workload)


def test_a_load_cannot_be_asked_of_equal_submit_times():
    with pytest.raises(InputError, match="all submit times are equal"):
        Trace(Workload(tasks({}, {})), 1).draw(None, 0.5, 0)
