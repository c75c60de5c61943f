# Every cloud-edge policy in an untidy world, and trained models after a short further training in it.

from schedlab.pipeline.settings.study import FINETUNED


def untuned(job):
    return job.policy.removesuffix("_finetuned")


ruleorder: finetune_dos_plus > finetune > disturb


rule disturb:
    input:
        workload=WORKLOAD,
        model=each(lambda job: model_of(job, job.policy)),
    output:
        table=stored("rows/robustness/{policy}/seed={seed}.csv"),
        record=stored("records/disturb/{policy}/seed={seed}.json"),
    log:
        stored("logs/disturb/{policy}/seed={seed}.log"),
    params:
        **depends_on("platform", "robustness", **POLICY),
    message:
        "Simulating {wildcards.policy} in an untidy world, seed {wildcards.seed}{params.why}"
    shell:
        RUN


rule finetune:
    input:
        workload=WORKLOAD,
        model=each(lambda job: model_of(job, untuned(job))),
        expert=each(lambda job: job.made_by("train_expert", "model", policy="ac")),
    output:
        table=stored("rows/robustness/{policy}/seed={seed}.csv"),
        models=directory(stored("finetuned/{policy}/seed={seed}")),
        record=stored("records/finetune/{policy}/seed={seed}.json"),
    log:
        stored("logs/finetune/{policy}/seed={seed}.log"),
    wildcard_constraints:
        policy="|".join(f"{name}_finetuned" for name in FINETUNED),
    priority: 1
    params:
        **depends_on(
            "platform",
            "robustness",
            "finetune",
            network=lambda job: job.study.settings[untuned(job)],
            code=lambda job: targets(job, [untuned(job)]),
        ),
    message:
        "Training {wildcards.policy}, seed {wildcards.seed}{params.why}"
    shell:
        RUN


# A rule of its own, as it needs no GPU.
rule finetune_dos_plus:
    input:
        workload=WORKLOAD,
        model=each(lambda job: model_of(job, "dos_plus")),
    output:
        table=stored("rows/robustness/{policy}/seed={seed}.csv"),
        models=directory(stored("finetuned/{policy}/seed={seed}")),
        record=stored("records/finetune_dos_plus/{policy}/seed={seed}.json"),
    log:
        stored("logs/finetune_dos_plus/{policy}/seed={seed}.log"),
    wildcard_constraints:
        policy="dos_plus_finetuned",
    priority: 1
    params:
        **depends_on("platform", "robustness", "finetune", module="finetune"),
    message:
        "Training {wildcards.policy}, seed {wildcards.seed}{params.why}"
    shell:
        RUN
