import json

from schedlab.workload.summary import summarize


def test_a_summary_is_plain_json(read_as):
    rows = "id,submit,runtime,cpu,parents,parent_bytes\na,5,10,2,,\nb,5,20,1,a,64\nc,65,4,8,,\n"
    assert json.loads(json.dumps(summarize(read_as("jobs.csv", rows, cpus=16)))) == {
        "name": "jobs.csv",
        "format": "table",
        "synthetic": False,
        "workflows": 2,
        "tasks": 3,
        "edges": 1,
        "total_runtime": 34,
        "core_seconds": 72,
        "submit_span": 60,
        "largest_demand": {"cpu": 8},
        "mean_critical_path": 17,
        "edge_bytes": 64,
        "capacity": {"cpu": 16},
        "left_out": {},
        "repaired": {},
        "notes": [],
    }
