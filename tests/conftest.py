import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["OMP_NUM_THREADS"] = "1"  # as in a job. Training repeats bit for bit only on the same threads

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder with `data/` and `reference/`, which the repository may not hold."""
    if not os.environ.get("SCHEDLAB_REAL_DATA"):
        pytest.skip("set SCHEDLAB_REAL_DATA to test on real traces")
    return Path(os.environ["SCHEDLAB_REAL_DATA"]).resolve()


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A folder with each model, by its name, and `trajectories.parquet`, all of the tiny problem."""
    import tiny_problem as tiny

    from schedlab.learn.training.distill import distill
    from schedlab.learn.training.dos_plus import train_dos_plus
    from schedlab.learn.training.expert import train_expert
    from schedlab.learn.training.run import TrainingRun
    from schedlab.learn.trajectories import collect

    folder, problem = tmp_path_factory.mktemp("trained"), (tiny.workload(0), tiny.PLATFORM)
    train_expert(tiny.EXPERT, TrainingRun(*problem, 0, folder / "ac"))
    collect(
        *problem, folder / "ac", tiny.TRAJECTORIES, "arrival", 0, steps := folder / "trajectories.parquet"
    )
    for name in ("udc", "dt", "gru"):
        distill(tiny.network(name), tiny.MODEL, steps, name, TrainingRun(*problem, 0, folder / name))
    train_dos_plus(tiny.DOS_PLUS, TrainingRun(*problem, 0, folder / "dos_plus"))
    return folder


@pytest.fixture(scope="module")
def chromium():
    """A browser that can reach nothing but loopback."""
    from selenium import webdriver

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not (program and (driver := shutil.which("chromedriver"))):
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    flags += "--disable-component-update --disable-sync --window-size=1600,1000"
    for flag in flags.split() + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser
