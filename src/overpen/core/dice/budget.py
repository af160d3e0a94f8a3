"""A limit on the work that one question may take, so that no question hangs."""

from collections.abc import Collection, Iterator, Sequence
from math import ulp
from operator import length_hint
from time import monotonic
from typing import Any

from msgspec import Struct

from overpen.core import limits


class Budget(Struct, frozen=True):
    """How hard to try for exact odds, and how long to sample once that has failed.

    The seconds are for a slow machine or a slow rule. Otherwise it is counted work that decides.
    """

    steps: int = limits.EXACT_STEPS
    heavy_steps: int = limits.EXACT_HEAVY_STEPS
    seconds: float = limits.EXACT_SECONDS
    trials: int = limits.TRIALS
    sampling_heavy_steps: int = limits.SAMPLING_HEAVY_STEPS
    sampling_seconds: float = limits.SAMPLING_SECONDS


class OverBudget(Exception):
    """The exact answer would take more work than is allowed."""


class Loop:
    """A loop that is under way: all of its items, and those that are still to come."""

    __slots__ = ("items", "rest")
    items: Collection[Any]
    rest: Iterator[Any]


class _Look(Struct, frozen=True):
    """How far the work had come after some heavy steps."""

    heavy_steps: int
    states_done: int
    outermost: Loop | None
    share_done: float


class Meter:
    """Counts work against a budget. A step is about one run of one stage of a rule.

    Steps are quick, and are simply allowed to run out. Heavy steps are not, so the meter gives up on those as
    soon as it can tell that they will.
    """

    _STEPS_BETWEEN_CLOCKS = 256
    _HEAVY_STEPS_BETWEEN_LOOKS = 2048
    # The shares of the budget that are spent before each forecast is trusted. States are much alike, but
    # the first branch of an attempt can be most of its work.
    _TO_JUDGE_STATES, _TO_JUDGE_AN_ATTEMPT = 1 / 12, 1 / 3
    _LEAST_STATES = 8  # That a long first attempt is taken to lead to.

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._first_check = min(self._STEPS_BETWEEN_CLOCKS, budget.steps)
        self.loops: list[Sequence[Loop]] = []
        """Runs of loops, each inside the one before."""
        self.restart()

    def restart(self) -> None:
        self._spent, self._next_check = 0, self._first_check
        self._deadline = monotonic() + self._budget.seconds
        self._heavy_steps = self._states_done = self._states_expected = 0
        self._looks: list[_Look] = []

    def spend(self, steps: int = 1) -> None:
        self._spent += steps
        if self._spent > self._next_check:
            if self._spent > self._budget.steps or monotonic() > self._deadline:
                raise OverBudget
            self._next_check = min(self._spent + self._STEPS_BETWEEN_CLOCKS, self._budget.steps)

    def expect(self, steps: int) -> None:
        """Give up at once, if so many more steps are sure to come and would be too many."""
        if self._spent + steps > self._budget.steps:
            raise OverBudget

    def heavy_step(self) -> None:
        self._heavy_steps += 1
        if not self._heavy_steps % self._HEAVY_STEPS_BETWEEN_LOOKS:
            self._look()

    def begin_state(self, done: int, expected: int) -> None:
        """An attempt begins from one of the states that are `expected`, of which some are `done`."""
        if done == 1:
            self._looks.clear()  # The first attempt can be unlike the rest, as when it sets off the only bin.
        self._states_done, self._states_expected = done, expected if done else self._LEAST_STATES

    def _look(self) -> None:
        loops = [loop for run in self.loops for loop in run]
        outermost = loops[0] if loops else None
        self._looks.append(_Look(self._heavy_steps, self._states_done, outermost, _share_done(loops)))
        if self._heavy_steps + self._forecast() > self._budget.heavy_steps:
            raise OverBudget

    def _forecast(self) -> float:
        """The heavy steps that are still to come, at the pace of the later half of those so far."""
        then, now = self._looks[len(self._looks) // 2], self._looks[-1]
        watched = (now.heavy_steps - self._looks[0].heavy_steps) / self._budget.heavy_steps
        recent, to_come = now.heavy_steps - then.heavy_steps, 0.0
        if watched >= self._TO_JUDGE_STATES:
            waiting = max(self._states_expected - now.states_done - 1, 0)
            to_come += waiting * recent / (now.states_done - then.states_done + 1)
        if watched >= self._TO_JUDGE_AN_ATTEMPT and now.outermost and now.outermost is then.outermost:
            to_come += (1 - now.share_done) * recent / max(now.share_done - then.share_done, ulp(1))
        return to_come


def _share_done(loops: list[Loop]) -> float:
    """Of the outermost loop. Each item of an inner one is taken to be as much work as any other."""
    done, share = 0.0, 1.0
    for loop in loops:
        share /= len(loop.items)
        done += share * (len(loop.items) - length_hint(loop.rest) - 1)
    return done
