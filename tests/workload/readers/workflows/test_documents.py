import json

import pyarrow as pa
import pytest

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.readers.formats import format_of, read
from schedlab.workload.summary import summarize

# In each document a writes x, y and z; b reads x and y; c follows b, sharing no file.
EXPECTED = {
    "id": ["a", "b", "c"],
    "runtime": [1.5, 2, 0],
    "cpu": [1, 4, 1],
    "parents": [[], ["a"], ["b"]],
    "parent_bytes": [[], [210], [0]],
}
SIZES = {"x": 10, "y": 200, "z": 3000}
RUNS = [{"runtimeInSeconds": 1.5}, {"runtimeInSeconds": 2, "coreCount": 4}, {"runtimeInSeconds": 0}]


def wfformat(version="1.5"):
    tasks = [
        {"id": "a", "name": "step", "parents": [], "children": ["b"], "outputFiles": ["x", "y", "z"]},
        {"id": "b", "name": "step", "parents": ["a"], "children": ["c"], "inputFiles": ["x", "y", "other"]},
        {"id": "c", "name": "step", "parents": [], "children": []},
    ]
    files = [{"id": name, "sizeInBytes": size} for name, size in SIZES.items()]
    runs = [{"id": task} | run for task, run in zip("abc", RUNS, strict=True)][::-1]
    workflow = {"specification": {"tasks": tasks, "files": files}, "execution": {"tasks": runs}}
    return json.dumps({"schemaVersion": version, "workflow": workflow})


def old_wfformat():
    written = [{"link": "output", "name": name, "sizeInBytes": size} for name, size in SIZES.items()]
    inputs = [{"link": "input", "name": name, "sizeInBytes": 1} for name in "xy"]
    tasks = [
        {"name": "a", "id": "ID1", "runtimeInSeconds": 1.5, "files": written},
        {"name": "b", "id": "ID2", "runtimeInSeconds": 2, "cores": 4, "parents": ["a"], "files": inputs},
        {"name": "c", "id": "ID3", "runtimeInSeconds": 0, "parents": ["ID2"]},
    ]
    return json.dumps({"schemaVersion": "1.4", "workflow": {"tasks": tasks}})


