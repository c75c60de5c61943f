import csv
import io

import pandas as pd
import pytest
from sacct_cases import JOB, log

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin

OTHERS = ({"JobID": "2", "User": "bob"}, {"JobID": "3"})
# `-o ALL` of Slurm 22.05, without most of the measurements of steps.
ALL = (
    "Account AdminComment AllocCPUS AllocNodes AllocTRES AssocID AveCPU BlockID Cluster Comment Constraints "
    "Container CPUTime DBIndex Elapsed Eligible End ExitCode Flags GID Group JobID JobIDRaw JobName Layout "
    "MaxRSS McsLabel NCPUS NNodes NodeList NTasks Priority Partition QOS QOSRAW Reason ReqCPUS ReqMem "
    "ReqNodes ReqTRES Reservation Start State Submit SubmitLine Suspended SystemComment SystemCPU Timelimit "
    "TimelimitRaw TotalCPU TRESUsageInAve UID User UserCPU WCKey WCKeyID WorkDir"
)
MORE = {
    "JobIDRaw": "1",
    "State": "CANCELLED by 7",
    "UID": "7",
    "NCPUS": "8",
    "NNodes": "1",
    "UserCPU": "00:01",
}
MORE |= {"AllocCPUS": "8", "AllocNodes": "1", "ReqCPUS": "1", "ReqNodes": "1", "GID": "9", "CPUTime": "08:00"}
MORE |= {"SystemCPU": "00:01.500", "TotalCPU": "00:02.500", "WorkDir": "/home/a|b"}
MORE |= {"NodeList": "n[1,3]", "ReqTRES": "billing=1,cpu=1,mem=1G,node=1", "Suspended": "00:00:00"}


def selecting(fields, *changes, delimiter="|"):
    rows = [[(JOB | MORE | change).get(field, "") for field in fields] for change in changes]
    return "".join(delimiter.join(row) + "\n" for row in [fields, *rows])


def fixed_width(*changes, **widths):
    """As Slurm pads and cuts, by bytes."""
    widths = dict.fromkeys(JOB, 19) | {"AllocTRES": 80} | widths
    rows = [{name: name for name in widths}, {name: "-" * width for name, width in widths.items()}]
    rows += [JOB | change for change in changes]

    def cell(text, width):
        return (text if len(text) <= width else text[: width - 1] + b"+").rjust(width) + b" "

    return b"".join(
        b"".join(cell(row.get(n, "").encode(), w) for n, w in widths.items()) + b"\n" for row in rows
    )


@pytest.fixture
def is_read_right(read_as):
    def check(content):
        pd.testing.assert_frame_equal(read_as("sacct.txt", content), read_as("sacct.txt", log({}, *OTHERS)))

    return check


@pytest.mark.parametrize("text", ["a|b||c", "make &&\n./run", "a | b\n\nc|d\n", '"hi', "\n1,2;3"])
@pytest.mark.parametrize(
    ("fields", "free"),
    [
        (list(JOB), ["JobName"]),
        (list(JOB), ["JobName", "Comment"]),
        (["Constraints", *JOB, ""], ["Constraints", "Comment"]),
        (ALL.split(), ["AdminComment", "Constraints", "JobName", "SubmitLine"]),
    ],
)
def test_free_text_may_hold_anything(is_read_right, fields, free, text):
    odd = dict.fromkeys(free, text)
    is_read_right(selecting(fields, odd, OTHERS[0] | odd, OTHERS[1]))


def test_known_names_settle_which_free_text_has_the_delimiter(is_read_right, read_as):
    fields = [*list(JOB)[:5], "Partition", "Constraints", *list(JOB)[6:]]
    is_read_right(selecting(fields, {"Constraints": "amd|intel"}, OTHERS[0] | {"JobName": "a|b"}, OTHERS[1]))
    with pytest.raises(InputError, match=r"line 2 .* could be read in two ways"):
        read_as("sacct.txt", selecting(fields, {"Constraints": "amd|intel"}))


@pytest.mark.parametrize("following", ["p|q", "p\nq"])
def test_a_last_free_text_does_not_run_into_the_next_record(is_read_right, read_as, following):
    fields = ["Account", "JobName", *(name for name in JOB if name not in ("Account", "JobName"))]
    is_read_right(
        selecting(fields, {}, OTHERS[0] | {"Comment": "a\nb|c"}, OTHERS[1] | {"Comment": following})
    )
    with pytest.raises(InputError, match=r"line 4 .* (read in two ways|cut short)"):
        read_as("sacct.txt", log({}, OTHERS[0] | {"Comment": "a\n1|c"}, OTHERS[1] | {"Comment": following}))


def test_a_time_between_free_texts_is_not_taken_for_empty(is_read_right):
    others = [name for name in JOB if name not in ("JobName", "Start", "Comment")]
    fields = [*others, "JobName", "Start", "Comment"]
    is_read_right(selecting(fields, {"JobName": "a|", "Comment": "|b"}, *OTHERS))


