"""The dice of a playtest. One random number answers a whole roll, and a higher number gives a higher answer.

Each piece has numbers of its own in each turn. So the same fight under two rule sets meets the same luck
even after the two have parted ways, and the difference between them is known better than either figure.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate, chain, count, islice, repeat
from random import Random
from struct import Struct
from typing import Any, Self, TypeVar, cast

from overpen.core.dice import Args, Dice, R, Stage, check_roll_count
from overpen.core.dice.budget import Budget, Meter, OverBudget
from overpen.core.dice.exact import ExactDice
from overpen.core.dice.statistics import Statistic
from overpen.core.fight import TurnDice

T = TypeVar("T", bound=Hashable)

NUMBERS = 2**32
_sixteen_numbers = Struct("<16I").unpack
_MOST_ANSWERS = 2000
_HIGHEST_ROLL = 120
"""No random number under NUMBERS is rare enough to make an exploding die beat its target by so much."""
# Steps alone limit the counting, so that a slow machine plays the same fight.
_BUDGET = Budget(steps=20_000, seconds=3600)
_TRIALS = 200
"""For an estimate, when exact odds would outgrow the budget."""


def luck(key: str) -> Iterator[int]:
    """Endless numbers under NUMBERS that follow from the key. Seeding a `Random` costs five times as much."""
    return chain.from_iterable(map(_block, repeat(key), count()))


def _block(key: str, number: int) -> tuple[int, ...]:
    return _sixteen_numbers(blake2b(f"{key} {number}".encode()).digest())


@lru_cache(maxsize=4096)
def answers_of(statistic: Statistic[Any]) -> tuple[list[int], list[Any]]:
    """The answers of a roll, after the upper bound of the numbers that give each. Empty if too many."""
    ways = list(islice(statistic.ways(), _MOST_ANSWERS + 1))
    if len(ways) > _MOST_ANSWERS:
        return [], []
    totals = list(accumulate(weight for _, weight in ways))
    return [total * NUMBERS // totals[-1] for total in totals], [answer for answer, _ in ways]


def answer_to(statistic: Statistic[T], number: int) -> T:
    bounds, answers = answers_of(statistic)
    answer: T = answers[bisect(bounds, number)] if bounds else statistic.read(statistic.throw(Random(number)))
    return answer


class PlaytestDice(TurnDice):
    """Dice with no faces and no working, which count the rolls and the dice that people would have made."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._luck: dict[str, Iterator[int]] = {}
        self._turn, self._whose = 0, ""
        self.roll_count = self.dice_count = self._rolls_before = 0
        self.cache: dict[Hashable, object] | None = None
        """For the results of the parts of rules that roll nothing, where the same ones often recur."""

    def start_turn(self, turn: int) -> None:
        self._turn, self._luck = turn, {}

    def luck_of(self, who: str) -> Iterator[int]:
        if who not in self._luck:
            self._luck[who] = luck(f"{self._key} {self._turn} {who}")
        return self._luck[who]

    def for_move(self, actor: str) -> Self:
        """All the rolls of a move come from its actor's numbers, the target's too."""
        self._whose, self._rolls_before = actor, self.roll_count
        return super().of("")

    def of(self, who: str, purpose: str = "") -> Self:
        self._whose, self._rolls_before = f"{who} {purpose}" if purpose else who, self.roll_count
        return super().of(who, purpose)

    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        self.roll_count += 1
        self.dice_count += statistic.dice
        check_roll_count(self.roll_count - self._rolls_before)
        return self._look_up(name, statistic, next(self.luck_of(self._whose)))

    def _look_up(self, name: str, statistic: Statistic[T], number: int) -> T:
        return answer_to(statistic, number)

    def cap_for(self, function: Callable[..., Hashable], *args: object) -> int:
        return _HIGHEST_ROLL

    def run(self, function: Callable[[Dice, *Args], R | Stage[R]], *args: *Args) -> R:
        if self.cache is None:
            return super().run(function, *args)
        if (function, args) in self.cache:
            return cast("R", self.cache[function, args])
        before, outcome = self.roll_count, super().run(function, *args)
        if self.roll_count == before:
            self.cache[function, args] = outcome
        return outcome

    def _ignore(self, *_: object, depth: int = 0) -> None:
        """Nobody reads the working of ten thousand fights."""

    house = book = assumed = _ignore  # type: ignore[assignment]


class RecordedDice(PlaytestDice):
    """The same dice, with faces found for each answer, so that a table can play the fight again."""

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self._faces: dict[str, list[Any]] = {}

    def _look_up(self, name: str, statistic: Statistic[T], number: int) -> T:
        answer, random = answer_to(statistic, number), Random(number)
        while statistic.read(faces := statistic.throw(random)) != answer:
            pass
        self._faces.setdefault(self._called(name), []).append(faces)
        return answer

    def faces(self) -> dict[str, list[Any]]:
        """Each roll since this was last asked, as a request types it."""
        faces, self._faces = self._faces, {}
        return faces


def chances(
    rule: Callable[..., Any], inputs: object, fields: Iterable[str], view: Callable[[Any], T]
) -> tuple[dict[T, float], bool]:
    """The chance of each `view` of some fields of a rule's result, and whether that is exact."""
    try:
        weights, total = ExactDice(fields, view, Meter(_BUDGET)).weigh(rule, inputs)
    except OverBudget:
        dice = PlaytestDice("")
        counts = Counter(view(dice.for_move("").run(rule, inputs)) for _ in range(_TRIALS))
        return {seen: times / _TRIALS for seen, times in counts.items()}, False
    return {seen: weight / total for seen, weight in weights.items()}, True
