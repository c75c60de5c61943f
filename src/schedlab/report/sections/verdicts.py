"""The verdicts on the papers' figures."""

import numpy as np
import pandas as pd

from schedlab.report.claims.judge import ENOUGH, KEPT, LOWER, NOT_TESTABLE, REPRODUCED, VERDICTS
from schedlab.report.claims.papers import POLICIES
from schedlab.report.estimate import Ratio
from schedlab.report.page import Block, Finding, Table
from schedlab.report.words import MISSING, change, counted, interval, listing, number, percent

RULE = (
    f"A claim is reproduced when our effect is at least {ENOUGH:.0%} of the paper's. Otherwise it is "
    "smaller, no difference or reversed, as the 95% interval in brackets lies on the paper's side of "
    "zero, around it, or on the other side. Neither paper gives its code or its constants, so a verdict "
    "is on this implementation of its text."
)


def tally(claims: pd.DataFrame) -> Finding:
    held, tested = (claims["verdict"] == REPRODUCED).sum(), (claims["verdict"] != NOT_TESTABLE).sum()
    sentences = []
    for paper, rows in claims.groupby("paper", sort=False):
        counts = rows["verdict"].value_counts().reindex(VERDICTS).dropna()
        found = listing(f"{count:.0f} {verdict}" for verdict, count in counts.items())
        sentences.append(f"{paper}, on {listing(_traces(rows))}: {found}.")
    return Finding(f"Of {counted(tested, 'claim')} that this run can test, {held} hold", " ".join(sentences))


def table(paper: str, claims: pd.DataFrame) -> Block:
    rows = claims.fillna({"trace": "", "reason": ""})
    stated = map(_in_unit, rows["paper_value"], rows["unit"])
    found = map(_found, rows["ours"], rows["low"], rows["high"], rows["unit"])
    shown = {"Claim": rows["claim"], "Paper": stated, "Here": found, "Verdict": rows["verdict"]}
    shown |= {"Trace": rows["trace"], "Likely reason": rows["reason"]}
    name, heading, trace = f"claims_{paper.lower()}", f"The {paper} paper", listing(_traces(rows))
    return Table(name, heading, "", trace, POLICIES[paper], rows, shown, len(shown), verdicts=True)


def _traces(rows: pd.DataFrame) -> list[str]:
    return [trace for trace in rows["trace"].dropna().unique() if trace] or ["no trace"]


def _found(value: float, low: float, high: float, unit: str) -> str:
    text = MISSING if np.isnan(value) else _in_unit(value, unit)
    if not high > low:
        return text
    if unit == LOWER:
        return f"{text} ({interval(Ratio(low=1 - high / 100, high=1 - low / 100))})"
    return f"{text} ({number(low)} to {number(high)})"


def _in_unit(value: float, unit: str) -> str:
    if unit == LOWER:
        return "lower" if np.isnan(value) else change(1 - value / 100)
    return f"{percent(value / 100)} kept" if unit == KEPT else f"{number(value)} {unit}"
