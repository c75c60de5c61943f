"""Why a published figure may not survive. Each reason quotes this run's evidence where there is some."""

import pandas as pd

from schedlab.report.claims.papers import DOS, DOS_RANDOM, PAPER_FCFS
from schedlab.report.estimate import policy_ratio
from schedlab.report.words import change

_BY_METRIC = {
    "makespan": "With every job queued at the start and two running at once, order changes the makespan "
    "little, but holding a slot for a starved job leaves it idle.",
    "mean_wait": "Running short jobs first is what lowers the mean wait, and PRIORIS gives some of that up "
    "for priorities and to keep jobs from starving.",
}
_BY_RIVAL = {
    PAPER_FCFS: "The paper does not say what its FCFS does, and that decides the outcome.",
    "heft": "Our HEFT plans around the other workflows, and the paper's may not have.",
    "est": "DOS learns only where a task runs, and under overload the order matters more.",
    "ac": "DOS imitates the expert, so it gains much only where the expert collapses.",
    DOS_RANDOM: "Linearization only reorders the ready tasks of one workflow, which are few. The paper's own "
    "gap at this scale is under 3%.",
}
# By rival, the comparisons that bear its reason out: the words, and the two policies.
_EVIDENCE = {
    PAPER_FCFS: [
        ("Against one that runs one job at a time it is", "prioris", "fcfs_blind_1"),
        ("Against one that looks before it starts a job it is", "prioris", "fcfs_skip"),
    ],
    "heft": [("Against a HEFT that is blind to load, DOS's is", DOS, "heft_static")],
    "est": [("With greedy's placement and another order it is", "least_work", "greedy")],
    "ac": [("Against greedy's, our expert's end time is", "ac", "greedy")],
}
_NO_GUARDS = "Without the two rules that we add so that no job starves, it is", "prioris_no_guards"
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


def of_prioris(rows: pd.DataFrame, metric: str, rival: str) -> str:
    evidence = [*_EVIDENCE.get(rival, []), (*_NO_GUARDS, rival)]
    return _BY_RIVAL.get(rival, _BY_METRIC[metric]) + _quoted(rows, metric, evidence)


def of_dos(rows: pd.DataFrame, rival: str) -> str:
    metric = "end_time" if rival == "ac" else "mean_makespan"
    return _BY_RIVAL[rival] + _quoted(rows, metric, _EVIDENCE.get(rival, []))


def _quoted(rows: pd.DataFrame, metric: str, evidence: list[tuple[str, str, str]]) -> str:
    ratios = {words: policy_ratio(rows, metric, policy, other) for words, policy, other in evidence}
    return "".join(f" {words} {change(ratio.value)}." for words, ratio in ratios.items() if ratio.samples)
