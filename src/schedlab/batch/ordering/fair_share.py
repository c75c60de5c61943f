"""Slurm's Fair Tree, on two levels: accounts, and the users within each.

See https://slurm.schedmd.com/fair_tree.html. An association is a user within an account. It counts from its
first job on, and has as many shares as its siblings.
"""

from typing import Any, NamedTuple

import numpy as np

from schedlab.base.compiled import step

# A load is usage over shares: the inverse of Slurm's Level FS, up to a factor that siblings have in common.
ASSOCIATION = np.dtype(
    [
        ("usage", "f8"),  # decayed core-seconds at the last calculation
        ("accrued", "f8"),  # since then, less `cores` times the decayed seconds that have passed
        ("cores", "f8"),  # in use
        ("account_load", "f8"),
        ("load", "f8"),
        ("factor", "f8"),  # zero until it has a job
        ("account", "i8"),
    ]
)
ACCOUNT = np.dtype([("shares", "f8"), ("usage", "f8"), ("users", "i8")])
CALENDAR = np.dtype([("half_life", "f8"), ("period", "f8"), ("calculated", "f8"), ("known", "i8")])


class FairTree(NamedTuple):
    calendar: np.ndarray  # one CALENDAR
    associations: np.ndarray
    accounts: np.ndarray
    ranking: np.ndarray  # the known associations, least served first


def fair_tree(account: np.ndarray, shares: np.ndarray, half_life: float, period: float) -> FairTree:
    """`account` is by association, and `shares` by account. A half-life of zero means no decay."""
    associations, accounts = np.zeros(len(account), ASSOCIATION), np.zeros(len(shares), ACCOUNT)
    associations["account"], accounts["shares"] = account, shares
    calendar = np.array([(half_life, period, 0, 0)], CALENDAR)
    return FairTree(calendar, associations, accounts, np.zeros(len(account), np.int64))


@step
def enrol(tree: FairTree, association: int) -> bool:
    """Make an association known. Whether it was new, so that `rank` is due."""
    record, calendar = tree.associations[association], tree.calendar[0]
    if record.factor:
        return False
    record.factor = 1.0
    tree.accounts[record.account].users += 1
    tree.ranking[calendar.known] = association
    calendar.known += 1
    return True


@step
def charge(tree: FairTree, association: int, cores: float, now: float) -> None:
    """From now on the association uses this many more cores, or fewer."""
    record = tree.associations[association]
    record.cores += cores
    record.accrued -= cores * _weighted_seconds(tree.calendar[0], now)


@step
def decay(tree: FairTree, now: float) -> bool:
    """Bring usage up to the last multiple of the period. Whether that is a new one, so that `rank` is due."""
    calendar = tree.calendar[0]
    due = np.floor(now / calendar.period) * calendar.period
    if due <= calendar.calculated:
        return False
    # Weights grow from the last calculation on, so a long gap is cut before they overflow.
    if calendar.half_life:
        calendar.calculated = max(calendar.calculated, due - 500 * calendar.half_life)
    kept = 0.5 ** ((due - calendar.calculated) / calendar.half_life) if calendar.half_life else 1.0
    seconds = _weighted_seconds(calendar, due)
    for place in range(calendar.known):
        record = tree.associations[tree.ranking[place]]
        record.usage = max(0.0, record.usage + record.accrued + record.cores * seconds) * kept
        record.accrued = 0.0
    calendar.calculated = due
    return True


@step
def rank(tree: FairTree) -> None:
    """Set each factor to the association's rank over their number. Ties share the higher rank."""
    associations, accounts, ranking = tree.associations, tree.accounts, tree.ranking
    known = tree.calendar[0].known
    for account in range(len(accounts)):
        accounts[account].usage = 0.0
    for place in range(known):
        accounts[associations[ranking[place]].account].usage += associations[ranking[place]].usage
    for place in range(known):  # an insertion sort, since few ranks change from one period to the next
        association, record = ranking[place], associations[ranking[place]]
        owner, slot = accounts[record.account], place
        record.account_load = owner.usage / owner.shares
        record.load = record.usage / owner.usage * owner.users if record.usage else 0.0
        while slot and _less_served(record, associations[ranking[slot - 1]]):
            ranking[slot] = ranking[slot - 1]
            slot -= 1
        ranking[slot] = association
    factor = 1.0
    for place in range(known):
        if place and _less_served(associations[ranking[place - 1]], associations[ranking[place]]):
            factor = (known - place) / known
        associations[ranking[place]].factor = factor


@step
def _less_served(record: Any, other: Any) -> bool:
    if record.account_load != other.account_load:
        return record.account_load < other.account_load
    return record.load < other.load


@step
def _weighted_seconds(calendar: Any, now: float) -> float:
    """The time since the last calculation, each second weighing twice as much as one a half-life before."""
    if not calendar.half_life:
        return now - calendar.calculated
    rate = np.log(2) / calendar.half_life
    return np.expm1(rate * (now - calendar.calculated)) / rate
