"""Choices that are made part of the way through an action, with their odds given the dice so far."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from msgspec import Struct

from overpen.core import limits
from overpen.core.action import Action, Choice
from overpen.core.dice.budget import Budget, Meter, OverBudget
from overpen.core.dice.exact import ExactDice
from overpen.core.dice.rolled import Roll
from overpen.core.dice.statistics import Statistic
from overpen.core.dice.weights import Weights
from overpen.core.errors import InputError
from overpen.core.odds.question import Question, question
from overpen.core.odds.result import Odds
from overpen.core.report import shown


class Offer(Struct, frozen=True):
    """An input that can still be given, and the odds with each number of dice from 0."""

    input: str
    odds: tuple[Odds, ...]

    @property
    def pool(self) -> str:
        """What a player would call it: `resist_pools.Guard` is a `resist pool`."""
        name, _, row = self.input.partition(".")
        return (name.removesuffix("s") if row else name).replace("_", " ")

    def lines(self) -> list[str]:
        """For each number of dice, its odds in a few words."""
        return [
            ", ".join(
                f"{shown(value)} {float(chance):.0%}"
                for value, chance in odds.fractions().items()
                if chance >= 0.005
            )
            for odds in self.odds
        ]

    def to_json(self) -> dict[str, Any]:
        options = [{"value": dice, "odds": odds.to_json()["odds"]} for dice, odds in enumerate(self.odds)]
        return {"input": self.input, "of": self.odds[0].of, "options": options}


class _DiceAfter(ExactDice):
    """Exact dice for the rolls that are still to come."""

    def __init__(self, asked: Question, made: Iterable[Roll]) -> None:
        super().__init__(asked.reads, asked.read, Meter(Budget(seconds=limits.WEB_LIVE_SECONDS)))
        self._made = {roll.name: roll.faces for roll in made}

    def _ways(self, name: str, statistic: Statistic[Any]) -> Weights:
        if name in self._made:
            return {statistic.read(self._made[name]): 1}, 1
        return super()._ways(name, statistic)


def _question(action: Action[Any, Any], choice: Choice) -> Question:
    def read(result: Any) -> Any:
        return reduce(
            lambda it, step: it[step] if isinstance(it, Mapping) else getattr(it, step), choice.of, result
        )

    usual = question(action.result, action.question)
    return (
        Question(".".join(choice.of), choice.of[0], usual.kind, read, *choice.of[1:2]) if choice.of else usual
    )


def offers(
    action: Action[Any, Any],
    choices: Iterable[Choice],
    made: Sequence[Roll],
    inputs_with: Callable[[str, int], Any],
) -> Iterator[Offer]:
    """`inputs_with(name, dice)` refuses more dice than there are to spend, which ends that offer."""
    for choice in choices:
        asked, odds = _question(action, choice), []
        dice = _DiceAfter(asked, made)
        with suppress(InputError, OverBudget):
            for count in range(limits.DICE_OFFERED + 1):
                weights, total = dice.weigh(action.rule, inputs_with(choice.input, count))
                odds.append(Odds(question=asked, weights=weights, total=total))
        if odds[1:]:
            yield Offer(choice.input, tuple(odds))
