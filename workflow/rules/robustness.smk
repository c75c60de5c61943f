# Every cloud-edge policy in an untidy world, and trained models after a short further training in it.

ROBUSTNESS_ROWS = study.path("rows/robustness/{policy}/seed={seed}.csv")


ruleorder: finetune > disturb


rule disturb:
    input:
        workload=WORKLOAD,
        model=lambda job: model_of(job.policy, job.seed),
    output:
        table=ROBUSTNESS_ROWS,
        record=study.record("disturb/{policy}/seed={seed}"),
    log:
        study.log("disturb/{policy}/seed={seed}"),
    params:
        job=study.job,
    message:
        "Simulating {wildcards.policy} in an untidy world, seed {wildcards.seed}"
    shell:
        RUN


rule finetune:
    input:
        workload=WORKLOAD,
        model=lambda job: model_of(job.policy.removesuffix("_finetuned"), job.seed),
        expert=lambda job: model_of("ac", job.seed) if job.policy == "udc_finetuned" else [],
    output:
        table=ROBUSTNESS_ROWS,
        models=directory(study.path("finetuned/{policy}/seed={seed}")),
        record=study.record("finetune/{policy}/seed={seed}"),
    log:
        study.log("finetune/{policy}/seed={seed}"),
    wildcard_constraints:
        policy="udc_finetuned|dos_plus_finetuned",
    priority: 1
    params:
        job=study.job,
    message:
        "Training {wildcards.policy}, seed {wildcards.seed}"
    shell:
        RUN
