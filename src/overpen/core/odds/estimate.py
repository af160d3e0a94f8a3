"""Estimates, for questions that are too large to count: roll the same rule many times."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from random import Random
from time import monotonic
from typing import Any, TypeVar

from overpen.core.action import Action
from overpen.core.dice import QuietDice, check_roll_count
from overpen.core.dice.budget import Budget
from overpen.core.dice.statistics import Statistic
from overpen.core.odds.question import Question
from overpen.core.odds.repeat import carries_for

T = TypeVar("T", bound=Hashable)


class SampledDice(QuietDice):
    """Seeded dice that keep no working, and play one question's attempts."""

    def __init__(self, action: Action[Any, Any], question: Question, seed: int, repeated: bool) -> None:
        self._action, self._question = action, question
        self._carries = carries_for(action, question) if repeated else []
        super().__init__([*question.reads, *(carry.result for carry in self._carries)])
        self._random = Random(seed)
        self._rolls = self._heavy_steps = 0

    def heavy_step(self) -> None:
        self._heavy_steps += 1

    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        self._rolls += 1
        check_roll_count(self._rolls)
        return statistic.read(statistic.throw(self._random))

    def attempts(self, inputs: Any) -> Iterator[Hashable]:
        """The question's value after each attempt, without end."""
        while True:
            self._rolls = 0
            result = self.run(self._action.rule, inputs)
            yield self._question.read(result)
            carried = {carry.input: getattr(result, carry.result) for carry in self._carries}
            inputs = self._action.form.changed(inputs, carried)

    def count_trials(self, trial: Callable[[], T], budget: Budget) -> Counter[T]:
        """Count the outcomes of the budget's trials, or of as many as its work and its time allow."""
        deadline = monotonic() + budget.sampling_seconds
        counts: Counter[T] = Counter()
        for _ in range(budget.trials):
            counts[trial()] += 1
            if self._heavy_steps > budget.sampling_heavy_steps or monotonic() > deadline:
                break
        return counts
