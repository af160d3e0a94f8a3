"""Adding fights up, and the 95% intervals that the sums support.

Every figure of a fight is a whole number, so sums are exact, whoever adds them and in whatever order.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement, starmap
from math import inf, sqrt
from operator import add, mul
from typing import Any, Self

from msgspec import Struct

from overpen.core.odds.result import Z_95, wilson

# Wilson's interval is too sure of an event that was seen only once, twice or three times. These are the
# Poisson bounds that Brown, Cai and DasGupta (2001) put in its place.
_FEWEST_EXPECTED = {1: 0.0513, 2: 0.3554, 3: 0.8177}


class Estimate(Struct, frozen=True):
    """A mean, and its 95% interval."""

    mean: float
    low: float
    high: float

    @property
    def differs(self) -> bool:
        """Whether the interval excludes 0."""
        return not self.low <= 0 <= self.high

    def to_json(self) -> dict[str, Any]:
        return {"mean": self.mean, "interval": [self.low, self.high]}


class Sums(Struct, frozen=True, array_like=True):
    """The totals of some columns of figures, and of the product of each two of them."""

    fights: int
    totals: tuple[int, ...]
    products: tuple[int, ...]

    @classmethod
    def of(cls, *columns: Sequence[int]) -> Self:
        """Each column has one number for each of the same fights."""
        products = (sum(map(mul, *pair)) for pair in combinations_with_replacement(columns, 2))
        return cls(len(columns[0]), tuple(map(sum, columns)), tuple(products))

    def __add__(self, other: Self) -> Self:
        totals = starmap(add, zip(self.totals, other.totals, strict=True))
        products = starmap(add, zip(self.products, other.products, strict=True))
        return type(self)(self.fights + other.fights, tuple(totals), tuple(products))

    def mean(self, chance: bool = False) -> Estimate:
        """Of one column. A chance is a column of ones and noughts."""
        (total,), fights = self.totals, self.fights
        if not chance:
            return self._estimate(total / fights, [1 / fights], 0)
        low, high = wilson(total, fights)
        low = min(low, _FEWEST_EXPECTED.get(total, inf) / fights)
        high = max(high, 1 - _FEWEST_EXPECTED.get(fights - total, inf) / fights)
        return Estimate(total / fights, low, high)

    def ratio(self, most: float = inf) -> Estimate | None:
        """The first column per the second, such as pilots dead per kill; None if there was no kill."""
        top, per = self.totals
        return self._estimate(top / per, _slopes(top, per), 0, most) if per else None

    def difference(self) -> Estimate:
        """The first column less the second. Luck that the two share cancels out."""
        (ours, theirs), fights = self.totals, self.fights
        return self._estimate((ours - theirs) / fights, [1 / fights, -1 / fights])

    def difference_of_ratios(self) -> Estimate | None:
        """The first column per the second, less the third per the fourth."""
        ours, our_per, theirs, their_per = self.totals
        if not (our_per and their_per):
            return None
        slopes = [*_slopes(ours, our_per), *(-slope for slope in _slopes(theirs, their_per))]
        return self._estimate(ours / our_per - theirs / their_per, slopes)

    def _estimate(
        self, mean: float, slopes: Sequence[float], least: float = -inf, most: float = inf
    ) -> Estimate:
        """The interval of a figure that moves by these `slopes` for each 1 that is added to a total.

        The spread of the fights gives the usual interval, but says nothing of what was too rare to come up.
        So it is widened as Wilson's is, by room for a few more events of the size that did come up.
        """
        fights, pairs = self.fights, combinations_with_replacement(range(len(slopes)), 2)
        variance, event = 0.0, max(map(abs, slopes))
        for (one, other), product in zip(pairs, self.products, strict=True):
            # Of a single fight, all that is known is how large its figures are.
            centre = self.totals[one] * self.totals[other] if fights > 1 else 0
            spread = (fights * product - centre) / max(fights - 1, 1)
            variance += slopes[one] * slopes[other] * spread * (1 if one == other else 2)
            if one == other and self.totals[one]:
                event = max(event, abs(slopes[one]) * spread / self.totals[one])
        if fights == 1:
            variance = max(variance, mean**2)
        room = Z_95**2 * event / 2
        half = room + sqrt(_student(fights) ** 2 * max(variance, 0) + room**2)
        return Estimate(mean, max(mean - half, least), min(mean + half, most))


def _slopes(top: int, per: int) -> list[float]:
    return [1 / per, -top / per**2]


def _student(fights: int) -> float:
    """Student's t for a 95% interval, by the first terms of its series where those are enough."""
    z, freedom = Z_95, max(fights - 1, 1)
    series = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    return {1: 12.706, 2: 4.303}.get(freedom, series)
