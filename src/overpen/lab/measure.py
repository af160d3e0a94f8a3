"""The one figure by which the cells of a comparison are ranked and drawn."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Literal

from msgspec import Struct

from overpen.core.odds.question import Goal, rank
from overpen.core.odds.result import Attempts, Odds
from overpen.core.report import label, percent, shown


class Measure(Struct, frozen=True):
    """A chance, a mean, or (where no dice decide, and the values are not numbers) a place on a `scale`."""

    kind: Literal["chance", "mean", "place"]
    label: str
    of: Callable[[Odds], Fraction | None]
    scale: tuple[Any, ...] = ()
    goal: Goal | None = None

    def text(self, score: float | None) -> str:
        if score is None:
            return "-"
        if self.kind == "place":
            return shown(self.scale[int(score)])
        return percent(score) if self.kind == "chance" else f"{score:,.3f}".rstrip("0").rstrip(".")


def chance_of(goal: Goal) -> Measure:
    def chance(odds: Odds) -> Fraction:
        met = Fraction(sum(weight for value, weight in odds.weights.items() if goal.met(value)), odds.total)
        return met + odds.tail if isinstance(odds, Attempts) and goal.sign == ">=" else met

    subject = goal.question.path if goal.value is True else goal
    return Measure("chance", f"Chance of {subject}".replace("_", " "), chance, goal=goal)


def usual_measure(all_odds: Sequence[Odds], name: str) -> Measure:
    """The mean of a number; else the value itself, if it is certain; else the highest value's chance."""
    question = all_odds[0].question
    values = sorted({value for odds in all_odds for value in odds.weights}, key=rank)
    certain = all(len(odds.weights) == 1 and not isinstance(odds, Attempts) for odds in all_odds)
    if question.kind is bool:
        return chance_of(Goal(question, "=", True))
    if all(isinstance(value, int | float | Fraction) for value in values):
        return Measure("mean", label(name) if certain else f"Mean {name}", lambda odds: odds.mean)
    if certain:
        places = {value: Fraction(place) for place, value in enumerate(values)}
        return Measure("place", label(name), lambda odds: places[next(iter(odds.weights))], tuple(values))
    return chance_of(Goal(question, "=", values[-1]))
