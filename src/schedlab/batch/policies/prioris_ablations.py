"""PRIORIS with one part switched off."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from schedlab.batch.policies.prioris import Prioris


class NoMetric(Prioris):
    """Jobs enter the queue in order of submission."""

    priority_exponent: NonNegativeFloat = 0.0
    estimate_exponent: NonNegativeFloat = 0.0
    cost_exponent: NonNegativeFloat = 0.0


class NoPromotion(Prioris):
    """Parents keep their places."""

    promotion: NonNegativeFloat = 0.0


class NoResourceCheck(Prioris):
    """A ready job starts without a look at what is free, and may fail."""

    resource_check: bool = False
    jobs_at_once: PositiveInt | None = 2  # without a limit every queued job would fail every ten seconds


class NoAntiStarvation(Prioris):
    """There is no waiting queue."""

    anti_starvation: bool = False


class NoParallelism(Prioris):
    """One job at a time."""

    jobs_at_once: PositiveInt | None = 1


class NoPatience(Prioris):
    """Only push-downs lead to the waiting queue."""

    patience: PositiveFloat | None = None


class NoReservation(Prioris):
    """The waiting queue holds no resources back."""

    reservation: bool = False


class NoGuards(NoPatience):
    """The paper's rules alone, without the two that make every job run."""

    reservation: bool = False
