"""The `schedlab` command. Each of its commands imports what it needs only when it runs."""

import gc
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from schedlab.base.errors import InputError

app = typer.Typer(
    help="Compare HPC and cloud-edge schedulers on your own traces, and reproduce two papers.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)

File = Annotated[
    Path, typer.Argument(metavar="FILE", help="A trace, log or table, or a folder of workflows.")
]
Format = Annotated[
    str | None,
    typer.Option(metavar="F", help="alibaba, swf, sacct, wfformat, dax or table. By default, from the name."),
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where to write. Its other files are left alone.")]
Cpus = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Cores of the machine, as one batch pool.")
]
Platform = Annotated[
    str | None, typer.Option(metavar="YAML", help="A platform file, or a shipped one: default or small.")
]
Overrides = Annotated[
    list[str] | None,
    typer.Argument(metavar="KEY=VALUE", help="Settings, with the same keys as in the pipeline."),
]


@app.command()
def inspect(
    file: File,
    format: Format = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")] = False,
    cpus: Cpus = None,
) -> None:
    """Show what was read from a file, what was left out, and why."""
    from schedlab.cli.inspect import inspect_file

    inspect_file(file, format, cpus, json)


@app.command()
def compare(
    file: File,
    overrides: Overrides = None,
    policy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B,C",
            help="Built-in names, YAML files, model folders or my_file.py:MyPolicy. "
            "By default, a few that suit the file.",
        ),
    ] = None,
    format: Format = None,
    out: Out = Path("comparison"),
    cpus: Cpus = None,
    platform: Platform = None,
) -> None:
    """Run policies on a file, and write a report.

    The file runs as it stands, once. Settings such as load=0.9 workflows=5000 seeds=3 make scenarios of it.
    """
    from schedlab.cli.compare import compare_policies
    from schedlab.cli.request import Request

    compare_policies(Request.of(file, format, cpus, platform, overrides or []), policy or [], out)


@app.command()
def tune(
    file: File,
    overrides: Overrides = None,
    policy: Annotated[
        str, typer.Option(metavar="NAME", help="prioris_plus or multifactor.")
    ] = "prioris_plus",
    format: Format = None,
    out: Out = Path("tuning"),
    cpus: Cpus = None,
    platform: Platform = None,
    trials: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Settings to try, in tens. By default, by the log's size."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Of the search.")] = 0,
) -> None:
    """Fit a batch policy to half of a log, and judge it on the rest."""
    from schedlab.cli.request import Request
    from schedlab.cli.tune import tune_policy

    tune_policy(Request.of(file, format, cpus, platform, overrides or []), policy, trials, seed, out)


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True}, options_metavar="..."
)
def run() -> None:
    """Run the study in this folder.

    Every argument goes to Snakemake, as in: schedlab run --cores all --config experiment=smoke
    """
    from schedlab.pipeline.launch import run

    raise typer.Exit(run(sys.argv[2:]))  # as typed: the parser would drop a `--`


@app.command()
def ui(
    port: Annotated[
        int | None, typer.Option(metavar="N", help="By default 5000, or else any that is free.")
    ] = None,
) -> None:
    """Serve MLflow's pages for this folder's runs, on loopback and behind a token."""
    from schedlab.pipeline.tracking.ui import serve

    serve(port)


@app.command()
def clean(
    dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="Only say what would go.")] = False,
) -> None:
    """Delete the stored outputs that no study in this folder uses."""
    from schedlab.pipeline.store import clean

    print(clean(dry_run))


def main() -> None:
    gc.set_threshold(200_000)  # imports make objects by the hundred thousand, and next to no garbage
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for names that the terminal has no letters for
    try:
        app(prog_name="schedlab")
    except (InputError, OSError, MemoryError) as error:
        print(f"Error: {'not enough memory. ' * isinstance(error, MemoryError)}{error}", file=sys.stderr)
        sys.exit(1)
    finally:
        gc.freeze()  # or Python walks them all again on its way out
