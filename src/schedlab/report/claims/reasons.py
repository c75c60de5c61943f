"""Why a published figure may not survive. Each reason quotes this run's evidence where there is some."""

import pandas as pd

from schedlab.report.claims.papers import DOS
from schedlab.report.estimate import policy_ratio
from schedlab.report.words import change

BATCH = {
    "makespan": "With every job queued at the start and two running at once, order changes the makespan "
    "little, but holding a slot for a starved job leaves it idle.",
    "mean_wait": "Running short jobs first is what lowers the mean wait, and PRIORIS gives some of that up "
    "for priorities and to keep jobs from starving.",
}
LINEARIZATION = (
    "Linearization only reorders the ready tasks of one workflow, which are few. The paper's own gap at "
    "this scale is under 3%."
)
THROUGHPUT = (
    "No policy here leaves the platform idle for long, so all finish the same work at about the same time."
)
ATTENTION = (
    "Over a short context, attention is a small part of a decision. Most of the time is the cost of calling "
    "each layer, which both models pay."
)
PLANNERS = (
    "Our planners look for gaps in a timeline of each node, and do not walk the whole queue of tasks as the "
    "paper's do."
)
NOISE = "A time depends on the machine, and on what else it was doing."


def which_fcfs(rows: pd.DataFrame, metric: str) -> str:
    return (
        "The paper does not say what its FCFS does, and that decides the outcome."
        + _evidence(rows, metric, "prioris", "fcfs_blind_1", "Against one that runs one job at a time it is")
        + _evidence(
            rows, metric, "prioris", "fcfs_skip", "Against one that looks before it starts a job it is"
        )
    )


def our_guards(rows: pd.DataFrame, metric: str, other: str) -> str:
    lead = "Without the two rules that we add so that no job starves, it is"
    return _evidence(rows, metric, "prioris_no_guards", other, lead)


def which_heft(rows: pd.DataFrame) -> str:
    return "Our HEFT plans around the other workflows, and the paper's may not have." + _evidence(
        rows, "mean_makespan", DOS, "heft_static", "Against a HEFT that is blind to load, DOS's is"
    )


def order_matters(rows: pd.DataFrame) -> str:
    return "DOS learns only where a task runs, and under overload the order matters more." + _evidence(
        rows, "mean_makespan", "least_work", "greedy", "With greedy's placement and another order it is"
    )


def student(rows: pd.DataFrame) -> str:
    return "DOS imitates the expert, so it gains much only where the expert collapses." + _evidence(
        rows, "end_time", "ac", "greedy", "Against greedy's, our expert's end time is"
    )


def _evidence(rows: pd.DataFrame, metric: str, policy: str, other: str, lead: str) -> str:
    ratio = policy_ratio(rows, metric, policy, other)
    return f" {lead} {change(ratio.value)}." if ratio.samples else ""
