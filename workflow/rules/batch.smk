# PRIORIS and its rivals: on synthetic jobs, and on the user's log.

JOBS = study.path("jobs/seed={seed}.parquet")
BATCH_ROWS = study.path("rows/batch/{policy}/seed={seed}.csv")
LOG = study.path("log.parquet")
LOG_ROWS = study.path("rows/log/{policy}.csv")
LOG_SCHEDULE = study.path("schedules/{policy}.parquet")


rule generate_jobs:
    output:
        jobs=JOBS,
        record=study.record("generate_jobs/seed={seed}"),
    log:
        study.log("generate_jobs/seed={seed}"),
    params:
        job=study.job,
    message:
        "Generating HPC jobs, seed {wildcards.seed}"
    shell:
        RUN


rule simulate_batch:
    input:
        jobs=JOBS,
    output:
        table=BATCH_ROWS,
        record=study.record("simulate_batch/{policy}/seed={seed}"),
    log:
        study.log("simulate_batch/{policy}/seed={seed}"),
    params:
        job=study.job,
    message:
        "Simulating {wildcards.policy}, seed {wildcards.seed}"
    shell:
        RUN


rule extract_log:
    input:
        trace=settings.batch_log or [],
    output:
        workload=LOG,
        summary=study.path("log.json"),
        record=study.record("extract_log"),
    log:
        study.log("extract_log"),
    priority: 9  # a fault in the user's log should show before any long job starts
    params:
        job=study.job,
    message:
        "Reading {input.trace}"
    shell:
        RUN


rule simulate_log:
    input:
        workload=LOG,
    output:
        table=LOG_ROWS,
        schedule=LOG_SCHEDULE,
        record=study.record("simulate_log/{policy}"),
    log:
        study.log("simulate_log/{policy}"),
    priority: 9
    params:
        job=study.job,
    message:
        "Simulating {wildcards.policy} on the log"
    shell:
        RUN
