import pytest
from sacct_cases import log

REQUEST = {"ReqTRES": "billing=1,cpu=1,gres/gpu=1,mem=1G,node=1"}


@pytest.mark.parametrize(
    ("fields", "column", "expected"),
    [
        (REQUEST | {"AllocTRES": "cpu=64", "AllocCPUS": "2"}, "cpu", 64),
        (REQUEST | {"AllocCPUS": "64"}, "cpu", 64),
        (REQUEST | {"NCPUS": "64"}, "cpu", 64),
        (REQUEST, "cpu", 1),
        (REQUEST | {"NCPUS": "64", "NNodes": "2"}, "node_count", 2),
        ({"NCPUS": "2.50K"}, "cpu", 2560),
        (REQUEST | {"AllocTRES": "cpu=1,mem=1536M", "ReqMem": "2147486448Mn"}, "memory", 1.5),
        (REQUEST | {"NCPUS": "4", "ReqMem": "2147486448Mn"}, "memory", 1),
        (REQUEST | {"NCPUS": "4", "ReqMem": "2Gc"}, "memory", 8),
        ({"NCPUS": "4", "ReqMem": "2G"}, "memory", 2),
        ({"NCPUS": "4", "NNodes": "3", "ReqNodes": "1", "ReqMem": "2Gn"}, "memory", 6),
        ({"NCPUS": "64", "ReqNodes": "4", "ReqMem": "64Gn"}, "memory", 256),
        ({"AllocTRES": "cpu=64,node=4", "ReqMem": "64Gn"}, "memory", 256),
        (REQUEST | {"NCPUS": "4", "AllocGRES": "gpu:4"}, "gpu", 4),
        ({"AllocTRES": "cpu=1,gres/gpu=4", "AllocGRES": "gpu:4", "ReqGRES": "gpu:2"}, "gpu", 4),
        ({"AllocTRES": "cpu=1,node=2", "ReqGRES": "gpu:4"}, "gpu", 4),
        ({"AllocTRES": "cpu=1,node=2", "ReqGRES": "PER_NODE:gpu:4"}, "gpu", 8),
        ({"AllocTRES": "cpu=1,node=2", "TresPerNode": "gres/gpu:a100:4"}, "gpu", 8),
    ],
)
def test_the_allocation_goes_before_the_request(read_as, fields, column, expected):
    table = read_as("sacct.txt", log(fields, without={"AllocTRES"} - set(fields)))
    assert table[column].tolist() == [expected]


@pytest.mark.parametrize(
    ("field", "listed", "gpus"),
    [
        ("ReqTRES", "cpu=1,gres/gpu:a100=2,gres/gpu=2,gres/gpumem=80G,gres/gpuutil=90", 2),
        ("ReqTRES", "cpu=1,gres/gpu:a100=2,gres/gpu:v100=1", 3),
        ("ReqTRES", "cpu=1,gres/gpu:a100=2,gres/gpu=3", 3),
        ("ReqTRES", "cpu=1,gres/gpu:1g.10gb=2", 2),
        ("ReqTRES", "cpu=1,gres/gpumem=80G,gres/shard=4", 0),
        ("AllocGRES", "gpu:0", 0),
        ("AllocGRES", "gpu", 1),
        ("AllocGRES", "gpu:a100", 1),
        ("AllocGRES", "mic:1,gpu:3090:3,gpu:k80:1", 4),
        ("AllocGRES", "gpu:1080ti:2(IDX:0-1),gpu_mem:16", 2),
        ("AllocGRES", "7696487:4", 4),
        ("TresPerJob", "gres:gpu:2", 2),
    ],
)
def test_gpus_are_counted_once_in_every_spelling(read_as, field, listed, gpus):
    other = {"JobID": "2", field: ""}
    assert read_as("sacct.txt", log({"AllocTRES": "cpu=1", field: listed}, other))["gpu"].tolist() == [
        gpus,
        2,
    ]