EDGES = '<child ref="b"><parent ref="a"/><parent ref="a"/></child><child ref="c"><parent ref="b"/></child>'
DAX2 = f"""<adag xmlns="http://pegasus.isi.edu/schema/DAX" version="2.1">
<job id="a" runtime="1.5"><uses file="x" link="output" size="10"/><uses file="y" link="output" size="200"/>
  <uses file="z" link="output" size="3000"/></job>
<job id="b" runtime="2" cores="4"><uses file="x" link="input" size="1"/><uses file="y" link="input"/></job>
<job id="c" runtime="0"/>{EDGES}</adag>"""
DAX3 = f"""<adag version="3.6"><file name="y"><metadata key="size">200</metadata></file>
<job id="a"><profile namespace="pegasus" key="runtime">1.5</profile><stdout name="y"/>
  <uses name="x" link="inout"><metadata key="size">10</metadata></uses></job>
<job id="b"><metadata key="runtime">2</metadata><profile namespace="pegasus" key="cores">4</profile>
  <stdin name="y"/><uses name="x" link="input"/></job>
<dax id="c" file="inner.dax"><profile namespace="pegasus" key="runtime">0</profile></dax>{EDGES}</adag>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("w.json", old_wfformat()),
        ("w.json", wfformat("1.5")),
        ("w.json", wfformat("1.6").encode("utf-8-sig")),
        ("w.xml", DAX2),
        ("w.dax", DAX3.encode("utf-16")),
    ],
    ids=["WfFormat 1.4", "WfFormat 1.5", "WfFormat 1.6", "DAX 2.1", "DAX 3.6"],
)
def test_an_edge_carries_the_shared_files_at_the_parents_size(read_as, name, content):
    assert pa.table(read_as(name, content)[list(EXPECTED)]).to_pydict() == EXPECTED


def test_a_file_of_unknown_size_is_counted(read_as):
    table = read_as("w.xml", DAX2.replace(' size="200"', ""))
    assert table["parent_bytes"][1] == [10]
    assert Origin.of(table).repaired == {"input of unknown size taken as empty": 1}


def test_files_join_the_tasks_of_wfformat_too(read_as):
    undeclared = wfformat().replace('"children": ["b"]', '"children": []').replace('["a"]', "[]")
    assert pa.table(read_as("w.json", undeclared)[list(EXPECTED)]).to_pydict() == EXPECTED


def test_a_folder_has_a_workflow_per_file(saved):
    folder = saved("runs/one.xml", DAX2).parent
    assert format_of(folder) == "dax"
    saved("runs/more/two.json", wfformat())
    saved("runs/README.md", "Notes")
    table = read(folder)
    assert table["workflow"].tolist() == ["more/two.json"] * 3 + ["one.xml"] * 3
    assert table["parents"][4] == ["one.xml/a"]
    assert Origin.of(table).left_out == {"file of another kind": 1}


BAD = [
    ("w.json", wfformat()[:-20], "is cut short.* line 1"),
    ("w.json", wfformat("1.2"), "is WfFormat 1.2"),
    ("w.json", wfformat().replace('"execution"', '"other"'), "gives no runtimes"),
    ("w.json", wfformat().replace('"runtimeInSeconds": 2,', ""), "task b has no runtime"),
    ("w.json", wfformat().replace('["a"]', '["q"]'), "task b has the parent q"),
    ("w.json", wfformat().replace('["c"]', '["q"]'), "task b has the child q"),
    ("w.json", wfformat().replace('"children": []', '"children": ["a"]'), "is on a cycle"),
    ("w.json", wfformat().replace("3000", "-1"), "at workflow.specification.files.2.sizeInBytes"),
    ("w.json", '{"other": ' + "[" * 5000 + "]" * 5000 + "}", "recursion limit"),
    ("w.xml", DAX2[:-20], "is cut short.* line 5"),
    ("w.json", "[" + "{}," * 3_000_001, "more than 3,000,000 objects"),
    ("w.xml", '<?xml version="1.0" encoding="shift_jis"?><adag/>', "multi-byte encodings"),
    ("w.xml", "<sites/>", "is not a DAX"),
    ("w.xml", "<adag/>", "has no tasks"),
    ("w.xml", DAX2.replace("runtime", "other"), "gives no runtimes"),
    ("w.xml", DAX2.replace('"1.5"', '"1.5 m"'), "task a has runtime 1.5 m"),
    ("w.xml", DAX2.replace('cores="4"', 'cores="-4"'), "task b has cores -4"),
    ("w.xml", DAX2.replace('"3000"', '"large"'), "task a writes a file of size large"),
    ("w.xml", DAX2.replace('<job id="c"', '<job id="a" runtime="1"/><job id="c"'), "task a repeats"),
    ("w.xml", DAX2.replace('child ref="c"', 'child ref="q"'), "task q is named as a child"),
    ("w.xml", "<adag>" + "<a>" * 5000, "nested more than 200"),
    ("w.xml", '<!DOCTYPE adag [<!ENTITY t "1.5">]>' + DAX2.replace("1.5", "&t;"), "never expanded"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=[case[2] for case in BAD])
def test_bad_input_names_the_file_and_the_task(read_as, name, content, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        read_as(name, content)


def test_real_workflows_are_read_whole(real_data):
    folder = real_data / "data/workflows"
    for path in folder.iterdir():
        text, summary = path.read_text(), summarize(read(path))
        if path.suffix == ".json":
            workflow = json.loads(text)["workflow"]
            tasks = workflow.get("specification", workflow)["tasks"]
            expected = len(tasks), sum(len(task["parents"]) for task in tasks)
        else:
            expected = text.count("<job "), text.count("<parent ")
        assert (summary["tasks"], summary["edges"]) == expected
        assert summary["edge_bytes"] > 0
        assert not summary["repaired"]
    assert read(folder)["workflow"].nunique() == len(list(folder.iterdir()))
