import random
import subprocess
import sys
from pathlib import Path

import pytest

from schedlab.base.errors import InputError
from schedlab.workload.readers.formats import format_of, read
from schedlab.workload.summary import summarize

SMALL = {
    "batch_task.csv": b"M1,1,j_1,1,Terminated,5,9,100,0.2\nR2_1,2,j_1,1,Terminated,5,12,50,0.2\n",
    "log.swf": b"; MaxProcs: 8\n1 0 5 100 4 -1 -1 2 200 -1 1 7 3 -1 2 1 -1 -1\n",
    "sacct.txt": b"JobID|JobName|Submit|Start|Elapsed|AllocTRES\n"
    b"1|a|b|2024-01-01T00:00:00|2024-01-01T00:03:00|10:00|cpu=2,mem=1G,gres/gpu:a=1\n",
    "jobs.csv": b"id;submit;runtime;cpu;parents;parent_bytes\n1;2024-01-31;1,5;1;;\n2;2024-02-01;3;1;1;8\n",
    "w.xml": b'<adag><job id="a" runtime="1"><uses file="x" link="output" size="1"/></job>'
    b'<job id="b" runtime="2"/><child ref="b"><parent ref="a"/></child></adag>',
    "w.json": b'{"schemaVersion":"1.4","workflow":{"tasks":['
    b'{"name":"a","runtimeInSeconds":1,"children":["b"]},'
    b'{"name":"b","runtimeInSeconds":2}]}}',
    "jobs.parquet": (Path(__file__).parents[2] / "samples/workload_v1.parquet").read_bytes(),
}


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("batch_task.tar.gz", "alibaba"),
        ("batch_task_sample.csv", "alibaba"),
        ("batch_task.parquet", "table"),
        ("KTH-4.2-cln.SWF.gz", "swf"),
        ("march.txt.gz", "sacct"),
        ("sacct_march.csv", "sacct"),
        ("montage.json", "wfformat"),
        ("montage.dax", "dax"),
        ("jobs.tsv", "table"),
    ],
)
def test_the_name_gives_the_format(name, format):
    assert format_of(name) == format


def test_a_named_format_overrides_the_name(read_as):
    assert read_as("log.csv", SMALL["log.swf"], format="swf")["cpu"].tolist() == [4]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("jobs.xyz", {}, "Give --format"),
        ("jobs.csv", {"format": "excel"}, "no format 'excel'"),
        ("jobs.csv", {"cpus": 0}, "cpus must be more than zero"),
    ],
)
def test_bad_arguments_are_refused(read_as, name, options, message):
    with pytest.raises(InputError, match=message):
        read_as(name, SMALL["jobs.csv"], **options)


def test_a_missing_file_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: no such file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="holds no WfFormat or DAX files"):
        read(tmp_path)


@pytest.mark.parametrize("name", SMALL)
def test_a_damaged_file_is_a_sound_table_or_an_input_error(read_as, name):
    content, rng, refused = SMALL[name], random.Random(0), 0
    summarize(read_as(name, content))
    for _ in range(60):
        place = rng.randrange(len(content))
        stray = bytes([rng.choice(b'\0\n\r",;|-.e9 \xff')])
        rest = rng.choice([b"", content[place:], content[place + 1 :], content[place + 9 :]])
        try:
            table = read_as(name, content[:place] + stray + rest)
        except InputError:
            refused += 1
        else:
            summarize(table)
    assert refused


def test_reading_a_log_does_not_load_the_compiler(saved):
    code = "import sys, schedlab; schedlab.read(sys.argv[1]); sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, saved("log.swf", SMALL["log.swf"])], check=True)