def test_free_text_may_end_in_a_line_break_before_empty_cells(is_read_right):
    broken = {"Comment": "a\n"}
    is_read_right(selecting([*JOB, "Extra"], broken, OTHERS[0] | broken, OTHERS[1]) + "|" * len(JOB))


@pytest.mark.parametrize("following", [{}, {"JobName": "c|d"}])
@pytest.mark.parametrize("fields", [list(JOB), list(JOB)[:-1], list(JOB)[::-1]])
def test_a_record_that_does_not_fit_is_never_taken_for_free_text(read_as, fields, following):
    damaged = OTHERS[0] | {"JobName": "a|b", "Start": "Ystday 10:00"}
    with pytest.raises(InputError, match="line 3 has"):
        read_as("sacct.txt", selecting(fields, {}, damaged, OTHERS[1] | following))


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "^", ";|;", " ", "@@"])
@pytest.mark.parametrize(
    "fields", [list(JOB), [*JOB, ""], [*list(JOB)[:-2], "NodeList", "State", "ReqTRES", "AllocTRES"]]
)
def test_any_delimiter_is_read(is_read_right, fields, delimiter):
    is_read_right(selecting(fields, {"JobName": f"a{delimiter}b"}, *OTHERS, delimiter=delimiter))


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", ",;|")
def test_a_spreadsheets_quotes_are_read(is_read_right, delimiter, quoting):
    rows = [JOB | change for change in ({"JobName": 'a,"b";\n|c'}, *OTHERS)]
    writer = csv.DictWriter(saved := io.StringIO(), list(JOB), delimiter=delimiter, quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    is_read_right(saved.getvalue())


def test_the_command_may_stand_above_its_output(is_read_right):
    is_read_right(f"$ sacct -P -o {','.join(JOB)} | tee log\n" + log({}, *OTHERS))


def test_fixed_width_is_read(is_read_right):
    printed = fixed_width({"JobName": "gr\xf6\xdfe 1 | 2"}, *OTHERS)
    is_read_right(printed + printed)
    is_read_right(b"\n".join(line.rstrip() for line in printed.split(b"\n")))
    is_read_right(fixed_width({"JobName": "two\nlines"}, *OTHERS))


def test_limits_that_fixed_width_cut_short_are_completed(read_as):
    limits = [{"Timelimit": limit} for limit in ("10-00:30:00", "100-00:00:00", "Partition_Limit")]
    printed = fixed_width(*(limit | {"JobID": str(job)} for job, limit in enumerate(limits)), Timelimit=10)
    assert read_as("sacct.txt", printed)["estimate"].tolist() == [865_800, 8_640_000, 8_640_000]


def test_what_fixed_width_cut_short_is_never_read_as_if_whole(read_as):
    with pytest.raises(InputError, match="sacct cut AllocTRES short"):
        read_as("sacct.txt", fixed_width({}, AllocTRES=16))
    printed = fixed_width({"NCPUS": "8"}, AllocTRES=16, NCPUS=5)
    table = read_as("sacct.txt", printed)
    assert (table["cpu"][0], "gpu" in table) == (8, False)
    assert "cut alloctres short" in Origin.of(table).notes[0]


@pytest.mark.parametrize(
    "fields",
    [
        "JobID User Account QOS Partition Submit Eligible Start End Elapsed Timelimit AllocTRES",
        "JobID JobIDRaw Cluster Partition QOS Account Group GID User UID Submit Eligible Start End Elapsed "
        "ExitCode State NNodes NCPUS ReqCPUS ReqMem ReqTRES AllocTRES Timelimit NodeList JobName",
    ],
)
def test_known_exports_need_no_header(is_read_right, fields):
    is_read_right(selecting(fields.split(), {"JobName": "a|b"}, *OTHERS).partition("\n")[2])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (log({}, without=["Start"]), "needs the columns Start. Print it with `.*sacct"),
        (log({}).partition("\n")[2], "has no header as sacct prints it"),
        (log({}).partition("\n")[0], "has no jobs"),
        (log({}, {})[:-90], "line 3 has 11 cells where 14 .* cut short"),
        (log({"Comment": "a\nb"}, {}, {})[:-90], "line 5 has 11 cells where 14 .* cut short"),
        (log({}, {"JobName": "a\nb"})[:-90], "line 3 has 2 cells where 14 .* cut short"),
        (log({"User": "a|b"}, without=["JobName", "Comment"]), "line 2 has 13 cells where 12"),
        (log({}, {"Start": "Ystday 10:00"}), "line 3 has start 'Ystday 10:00'"),
        (log({"Elapsed": "long"}), "line 2 has elapsed 'long'"),
    ],
)
def test_bad_input_names_the_line(read_as, content, message):
    with pytest.raises(InputError, match=f"^sacct.txt: {message}"):
        read_as("sacct.txt", content)
