"""Exact dice: run a rule once for each way that its questions can be answered, and weigh the results."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from math import lcm
from typing import Any, NoReturn, TypeVar

from overpen.core.dice import Args, Dice, R, Stage, check_limits, roll_and_read
from overpen.core.dice.budget import Meter
from overpen.core.dice.quiet import QuietDice
from overpen.core.dice.statistics import Statistic
from overpen.core.errors import RuleError

T = TypeVar("T", bound=Hashable)
Rule = Callable[..., Any]
View = Callable[[Any], Hashable]
Weights = tuple[dict[Any, int], int]
"""A whole-number weight for each outcome, and the total that they are out of."""
Remembered = tuple[Weights, dict[str, str]]
"""What a stage comes to, and the warnings that it gave on the way."""

# Multiplying huge weights takes about the square of their length.
_BITS_IN_A_STEP = 2048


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
        self.advance()

    def advance(self) -> bool:
        for self.answer, weight in self.others:  # noqa: B020
            self.weight = self.weight_before * weight
            return True
        return False


class ExactDice(QuietDice):
    """The odds of `view(result)`, which reads only `fields` and `carried`. Stages are remembered."""

    def __init__(self, fields: Iterable[str], view: View, meter: Meter, carried: Iterable[str] = ()) -> None:
        self._asked_of = frozenset(fields)
        super().__init__(self._asked_of.union(carried))
        self._view = view
        self._meter = meter
        self._rolls: dict[Statistic[Any], Weights] = {}
        self._stages: dict[tuple[View, Rule, tuple[object, ...]], Remembered] = {}
        self._sequels: dict[tuple[View, Rule, tuple[object, ...]], dict[Hashable, Remembered]] = {}
        self._checked: set[Rule] = set()
        self._path: list[_Fork] = []
        self._asked = 0

    def weigh(self, rule: Rule, *args: object) -> Weights:
        return self._recall(self._work_out(rule, args, self._view))

    def only_carries(self, field: str) -> bool:
        return field in self._fields and field not in self._asked_of

    def run(self, function: Callable[[Dice, *Args], R | Stage[R]], *args: *Args) -> R:
        known = self._stages.get((_whole, function, args)) or self._remember(function, args, _whole)
        answers = self._recall(known)
        outcome: R
        if len(answers[0]) == 1:
            (outcome,) = answers[0]
        else:
            outcome = self._choose((function, args), answers)
        return outcome

    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        answer: T = self._choose(statistic, self._rolls.get(statistic) or self._count(statistic))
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
            self._meter.spend()
            path.append(_Fork(question, answers, path[-1] if path else None))
        elif path[asked].question != question:
            _impure()
        return path[asked].answer

    def _remember(self, function: Rule, args: tuple[object, ...], view: View) -> Remembered:
        self._stages[view, function, args] = known = self._work_out(function, args, view)
        return known

    def _work_out(self, function: Rule, args: tuple[object, ...], view: View) -> Remembered:
        outer, self._warnings = self._warnings, {}
        try:
            return self._walk(function, args, view), self._warnings
        finally:
            self._warnings = outer

    def _recall(self, known: Remembered) -> Weights:
        """A stage gives its warnings each time that it is reached, not only when it is worked out."""
        weights, warnings = known
        for template in warnings:
            self._warnings.setdefault(template, warnings[template])
        return weights

    def _walk(self, function: Rule, args: tuple[object, ...], view: View) -> Weights:
        """Replay `function` down every path, turning the last fork first, as an odometer does."""
        outer = self._path, self._asked
        self._path = []
        try:
            outcome = self._replay(function, args)
            if function not in self._checked:
                self._check_purity(function, args, outcome)
            if not self._path:
                return self._follow(outcome, view) if type(outcome) is Stage else ({view(outcome): 1}, 1)
            return self._walk_forks(function, args, view, outcome)
        finally:
            self._path, self._asked = outer

    def _walk_forks(self, function: Rule, args: tuple[object, ...], view: View, outcome: object) -> Weights:
        path = self._path
        by_total: dict[int, dict[Hashable, int]] = defaultdict(lambda: defaultdict(int))
        while True:
            last = path[-1]
            if type(outcome) is Stage:
                weights, total = self._follow(outcome, view)
                _add(by_total[last.total * total], weights, last.weight)
            else:
                by_total[last.total][view(outcome)] += last.weight
            while not path[-1].advance():
                path.pop()
                if not path:
                    return mix([(1, (weights, total)) for total, weights in by_total.items()], 1)
            outcome = self._replay(function, args)

    def _replay(self, function: Rule, args: tuple[object, ...]) -> object:
        self._meter.spend()
        self._asked = 0
        outcome = function(self, *args)
        if self._asked != len(self._path):
            _impure()
        return outcome

    def _check_purity(self, function: Rule, args: tuple[object, ...], outcome: object) -> None:
        """A rule that asks the same questions could still answer differently; try each one twice."""
        self._checked.add(function)
        if _comparable(self._replay(function, args)) != _comparable(outcome):
            _impure()

    def _follow(self, stage: Stage[Any], view: View) -> Weights:
        function, args = stage.function, stage.args
        if function is roll_and_read:
            return self._read_each(view, *args)  # type: ignore[arg-type]
        if stage.before is None:
            return self._recall(
                self._stages.get((view, function, args)) or self._remember(function, args, view)
            )
        earlier, total = self._follow(stage.before, _whole)
        sequels = self._sequels.setdefault((view, function, args), {})
        parts = []
        for outcome, weight in earlier.items():
            if (sequel := sequels.get(outcome)) is None:
                sequel = sequels[outcome] = self._work_out(function, (outcome, *args), view)
            parts.append((weight, self._recall(sequel)))
        return mix(parts, total)

    def _read_each(
        self, view: View, name: str, statistic: Statistic[Any], read: Rule, args: tuple[object, ...]
    ) -> Weights:
        """Weigh `roll_and_read` in one loop over the roll's answers."""
        answers, total = self._rolls.get(statistic) or self._count_checked(name, statistic)
        self._meter.spend(len(answers))
        asked = self._asked
        seen: dict[Hashable, int] = {}
        for answer, weight in answers.items():
            outcome = view(read(self, answer, *args))
            seen[outcome] = seen.get(outcome, 0) + weight
        if self._asked != asked:
            raise RuleError("What reads the roll that ends a stage may not roll again.")
        if read not in self._checked:
            self._checked.add(read)
            if view(read(self, answer, *args)) != outcome:
                _impure()
        return seen, total

    def _count_checked(self, name: str, statistic: Statistic[Any]) -> Weights:
        if statistic.dice <= 0:
            return {statistic.read(()): 1}, 1
        check_limits(name, statistic)
        return self._count(statistic)


def mix(parts: list[tuple[int, Weights]], total: int) -> Weights:
    """One distribution from several, each with its own weight out of `total`."""
    common = lcm(*{part_total for _, (_, part_total) in parts})
    mixed: dict[Hashable, int] = {}
    for share, (weights, part_total) in parts:
        factor = share if part_total == common else share * (common // part_total)
        for outcome, weight in weights.items():
            mixed[outcome] = mixed.get(outcome, 0) + weight * factor
    return mixed, total * common


def _add(into: dict[Hashable, int], weights: dict[Hashable, int], factor: int) -> None:
    for outcome, weight in weights.items():
        into[outcome] += weight * factor


def _comparable(outcome: object) -> object:
    if isinstance(outcome, Stage):
        return outcome.function, outcome.args, _comparable(outcome.before)
    return outcome


def _impure() -> NoReturn:
    raise RuleError(
        "The rule did different things with the same dice, so its odds cannot be counted. "
        "A rule may depend only on its inputs and its dice."
    )
