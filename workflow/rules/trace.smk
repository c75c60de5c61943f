# From a trace to its workflows.

WORKLOAD = study.path("workload.parquet")
SYNTHETIC = study.path("trace/synthetic_batch_task.csv")
DOWNLOADED = study.path("trace/" + (Path(settings.download.url).name if settings.download else "download"))


rule download_trace:
    output:
        trace=DOWNLOADED,
        record=study.record("download_trace"),
    log:
        study.log("download_trace"),
    localrule: True  # a cluster's nodes may have no way out
    params:
        job=study.job,
    message:
        "Downloading the trace"
    shell:
        EXECUTE + " 2>&1 | tee {log:q} >&2"


rule generate_trace:
    output:
        trace=SYNTHETIC,
        record=study.record("generate_trace"),
    log:
        study.log("generate_trace"),
    params:
        job=study.job,
    message:
        "Generating the synthetic trace"
    shell:
        RUN


rule extract:
    input:
        trace=settings.trace_file or (DOWNLOADED if settings.download else SYNTHETIC),
    output:
        workload=WORKLOAD,
        summary=study.path("workload.json"),
        record=study.record("extract"),
    log:
        study.log("extract"),
    threads: 4
    params:
        job=study.job,
    message:
        "Extracting the workflows of {input.trace}"
    shell:
        RUN
