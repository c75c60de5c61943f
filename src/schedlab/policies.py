"""Every built-in policy, by name. Nothing here imports one, so a job loads only its own."""

BATCH: dict[str, str] = {
    "fcfs": "schedlab.batch.policies.fcfs:Fcfs",
    "fcfs_skip": "schedlab.batch.policies.fcfs:FcfsSkip",
    "easy": "schedlab.batch.policies.fcfs:Easy",
    "easy_sjbf": "schedlab.batch.policies.fcfs:EasySjbf",
    "conservative": "schedlab.batch.policies.fcfs:Conservative",
    "sjf": "schedlab.batch.policies.sjf:Sjf",
    "saf": "schedlab.batch.policies.saf:Saf",
    "multifactor": "schedlab.batch.policies.multifactor:Multifactor",
    "prioris": "schedlab.batch.policies.prioris:Prioris",
    "prioris_plus": "schedlab.batch.policies.prioris_plus:PriorisPlus",
    "fcfs_blind_1": "schedlab.batch.policies.fcfs_blind:FcfsBlindOne",
    "fcfs_blind_2": "schedlab.batch.policies.fcfs_blind:FcfsBlindTwo",
    "sjf_blind": "schedlab.batch.policies.sjf_blind:SjfBlind",
    "predictor": "schedlab.batch.policies.predictor:Predictor",
    "prioris_no_metric": "schedlab.batch.policies.prioris_ablations:NoMetric",
    "prioris_no_promotion": "schedlab.batch.policies.prioris_ablations:NoPromotion",
    "prioris_no_resource_check": "schedlab.batch.policies.prioris_ablations:NoResourceCheck",
    "prioris_no_anti_starvation": "schedlab.batch.policies.prioris_ablations:NoAntiStarvation",
    "prioris_no_parallelism": "schedlab.batch.policies.prioris_ablations:NoParallelism",
    "prioris_no_patience": "schedlab.batch.policies.prioris_ablations:NoPatience",
    "prioris_no_reservation": "schedlab.batch.policies.prioris_ablations:NoReservation",
    "prioris_no_guards": "schedlab.batch.policies.prioris_ablations:NoGuards",
}

EDGE = {
    "heft": "schedlab.edge.policies.heft:Heft",
    "heft_static": "schedlab.edge.policies.heft_static:HeftStatic",
    "peft": "schedlab.edge.policies.peft:Peft",
    "est": "schedlab.edge.policies.est:Est",
    "greedy": "schedlab.edge.policies.greedy:Greedy",
    "least_work": "schedlab.edge.policies.least_work:LeastWork",
    "least_work_plus": "schedlab.edge.policies.least_work_plus:LeastWorkPlus",
    "random": "schedlab.edge.policies.random:Random",
}

# These run a model folder that the pipeline has trained. A user's own network runs as a `STUDENT` too.
STUDENT = "schedlab.runtime.placement:LearnedPlacement"
LEARNED = {
    "ac": STUDENT,
    "dt": STUDENT,
    "udc": STUDENT,
    "udc_random": STUDENT,
    "dos_plus": "schedlab.runtime.dos_plus:DosPlus",
}

ABLATIONS = {name: "prioris" for name in BATCH if name.startswith("prioris_no_")}  # and of what
ALIASES = {"dos": "udc"}
