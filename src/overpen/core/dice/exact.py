"""Exact dice: run a rule once for each way that its questions can be answered, and weigh the results."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import cache
from itertools import filterfalse
from typing import Any, NoReturn, TypeVar

from overpen.core import limits
from overpen.core.dice import Args, Dice, QuietDice, R, Stage, check_limits
from overpen.core.dice.budget import Loop, Meter, OverBudget
from overpen.core.dice.statistics import D6, EnoughSuccessesAndSixes, ExplodingDie, Statistic, Successes
from overpen.core.dice.weights import Remembered, Sequels, Weights, add_into, joined
from overpen.core.errors import InputError, RuleError

T = TypeVar("T", bound=Hashable)
Rule = Callable[..., Any]
View = Callable[[Any], Hashable] | None
"""What is kept of an outcome; None for all of it."""

# Multiplying huge weights takes about the square of their length.
_BITS_IN_A_STEP = 2048
_HUGE = 1 << _BITS_IN_A_STEP
_STEPS_IN_A_BATCH = 32
# The built-in rules are tested against rolled dice, and need no second run to show that they are pure.
_TESTED = "overpen.games."
# A function has stopped changing if it is the same for this many numbers running, and at each far one.
_UNCHANGED_RUN = 128
_FAR_NUMBERS = (256, 512, 1024, 2048, 4096, 3 * limits.TARGET_NUMBER)


class _Fork(Loop):
    """A question on the path that is being walked, and the answer that it gets this time."""

    __slots__ = ("answer", "question", "total", "weight", "weight_before")

    def __init__(self, question: object, answers: Weights, previous: "_Fork | None") -> None:
        weights, total = answers
        self.question = question
        self.items, self.rest = weights, iter(weights.items())
        self.weight_before: int = previous.weight if previous else 1
        self.total: int = previous.total * total if previous else total
        self.answer, weight = next(self.rest)
        self.weight: int = self.weight_before * weight


class ExactDice(QuietDice):
    """The odds of `view(result)`, which reads only `fields` and `carried`. Stages are remembered."""

    def __init__(self, fields: Iterable[str], view: View, meter: Meter, carried: Iterable[str] = ()) -> None:
        self._asked_of = frozenset(fields)
        super().__init__(self._asked_of.union(carried))
        self._view = view
        self._meter = meter
        self._rolls: dict[Statistic[Any], Weights] = {}
        self._stages: dict[Hashable, Remembered] = {}
        self._chains: dict[Hashable, Remembered] = {}
        self._sequels: dict[Hashable, Sequels] = {}
        self._rolling: set[Rule] = set()
        self._caps: dict[Hashable, int] = {}
        self._checked: set[Rule] = set()
        self._path: list[_Fork] = []
        self._asked = 0

    def weigh(self, rule: Rule, *args: object) -> Weights:
        known = self._work_out(rule, args, self._view)
        return self._recall(known) if known[1] else known[0]

    def too_many_outcomes(self) -> None:
        raise OverBudget

    def heavy_step(self) -> None:
        self._meter.heavy_step()

    def only_carries(self, field: str) -> bool:
        return field in self._fields and field not in self._asked_of

    def run(self, function: Callable[[Dice, *Args], R | Stage[R]], *args: *Args) -> R:
        question = function, args, None
        if (known := self._stages.get(question)) is None:
            known = self._stages[question] = self._work_out(function, args, None)
        answers = self._recall(known) if known[1] else known[0]
        outcome: R
        if len(answers[0]) == 1:
            (outcome,) = answers[0]
        else:
            outcome = self._choose(question, answers)
        return outcome

    def roll(self, name: str, statistic: Statistic[T]) -> T:
        path, asked = self._path, self._asked
        if asked < len(path) and path[asked].question == statistic:  # Most rolls are replays.
            self._asked = asked + 1
            answer: T = path[asked].answer
            return answer
        return self._answer(name, statistic) if statistic.dice > 0 else statistic.read(())

    def success_test(self, name: str, pool: int, tn: int, needed: int) -> tuple[int, int]:
        """Unless the successes are asked about, the answers grow with the pool and not with its square."""
        if "successes" in self._fields:
            return self.successes_and_sixes(name, pool, tn)
        return self.roll(name, EnoughSuccessesAndSixes(pool, tn, needed))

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
        (weights, total), _ = self._work_out(function, args, None)
        return {outcome: Fraction(weight, total) for outcome, weight in weights.items()}

    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        answer: T = self._choose(statistic, self._ways(name, statistic))
        return answer

    def _ways(self, name: str, statistic: Statistic[Any]) -> Weights:
        """The weights of a roll. Every roll comes through here."""
        if counted := self._rolls.get(statistic):
            return counted
        check_limits(name, statistic)
        weights: dict[Hashable, int] = {}
        steps = 0
        for answer, weight in statistic.ways():
            if weight:
                weights[answer] = weights.get(answer, 0) + weight
            if (steps := steps + 1) == _STEPS_IN_A_BATCH or weight > _HUGE:
                self._meter.spend(steps + (weight.bit_length() // _BITS_IN_A_STEP) ** 2)
                steps = 0
        self._meter.spend(steps)
        counted = self._rolls[statistic] = weights, sum(weights.values())
        return counted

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
        self._warn_again(known[1])
        return known[0]

    def _warn_again(self, warnings: dict[str, str]) -> None:
        """A stage gives its warnings each time that it is reached, not only when it is worked out."""
        for template, text in warnings.items():
            self._warnings.setdefault(template, text)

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
            if type(outcome) is Stage:
                return self._follow(outcome, view), self._warnings
            return ({view(outcome) if view else outcome: 1}, 1), self._warnings
        finally:
            self._path, self._asked, self._warnings = outer

    def _walk(self, function: Rule, args: tuple[object, ...], view: View, outcome: object) -> Weights:
        """Replay `function` down every other path, turning the last fork first, as an odometer does."""
        path, arguments, replays = self._path, (self, *args), 0
        by_total: dict[int, dict[Hashable, int]] = defaultdict(dict)
        self._meter.loops.append(path)
        try:
            while True:
                last = path[-1]
                if type(outcome) is Stage:
                    weights, total = self._follow(outcome, view)
                    add_into(by_total[last.total * total], weights, last.weight)
                else:
                    weights, seen = by_total[last.total], view(outcome) if view else outcome
                    weights[seen] = weights.get(seen, 0) + last.weight
                while (turned := next(last.rest, None)) is None:
                    path.pop()
                    if not path:
                        self._meter.spend(replays)
                        return joined(by_total)
                    last = path[-1]
                if (replays := replays + 1) == _STEPS_IN_A_BATCH:
                    self._meter.spend(replays)
                    replays = 0
                last.answer, last.weight = turned[0], last.weight_before * turned[1]
                self._asked = 0
                outcome = function(*arguments)
                if self._asked != len(path):
                    _impure()
        finally:
            self._meter.loops.pop()

    def _check_purity(self, function: Rule, args: tuple[object, ...], outcome: object) -> None:
        """A rule that asks the same questions could still answer differently; try each one twice."""
        self._checked.add(function)
        if (getattr(function, "__module__", None) or "").startswith(_TESTED):
            return
        questions, self._asked = len(self._path), 0
        if _comparable(function(self, *args)) != _comparable(outcome) or self._asked != questions:
            _impure()

    def _follow(self, stage: Stage[Any], view: View) -> Weights:
        while view and stage.before and (kind := stage.extends_to) and self._fields.isdisjoint(_added(kind)):
            stage = stage.before
        before, function, args = stage.before, stage.function, stage.args
        if before is None:
            key = function, args, view
            if (known := self._stages.get(key)) is None:
                known = self._stages[key] = self._work_out(function, args, view)
            return self._recall(known) if known[1] else known[0]
        if before.function is Dice.successes and before.before is None:
            roll: Any = before.args
            earlier = self._rolled(*roll)
            return self._map(earlier, function, args, view) or self._after(earlier, function, args, view)
        return self._after(self._start_of_chain(before), function, args, view)

    def _start_of_chain(self, stage: Stage[Any]) -> Weights:
        """The whole of a chain seldom comes again, but its start does, and so is remembered."""
        if stage.before is None:
            return self._follow(stage, None)
        key = _comparable(stage)
        if (known := self._chains.get(key)) is None:
            outer, self._warnings = self._warnings, {}
            try:
                known = self._chains[key] = self._follow(stage, None), self._warnings
            finally:
                self._warnings = outer
        return self._recall(known) if known[1] else known[0]

    def _rolled(self, name: str, pool: int, tn: int, die: ExplodingDie = D6) -> Weights:
        """A stage that is only a roll has that roll's weights, with no replay."""
        return self._ways(name, Successes(pool, die, tn)) if pool > 0 else ({0: 1}, 1)

    def _after(self, earlier: Weights, function: Rule, args: tuple[object, ...], view: View) -> Weights:
        """The weights of `function` after each of some outcomes."""
        if (sequels := self._sequels.get((function, args, view))) is None:
            sequels = self._sequels[function, args, view] = Sequels()
            if mapped := self._map(earlier, function, args, view):
                return mapped
        for outcome in filterfalse(sequels.rows.__contains__, earlier[0]):
            sequels.add(outcome, self._work_out(function, (outcome, *args), view))
        if sequels.warnings:
            for outcome in earlier[0]:
                self._warn_again(sequels.warnings.get(outcome, {}))
        return sequels.mixed(earlier)

    def _map(self, earlier: Weights, function: Rule, args: tuple[object, ...], view: View) -> Weights | None:
        """The weights of a stage that rolls nothing, in one loop; None if it turns out to roll."""
        if function in self._rolling:
            return None
        outer = self._path, self._asked
        path = self._path = []
        self._asked = 0
        try:
            self._meter.spend(len(earlier[0]))
            weights: dict[Hashable, int] = {}
            for before, weight in earlier[0].items():
                outcome = function(self, before, *args)
                if path or type(outcome) is Stage:
                    self._rolling.add(function)
                    return None
                seen = view(outcome) if view else outcome
                weights[seen] = weights.get(seen, 0) + weight
            if function not in self._checked:
                self._check_purity(function, (before, *args), outcome)
            return weights, earlier[1]
        finally:
            self._path, self._asked = outer


def _comparable(outcome: Any) -> Any:
    if type(outcome) is Stage:
        return outcome.function, outcome.args, outcome.before and _comparable(outcome.before)
    return outcome


@cache
def _added(kind: Any) -> frozenset[str]:
    return frozenset(kind.__struct_fields__).difference(kind.__base__.__struct_fields__)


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
