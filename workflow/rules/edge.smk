# Heuristics and trained models, in the same cloud-edge simulator.


def first_models(job, policies):
    return [path for name in policies for path in model_of(job, name, seed=job.study.seeds[0])]


def code_of(job, policies):
    return [reference for name in policies for reference in job.study.edge[name].code]


ruleorder: evaluate > simulate_edge


rule simulate_edge:
    input:
        workload=WORKLOAD,
    output:
        table=stored("rows/edge/{policy}/seed={seed}.csv"),
        record=stored("records/simulate_edge/{policy}/seed={seed}.json"),
    log:
        stored("logs/simulate_edge/{policy}/seed={seed}.log"),
    params:
        **depends_on("platform", "edge_study", **POLICY),
    message:
        "Simulating {wildcards.policy}, seed {wildcards.seed}{params.why}"
    shell:
        RUN


rule evaluate:
    input:
        workload=WORKLOAD,
        model=each(lambda job: model_of(job, job.policy)),
    output:
        table=stored("rows/edge/{policy}/seed={seed}.csv"),
        record=stored("records/evaluate/{policy}/seed={seed}.json"),
    log:
        stored("logs/evaluate/{policy}/seed={seed}.log"),
    wildcard_constraints:
        policy="|".join({name for point in [study, *study.points] for name in point.learned}) or "/",
    priority: 1
    params:
        **depends_on("platform", "edge_study", module="simulate_edge", **POLICY),
    message:
        "Evaluating {wildcards.policy}, seed {wildcards.seed}{params.why}"
    shell:
        RUN


rule measure_latency:
    input:
        workload=WORKLOAD,
        models=each(lambda job: first_models(job, job.study.learned)),
    output:
        table=stored("rows/latency.csv"),
        record=stored("records/measure_latency.json"),
    log:
        stored("logs/measure_latency.log"),
    threads: workflow.cores or 1  # it uses one, and keeps other jobs off the machine
    params:
        **depends_on(
            "platform",
            "edge_study",
            "latency",
            heuristics=lambda job: {name: job.study.edge[name].scheduler for name in job.study.timed},
            models=lambda job: job.study.learned,
            networks=lambda job: {
                name: job.study.settings[job.study.network_of(name)] for name in job.study.students
            },
            scenario_seed=lambda job: job.study.seeds[0],
            code=lambda job: code_of(job, job.study.timed + job.study.learned)
            + targets(job, job.study.students),
        ),
    message:
        "Timing decisions{params.why}"
    shell:
        RUN
