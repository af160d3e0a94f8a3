"""The odds of one result field, or of the number of attempts that a goal takes."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from math import sqrt
from typing import Any

from msgspec import Struct

from overpen.core import limits
from overpen.core.odds.question import Question, rank
from overpen.core.values import to_json

Z_95 = 1.959964
_TOO_LONG = 10**limits.FRACTION_DIGITS


def wilson(count: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a chance that came up so many times."""
    share, spread = count / trials, Z_95**2 / trials
    middle = (share + spread / 2) / (1 + spread)
    half = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(min(middle - half, share), 0.0), min(max(middle + half, share), 1.0)


class Odds(Struct, frozen=True, kw_only=True):
    """The chance of each value. For an estimate, the weights are counts of `trials` rolled from `seed`."""

    question: Question
    weights: Mapping[Any, int]
    total: int
    seed: int | None = None
    subject: str = ""
    """What they are the odds of, in words, such as `boxes after 3 attempts`."""
    warnings: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()

    @property
    def of(self) -> str:
        return self.question.path

    @property
    def exact(self) -> bool:
        return self.seed is None

    @property
    def trials(self) -> int | None:
        return None if self.exact else self.total

    @property
    def mean(self) -> Fraction | None:
        """None unless every value is a number."""
        if not all(isinstance(value, int | float | Fraction) for value in self.weights):
            return None
        exact = (
            (Fraction(str(value)) if type(value) is float else value, weight)
            for value, weight in self.weights.items()
        )
        return Fraction(sum(value * weight for value, weight in exact), self.total)

    def values(self) -> list[Any]:
        """What can come up, from least to most."""
        return sorted(self.weights, key=rank)

    def fractions(self) -> dict[Any, Fraction]:
        return {value: Fraction(self.weights[value], self.total) for value in self.values()}

    def chance(self, value: object) -> Fraction:
        return Fraction(self.weights.get(self.question.value(value), 0), self.total)

    def at_least(self, value: object) -> Fraction:
        least = rank(self.question.value(value))
        less = sum(weight for other, weight in self.weights.items() if rank(other) < least)
        return Fraction(self.total - less, self.total)

    def at_most(self, value: object) -> Fraction:
        return 1 - self.at_least(value) + self.chance(value)

    def interval(self, value: object) -> tuple[float, float]:
        """Wilson's 95% interval around an estimated chance."""
        return wilson(self.weights.get(value, 0), self.total)

    def to_json(self, long_fractions: bool = False) -> dict[str, Any]:
        """The odds as `--json`, `batch` and the HTTP API give them."""
        values, mean = self.values(), self.mean
        rows = []
        for value, plain in zip(values, to_json(values), strict=True):
            row = {"value": plain, "p": self.weights[value] / self.total}
            if self.exact:
                row["fraction"] = _fraction(self.weights[value], self.total, long_fractions)
            else:
                row |= {"fraction": None, "interval": list(self.interval(value))}
            rows.append(row)
        return {
            "of": self.of,
            "exact": self.exact,
            **({} if self.exact else {"trials": self.trials, "seed": self.seed}),
            "odds": rows,
            "mean": None if mean is None else float(mean),
            "mean_fraction": _fraction(*mean.as_integer_ratio(), long_fractions)
            if mean is not None and self.exact
            else None,
            "warnings": list(self.warnings),
            "assumptions": list(self.assumptions),
        }


class AttemptCount(Struct, frozen=True):
    """The result that `until` asks about."""

    attempts: int


class Attempts(Odds, frozen=True, kw_only=True):
    """How many attempts a goal takes. Not every number is listed, since there may be no last one."""

    until: str
    never: Fraction
    expected: Fraction | None

    @property
    def mean(self) -> Fraction | None:
        """The mean over all attempts, listed or not; None if the end may never come."""
        return self.expected

    @property
    def tail(self) -> Fraction:
        """The chance of more attempts than are listed, which includes `never`."""
        return 1 - Fraction(sum(self.weights.values()), self.total)

    def to_json(self, long_fractions: bool = False) -> dict[str, Any]:
        more = {"until": self.until, "tail": float(self.tail), "never": float(self.never)}
        return super().to_json(long_fractions) | more


def _fraction(weight: int, total: int, however_long: bool) -> str | None:
    # Reducing a huge fraction is slow, and its factors of 2 alone often show that it will be too long.
    if not however_long and weight and (total & -total) > (weight & -weight) * _TOO_LONG:
        return None
    numerator, denominator = Fraction(weight, total).as_integer_ratio()
    if denominator >= _TOO_LONG and not however_long:
        return None
    # Decimal has none of the limit that Python sets on the digits of an int.
    return str(Decimal(numerator)) if denominator == 1 else f"{Decimal(numerator)}/{Decimal(denominator)}"
