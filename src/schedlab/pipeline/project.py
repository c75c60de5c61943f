"""Where the Snakefile, `workflow/` and `conf/` are: inside a wheel, or at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
PROJECT = PACKAGE / "project" if (PACKAGE / "project" / "Snakefile").is_file() else PACKAGE.parents[1]
