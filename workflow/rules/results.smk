# The tables, the MLflow runs behind them, and the report.

from schedlab.pipeline.entrants import names

TABLES = ["batch", "edge", "load", "latency", "claims"]
TABLES += ["log"] * bool(settings.batch_log) + ["robustness"] * bool(settings.robustness)
RUNS = study.path("runs.csv")


rule tabulate:
    input:
        batch=expand(BATCH_ROWS, policy=names(plan.entrants.batch), seed=settings.seeds),
        edge=expand(EDGE_ROWS, policy=plan.edge, seed=settings.seeds),
        latency=LATENCY_ROWS,
        robustness=expand(
            ROBUSTNESS_ROWS,
            policy=[*plan.edge, *expand("{name}_finetuned", name=plan.tuned)] if settings.robustness else [],
            seed=settings.seeds,
        ),
        log=expand(LOG_ROWS, policy=names(plan.entrants.log)),
    output:
        **{name: study.path(f"results/{name}.csv") for name in TABLES},
        record=study.record("tabulate"),
    log:
        study.log("tabulate"),
    localrule: True
    params:
        job=study.job,
    message:
        "Writing the result tables"
    shell:
        RUN


rule track:
    input:
        records=study.records(without=("track", "write_report")),
    output:
        runs=RUNS,
        record=study.record("track"),
    log:
        study.log("track"),
    localrule: True  # no node but this one opens the store
    params:
        job=study.job,
    message:
        "Filing the runs in MLflow"
    shell:
        RUN


rule write_report:
    input:
        **{f"model_of_{policy}": model_of(policy, settings.seeds[0]) for policy in plan.drawn},
        workload=WORKLOAD,
        tables=expand(study.path("results/{name}.csv"), name=TABLES),
        models=expand(MODEL, policy=plan.learned, seed=settings.seeds),
        runs=RUNS,
        log=LOG if settings.batch_log else [],
        schedules=expand(LOG_SCHEDULE, policy=names(plan.entrants.log)),
    output:
        report=study.path("report.html"),
        figures=directory(study.path("figures")),
        tables=directory(study.path("tables")),
        record=study.record("write_report"),
    log:
        study.log("write_report"),
    params:
        job=study.job,
    message:
        "Writing the report"
    shell:
        RUN
