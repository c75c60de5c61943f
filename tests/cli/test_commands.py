import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import tiny_problem as tiny

import schedlab as library
from schedlab.cli.main import Format
from schedlab.workload.readers.formats import READERS

MAIN = [sys.executable, "-X", "importtime", "-c", "from schedlab.cli.main import main; main()"]


def imported(*arguments):
    done = subprocess.run([*MAIN, *arguments], capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("command", [[], ["compare"]])
def test_help_imports_no_numerical_library(command):
    modules = imported(*command, "--help")
    assert "typer" in modules and not modules & {"numpy", "pandas", "numba"}


def test_an_ablation_takes_the_settings_of_its_policy(schedlab):
    def slowdowns(settings):
        assert schedlab(f"compare log.swf --policy prioris,prioris_no_promotion {settings}").status == 0
        return set(pd.read_csv("comparison/metrics.csv")["mean_bounded_slowdown"])

    [usual], [changed] = (
        slowdowns(""),
        slowdowns("prioris.push_downs=500"),
    )  # the log has no edge to promote by
    assert usual != changed


def test_help_names_every_format():
    assert all(name in Format.__metadata__[0].help for name in READERS)


def test_a_plain_comparison_imports_nothing_that_only_other_commands_need(schedlab):
    slow = {"torch", "hydra", "mlflow", "snakemake", "onnxruntime", "networkx", "sklearn"}
    modules = imported("compare", "log.swf", "--policy", "easy")
    assert "numba" in modules and not modules & slow


def test_inspect_counts_what_was_read_and_left_out(schedlab):
    found = json.loads(schedlab("inspect log.swf --json").out)
    assert (found["workflows"], found["tasks"], found["edges"]) == (300, 300, 0)
    assert found["left_out"] == {"no runtime": 1}
    assert "1  no runtime" in schedlab("inspect log.swf").out


def test_the_format_option_overrules_the_name(schedlab):
    Path("log.swf").rename("log.csv")
    assert schedlab("inspect log.csv").status == 1
    assert json.loads(schedlab("inspect log.csv --format swf --json").out)["tasks"] == 300


def test_compare_writes_what_the_library_computes(schedlab):
    done = schedlab("compare log.swf --policy fcfs --policy easy --cpus 16 --out a/b")
    expected = library.compare("log.swf", "fcfs,easy", cpus=16)
    pd.testing.assert_frame_equal(pd.read_csv("a/b/metrics.csv"), expected, check_dtype=False)
    pd.testing.assert_frame_equal(
        pd.read_parquet("a/b/schedules/easy.parquet"), library.simulate("log.swf", "easy", cpus=16)
    )
    assert done.status == 0 and "easy has the lowest" in done.out and "1 (no runtime)" in done.out
    assert "easy has the lowest" in Path("a/b/report.html").read_text(encoding="utf-8")


def test_settings_make_scenarios_and_reach_the_policy(schedlab):
    schedlab("compare log.swf --policy prioris load=0.9 workflows=50 seeds=[3,5] --out free")
    schedlab("compare log.swf load=0.9 --policy prioris workflows=50 seeds=[3,5] prioris.jobs_at_once=1")
    free, limited = pd.read_csv("free/metrics.csv"), pd.read_csv("comparison/metrics.csv")
    assert free[["jobs", "load", "seed"]].to_numpy().tolist() == [[50, 0.9, 3], [50, 0.9, 5]]
    assert (limited["mean_wait"] > free["mean_wait"]).all()


def test_the_same_command_writes_the_same_bytes_and_leaves_other_files(schedlab):
    Path("figures").mkdir()
    Path("figures/mine.pdf").write_text("mine")
    before = files()
    schedlab("compare batch_task.csv --policy heft --out .")
    first = files()
    schedlab("compare batch_task.csv --policy heft --out .")
    assert files() == first and before.items() < first.items()


def test_a_comparison_does_not_replace_its_own_input(schedlab):
    Path("metrics.csv").write_text("id,submit,runtime,cpu\n1,0,5,1\n")
    before, done = files(), schedlab("compare metrics.csv --policy heft --out .")
    assert (done.status, files()) == (1, before) and "metrics.csv" in done.err


def test_tune_judges_a_reusable_policy_on_the_later_half(schedlab):
    assert schedlab("tune log.swf --trials 10").status == 0
    metrics = pd.read_csv("tuning/metrics.csv").set_index("policy")
    assert list(metrics.index) == ["tuned", "easy", "prioris_plus"] and set(metrics["jobs"]) == {150}
    later = library.read("log.swf").iloc[150:]
    again = library.compare(later, "tuning/tuned.yaml")["mean_bounded_slowdown"][0]
    assert again == pytest.approx(metrics["mean_bounded_slowdown"]["tuned"])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("inspect absent.swf", "absent.swf: no such file"),
        ("inspect log.swf --format xls", "no format 'xls'"),
        ("compare cycle.csv", "cycle.csv: task"),
        ("compare log.swf --policy eazy", "Did you mean easy?"),
        ("compare log.swf --policy easy,heft", "compare them apart"),
        ("compare log.swf --policy easy fcfs", "--policy a,b,c"),
        ("compare log.swf --policy ''", "one policy or more"),
        ("compare batch_task.csv --policy dos", "schedlab run"),
        ("compare batch_task.csv --policy heft,broken.py:Broken", "ZeroDivisionError"),
        ("compare log.swf lod=0.9", "unknown setting lod"),
        ("compare log.swf seeds=0", "seeds"),
        ("compare log.swf --policy easy prioris.push_downs=5", "prioris is not among"),
        ("compare log.swf --cpus 8 --platform small", "only one of"),
        ("compare log.swf --platform absent.yaml", "absent.yaml"),
        ("compare sacct.txt", "short: {cpu: 8"),
        ("compare log.swf --out sacct.txt", "is a file"),
        ("tune log.swf --policy sjf", "cannot tune sjf"),
        ("tune log.swf seeds=3", "as it stands"),
        ("tune sacct.txt --cpus 64", "needs 100 jobs"),
        ("ui", "no runs"),
    ],
)
def test_bad_input_gets_one_message_and_no_output(schedlab, line, words):
    Path("cycle.csv").write_text("id,submit,runtime,cpu,parents\na,0,1,1,b\nb,0,1,1,a\n")
    Path("broken.py").write_text("import schedlab\nclass Broken(schedlab.Policy):\n order = lambda *_: 1 / 0")
    before, done = files(), schedlab(line)
    assert (done.status, done.out, files()) == (1, "", before)
    assert done.err.startswith("Error: ") and words in done.err


