# The files in a study's folder are no rule's outputs, which Snakemake would delete whoever wrote them.
# They are copied from the store when a run ends, and each that is asked for is a rule, as `all` is.

TARGETS = this_run.plan("write_report")
EVERYTHING = TARGETS.pop("all")


for target, files in TARGETS.items():

    rule:
        name:
            target
        input:
            files,
        localrule: True
        message:
            "All that was asked for is made"


# Where only a copy is missing, this gives Snakemake a run to end.
rule copy_out:
    output:
        touch(COPY_OUT),
    localrule: True
    message:
        f"Results go to data/{study.config.name}"
