"""A limit on the work that one question may take, so that no question hangs."""

from time import monotonic

from msgspec import Struct

from overpen.core import limits


class Budget(Struct, frozen=True):
    """How hard to try for exact odds, and how long to sample once that has failed."""

    steps: int = limits.EXACT_STEPS
    seconds: float = limits.EXACT_SECONDS
    trials: int = limits.TRIALS
    sampling_seconds: float = limits.SAMPLING_SECONDS


class OverBudget(Exception):
    """The exact answer would take more work than is allowed."""


class Meter:
    """Counts work against a budget. A step is about one run of one stage of a rule."""

    _STEPS_BETWEEN_CLOCKS = 256

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._first_check = min(self._STEPS_BETWEEN_CLOCKS, budget.steps)
        self.restart()

    def restart(self) -> None:
        self._spent, self._next_check = 0, self._first_check
        self._deadline = monotonic() + self._budget.seconds

    def spend(self, steps: int = 1) -> None:
        self._spent += steps
        if self._spent > self._next_check:
            if self._spent > self._budget.steps or monotonic() > self._deadline:
                raise OverBudget
            self._next_check = min(self._spent + self._STEPS_BETWEEN_CLOCKS, self._budget.steps)
