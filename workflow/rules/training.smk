# The expert, its trajectories, the sequence models that imitate it, and dos_plus.
# Priorities start the longest chain first.

from schedlab.pipeline.plan import STUDENTS

MODEL = study.path("models/{policy}/seed={seed}")
EXPERT = study.path("models/ac/seed={seed}")
TRAJECTORIES = study.path("trajectories/{order}/seed={seed}.parquet")


rule train_expert:
    input:
        workload=WORKLOAD,
    output:
        model=directory(EXPERT),
        record=study.record("train_expert/ac/seed={seed}"),
    log:
        study.log("train_expert/ac/seed={seed}"),
    priority: 3
    params:
        job=study.job,
    message:
        "Training the expert, seed {wildcards.seed}"
    shell:
        RUN


rule collect:
    input:
        workload=WORKLOAD,
        model=EXPERT,
    output:
        trajectories=TRAJECTORIES,
        record=study.record("collect/{order}/seed={seed}"),
    log:
        study.log("collect/{order}/seed={seed}"),
    priority: 2
    params:
        job=study.job,
    message:
        "Collecting trajectories in {wildcards.order} order, seed {wildcards.seed}"
    shell:
        RUN


rule train_student:
    input:
        workload=WORKLOAD,
        trajectories=lambda job: TRAJECTORIES.format(order=STUDENTS[job.policy].order, seed=job.seed),
    output:
        model=directory(MODEL),
        record=study.record("train_student/{policy}/seed={seed}"),
    log:
        study.log("train_student/{policy}/seed={seed}"),
    wildcard_constraints:
        policy="|".join(STUDENTS),
    priority: 2
    params:
        job=study.job,
    message:
        "Training {wildcards.policy}, seed {wildcards.seed}"
    shell:
        RUN


rule train_dos_plus:
    input:
        workload=WORKLOAD,
    output:
        model=directory(study.path("models/dos_plus/seed={seed}")),
        record=study.record("train_dos_plus/dos_plus/seed={seed}"),
    log:
        study.log("train_dos_plus/dos_plus/seed={seed}"),
    priority: 2
    params:
        job=study.job,
    message:
        "Training dos_plus, seed {wildcards.seed}"
    shell:
        RUN
