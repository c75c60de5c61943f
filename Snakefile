# The studies of PRIORIS and DOS, from a trace to a report. docs/pipeline.md is the manual.

from schedlab.pipeline.experiment import EXECUTE, RUN
from schedlab.pipeline.steering import steer

study = steer(workflow, config)
settings, plan = study.config, study.plan


wildcard_constraints:
    policy="[^/]+",
    seed=r"\d+",


rule all:
    input:
        study.path("report.html"),
    localrule: True


include: "workflow/rules/trace.smk"
include: "workflow/rules/batch.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/edge.smk"
include: "workflow/rules/robustness.smk"
include: "workflow/rules/results.smk"


onstart:
    study.begin()


onsuccess:
    study.end()


onerror:
    study.end()
