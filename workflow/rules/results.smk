# The tables, the MLflow runs behind them, and the report.

from schedlab.pipeline.tracking.store import FILED, public_uri
from schedlab.pipeline.workflow import report_style
from schedlab.policies import BATCH


def rows(job, table):
    """The files of a table's rows. Those of `edge` hold the sweep over load as well."""
    study = job.study
    tuned = {f"{name}_finetuned": name for name in study.finetuned}
    makers = {
        "batch": {name: "simulate_batch" for name in study.batch},
        "edge": {name: "evaluate" if name in study.learned else "simulate_edge" for name in study.edge},
        "latency": {None: "measure_latency"} if study.timed + study.learned else {},
        "log": {name: "simulate_log" for name in study.log},
        "robustness": {name: "disturb" for name in study.edge if study.config.robustness}
        | {name: "finetune_dos_plus" if of == "dos_plus" else "finetune" for name, of in tuned.items()},
    }[table]
    return [
        path
        for name, maker in makers.items()
        for path in job.made_by(maker, "table", policy=name, seed=study.seeds)
    ]


def of_point(index, function, *arguments):
    """An input function that looks at one point of the sweep."""
    return each(lambda job: function(job.at(study.points[index]), *arguments))


def swept_records(job):
    return job.records_behind(path for table in SWEPT for path in rows(job, table))


def made(job, maker, names):
    return [path for name in names for path in job.made_by(maker, name)]


KINDS = ("batch", "edge", "latency", "log", "robustness")
POINTS = range(len(study.points))
with one_message():
    ROWS = [table for table in KINDS if rows(this_run.request, table)]
    SWEPT = this_run.reached_by_sweep(KINDS, rows)
TABLES = ROWS + ["load"] * ("edge" in ROWS) + ["claims"] * bool(study.batch or study.edge)
SWEEP_TABLES = ["sweep"] * bool(SWEPT) + ["sweep_latency"] * ("latency" in SWEPT)


rule tabulate:
    input:
        **{table: each(lambda job, table=table: rows(job, table)) for table in ROWS},
    output:
        **{name: stored(f"results/{name}.csv") for name in TABLES},
        record=stored("records/tabulate.json"),
    log:
        stored("logs/tabulate.log"),
    localrule: True
    params:
        **depends_on(),
    message:
        "Writing the result tables{params.why}"
    shell:
        RUN


rule tabulate_sweep:
    input:
        **{f"{table}_{index}": of_point(index, rows, table) for index in POINTS for table in SWEPT},
    output:
        **{name: stored(f"results/{name}.csv") for name in SWEEP_TABLES},
        record=stored("records/tabulate_sweep.json"),
    log:
        stored("logs/tabulate_sweep.log"),
    localrule: True
    params:
        **depends_on(points=[point.swept for point in study.points]),
    message:
        "Writing the tables of the sweep{params.why}"
    shell:
        RUN


rule track:
    input:
        **{f"point_{index}": of_point(index, swept_records) for index in POINTS},
        records=each(
            lambda job: job.records_behind(made(job, "tabulate", TABLES))
            + made(job, "tabulate_sweep", ["record"] * bool(SWEPT))
        ),
    output:
        runs=stored("runs.csv"),
        filed=touch(f"{FILED}/{{key}}"),
        record=stored("records/track.json"),
    log:
        stored("logs/track.log"),
    localrule: True  # no node but this one opens the store
    params:
        **depends_on("name", store=public_uri(), points=[" ".join(point.point) for point in study.points]),
    message:
        "Filing the runs in MLflow{params.why}"
    shell:
        RUN


rule write_report:
    input:
        **{f"model_of_{name}": each(lambda job, name=name: first_models(job, [name])) for name in study.drawn},
        workload=WORKLOAD if study.edge else each(lambda job: []),
        tables=each(lambda job: made(job, "tabulate", TABLES) + made(job, "tabulate_sweep", SWEEP_TABLES)),
        models=each(
            lambda job: [path for name in study.learned for path in model_of(job, name, seed=study.seeds)]
        ),
        runs=each(lambda job: job.made_by("track", "runs")),
        log=each(lambda job: made(job, "extract_log", ["workload"] * bool(study.log))),
        schedules=each(lambda job: job.made_by("simulate_log", "schedule", policy=study.log)),
    output:
        report=stored("report.html"),
        figures=directory(stored("figures")),
        tables=directory(stored("tables")),
        record=stored("records/write_report.json"),
    log:
        stored("logs/write_report.log"),
    params:
        **depends_on(
            "name",
            "platform",
            "example",
            "cpus",
            "pools",
            drawn={name: study.edge[name].scheduler for name in study.drawn},
            on_log={name: entrant.scheduler for name, entrant in study.log.items()},
            scenario_seed=study.seeds[0],
            swept=list(study.points[0].swept) if SWEPT else [],
            style=report_style(),
            code=lambda job: [BATCH["easy"], *code_of(job, study.drawn)],
            files={f"model_of_{name}": study.edge[name].folder for name in study.drawn},
        ),
    message:
        "Writing the report{params.why}"
    shell:
        RUN
