"""`schedlab run`: Snakemake on the shipped workflow, in the current folder."""

import re
import sys
from collections.abc import Iterator

from schedlab.base.project import PROJECT


def run(arguments: list[str]) -> int:
    """Pass the arguments to Snakemake, in this process so that it gets the signals. Returns its status."""
    from snakemake.cli import main

    try:
        main([f"--snakefile={PROJECT / 'Snakefile'}", *arguments])
    except SystemExit as stop:
        if isinstance(stop.code, str):
            raise
        return stop.code or 0
    return 0


def refuse_dotted_keys() -> None:
    """For the profiles, which Snakemake reads just before such a key would end it with a traceback."""
    for setting in _values_of("--config", "-C"):
        if not re.match(r"[A-Za-z_][\w-]*\w=", setting):
            fix = f'Write hydra="{setting}"' if "=" in setting else "Give targets before --config"
            sys.exit(f"error: --config takes key=value with no dot in the key, not {setting}. {fix}.")


def is_cluster_job() -> bool:
    """Whether this Snakemake was started by another, to run one job on a node."""
    return "--target-jobs" in sys.argv


def is_forced(target: str) -> bool:
    return target in _values_of("--forcerun", "-R") or not {"--force", "-f"}.isdisjoint(sys.argv)


def _values_of(*options: str) -> Iterator[str]:
    current = ""
    for argument in sys.argv:
        if argument.startswith("-"):
            current, _, argument = argument.partition("=")
        if argument and current in options:
            yield argument


def unprinted() -> list[str]:
    """For the profiles. A job's reason lists all its new inputs, so only a dry run prints it."""
    dry = any(re.fullmatch(r"-[a-zA-Z]*n[a-zA-Z]*|--dry.*", argument) for argument in sys.argv)
    return ["host"] if dry else ["host", "reason"]
