"""Exact dice: run a rule once for each way that its questions can be answered, and weigh the results."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import cache
from math import lcm
from operator import mul
from typing import Any, NoReturn, TypeVar

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.dice import Args, Dice, R, Stage, Tally, check_limits
from overpen.core.dice.budget import Meter, OverBudget
from overpen.core.dice.quiet import QuietDice
from overpen.core.dice.statistics import D6, ExplodingDie, Statistic, Successes
from overpen.core.errors import InputError, RuleError

T = TypeVar("T", bound=Hashable)
Rule = Callable[..., Any]
View = Callable[[Any], Hashable]
Weights = tuple[dict[Any, int], int]
"""A whole-number weight for each outcome, and the total that they are out of."""
Remembered = tuple[Weights, dict[str, str]]
"""What a stage comes to, and the warnings that it gave on the way."""

# Multiplying huge weights takes about the square of their length.
_BITS_IN_A_STEP = 2048
_REPLAYS_IN_A_BATCH = 32
_ROWS_IN_A_TABLE = 12
# The built-in rules are tested against rolled dice, and need no second run to show that they are pure.
_TESTED = "overpen.games."
# A function has stopped changing if it is the same for this many numbers running, and at each far one.
_UNCHANGED_RUN = 128
_FAR_NUMBERS = (256, 512, 1024, 2048, 4096, 3 * limits.TARGET_NUMBER)


def _whole(outcome: Hashable) -> Hashable:
    return outcome


class _Fork:
    """A question on the path that is being walked, and the answer that it gets this time."""

    __slots__ = ("answer", "others", "question", "total", "weight", "weight_before")

    def __init__(self, question: object, answers: Weights, previous: "_Fork | None") -> None:
        weights, total = answers
        self.question = question
        self.others = iter(weights.items())
        self.weight_before: int = previous.weight if previous else 1
        self.total: int = previous.total * total if previous else total
        self.answer, weight = next(self.others)
        self.weight: int = self.weight_before * weight


class _Table:
    """The weights that follow each of some outcomes, in rows, which are quicker to sum than dicts."""

    def __init__(self, parts: list[Weights], outcomes: Iterable[Hashable]) -> None:
        self._total = lcm(*[total for _, total in parts])
        self._rows = [
            (outcome, [weights.get(outcome, 0) * (self._total // total) for weights, total in parts])
            for outcome in outcomes
        ]

    def mixed(self, shares: list[int], total: int) -> Weights:
        return {outcome: sum(map(mul, shares, row)) for outcome, row in self._rows}, total * self._total


class _Sequels:
    """What one stage comes to after each earlier outcome. Outcomes that come together twice get a table."""

    def __init__(self) -> None:
        self.after: dict[Hashable, Remembered] = {}
        self.tables: dict[tuple[Hashable, ...], _Table | None] = {}


class ExactDice(QuietDice):
    """The odds of `view(result)`, which reads only `fields` and `carried`. Stages are remembered."""

    def __init__(self, fields: Iterable[str], view: View, meter: Meter, carried: Iterable[str] = ()) -> None:
        self._asked_of = frozenset(fields)
        super().__init__(self._asked_of.union(carried))
        self._view = view
        self._view_between_stages = _forgetting(self._fields)
        self._meter = meter
        self._rolls: dict[Statistic[Any], Weights] = {}
        self._stages: dict[Hashable, Remembered] = {}
        self._sequels: dict[Hashable, _Sequels] = {}
        self._rolling: set[Rule] = set()
        self._caps: dict[Hashable, int] = {}
        self._checked: set[Rule] = set()
        self._path: list[_Fork] = []
        self._asked = 0

    def weigh(self, rule: Rule, *args: object) -> Weights:
        return self._recall(self._work_out(rule, args, self._view))

    def too_many_outcomes(self) -> None:
        raise OverBudget

    def only_carries(self, field: str) -> bool:
        return field in self._fields and field not in self._asked_of

    def run(self, function: Callable[[Dice, *Args], R | Stage[R]], *args: *Args) -> R:
        question = function, args
        if (known := self._stages.get(question)) is None:
            known = self._stages[question] = self._work_out(function, args, _whole)
        answers = self._recall(known) if known[1] else known[0]
        outcome: R
        if len(answers[0]) == 1:
            (outcome,) = answers[0]
        else:
            outcome = self._choose(question, answers)
        return outcome

    def roll(self, name: str, statistic: Statistic[T]) -> T:
        # Most rolls were checked and counted when they were first made.
        path, asked = self._path, self._asked
        answer: T
        if asked < len(path) and path[asked].question == statistic:
            self._asked = asked + 1
            answer = path[asked].answer
        elif answers := self._rolls.get(statistic):
            answer = self._choose(statistic, answers)
        else:
            answer = super().roll(name, statistic)
        return answer

    def cap_for(self, function: Callable[[Dice, int, *Args], object], *args: *Args) -> int:
        """It is found by trying numbers. If there is none, the outcomes are endless and cannot be counted."""
        if (function, args) not in self._caps:
            try:
                self._caps[function, args] = _last_change(
                    lambda number: self._chances(function, number, *args)
                )
            except InputError:  # Some high number asked for more dice than a roll may have.
                raise OverBudget from None
        return self._caps[function, args]

    def _chances(self, function: Rule, *args: object) -> dict[Hashable, Fraction]:
        (weights, total), _ = self._work_out(function, args, _whole)
        return {outcome: Fraction(weight, total) for outcome, weight in weights.items()}

    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        answer: T = self._choose(statistic, self._count(statistic))
        return answer

    def _count(self, statistic: Statistic[Any]) -> Weights:
        weights: dict[Hashable, int] = {}
        for answer, weight in statistic.ways():
            self._meter.spend(1 + (weight.bit_length() // _BITS_IN_A_STEP) ** 2)
            if weight:
                weights[answer] = weights.get(answer, 0) + weight
        self._rolls[statistic] = weights, sum(weights.values())
        return self._rolls[statistic]

    def _choose(self, question: object, answers: Weights) -> Any:
        path, asked = self._path, self._asked
        self._asked = asked + 1
        if asked == len(path):
            if asked > limits.ROLLS_IN_AN_ACTION:  # A run that never ends never comes to the meter.
                raise OverBudget
            path.append(_Fork(question, answers, path[-1] if path else None))
        elif path[asked].question != question:
            _impure()
        return path[asked].answer

    def _recall(self, known: Remembered) -> Weights:
        """A stage gives its warnings each time that it is reached, not only when it is worked out."""
        weights, warnings = known
        for template in warnings:
            self._warnings.setdefault(template, warnings[template])
        return weights

    def _work_out(self, function: Rule, args: tuple[object, ...], view: View) -> Remembered:
        outer = self._path, self._asked, self._warnings
        self._path, self._asked, self._warnings = [], 0, {}
        try:
            self._meter.spend()
            outcome = function(self, *args)
            if function not in self._checked:
                self._check_purity(function, args, outcome)
            if self._path:
                return self._walk(function, args, view, outcome), self._warnings
            weights = self._follow(outcome, view) if type(outcome) is Stage else ({view(outcome): 1}, 1)
            return weights, self._warnings
        finally:
            self._path, self._asked, self._warnings = outer

    def _walk(self, function: Rule, args: tuple[object, ...], view: View, outcome: object) -> Weights:
        """Replay `function` down every other path, turning the last fork first, as an odometer does."""
        path, arguments, replays = self._path, (self, *args), 0
        by_total: dict[int, dict[Hashable, int]] = defaultdict(dict)
        while True:
            last = path[-1]
            if type(outcome) is Stage:
                weights, total = self._follow(outcome, view)
                _add(by_total[last.total * total], weights, last.weight)
            else:
                weights, seen = by_total[last.total], view(outcome)
                weights[seen] = weights.get(seen, 0) + last.weight
            while (turned := next(last.others, None)) is None:
                path.pop()
                if not path:
                    self._meter.spend(replays)
                    return _joined(by_total)
                last = path[-1]
            if (replays := replays + 1) == _REPLAYS_IN_A_BATCH:
                self._meter.spend(replays)
                replays = 0
            last.answer, last.weight = turned[0], last.weight_before * turned[1]
            self._asked = 0
            outcome = function(*arguments)
            if self._asked != len(path):
                _impure()

    def _check_purity(self, function: Rule, args: tuple[object, ...], outcome: object) -> None:
        """A rule that asks the same questions could still answer differently; try each one twice."""
        self._checked.add(function)
        if (getattr(function, "__module__", None) or "").startswith(_TESTED):
            return
        questions, self._asked = len(self._path), 0
        if _comparable(function(self, *args)) != _comparable(outcome) or self._asked != questions:
            _impure()

    def _follow(self, stage: Stage[Any], view: View) -> Weights:
        while stage.extends_to and stage.before and view is self._view:
            if not self._fields.isdisjoint(_new_fields(stage.extends_to)):
                break
            stage = stage.before
        if stage.function is Dice.successes and not stage.before and view is not self._view:
            roll: Any = stage.args
            return self._rolled(*roll)
        if stage.before and view is self._view:  # The whole of a rule's chain seldom comes again.
            return self._chain(stage.before, stage.function, stage.args, view)
        key = view, _comparable(stage)
        if (known := self._stages.get(key)) is None:
            if stage.before:
                outer, self._warnings = self._warnings, {}
                try:
                    known = self._chain(stage.before, stage.function, stage.args, view), self._warnings
                finally:
                    self._warnings = outer
            else:
                known = self._work_out(stage.function, stage.args, view)
            self._stages[key] = known
        return self._recall(known) if known[1] else known[0]

    def _rolled(self, name: str, pool: int, tn: int, die: ExplodingDie = D6) -> Weights:
        """A stage that is only a roll has that roll's weights, with no replay."""
        if pool <= 0:
            return {0: 1}, 1
        if (weights := self._rolls.get(statistic := Successes(pool, die, tn))) is None:
            check_limits(name, statistic)
        return weights or self._count(statistic)

    def _chain(self, before: Stage[Any], function: Rule, args: tuple[object, ...], view: View) -> Weights:
        """The weights of `function` after `before`."""
        earlier, total = self._follow(before, self._view_between_stages)
        if (sequels := self._sequels.get((view, function, args))) is None:
            sequels = self._sequels[view, function, args] = _Sequels()
            if function not in self._rolling and (weights := self._map(earlier, function, args, view)):
                return weights, total
        outcomes = tuple(earlier)
        if (table := sequels.tables.get(outcomes)) is not None:
            return table.mixed(list(earlier.values()), total)
        parts, warned = [], False
        for outcome in outcomes:
            if (known := sequels.after.get(outcome)) is None:
                known = sequels.after[outcome] = self._work_out(function, (outcome, *args), view)
            parts.append(self._recall(known) if known[1] else known[0])
            warned = warned or bool(known[1])
        mixed = mix(list(zip(earlier.values(), parts, strict=True)), total)
        if len(mixed[0]) <= _ROWS_IN_A_TABLE and not warned:
            sequels.tables[outcomes] = _Table(parts, mixed[0]) if outcomes in sequels.tables else None
        return mixed

    def _map(
        self, earlier: dict[Any, int], function: Rule, args: tuple[object, ...], view: View
    ) -> dict[Hashable, int] | None:
        """The weights of a stage that rolls nothing, in one loop; None if it turns out to roll."""
        outer = self._path, self._asked
        path = self._path = []
        self._asked = 0
        try:
            self._meter.spend(len(earlier))
            weights: dict[Hashable, int] = {}
            for before, weight in earlier.items():
                outcome = function(self, before, *args)
                if path or type(outcome) is Stage:
                    self._rolling.add(function)
                    return None
                seen = view(outcome)
                weights[seen] = weights.get(seen, 0) + weight
            if function not in self._checked:
                self._check_purity(function, (before, *args), outcome)
            return weights
        finally:
            self._path, self._asked = outer


