# The studies of PRIORIS and DOS, from a trace to a report. docs/pipeline.md is the manual.
#
# A job's outputs are `stored` in a folder named by its `key`: the hash of its inputs' names and of what it
# `depends_on`. So a change shows as a missing file, and studies share every job that they have in common.

from schedlab.pipeline.workflow import COPY_OUT, EXECUTE, RUN, Run, one_message, stored

this_run = Run(config, rules)
study, depends_on, each = this_run.study, this_run.depends_on, this_run.graph.each
logger.addFilter(this_run.worth_showing)


wildcard_constraints:
    key="[0-9a-f]+",
    policy="[^/]+",
    seed=r"\d+",


include: "workflow/rules/trace.smk"
include: "workflow/rules/batch.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/edge.smk"
include: "workflow/rules/robustness.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/targets.smk"


rule all:
    default_target: True
    input:
        EVERYTHING,
    localrule: True
    message:
        "The study is complete"


onstart:
    this_run.begin()


onsuccess:
    this_run.end()


onerror:
    this_run.end()
