# The expert, its trajectories, the sequence models that imitate it, and dos_plus.
# Priorities start the longest chain first.


def model_of(job, policy, **seed):
    """The folder that the study trains for a policy, if it trains one."""
    maker = job.study.edge[policy].trained_by
    return job.made_by(maker, "model", policy=policy, **seed) if maker else []


def targets(job, students):
    return [job.study.settings[job.study.network_of(name)]["_target_"] for name in students]


ruleorder: train_expert > train_dos_plus > train_student


rule train_expert:
    input:
        workload=WORKLOAD,
    output:
        model=directory(stored("models/{policy}/seed={seed}")),
        record=stored("records/train_expert/{policy}/seed={seed}.json"),
    log:
        stored("logs/train_expert/{policy}/seed={seed}.log"),
    wildcard_constraints:
        policy="ac",
    priority: 3
    params:
        **depends_on("platform", "expert"),
    message:
        "Training the expert, seed {wildcards.seed}{params.why}"
    shell:
        RUN


rule collect:
    input:
        workload=WORKLOAD,
        model=each(lambda job: job.made_by("train_expert", "model", policy="ac")),
    output:
        trajectories=stored("trajectories/{policy}/seed={seed}.parquet"),
        record=stored("records/collect/{policy}/seed={seed}.json"),
    log:
        stored("logs/collect/{policy}/seed={seed}.log"),
    priority: 2
    params:
        **depends_on("platform", "trajectories"),
    message:
        "Collecting trajectories in {wildcards.policy} order, seed {wildcards.seed}{params.why}"
    shell:
        RUN


rule train_student:
    input:
        workload=WORKLOAD,
        trajectories=each(
            lambda job: job.made_by("collect", "trajectories", policy=job.study.order_of(job.policy))
        ),
    output:
        model=directory(stored("models/{policy}/seed={seed}")),
        record=stored("records/train_student/{policy}/seed={seed}.json"),
    log:
        stored("logs/train_student/{policy}/seed={seed}.log"),
    priority: 2
    params:
        **depends_on(
            "platform",
            "model",
            lambda job: job.study.network_of(job.policy),
            network=lambda job: job.study.network_of(job.policy),
            code=lambda job: targets(job, [job.policy]),
        ),
    message:
        "Training {wildcards.policy}, seed {wildcards.seed}{params.why}"
    shell:
        RUN


rule train_dos_plus:
    input:
        workload=WORKLOAD,
    output:
        model=directory(stored("models/{policy}/seed={seed}")),
        record=stored("records/train_dos_plus/{policy}/seed={seed}.json"),
    log:
        stored("logs/train_dos_plus/{policy}/seed={seed}.log"),
    wildcard_constraints:
        policy="dos_plus",
    priority: 2
    params:
        **depends_on("platform", "dos_plus"),
    message:
        "Training dos_plus, seed {wildcards.seed}{params.why}"
    shell:
        RUN
