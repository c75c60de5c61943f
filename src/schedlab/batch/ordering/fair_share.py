"""Slurm's Fair Tree, on two levels: accounts, and the users within each.

See https://slurm.schedmd.com/fair_tree.html. An association is a user within an account. It counts from its
first job on, and has as many shares as its siblings.
"""

from typing import Any, NamedTuple

import numpy as np

from schedlab.base.compiled import step
from schedlab.engine.records import filled, record_type

# A load is usage over shares: the inverse of Slurm's Level FS, up to a factor that siblings have in common.
ASSOCIATION = record_type(
    ("usage", "f8"),  # decayed core-seconds at the last calculation
    ("accrued", "f8"),  # since then, less `cores` times the decayed seconds that have passed
    ("cores", "f8"),  # in use
    ("account_load", "f8"),  # of its account, among accounts
    ("load", "f8"),  # its own, within its account
    ("factor", "f8"),  # Slurm's fair-share factor; zero until it has a job
    ("account", "i8"),  # that it belongs to
)
ACCOUNT = record_type(
    ("shares", "f8"),
    ("usage", "f8"),  # of its associations together
    ("users", "i8"),  # that have had a job
)
DECAY_CLOCK = record_type(
    ("half_life", "f8"),  # seconds, of usage
    ("period", "f8"),  # seconds between calculations
    ("calculated", "f8"),  # when the last one was
    ("known", "i8"),  # how many associations have had a job
)


class FairTree(NamedTuple):
    clock: np.ndarray  # one DECAY_CLOCK
    associations: np.ndarray  # ASSOCIATION
    accounts: np.ndarray  # ACCOUNT
    ranking: np.ndarray  # the known associations, least served first


def fair_tree(account: np.ndarray, shares: np.ndarray, half_life: float, period: float) -> FairTree:
    """`account` is by association, and `shares` by account. A half-life of zero means no decay."""
    associations = filled(ASSOCIATION, len(account), account=account)
    accounts = filled(ACCOUNT, len(shares), shares=shares)
    clock = filled(DECAY_CLOCK, 1, half_life=half_life, period=period)
    return FairTree(clock, associations, accounts, np.zeros(len(account), np.int64))


@step
def enrol(tree: FairTree, association: int) -> bool:
    """Make an association known. Whether it was new, so that `rank` is due."""
    record, clock = tree.associations[association], tree.clock[0]
    if record.factor:
        return False
    record.factor = 1.0
    tree.accounts[record.account].users += 1
    tree.ranking[clock.known] = association
    clock.known += 1
    return True


@step
def charge(tree: FairTree, association: int, cores: float, now: float) -> None:
    """From now on the association uses this many more cores, or fewer."""
    record = tree.associations[association]
    record.cores += cores
    record.accrued -= cores * _weighted_seconds(tree.clock[0], now)


@step
def decay(tree: FairTree, now: float) -> bool:
    """Bring usage up to the last multiple of the period. Whether that is a new one, so that `rank` is due."""
    clock = tree.clock[0]
    due = np.floor(now / clock.period) * clock.period
    if due <= clock.calculated:
        return False
    # Weights grow from the last calculation on, so a long gap is cut before they overflow.
    if clock.half_life:
        clock.calculated = max(clock.calculated, due - 500 * clock.half_life)
    kept = 0.5 ** ((due - clock.calculated) / clock.half_life) if clock.half_life else 1.0
    seconds = _weighted_seconds(clock, due)
    for position in range(clock.known):
        record = tree.associations[tree.ranking[position]]
        record.usage = max(0.0, record.usage + record.accrued + record.cores * seconds) * kept
        record.accrued = 0.0
    clock.calculated = due
    return True


@step
def rank(tree: FairTree) -> None:
    """Set each factor to the association's rank over their number. Ties share the higher rank."""
    associations, accounts, ranking = tree.associations, tree.accounts, tree.ranking
    known = tree.clock[0].known
    for account in range(len(accounts)):
        accounts[account].usage = 0.0
    for position in range(known):
        accounts[associations[ranking[position]].account].usage += associations[ranking[position]].usage
    for position in range(known):  # an insertion sort, since few ranks change from one period to the next
        association, record = ranking[position], associations[ranking[position]]
        owner, slot = accounts[record.account], position
        record.account_load = owner.usage / owner.shares
        record.load = record.usage / owner.usage * owner.users if record.usage else 0.0
        while slot and _less_served(record, associations[ranking[slot - 1]]):
            ranking[slot] = ranking[slot - 1]
            slot -= 1
        ranking[slot] = association
    factor = 1.0
    for position in range(known):
        if position and _less_served(associations[ranking[position - 1]], associations[ranking[position]]):
            factor = (known - position) / known
        associations[ranking[position]].factor = factor


@step
def _less_served(record: Any, other: Any) -> bool:
    if record.account_load != other.account_load:
        return record.account_load < other.account_load
    return record.load < other.load


@step
def _weighted_seconds(clock: Any, now: float) -> float:
    """The time since the last calculation, each second weighing twice as much as one a half-life before."""
    if not clock.half_life:
        return now - clock.calculated
    rate = np.log(2) / clock.half_life
    return np.expm1(rate * (now - clock.calculated)) / rate