def test_a_terminal_without_unicode_gets_its_table(schedlab):
    Path("log.swf").rename("Ζωή.swf")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*MAIN, "inspect", "Ζωή.swf"], capture_output=True, env=ascii_only, check=False)
    assert done.returncode == 0 and b"no runtime" in done.stdout


def test_run_passes_every_argument_on_and_returns_the_status(schedlab, monkeypatch):
    calls = []
    monkeypatch.setattr("schedlab.pipeline.launch.run", lambda arguments: calls.append(arguments) or 7)
    assert schedlab("run -n --cores 2 --config hydra='a=1 b=2' -- target").status == 7
    assert calls == [["-n", "--cores", "2", "--config", "hydra=a=1 b=2", "--", "target"]]


@pytest.mark.slow
def test_every_real_file_is_inspected_and_compared(schedlab, real_data):
    paths = sorted(real_data.glob("data/*/*"))
    assert paths
    for path in paths:
        tasks = json.loads(schedlab(f"inspect '{path}' --json").out)["tasks"]
        assert schedlab(f"compare '{path}' {'--cpus 1024' * (path.parent.name == 'sacct')}").status == 0
        policy = pd.read_csv("comparison/metrics.csv")["policy"][0]
        assert 0.95 * tasks < len(pd.read_parquet(f"comparison/schedules/{policy}.parquet")) <= tasks


def test_compare_names_each_model_and_what_it_left_out_wherever_it_reports(schedlab, trained):
    shutil.copytree(trained / "gru", "data/mine/models/gru/seed=4")
    Path("data/mine/settings.yaml").write_text("seeds: [4]\nnetwork: [gru]")
    Path("site.yaml").write_text(tiny.PLATFORM.model_dump_json())
    tiny.workload(0).drop(columns="parents").to_csv("flows.csv", index=False)
    done = schedlab("compare flows.csv --platform site.yaml --policy greedy,gru experiment=mine")
    for said in (
        "data/mine/models/gru/seed=4 for seed 0, trained on workload",
        "seen: 150 of the 300 in flows.csv",
    ):
        assert said in " ".join(done.out.split()) and said in Path("comparison/report.html").read_text()
    row = pd.read_csv("comparison/metrics.csv").iloc[1]
    assert [*row[["workflows", "model", "trained_on"]]] == [150, "data/mine/models/gru/seed=4", "workload"]


@pytest.mark.parametrize("command", ["compare log.swf --policy easy", "tune log.swf --trials 10"])
def test_the_first_sentence_says_whether_policies_knew_the_runtimes(schedlab, command):
    assert "knew the runtimes" not in schedlab(command).out
    Path("log.swf").write_text(Path("log.swf").read_text().replace(" 900 -1 1 ", " -1 -1 1 "))
    sentences = " ".join(schedlab(f"{command} --out blind").out.split()).split(". ")
    assert sentences[0].endswith("(policies knew the runtimes)")
    assert "Repaired: 300 (no estimate, so the runtime)" in sentences
    assert "(policies knew the runtimes)" in Path("blind/report.html").read_text(encoding="utf-8")
