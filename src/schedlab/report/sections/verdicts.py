"""The verdicts on the papers' figures."""

from typing import Any

import numpy as np
import pandas as pd

from schedlab.report.claims.judge import KEPT, LOWER
from schedlab.report.claims.papers import POLICIES
from schedlab.report.claims.verdict import ENOUGH, NOT_TESTABLE, REPRODUCED, VERDICTS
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
    stated, found = map(_stated, rows.itertuples()), map(_found, rows.itertuples())
    shown = {"Claim": rows["claim"], "Paper": stated, "Here": found, "Verdict": rows["verdict"]}
    shown |= {"Trace": rows["trace"], "Likely reason": rows["reason"]}
    name, heading, trace = f"claims_{paper.lower()}", f"The {paper} paper", listing(_traces(rows))
    return Table(name, heading, "", trace, POLICIES[paper], rows, shown, len(shown), verdicts=True)


def _traces(rows: pd.DataFrame) -> list[str]:
    return [trace for trace in rows["trace"].dropna().unique() if trace] or ["no trace"]


def _stated(row: Any) -> str:
    return "lower" if np.isnan(row.paper_value) else _in_unit(row.paper_value, row.unit)


def _found(row: Any) -> str:
    if np.isnan(row.ours):
        return MISSING
    text = _in_unit(row.ours, row.unit)
    if not row.high > row.low:
        return text
    if row.unit == LOWER:
        return f"{text} ({interval(Ratio(low=1 - row.high / 100, high=1 - row.low / 100))})"
    return f"{text} ({number(row.low)} to {number(row.high)})"


def _in_unit(value: float, unit: str) -> str:
    if unit == LOWER:
        return change(1 - value / 100)
    return f"{percent(value / 100)} kept" if unit == KEPT else f"{number(value)} {unit}"
