import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

ODD = "log{2024} [1], 50%s $x^$"


@pytest.mark.parametrize("name", ["log{2024}.swf", "~log.SWF", f"{ODD}.swf"])
def test_any_name_is_inspected(schedlab, name):
    shutil.copy("log.swf", name)
    assert schedlab(shlex.join(["inspect", name])).out.startswith(f"{name}, read as swf")


def test_any_name_serves_for_a_log_a_policy_a_platform_and_the_output(schedlab):
    log = shutil.copy("log.swf", f"{ODD}caf\udce9.swf")  # with a byte of Latin-1
    Path(f"{ODD}.yaml").write_text("policy: fcfs")
    Path(f"{ODD}.YML").write_text("pools: {all: {cpu: 20}}")
    arguments = ["compare", log, "--policy", f"easy,{ODD}.yaml", f"platform={ODD}.YML", "--out", ODD]
    done = schedlab(shlex.join(arguments))
    assert (done.status, done.err) == (0, "")
    metrics = pd.read_csv(Path(ODD, "metrics.csv"))
    assert (metrics["policy"].tolist(), metrics["trace"][0]) == (["easy", ODD], f"{ODD}caf?.swf")
