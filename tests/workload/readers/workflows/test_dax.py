"""Against Pegasus's reference guide, on profiles and on `pegasus.parser.dax.data.dependencies`."""

import pytest

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin


@pytest.fixture
def dax(read_as):
    root = '<adag xmlns="http://pegasus.isi.edu/schema/DAX" xmlns:other="urn:other" version="3.6">{}</adag>'
    return lambda *parts: read_as("w.dax", root.format("".join(parts)))


def profiles(text):
    """From `namespace.key=value` with semicolons between."""
    pairs = (pair.replace(".", "=", 1).split("=") for pair in text.split(";") if pair)
    return "".join('<profile namespace="{}" key="{}">{}</profile>'.format(*pair) for pair in pairs)


def job(name, **links):
    uses = (f'<uses name="{file}" link="{link}" size="1000"/>' for file, link in links.items())
    return f'<job id="{name}" runtime="10">{"".join(uses)}</job>'


def edge(parent, child):
    return f'<child ref="{child}"><parent ref="{parent}"/></child>'


def parents(table):
    return {task: list(some) for task, some in zip(table["id"], table["parents"], strict=True) if len(some)}


def test_the_writer_of_a_file_is_a_parent_of_its_readers(dax):
    table = dax(job("c", f="input"), job("a", f="output"), job("b", f="input"), edge("b", "c"))
    assert parents(table) == {"b": ["a"], "c": ["b", "a"]}
    assert table["parent_bytes"].tolist() == [[0, 1000], [], [1000]]
    assert Origin.of(table).repaired == {"joined to the writer of an input": 2}


def test_a_name_that_many_jobs_write_adds_nothing_to_declared_parents(dax):
    writers = job("a", f="output"), job("b", f="output"), job("x")
    readers = job("c", f="input"), job("d", f="input"), job("e", f="input")
    table = dax(*writers, *readers, edge("a", "c"), edge("x", "d"))
    assert parents(table) == {"c": ["a"], "d": ["x"], "e": ["b"]}
    assert Origin.of(table).repaired["input of several writers taken as present"] == 1


def test_jobs_that_update_a_file_follow_each_other(dax):
    table = dax(job("a", f="inout"), job("b", f="inout"), job("c", f="inout"), job("d", f="input"))
    assert parents(table) == {"b": ["a"], "c": ["b"], "d": ["c"]}


def test_a_file_never_reverses_a_declared_order_but_files_alone_can_form_a_cycle(dax):
    assert parents(dax(job("a", f="input"), job("b", f="output"), edge("a", "b"))) == {"b": ["a"]}
    with pytest.raises(InputError, match="is on a cycle"):
        dax(job("a", f="input", g="output"), job("b", f="output", g="input"))


@pytest.mark.parametrize(
    ("given", "column", "value"),
    [
        ("condor.request_cpus=8", "cpu", 8),
        ("CONDOR.Request_Cpus= 8 ", "cpu", 8),
        ("globus.count=32", "cpu", 32),
        ("pegasus.pmc_request_cpus=3", "cpu", 3),
        ("pegasus.nodes=2;pegasus.ppn=4", "cpu", 8),
        ("globus.hostcount=3;globus.xcount=4", "cpu", 12),
        ("pegasus.nodes=2;pegasus.cores=6", "cpu", 6),
        ("pegasus.cores=2;condor.request_cpus=8", "cpu", 8),
        ("pegasus.cores=2;condor.request_cpus=TARGET.Cpus", "cpu", 2),
        ("env.cores=9;dagman.count=9", "cpu", 1),
        ("pegasus.gpus=1", "gpu", 1),
        ("condor.request_gpus=2", "gpu", 2),
        ("pegasus.memory=512", "memory", 0.5),
        ("condor.request_memory=2 GB", "memory", 2),
        ("globus.maxmemory=1024;globus.count=4", "memory", 4),
        ("env.runtime=99;pegasus.runtime=5", "runtime", 5),
        ("pegasus.job.runtime=5", "runtime", 5),
        ("env.runtime=99", "runtime", 120),
    ],
)
@pytest.mark.parametrize("holder", ["job", "executable"])
def test_runtimes_and_demands_are_found_where_pegasus_looks(dax, holder, given, column, value):
    inner = {"job": "", "executable": ""} | {holder: profiles(f"{given};globus.maxwalltime=2")}
    table = dax(
        '<executable name="t">{executable}</executable><job id="a" name="t">{job}</job>'.format(**inner)
    )
    assert table[column].tolist() == [value]


def test_a_job_takes_the_profiles_of_its_own_executable_before_its_own(dax):
    programs = ['name="t"', 'namespace="x" name="t" version="1"', 'namespace="x" name="t" version="2"']
    executables = [
        f"<executable {program}>{profiles(f'pegasus.cores={cores}')}</executable>"
        for cores, program in enumerate(programs, 2)
    ]
    jobs = [
        f'<job id="{row}" runtime="1" {program}>{profiles("pegasus.cores=9")}</job>'
        for row, program in enumerate([*programs, 'namespace="y" name="t"', 'name="t" version="1"'])
    ]
    assert dax(*executables, *jobs)["cpu"].tolist() == [2, 3, 4, 9, 2]


def test_elements_of_another_xml_namespace_are_not_jobs(dax):
    assert dax(job("a"), '<other:job id="b" runtime="1"/>')["id"].tolist() == ["a"]


def test_negative_sizes_and_runtimes_are_zero_and_counted(dax):
    table = dax(job("a", x="output").replace("1000", "-500"), job("b", x="input").replace('"10"', '"-0.4"'))
    assert (table["runtime"].tolist(), table["parent_bytes"][1]) == ([10, 0], [0])
    repaired = Origin.of(table).repaired
    assert repaired["negative size taken as zero"] == repaired["negative runtime taken as zero"] == 1