def mix(parts: list[tuple[int, Weights]], total: int) -> Weights:
    """One distribution from several, each with its own weight out of `total`."""
    common = lcm(*{part_total for _, (_, part_total) in parts})
    mixed: dict[Hashable, int] = {}
    for share, (weights, part_total) in parts:
        factor = share if part_total == common else share * (common // part_total)
        for outcome, weight in weights.items():
            mixed[outcome] = mixed.get(outcome, 0) + weight * factor
    return mixed, total * common


def _joined(by_total: dict[int, dict[Hashable, int]]) -> Weights:
    if len(by_total) == 1:
        total, weights = by_total.popitem()
        return weights, total
    return mix([(1, (weights, total)) for total, weights in by_total.items()], 1)


def _add(into: dict[Hashable, int], weights: dict[Hashable, int], factor: int) -> None:
    for outcome, weight in weights.items():
        into[outcome] = into.get(outcome, 0) + weight * factor


def _comparable(outcome: Any) -> Any:
    if type(outcome) is Stage:
        return outcome.function, outcome.args, outcome.before and _comparable(outcome.before)
    return outcome


@cache
def _new_fields(kind: Any) -> frozenset[str]:
    return frozenset(kind.__struct_fields__).difference(kind.__base__.__struct_fields__)


def _forgetting(asked: frozenset[str]) -> View:
    """A view in which tallies that differ only in what nobody asked about are the same."""
    blanks: dict[type[Tally], dict[str, object]] = {}

    def view(outcome: Hashable) -> Hashable:
        if not isinstance(outcome, Tally):
            return outcome
        if (kind := type(outcome)) not in blanks:
            blanks[kind] = {name: getattr(kind(), name) for name in kind.only_reported if name not in asked}
        return replace(outcome, **blanks[kind])

    return view


def _last_change(chances: Callable[[int], dict[Hashable, Fraction]]) -> int:
    changed_at, last = 0, chances(0)
    for number in range(1, _FAR_NUMBERS[-1]):
        if (now := chances(number)) != last:
            changed_at, last = number, now
            # Rolls grow with the number and are dear, so a function that rolls is given up on sooner.
            if number > (_UNCHANGED_RUN if len(now) > 1 else limits.TARGET_NUMBER):
                break
        elif number == changed_at + _UNCHANGED_RUN and all(
            chances(far) == last for far in _FAR_NUMBERS if far > number
        ):
            return changed_at
    raise OverBudget


def _impure() -> NoReturn:
    raise RuleError(
        "The rule did different things with the same dice, so its odds cannot be counted. "
        "A rule may depend only on its inputs and its dice."
    )
