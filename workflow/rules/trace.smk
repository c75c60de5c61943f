# From a trace to its workflows.

from schedlab.workload.readers.formats import READERS

WORKLOAD = each(lambda job: job.made_by("extract", "workload"))


def trace(job):
    """Unless it is the user's own file."""
    maker = "download_trace" if job.study.config.download else "generate_trace"
    return [] if job.study.config.trace_file else job.made_by(maker, "trace")


rule download_trace:
    output:
        trace=stored("trace/" + (Path(study.config.download.url).name if study.config.download else "none")),
        record=stored("records/download_trace.json"),
    log:
        stored("logs/download_trace.log"),
    localrule: True  # a cluster's nodes may have no way out
    params:
        **depends_on("download"),
    message:
        "Downloading the trace{params.why}"
    shell:
        EXECUTE + " 2>&1 | tee {log:q} >&2"


rule generate_trace:
    output:
        trace=stored("trace/synthetic_batch_task.csv"),
        record=stored("records/generate_trace.json"),
    log:
        stored("logs/generate_trace.log"),
    params:
        **depends_on("synthetic"),
    message:
        "Generating the synthetic trace{params.why}"
    shell:
        RUN


rule extract:
    input:
        trace=each(trace),
    output:
        workload=stored("workload.parquet"),
        summary=stored("workload.json"),
        record=stored("records/extract.json"),
    log:
        stored("logs/extract.log"),
    threads: 4
    params:
        **depends_on(
            "trace_file",
            format=lambda job: job.study.trace_format,
            code=lambda job: READERS[job.study.trace_format],
            files=lambda job: {"trace": job.study.config.trace_file},
        ),
    message:
        "Extracting the workflows of the trace{params.why}"
    shell:
        RUN
