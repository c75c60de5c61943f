# PRIORIS and its rivals: on synthetic jobs, and on the user's log.

# What any simulation of the job's policy depends on.
POLICY = {
    "scheduler": lambda job: job.study.policies[job.policy].scheduler,
    "code": lambda job: job.study.policies[job.policy].code,
    "files": lambda job: {"model": job.study.policies[job.policy].folder},
}


rule generate_jobs:
    output:
        jobs=stored("jobs/seed={seed}.parquet"),
        record=stored("records/generate_jobs/seed={seed}.json"),
    log:
        stored("logs/generate_jobs/seed={seed}.log"),
    params:
        **depends_on("hpc_jobs"),
    message:
        "Generating HPC jobs, seed {wildcards.seed}{params.why}"
    shell:
        RUN


rule simulate_batch:
    input:
        jobs=each(lambda job: job.made_by("generate_jobs", "jobs")),
    output:
        table=stored("rows/batch/{policy}/seed={seed}.csv"),
        record=stored("records/simulate_batch/{policy}/seed={seed}.json"),
    log:
        stored("logs/simulate_batch/{policy}/seed={seed}.log"),
    params:
        **depends_on("batch_study", **POLICY),
    message:
        "Simulating {wildcards.policy}, seed {wildcards.seed}{params.why}"
    shell:
        RUN


rule extract_log:
    output:
        workload=stored("log.parquet"),
        summary=stored("log.json"),
        record=stored("records/extract_log.json"),
    log:
        stored("logs/extract_log.log"),
    priority: 9  # a fault in the user's log should show before any long job starts
    params:
        **depends_on(
            "batch_log",
            format=lambda job: job.study.log_format,
            cpus=lambda job: job.study.log_cpus,
            module="extract",
            code=lambda job: READERS[job.study.log_format],
            files=lambda job: {"trace": job.study.config.batch_log},
        ),
    message:
        "Reading the batch log{params.why}"
    shell:
        RUN


rule simulate_log:
    input:
        workload=each(lambda job: job.made_by("extract_log", "workload")),
    output:
        table=stored("rows/log/{policy}.csv"),
        schedule=stored("schedules/{policy}.parquet"),
        record=stored("records/simulate_log/{policy}.json"),
    log:
        stored("logs/simulate_log/{policy}.log"),
    priority: 9
    params:
        **depends_on("cpus", "pools", **POLICY),
    message:
        "Simulating {wildcards.policy} on the log{params.why}"
    shell:
        RUN
