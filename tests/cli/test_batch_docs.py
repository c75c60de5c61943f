import re
from pathlib import Path

import numpy as np
import pandas as pd

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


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
    write_sacct(
        re.search(r"sacct -a .* -o (\S+)", (DOCS / "own-log.md").read_text("utf-8"))[1].replace(",", "|")
    )
    for name, text in zip(("cluster", "careful", "site"), blocks("own-log.md", "yaml"), strict=True):
        Path(f"{name}.yaml").write_text(text)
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
