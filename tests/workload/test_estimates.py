import pandas as pd
import pytest

import schedlab
from schedlab.workload.origin import Origin
from schedlab.workload.table import Workload

BLANKS = "id,submit,runtime,estimate,cpu\na,0,100,3600,3\nb,1,200,,4\nc,2,50,,1\nd,3,2000,20,1\n"
FILLED = {"no estimate, so the longest stated": 2}


def test_blank_cells_are_filled_and_counted_once(saved):
    path = saved("jobs.csv", BLANKS)
    for table in (schedlab.read(path), frame := pd.read_csv(path)):
        workload = Workload(table)
        assert (workload.estimate.tolist(), workload.reveals_runtimes) == ([3600, 3600, 3600, 20], False)
        assert Origin.of(schedlab.simulate(table, "fcfs", cpus=4)).repaired == FILLED
    assert (frame["estimate"].count(), frame.attrs) == (2, {})


def test_a_gap_gets_the_longest_of_its_partition_or_else_of_the_file():
    columns = {"estimate": [10, 20, None, 90, None, None], "partition": ["a", "a", "a", "b", "c", None]}
    table = pd.DataFrame(columns, index=[7] * 6).assign(id=range(6), submit=0, runtime=500, cpu=1)
    assert Workload(table).estimate.tolist() == [10, 20, 20, 90, 90, 90]
    assert Workload(table.assign(estimate=None)).reveals_runtimes
    assert Workload(table.drop(columns="estimate")).reveals_runtimes


@pytest.mark.parametrize("policy", ["easy", "conservative", "prioris_plus"])
def test_a_job_runs_past_a_filled_estimate_to_its_end(policy):
    columns = {"id": ["long", "next"], "submit": [0, 50], "runtime": [900, 5], "estimate": [None, 10]}
    schedule = schedlab.simulate(pd.DataFrame(columns).assign(cpu=1), policy, cpus=1)
    assert schedule["finish"].tolist() == [900, 905]
