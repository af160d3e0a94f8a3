"""A limit on the work that one question may take, so that no question hangs."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from operator import length_hint
from time import monotonic, process_time
from typing import Any, TypeVar

from msgspec import Struct

from overpen.core import limits

T = TypeVar("T")


class Budget(Struct, frozen=True):
    """How hard to try for exact odds, and how long to sample once that has failed."""

    steps: int = limits.EXACT_STEPS
    seconds: float = limits.EXACT_SECONDS
    trials: int = limits.TRIALS
    sampling_seconds: float = limits.SAMPLING_SECONDS


class OverBudget(Exception):
    """The exact answer would take more work than is allowed."""


class Loop:
    """A loop that is under way: all of its items, and those that are still to come."""

    __slots__ = ("items", "rest")
    items: Collection[Any]
    rest: Iterator[Any]


class _Look(Struct, frozen=True):
    outermost: Loop
    seconds: float
    done: float


class Meter:
    """Counts work against a budget. A step is about one run of one stage of a rule.

    It does not wait for the time to run out, if the work is going too slowly ever to be done by then.
    """

    _STEPS_BETWEEN_CLOCKS = 256

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._first_check = min(self._STEPS_BETWEEN_CLOCKS, budget.steps)
        # Whoever allows more time than usual has more patience too.
        self._first_look = limits.FORECAST_SECONDS / 2 * max(budget.seconds / limits.EXACT_SECONDS, 1)
        self.loops: list[Sequence[Loop]] = []
        """Runs of loops, each inside the one before."""
        self.restart()

    def restart(self) -> None:
        self._spent, self._next_check = 0, self._first_check
        self._deadline = monotonic() + self._budget.seconds
        self._began: float | None = None
        self._last_look: _Look | None = None
        self._next_look = self._first_look

    def spend(self, steps: int = 1) -> None:
        self._spent += steps
        if self._spent > self._next_check:
            if self._spent > self._budget.steps or monotonic() > self._deadline or self._is_hopeless():
                raise OverBudget
            self._next_check = min(self._spent + self._STEPS_BETWEEN_CLOCKS, self._budget.steps)

    @contextmanager
    def through(self, items: Collection[T]) -> Iterator[Iterator[T]]:
        """Go through some items, as a measure of how far the work has come."""
        loop = Loop()
        loop.items, loop.rest = items, iter(items)
        self.loops.append([loop])
        try:
            yield loop.rest
        finally:
            self.loops.pop()

    def _is_hopeless(self) -> bool:
        """Whether the rest will take too long at the recent pace. It looks whenever the time has doubled.

        This goes by the processor's time, so that a busy machine gives up no sooner.
        """
        now = process_time()
        if self._began is None:
            self._began = now
        if (spent := now - self._began) < self._next_look:
            return False
        loops = [loop for run in self.loops for loop in run]
        last, self._next_look = self._last_look, 2 * spent
        self._last_look = look = _Look(loops[0], spent, _items_done(loops)) if loops else None
        if not (last and look and last.outermost is look.outermost):
            return False
        pace = (look.done - last.done) / (spent - last.seconds)
        return pace * (self._budget.seconds - last.seconds) < len(look.outermost.items) - look.done


def _items_done(loops: list[Loop]) -> float:
    """Of the outermost loop. Each item of an inner one is taken to be as much work as any other."""
    done, share = 0.0, float(len(loops[0].items))
    for loop in loops:
        share /= len(loop.items)
        done += share * (len(loop.items) - length_hint(loop.rest) - 1)
    return done
