import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from schedlab.base.errors import InputError
from schedlab.workload.readers.formats import READERS, read

TABLE = b"id,submit,runtime,cpu\na,0,1,1\n"
V2017 = "100,160,1,1,2,Terminated,50,0.01\n105,200,1,2,1,Terminated,100,0.01\n"
BATSIM = '{"jobs": [{"id": 1, "subtime": 0, "res": 4, "profile": "p"}], "profiles": {}}'


def zipped(name):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(name, TABLE)
    return packed.getvalue()


OTHERS = [
    ("2017", V2017),
    ("2017", "41562,41618,120,686,299,Terminated,1,1,1.5,0.29,,\n"),
    ("batch_instance", "ins_7,M1,j_1,1,Terminated,5,9,m_2,1,1,13.0,16.0,0.69,0.7\n"),
    ("machines or containers", "m_1932,386640,41,92,,,43.04,33.08,5\n"),
    ("Alibaba GPU", f"{'c9' * 12},worker,1.0,Terminated,1739162.0,1739320.0,600.0,29.3,50.0,MISC\n"),
    ("Google", f"0,2,3418309,0,4155527081,0,{'A' * 43}=,3,9,,,,\n"),
    ("PBS", "04/05/2017 13:06:53;E;45.head;user=ana queue=short Resource_List.ncpus=4\n"),
    ("PBS", "Job Id: 45.head\n    Job_Name = a\n"),
    ("LSF", '"JOB_FINISH" "10.1" 1473960506 601 1000 33554434 1 1473960503 0 0 1473960504 "ana"\n'),
    (
        "Grid Engine",
        "# Version: 8.1\nall.q:n1:staff:ana:a.sh:2:sge:0:1395639825:1395639831:1395639931:0:0:100\n",
    ),
    ("Grid Engine", "=====\nqname        all.q   \nhostname     n1\n"),
    ("HTCondor", "000 (12.000.000) 2024-01-01 00:00:00 Job submitted from host\n"),
    ("GWF", "# JobID\tSubmitTime\tWaitTime\tRunTime\tNProcs\n1\t0\t1\t2\t1\n"),
    ("Batsim", BATSIM),
    ("Batsim", BATSIM.encode("utf-16")),
    ("sacct --json", '{"meta": {"Slurm": {"release": "22.05.8"}}, "errors": [], "jobs": []}'),
    ("sacct --json", '{\n "jobs": [\n  {\n   "account": "a",\n   "job_id": 1\n  }\n ]\n}'),
    ("completion log", "JobId=1 UserId=ana(1000) Name=a JobState=COMPLETED\n"),
    ("Pegasus 5", "x-pegasus: {apiLang: python}\npegasus: '5.0'\njobs: []\n"),
    ("Nextflow", "task_id\thash\tnative_id\tname\n1\t4d/5e\t7\ta\n"),
    ("DOT", "digraph G {\n a -> b\n}\n"),
    ("Git LFS", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"),
    ("web page", "\n<!DOCTYPE html>\n<html></html>"),
    ("spreadsheet", zipped("xl/workbook.xml")),
    ("zip archive", zipped("jobs.csv")),
    ("xz", lzma.compress(TABLE)),
    ("bzip2", bz2.compress(TABLE)),
    ("gzip", gzip.compress(TABLE)),
]


@pytest.mark.parametrize(("what", "content"), OTHERS, ids=[what for what, _ in OTHERS])
def test_a_format_that_is_not_read_is_named_under_any_name_or_format(read_as, what, content):
    for name, format in [("data", None), ("data.parquet", None), *(("data", format) for format in READERS)]:
        with pytest.raises(InputError, match=f"^{name}: is .*{what}.*, which schedlab does not read"):
            read_as(name, content, format=format)


def test_it_is_named_within_an_archive_or_a_folder(saved, tmp_path):
    with tarfile.open(tmp_path / "batch_task.tar.gz", "w:gz") as tar:
        tar.add(saved("batch_task.csv", V2017 * 1000), "batch_task.csv")
    for path in (tmp_path / "batch_task.tar.gz", saved("batch_task.csv.gz", gzip.compress(V2017.encode()))):
        with pytest.raises(InputError, match="2017"):
            read(path)
    with pytest.raises(InputError, match=r"^w\.json: is a Batsim"):
        read(saved("runs/w.json", BATSIM).parent)


@pytest.mark.parametrize(
    ("content", "format"),
    [
        (TABLE, "table"),
        ("; Note\n1 0 5 100 4 -1 -1 2 200 -1 1 7 3 -1 2 1 -1 -1\n", "swf"),
        ("M1,1,j_1,1,Terminated,5,9,100,0.2\n", "alibaba"),
        ("JobID|Submit|Start|Elapsed|AllocTRES\n", "sacct"),
        ('<adag><job id="a" runtime="1"/></adag>', "dax"),
    ],
)
def test_a_format_that_is_read_is_pointed_out_under_a_misleading_name(read_as, content, format):
    with pytest.raises(InputError, match=f"Give --format {format}"):
        read_as("data.json", content)


def test_a_fault_in_a_file_of_the_right_format_is_not_hidden(read_as):
    with pytest.raises(InputError, match="task 1 has runtime -5"):
        read_as("jobs.csv", "id,submit,runtime,cpu,gpu,state,x\n1,0,-5,1,0,Failed,\n")
