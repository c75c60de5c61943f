"""Write `report.html`, with its figures and tables as files."""

from pathlib import Path

import pandas as pd

from schedlab.pipeline.jobs.job import Job, Metrics, build_scheduler
from schedlab.pipeline.stages.files import read_csv, world
from schedlab.report.study import StudyResults, write_study_report
from schedlab.runtime.model_folder import CURVE, read_card
from schedlab.study.benches.edge import EdgeBench
from schedlab.study.choose import Candidate
from schedlab.study.compare import Comparison, Scenarios, run_comparison
from schedlab.study.simulate import bench_for
from schedlab.workload.store import read_parquet


def run(job: Job) -> Metrics:
    origin = example = None
    if job.inputs["workload"]:
        table, platform = world(job)
        origin = EdgeBench.of(table, platform).workload.origin
        example = run_comparison(table, _drawn(job), platform, scenarios=_scenario(job))
    tables = {Path(path).stem: read_csv(path) for path in job.inputs["tables"]}
    log = _log(job, tables.pop("log")) if "log" in tables else None
    results = StudyResults(
        experiment=job.experiment,
        tables=tables,
        curves=_curves(job),
        origin=origin,
        example=example,
        log=log,
        runs=read_csv(job.input("runs")).astype({"seed": "Int64"}),
        swept=tuple(job.settings["swept"]),
    )
    page = job.output("report")
    write_study_report(page.parent, results)
    return {"bytes": page.stat().st_size}


def _curves(job: Job) -> pd.DataFrame:
    curves = [
        read_csv(folder / CURVE).assign(policy=card.policy, seed=card.seed)
        for folder in map(Path, job.inputs["models"])
        for card in [read_card(folder)]
    ]
    columns = ["policy", "seed", "step", "metric", "value"]
    return pd.concat(curves, ignore_index=True)[columns] if curves else pd.DataFrame(columns=columns)


def _drawn(job: Job) -> list[Candidate]:
    return [
        Candidate(name, build_scheduler(described, *job.inputs[f"model_of_{name}"]), "edge")
        for name, described in job.settings["drawn"].items()
    ]


def _scenario(job: Job) -> Scenarios:
    example, seed = job.settings["example"], job.settings["scenario_seed"]
    return Scenarios(load=example["load"], workflows=example["workflows"], seeds=[seed])


def _log(job: Job, metrics: pd.DataFrame) -> Comparison:
    policies = [Candidate(name, build_scheduler(of), "batch") for name, of in job.settings["on_log"].items()]
    bench = bench_for(read_parquet(job.input("log")), policies, job.settings["pools"], job.settings["cpus"])
    schedules = {Path(path).stem: pd.read_parquet(path) for path in job.inputs["schedules"]}
    # The components of a heterogeneous job in one pool ran as one job, under the first one's id.
    schedules = {name: rows[rows["id"].isin(bench.workload.ids)] for name, rows in schedules.items()}
    return Comparison(bench.workload.origin.stamp(metrics), bench, schedules)
