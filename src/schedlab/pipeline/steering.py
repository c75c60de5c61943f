"""The one place that reaches into Snakemake: its rerun decision, its lock, and its error pages.

Snakemake decides from file times and from `.snakemake/`, and its lock outlives a crash. It has no public
way to change either from a Snakefile, which is why its version is pinned.
"""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from snakemake import dag, jobs

from schedlab.base.errors import InputError
from schedlab.pipeline.experiment import Experiment


def steer(workflow: Any, config: dict[str, Any]) -> Experiment:
    """Check the settings, and have the workflow run just the jobs that are out of date."""
    with _one_message():
        experiment = Experiment(config)
    prepare_dag = workflow._prepare_dag

    def prepare_steered_dag(**options: Any) -> None:
        if workflow.execution_settings and not workflow.dryrun:
            with _one_message():
                experiment.lock()
        workflow.dag_settings.rerun_triggers = frozenset()
        prepare_dag(**options | {"nolock": True, "ignore_incomplete": True, "lock_warn_only": False})
        workflow.dag.forcefiles.update(experiment.stale())

    def worth_showing(entry: logging.LogRecord) -> bool:
        """A job that has said itself why it failed needs no page of commands. `Experiment.end` reports it."""
        return not (getattr(entry, "event", None) in ("job_error", "error") and experiment.failures())

    jobs.Job.output_mintime, dag.DAG.check_output_mtime = property(_timeless), _timeless
    if workflow.is_main_process:  # not a cluster node's, which runs the one job that it is sent
        workflow._prepare_dag = prepare_steered_dag
        logging.getLogger("snakemake.logging").addFilter(worth_showing)
    return experiment


async def _timeless(*_: Any) -> None:
    """In place of Snakemake's looks at the times of files."""


@contextmanager
def _one_message() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
