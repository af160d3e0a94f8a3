"""A rule with fixed inputs, which is run only when its dice fall as they have not fallen before."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

from overpen.core.dice import Dice, check_roll_count
from overpen.core.dice.statistics import Statistic
from overpen.tactics.dice import DrawnDice, answering

T = TypeVar("T", bound=Hashable)


class _Branch:
    """The rule after some answers. It makes another roll, or has its result, or has not been run so far."""

    __slots__ = ("answer_to", "answers", "dice", "next", "result")

    def __init__(self, answers: tuple[Hashable, ...], dice: int) -> None:
        self.answers, self.dice = answers, dice
        self.answer_to: Callable[[int], Hashable] | None = None
        self.next: dict[Hashable, _Branch] = {}
        self.result: Hashable = None


class _Branching(Dice):
    """Gives the answers that are known, then draws the rest, and leaves a branch for each."""

    def __init__(self, root: _Branch, known: tuple[Hashable, ...], numbers: Iterator[int]) -> None:
        self.branch, self._known, self._numbers = root, known, numbers

    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        here, made = self.branch, len(self.branch.answers)
        check_roll_count(made + 1)
        here.answer_to = here.answer_to or answering(statistic)
        answer: Any = self._known[made] if made < len(self._known) else here.answer_to(next(self._numbers))
        if answer not in here.next:
            here.next[answer] = _Branch((*here.answers, answer), here.dice + statistic.dice)
        self.branch = here.next[answer]
        return answer  # type: ignore[no-any-return]


class Replays:
    def __init__(self, rule: Callable[..., Any], inputs: object) -> None:
        self._rule, self._inputs = rule, inputs
        self._root = _Branch((), 0)

    def result(self, numbers: Iterator[int], counter: DrawnDice) -> Hashable:
        """What `DrawnDice` would give for these numbers. The rolls and the dice are added to `counter`."""
        branch = self._root
        while branch.answer_to:
            answer = branch.answer_to(next(numbers))
            if answer not in branch.next:
                branch = self._run((*branch.answers, answer), numbers)
                break
            branch = branch.next[answer]
        if branch.result is None:
            branch = self._run((), numbers)
        counter.roll_count += len(branch.answers)
        counter.dice_count += branch.dice
        return branch.result

    def _run(self, known: tuple[Hashable, ...], numbers: Iterator[int]) -> _Branch:
        dice = _Branching(self._root, known, numbers)
        result = dice.run(self._rule, self._inputs)
        dice.branch.result = result
        return dice.branch
