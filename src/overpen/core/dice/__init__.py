"""All that a rule sees of the world: dice to ask, and somewhere to show its working."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any, ClassVar, Generic, TypeVar, TypeVarTuple

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice.statistics import (
    D6,
    Band,
    Best,
    BestAndSuccesses,
    ExplodingDie,
    Hand,
    Pick,
    Statistic,
    Successes,
    SuccessesAndAllOnes,
    SuccessesAndSixes,
    SuccessesAtEach,
    Total,
)
from overpen.core.dice.working import Source, words
from overpen.core.errors import InputError, RuleError

T = TypeVar("T", bound=Hashable)
R = TypeVar("R")
S = TypeVar("S")
Result = TypeVar("Result", bound=Struct)
Args = TypeVarTuple("Args")


class Stage(Generic[R]):
    """The rest of a rule, which a rule may return in place of its result: `function(dice, *args)`.

    Exact dice work a stage out once for each distinct `args`, and do not replay the rule that returned it.
    """

    __slots__ = ("args", "before", "extends_to", "function")

    def __init__(self, function: "Callable[[Dice, *Args], R | Stage[R]]", *args: *Args) -> None:
        self.function: Callable[..., Any] = function
        self.args: tuple[object, ...] = args
        self.before: Stage[Any] | None = None
        self.extends_to: type[Struct] | None = None

    def then(self, function: "Callable[[Dice, R, *Args], S | Stage[S]]", *args: *Args) -> "Stage[S]":
        """This stage, followed by `function(dice, its result, *args)`."""
        following: Stage[S] = Stage(function, *args)  # type: ignore[arg-type]
        following.before = self
        return following

    def adding(
        self, kind: type[Result], function: "Callable[[Dice, R, *Args], Result]", *args: *Args
    ) -> "Stage[Result]":
        """As `then`, where `function` only fills in the fields that `kind` adds to this stage's result.

        At the end of a rule, exact dice leave it out unless one of those fields is asked about.
        """
        following: Stage[Result] = Stage(function, *args)  # type: ignore[arg-type]
        following.before, following.extends_to = self, kind
        return following


def remembered(function: "Callable[[Dice, *Args], R]") -> "Callable[[Dice, *Args], R]":
    """A part of a rule that is always called through `Dice.run`."""

    @wraps(function)
    def run(dice: "Dice", *args: *Args) -> R:
        return dice.run(function, *args)

    return run


def check_limits(name: str, statistic: Statistic[Any]) -> None:
    if statistic.dice > limits.DICE_IN_A_POOL:
        raise InputError(f"The {name} roll has more than {limits.DICE_IN_A_POOL:,} dice.", name)
    if (statistic.target_number() or 0) > limits.TARGET_NUMBER:
        raise InputError(f"The {name} roll's target number is over {limits.TARGET_NUMBER:,}.", name)


def check_roll_count(count: int) -> None:
    if count > limits.ROLLS_IN_AN_ACTION:
        raise RuleError(f"The rule made {limits.ROLLS_IN_AN_ACTION:,} rolls without coming to an end.")


class Dice(ABC):
    """Rolled, typed or exact dice. A rule cannot tell which, and must depend on nothing else that varies."""

    last_roll: object = ""
    """The faces of the latest roll. It is for the working alone: exact dice have no faces."""
    keeps_working: ClassVar[bool] = False
    """Somebody will read the working. If not, a rule need not go to any trouble over it."""

    @abstractmethod
    def _answer(self, name: str, statistic: Statistic[T]) -> T: ...

    def roll(self, name: str, statistic: Statistic[T]) -> T:
        """Make the roll that is called `name`. No dice at all is no roll."""
        if statistic.dice <= 0:
            self.last_roll = "no dice"
            return statistic.read(())
        check_limits(name, statistic)
        return self._answer(name, statistic)

    def successes(self, name: str, pool: int, tn: int, die: ExplodingDie = D6) -> int:
        """How many of a pool of exploding dice reach the target number."""
        return self.roll(name, Successes(pool, die, tn))

    def successes_and_all_ones(
        self, name: str, pool: int, tn: int, die: ExplodingDie = D6
    ) -> tuple[int, bool]:
        return self.roll(name, SuccessesAndAllOnes(pool, die, tn))

    def successes_at(
        self, name: str, pool: int, tns: Iterable[int], die: ExplodingDie = D6
    ) -> dict[int, int]:
        """The successes of one roll at each of several target numbers. With none, there is no roll."""
        if not (numbers := sorted(set(tns))):
            return {}
        check_limits(name, Successes(pool, die, numbers[-1]))
        counts = self.roll(name, SuccessesAtEach(pool, die, numbers[0], tuple(numbers[1:])))
        return dict(zip(numbers, counts, strict=True))

    def best(self, name: str, pool: int, tn: int, cap: int, die: ExplodingDie = D6) -> int:
        """The highest of a pool of exploding dice, up to `cap`; 0 if none reaches the target number."""
        return self.roll(name, Best(pool, die, tn, cap))

    def best_and_successes(
        self, name: str, pool: int, tn: int, cap: int, die: ExplodingDie = D6
    ) -> tuple[int, int]:
        return self.roll(name, BestAndSuccesses(pool, die, tn, cap))

    def cap_for(self, function: "Callable[[Dice, int, *Args], object]", *args: *Args) -> int:
        """A number past which `function(dice, number, *args)` never changes, to cap a best die at."""
        return limits.NUMBER

    def successes_and_sixes(self, name: str, pool: int, tn: int) -> tuple[int, int]:
        """How many plain d6 show `tn` or more, and how many show a six."""
        return self.roll(name, SuccessesAndSixes(pool, tn))

    def success_test(self, name: str, pool: int, tn: int, needed: int) -> tuple[int, int]:
        """`successes_and_sixes`, for a rule that only reports, as `successes`, any more than it needs."""
        return self.successes_and_sixes(name, pool, tn)

    def total(self, name: str, count: int, sides: int = 6) -> int:
        return self.roll(name, Total(count, sides))

    def reaches(self, name: str, count: int, tn: int) -> bool:
        """Whether the sum of plain d6 is `tn` or more."""
        return self.roll(name, Band(count, tuple(total >= tn for total in range(count, 6 * count + 1)), tn))

    def band(self, name: str, count: int, rows: Sequence[T]) -> T:
        """The row that the sum of plain d6 picks; for two dice, `rows` runs from 2 to 12."""
        return self.roll(name, Band(count, tuple(rows)))

    def pick(self, name: str, choices: Mapping[int, T]) -> T:
        """One of some equally likely choices. A player types the number of the one that came up."""
        return self.roll(name, Pick(1, tuple(choices.items())))

    def hand(self, name: str, count: int, sides: int = 6) -> tuple[int, ...]:
        """Every face of some plain dice, highest first."""
        return self.roll(name, Hand(count, sides))

    def run(self, function: "Callable[[Dice, *Args], R | Stage[R]]", *args: *Args) -> R:
        """Call `function(dice, *args)`. Exact dice work it out once for each distinct `args`."""
        return self._finish(function(self, *args))

    def _finish(self, outcome: R | Stage[R]) -> R:
        while isinstance(outcome, Stage):
            earlier = () if outcome.before is None else (self._finish(outcome.before),)
            outcome = outcome.function(self, *earlier, *outcome.args)
        return outcome

    def wants(self, *fields: str) -> bool:
        """Whether any of these result fields is asked about. A rule may skip or forget what is not."""
        return True

    def too_many_outcomes(self) -> None:  # noqa: B027
        """The rule knows that its outcomes cannot all be counted."""

    def heavy_step(self) -> None:  # noqa: B027
        """The rule does something that takes some twenty times as long as a usual stage."""

    def only_carries(self, field: str) -> bool:
        """Whether a field is wanted only as the next attempt's input, where any like value would do."""
        return False

    def note(self, source: Source, template: str, *values: object, depth: int = 0) -> None:  # noqa: B027
        """Add a step to the working. It is put into words later, and only if someone will read it."""

    def house(self, template: str, *values: object, depth: int = 0) -> None:
        self.note(Source.HOUSE, template, *values, depth=depth)

    def book(self, template: str, *values: object, depth: int = 0) -> None:
        self.note(Source.BOOK, template, *values, depth=depth)

    def assumed(self, template: str, *values: object, depth: int = 0) -> None:
        self.note(Source.ASSUMED, template, *values, depth=depth)

    def warn(self, template: str, *values: object) -> None:  # noqa: B027
        """Point out something about the inputs, whatever the dice say. Odds show warnings too."""

    def rolls_for(self, who: str | None) -> None:  # noqa: B027
        """Say whose the next rolls are, where several people make a roll of the same name."""

    def trace(self, event: object) -> None:  # noqa: B027
        """Keep an event beside the result, as data that a diagram can be drawn from."""


class QuietDice(Dice):
    """Dice that want only some result fields, and keep warnings but no working."""

    def __init__(self, fields: Iterable[str]) -> None:
        self._fields = frozenset(fields)
        self._warnings: dict[str, str] = {}

    def wants(self, *fields: str) -> bool:
        return not self._fields.isdisjoint(fields)

    def _ignore(self, *_: object, depth: int = 0) -> None:
        """Nobody reads the working of a hypothetical roll."""

    note = house = book = assumed = _ignore  # type: ignore[assignment]

    def warn(self, template: str, *values: object) -> None:
        # Only the first of each kind: later ones are about states that may never come.
        if template not in self._warnings:
            self._warnings[template] = words(template, values)

    def warnings(self) -> tuple[str, ...]:
        """The warnings given since this was last asked."""
        given, self._warnings = self._warnings, {}
        return tuple(given.values()) if given else ()


class _NoDice(Dice):
    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        raise RuleError(f"The {name} roll cannot be made here: this part of a rule is used without dice.")


NO_DICE: Dice = _NoDice()
"""For using a part of a rule that rolls nothing. They keep no working and no warnings."""
