"""Run groups of benchmarks, and print a Markdown table for each."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

# Each is a module with `measure(real_data, quick)`, which returns rows as `timing.row` makes them.
GROUPS = ("edge", "dag", "scaling", "learning", "readers", "commands", "pipeline", "batch")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--quick", action="store_true", help="smaller inputs than the targets are set for")
    parser.add_argument(
        "--real-data",
        type=Path,
        metavar="DIR",
        default=os.environ.get("SCHEDLAB_REAL_DATA") or None,
        help="the folder of real traces; by default $SCHEDLAB_REAL_DATA, and else generated inputs alone",
    )
    options = parser.parse_args()
    if unknown := [group for group in options.groups if group not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}: choose from {', '.join(GROUPS)}")
    if options.real_data and not (options.real_data / "data").is_dir():
        parser.error(f"{options.real_data} has no folder data/ of real traces")

    for group in options.groups or GROUPS:
        try:
            module = import_module(f"benchmarks.{group}")
        except ModuleNotFoundError as error:
            sys.exit(f"group {group} needs {error.name}: see docs/speed.md for how to install the peers")
        print(f"## {group}\n\n{markdown(module.measure(options.real_data, options.quick))}\n", flush=True)


def markdown(rows: list[dict]) -> str:
    lines = [("Work", "Time", "Beside", "Its time", "Ratio", "Target", "Met"), ("---",) * 7]
    for row in rows:
        ours, theirs = row["ours_s"], row["theirs_s"]
        ratio, met = _ratio(ours, theirs) if theirs else "", {True: "yes", False: "**no**", None: ""}
        beside, target = row["beside"] or "", row["target"] or ""
        lines.append(
            (row["work"], _duration(ours), beside, _duration(theirs), ratio, target, met[row["met"]])
        )
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{_rounded(seconds)} s" if seconds >= 1 else f"{_rounded(1000 * seconds)} ms"


def _ratio(ours: float, theirs: float) -> str:
    return f"{_rounded(theirs / ours)} times as fast" if ours < theirs else f"{_rounded(ours / theirs)} times"


def _rounded(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


if __name__ == "__main__":
    main()
