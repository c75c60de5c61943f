"""First come, first served as the PRIORIS paper may have run it: without looking."""

from pydantic import PositiveInt

from schedlab.batch.ordering.blind import Blind


class FcfsBlindTwo(Blind):
    """Two jobs at a time."""


class FcfsBlindOne(Blind):
    """One job at a time."""

    jobs_at_once: PositiveInt = 1
