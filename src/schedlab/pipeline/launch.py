"""`schedlab run`: Snakemake on the shipped workflow, in the current folder."""

from schedlab.pipeline.project import PROJECT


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
