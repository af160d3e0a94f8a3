"""The outcomes of one rule with fixed inputs, as a tree of its rolls that grows as fights are played."""

from bisect import bisect
from collections.abc import Callable, Hashable, Iterator
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from overpen.core.dice.statistics import Statistic
from overpen.tactics.dice import PlaytestDice, answer_to, answers_of

T = TypeVar("T", bound=Hashable)


class Ending(NamedTuple):
    result: int
    """Its place in `OutcomeTree.results`."""
    rolls: int
    dice: int


class _Roll:
    """A roll that the rule comes to, and what follows each of its answers, as far as that is known."""

    __slots__ = ("bounds", "following", "numbers")

    def __init__(self, bounds: list[int], numbers: tuple[int, ...]) -> None:
        self.bounds = bounds
        self.numbers = numbers
        """Random numbers that lead from the start of the rule to this roll."""
        self.following: list[_Roll | Ending | None] = [None] * (len(bounds) + 1)


class _GrowingDice(PlaytestDice):
    """Dice that add each roll that they make to the tree."""

    def __init__(self, start: _Roll, numbers: Iterator[int]) -> None:
        super().__init__("")
        self._numbers, self._used = numbers, tuple[int, ...]()
        self.last, self.answer = start, 0

    def luck_of(self, who: str) -> Iterator[int]:
        return self._numbers

    def _look_up(self, name: str, statistic: Statistic[T], number: int) -> T:
        bounds, _ = answers_of(statistic)
        if not isinstance(roll := self.last.following[self.answer], _Roll):
            roll = self.last.following[self.answer] = _Roll(bounds, self._used)
        # After a roll with too many answers to list, the rest goes on a branch that is thrown away.
        self.last, self.answer = (roll, bisect(bounds, number)) if bounds else (_Roll([], ()), 0)
        self._used += (number,)
        return answer_to(statistic, number)


class OutcomeTree:
    """The rule is run only when the dice fall in a way that they have not fallen before."""

    def __init__(self, rule: Callable[..., Any], inputs: object, cache: dict[Hashable, object]) -> None:
        self._rule, self._inputs, self._cache = rule, inputs, cache
        self._start = _Roll([], ())
        self.results: list[Any] = []

    def ending(self, numbers: Iterator[int]) -> Ending:
        """What `PlaytestDice` would give for these numbers."""
        ahead = self._start.following[0]
        while type(ahead) is _Roll:
            number = next(numbers)
            if (following := ahead.following[bisect(ahead.bounds, number)]) is None:
                return self._run(chain(ahead.numbers, [number], numbers))
            ahead = following
        return ahead or self._run(numbers)  # type: ignore[return-value]

    def _run(self, numbers: Iterator[int]) -> Ending:
        dice = _GrowingDice(self._start, numbers)
        dice.cache = self._cache
        if (result := dice.run(self._rule, self._inputs)) not in self.results:
            self.results.append(result)
        ending = Ending(self.results.index(result), dice.roll_count, dice.dice_count)
        dice.last.following[dice.answer] = ending
        return ending
