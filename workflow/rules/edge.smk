# Heuristics and trained models, in the same cloud-edge simulator.

from schedlab.policies import LEARNED

EDGE_ROWS = study.path("rows/edge/{policy}/seed={seed}.csv")
LATENCY_ROWS = study.path("rows/latency.csv")


def model_of(policy, seed):
    """The folder that a policy runs: trained here, the user's own, or none."""
    if policy in LEARNED:
        return MODEL.format(policy=policy, seed=seed)
    return plan.edge[policy].folder or []


ruleorder: evaluate > simulate_edge


rule simulate_edge:
    input:
        workload=WORKLOAD,
        model=lambda job: model_of(job.policy, job.seed),
    output:
        table=EDGE_ROWS,
        record=study.record("simulate_edge/{policy}/seed={seed}"),
    log:
        study.log("simulate_edge/{policy}/seed={seed}"),
    params:
        job=study.job,
    message:
        "Simulating {wildcards.policy}, seed {wildcards.seed}"
    shell:
        RUN


rule evaluate:
    input:
        workload=WORKLOAD,
        model=MODEL,
    output:
        table=EDGE_ROWS,
        record=study.record("evaluate/{policy}/seed={seed}"),
    log:
        study.log("evaluate/{policy}/seed={seed}"),
    wildcard_constraints:
        policy="|".join(LEARNED),
    priority: 1
    params:
        job=study.job,
    message:
        "Evaluating {wildcards.policy}, seed {wildcards.seed}"
    shell:
        RUN


rule measure_latency:
    input:
        workload=WORKLOAD,
        models=[model_of(policy, settings.seeds[0]) for policy in plan.learned],
    output:
        table=LATENCY_ROWS,
        record=study.record("measure_latency"),
    log:
        study.log("measure_latency"),
    threads: workflow.cores or 1  # it uses one, and keeps other jobs off the machine
    params:
        job=study.job,
    message:
        "Timing decisions"
    shell:
        RUN
