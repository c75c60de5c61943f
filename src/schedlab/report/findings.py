"""The answer: who won, by how much, how sure, and on which trace."""

import pandas as pd

from schedlab.report.estimate import policy_ratio
from schedlab.report.metrics import METRICS, ranked, trace_of
from schedlab.report.page import Finding
from schedlab.report.words import change, counted, interval, listing
from schedlab.workload.table import Workload

TIE = 0.0005  # a smaller relative gap does not show in print
NEAR_BOUND = 0.01


def deciding(rows: pd.DataFrame) -> tuple[str, str]:
    """The metric that ranks policies, and the tail that a winner may have paid with."""
    if "mean_makespan" in rows:
        return "mean_makespan", "max_makespan"
    return "mean_bounded_slowdown", "max_wait"


def winner(rows: pd.DataFrame, baseline: str | None = None) -> Finding:
    """The best policy against the next, and against `baseline`."""
    metric, tail = deciding(rows)
    means, name = ranked(rows, metric), METRICS[metric].name
    best, value = means.index[0], METRICS[metric].of(means.iloc[0])
    close = means <= means.iloc[0] * (1 + TIE)
    tied, others = means.index[close], means.index[~close]
    if len(means) == 1:
        headline = f"{best} has a {name} of {value}"
    elif near_bound(rows):
        headline = f"No winner: every policy is within {NEAR_BOUND:.0%} of the lower bound"
        bound = METRICS[metric].of(rows["lower_bound"].mean())
        detail = f"On {_scenario(rows)}, the best {name} is {value} ({best}), and the bound is {bound}."
        return Finding(headline, f"{detail} A higher load or a smaller platform may tell the policies apart.")
    elif len(tied) > 1:
        headline = f"{'All policies' if others.empty else listing(tied)} tie on {name}: {value}"
    elif (gap := policy_ratio(rows, metric, best, others[0])).interval and not gap.sure:
        headline = f"No sure winner: {best} has the lowest {name}, {value}, but seeds disagree"
    else:
        headline = f"{best} has the lowest {name}: {value}"
    rivals = list(dict.fromkeys(name for name in (*others[:1], baseline or best) if name in others))
    gaps = " and ".join(versus(rows, metric, best, rival) for rival in rivals)
    sentences = [f"On {_scenario(rows)}" + (f", that is {gaps}." if rivals else ".")]
    if rivals and not rows[metric].equals(rows[tail]):  # they are one for a single workflow
        sentences.append(f"Its {METRICS[tail].name} is {versus(rows, tail, best, rivals[-1])}.")
    return Finding(headline, " ".join([*sentences, _sureness(rows)]))


def duel(rows: pd.DataFrame, policy: str, baseline: str) -> Finding:
    """One policy against another, whichever is the better."""
    metric, tail = deciding(rows)
    ours, theirs = map(METRICS[metric].of, ranked(rows, metric)[[policy, baseline]])
    return Finding(
        f"The {METRICS[metric].name} of {policy} is {versus(rows, metric, policy, baseline)}",
        f"On {_scenario(rows)}, it is {ours} against {theirs}. Its {METRICS[tail].name} is "
        f"{versus(rows, tail, policy, baseline)}. {_sureness(rows)}",
    )


def qualified(finding: Finding, workload: Workload) -> Finding:
    """The first sentence says so where policies had what no real scheduler has."""
    caveat = " (policies knew the runtimes)" if workload.reveals_runtimes else ""
    return finding._replace(headline=finding.headline + caveat)


def versus(rows: pd.DataFrame, metric: str, policy: str, other: str) -> str:
    """As in "12.0% lower than heft's", with the interval where there is one."""
    ratio = policy_ratio(rows, metric, policy, other)
    words = change(ratio.value)
    text = f"{words} {'than' if words.endswith('er') else 'as'} {other}'s"
    return f"{text} (95% interval: {interval(ratio)})" if ratio.interval else text


def near_bound(rows: pd.DataFrame) -> bool:
    """Whether there are policies to tell apart, and the scenario cannot."""
    if "lower_bound" not in rows or rows["policy"].nunique() < 2:
        return False
    return ranked(rows, "mean_makespan").max() <= (1 + NEAR_BOUND) * ranked(rows, "lower_bound").max()


def _scenario(rows: pd.DataFrame) -> str:
    noun = "job" if "jobs" in rows else "workflow"
    size = counted(rows[f"{noun}s"].max(), noun)
    load = f" at load {rows['load'].max():g}" if "load" in rows else ""
    return f"{size} of {trace_of(rows)}{load}".removeprefix("1 workflow of ")


def _sureness(rows: pd.DataFrame) -> str:
    seeds = rows["seed"].nunique()
    if seeds == 1:
        return "This is one run, so there is no interval: other workloads may rank the policies otherwise."
    if rows.groupby("policy")[deciding(rows)[0]].nunique().max() == 1:
        return (
            f"All {seeds} seeds gave the same, so there is no interval. With workflows=N, each draws its own."
        )
    return f"These are means over {seeds} seeds."
