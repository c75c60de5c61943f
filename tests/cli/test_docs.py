"""The manual's files are saved, and its commands and snippets run, as a reader would."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from schedlab.pipeline.settings.config import Config

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", text(page), re.DOTALL)


@pytest.mark.parametrize("page", ["commands.md", "own-workflows.md", "policies.md", "formats.md"])
def test_a_pages_commands_work_in_order_and_print_what_it_shows(page, schedlab, monkeypatch):
    """The pipeline has tests of its own, so `run` and `ui` stop at its door."""
    monkeypatch.setattr("schedlab.pipeline.launch.run", lambda arguments: 0)
    monkeypatch.setattr("schedlab.pipeline.tracking.ui.serve", lambda port: None)
    saved = re.findall(r"Save this as `(\S+)`\.\n\n```\w+\n(.*?)```", text(page), re.DOTALL)
    assert saved
    for name, content in saved:
        Path(name).write_text(content)
    for command in "".join(blocks(page, "console")).split("$ schedlab ")[1:]:
        line, _, shown = command.partition("\n")
        done = schedlab(line)
        assert (done.status, done.err) == (0, ""), line
        assert re.sub(" +$", "", done.out, flags=re.MULTILINE).startswith(shown), line
    for snippet in blocks(page, "python"):
        exec(snippet, {})


def test_run_and_ui_pass_their_arguments_on(schedlab, monkeypatch):
    calls = []
    monkeypatch.setattr("schedlab.pipeline.launch.run", lambda arguments: calls.append(arguments) or 3)
    monkeypatch.setattr("schedlab.pipeline.tracking.ui.serve", calls.append)
    assert (schedlab("run -n --config seeds=2").status, schedlab("ui --port 5001").status) == (3, 0)
    assert calls == [["-n", "--config", "seeds=2"], 5001]


def test_the_settings_page_names_every_group_of_the_pipeline():
    missing = [key for key in Config.model_fields if f"`{key}" not in text("settings.md")]
    assert not missing


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_to_a_file_and_its_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        target = PAGES[page].parent / (file or page)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target.name), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings]


def write_sacct(header):
    random, lines = np.random.default_rng(0), [header]
    for job in range(200):
        partition = random.choice(["short", "long", "gpu"])
        submit = pd.Timestamp("2024-01-01") + pd.Timedelta(minutes=4 * job)
        minutes, cores = random.integers(1, 60), 2 ** random.integers(5)
        times = [
            time.isoformat() for time in (submit, submit, submit, submit + pd.Timedelta(minutes=minutes))
        ]
        tres = f"cpu={cores},mem={4 * cores}G" + (",gres/gpu=2" if partition == "gpu" else "")
        names = f"{job}|user{job % 5}|physics|normal|{partition}"
        lines.append("|".join([names, *times, f"00:{minutes:02}:00", "01:00:00", tres]))
    Path("sacct.txt").write_text("\n".join([*lines, ""]))


def test_the_operators_guide_works_from_top_to_bottom(schedlab):
    write_sacct(re.search(r"sacct -a .* -o (\S+)", text("own-log.md"))[1].replace(",", "|"))
    for name, content in zip(("cluster", "careful", "site"), blocks("own-log.md", "yaml"), strict=True):
        Path(f"{name}.yaml").write_text(content)
    for line in "".join(blocks("own-log.md", "console")).splitlines():
        done = schedlab(line.removeprefix("$ schedlab "))
        assert (done.status, done.err) == (0, ""), line
    assert "PriorityType=priority/multifactor\nPriorityWeightAge=" in done.out
    assert pd.read_csv("mine/metrics.csv")["policy"].tolist() == ["easy", "careful", "site"]
    assert set(pd.read_csv("tuning/metrics.csv")["policy"]) == {"tuned", "easy", "prioris_plus"}
    assert Path("tuning/tuned.yaml").read_text().startswith("policy: prioris_plus\n")
    exec(*blocks("own-log.md", "python"), {})


def test_the_prioris_pages_snippet_runs(capsys):
    exec(*blocks("prioris.md", "python"), {})
    assert "at_once" in capsys.readouterr().out
