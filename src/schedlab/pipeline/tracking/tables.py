"""Tables that compare the policies, as saved views of an experiment's runs. Imports no MLflow."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from schedlab.pipeline.tracking.store import TRAINING_VIEW, own_uri, public_uri

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Run


class Table(NamedTuple):
    title: str
    stages: tuple[str, ...]
    headline: str  # how the name begins of the metric that ranks its runs


TABLES = {
    "edge": Table("Cloud-edge policies", ("simulate_edge", "evaluate"), "mean_makespan"),
    "batch": Table("Batch policies", ("simulate_batch",), "makespan/at_once"),
    "log": Table("Batch policies on the log", ("simulate_log",), "mean_bounded_slowdown"),
    "robustness": Table("Robustness", ("disturb", "finetune", "finetune_dos_plus"), "mean_makespan"),
}


def save_tables(client: "MlflowClient", experiment_id: str, runs: Iterable["Run"]) -> str:
    """Of runs that are given oldest first. Returns the fragment of the first table's address."""
    measured = [run for run in runs if run.info.status == "FINISHED" and run.data.metrics]
    for key, table in TABLES.items():
        if rows := [run for run in measured if run.data.tags["stage"] in table.stages]:
            state = json.dumps(_view(table, rows))
            saved = {"name": table.title, "createdAt": rows[0].info.start_time, "state": state}
            client.set_experiment_tag(experiment_id, f"mlflow.sharedViewState.{key}", json.dumps(saved))
    return f"#/experiments/{experiment_id}/runs{_first_table({run.data.tags['stage'] for run in measured})}"


def browsing_hint(runs_csv: Path) -> str:
    """A sentence for the end of a study."""
    if not own_uri():
        return "Compare the policies in MLflow with `schedlab ui`."
    if not (public_uri().startswith("http") and runs_csv.exists()):
        return f"The runs are in {public_uri()}."
    rows = list(csv.DictReader(runs_csv.read_text(encoding="utf-8").splitlines()))
    experiment = rows[0]["url"].rpartition("/")[0]
    return f"Compare the policies at {experiment}{_first_table({row['stage'] for row in rows})}"


def _first_table(stages: set[str]) -> str:
    """The query that opens it."""
    keys = [key for key, table in TABLES.items() if stages.intersection(table.stages)]
    return f"{TRAINING_VIEW}&viewStateShareKey={keys[0]}" if keys else TRAINING_VIEW


def _view(table: Table, runs: list["Run"]) -> dict[str, object]:
    """The runs that share the latest one's hardest scenario, best first."""
    latest = runs[-1].data.metrics
    names = sorted(latest, key=lambda name: (not name.startswith(table.headline), -latest[name]))
    first, *others = (f"metrics.`{name}`" for name in names)
    differences = _differences([run for run in runs if names[0] in run.data.metrics])
    columns = [first, *differences, *others, "attributes.`Models`"]
    widths = {"attributes.`Run Name`": 60 + 6 * max(len(run.info.run_name) for run in runs)}  # pixels
    widths |= {column: max(6 * len(column), 150) for column in columns}
    return {
        "searchFilter": f"attributes.status = 'FINISHED' and {first} >= 0",
        "orderByKey": first,
        "orderByAsc": True,
        "selectedColumns": columns,
        "columnOrder": list(widths),
        "columnWidths": widths,
    }


def _differences(runs: list["Run"]) -> list[str]:
    """The columns that tell one policy's runs apart, such as the keys of a sweep."""
    values = defaultdict(set)
    for run in runs:
        cells = {f"params.`{key}`": value for key, value in run.data.params.items() if key != "seed"}
        cells["tags.`sha256.input.workload`"] = run.data.tags.get("sha256.input.workload", "")
        for column, value in cells.items():
            values[column, run.data.params.get("policy")].add(value)
    return sorted({column for (column, _), seen in values.items() if len(seen) > 1})
