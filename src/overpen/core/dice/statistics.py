"""What a rule can ask of a roll. Each statistic both reads real faces and counts the ways to roll them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, combinations_with_replacement, pairwise
from math import comb, factorial, gcd, prod
from random import Random
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

T = TypeVar("T", bound=Hashable)
Faces = Sequence[int]


class ExplodingDie(Struct, frozen=True, cache_hash=True, forbid_unknown_fields=True):
    """A die whose highest face is rolled again and added, with `reroll_modifier` added to each re-roll."""

    sides: Annotated[int, Meta(ge=2, le=20)] = 6
    reroll_modifier: Annotated[int, Meta(ge=-1, le=0)] = 0

    def scale(self, highest: int) -> int:
        """A denominator fine enough for the chance of any total up to `highest`."""
        return int(self.sides ** (max(highest - 1, 0) // (self.sides + self.reroll_modifier) + 1))

    def reaching(self, tn: int, scale: int) -> int:
        """Of `scale` dice, how many reach `tn`: a closed form, so there is no limit on depth."""
        rerolls, beyond = divmod(max(tn - 1, 0), self.sides + self.reroll_modifier)
        return int(scale * (self.sides - beyond) // self.sides ** (rerolls + 1))


D6 = ExplodingDie()


class Statistic(Struct, Generic[T], frozen=True):
    """One question about one roll of some dice."""

    dice: int

    def read(self, faces: Faces) -> T:
        """The answer for these faces."""
        raise NotImplementedError

    def ways(self) -> Iterator[tuple[T, int]]:
        """Each answer with a whole-number weight. An answer may come up more than once."""
        raise NotImplementedError

    def possible_faces(self) -> Faces:
        return range(1, 7)

    def possible_totals(self) -> Faces:
        """Of two plain dice that are only added up, so that their total may be typed for them."""
        return ()

    def exploding_die(self) -> ExplodingDie | None:
        return None

    def target_number(self) -> int | None:
        return None

    def throw(self, random: Random) -> list[int]:
        # Of Random's methods, only random() is promised to repeat on every version of Python.
        faces = self.possible_faces()
        thrown = [faces[int(random.random() * len(faces))] for _ in range(self.dice)]
        if die := self.exploding_die():
            for index, face in enumerate(thrown):
                while face == die.sides:
                    face = int(random.random() * die.sides) + 1
                    thrown[index] += face + die.reroll_modifier
        return thrown


class _OpenEnded(Statistic[T], frozen=True):
    die: ExplodingDie
    tn: int

    def possible_faces(self) -> Faces:
        return range(1, self.die.sides + 1)

    def exploding_die(self) -> ExplodingDie:
        return self.die

    def target_number(self) -> int:
        return self.tn


class Successes(_OpenEnded[int], frozen=True):
    """How many exploding dice reach the target number."""

    def read(self, faces: Faces) -> int:
        return sum(face >= self.tn for face in faces)

    def ways(self) -> Iterator[tuple[int, int]]:
        scale = self.die.scale(self.tn)
        common = gcd(reaching := self.die.reaching(self.tn, scale), scale)
        hit, whole = reaching // common, scale // common
        dice, miss = self.dice, whole - hit
        for count in range(dice + 1):
            yield count, comb(dice, count) * hit**count * miss ** (dice - count)


class SuccessesAndAllOnes(_OpenEnded[tuple[int, bool]], frozen=True):
    """`Successes` at a target number over 1, and whether every die shows 1."""

    def read(self, faces: Faces) -> tuple[int, bool]:
        return Successes(self.dice, self.die, self.tn).read(faces), set(faces) == {1}

    def ways(self) -> Iterator[tuple[tuple[int, bool], int]]:
        counts = dict(Successes(self.dice, self.die, self.tn).ways())
        all_ones, hands = sum(counts.values()), self.die.sides**self.dice
        for count, weight in counts.items():
            yield (count, False), weight * hands - all_ones * (count == 0 and self.tn > 1)
        yield (0, True), all_ones * (self.tn > 1)


class SuccessesAtEach(_OpenEnded[tuple[int, ...]], frozen=True):
    """How many exploding dice reach `tn`, and how many reach each of some `higher` numbers, lowest first."""

    higher: tuple[int, ...]

    def read(self, faces: Faces) -> tuple[int, ...]:
        return tuple(sum(face >= tn for face in faces) for tn in (self.tn, *self.higher))

    def ways(self) -> Iterator[tuple[tuple[int, ...], int]]:
        numbers = (self.tn, *self.higher)
        scale = self.die.scale(numbers[-1])
        reaching = (scale, *(self.die.reaching(tn, scale) for tn in numbers), 0)
        for counts in combinations_with_replacement(range(self.dice, -1, -1), len(numbers)):
            bands = zip(pairwise((self.dice, *counts, 0)), pairwise(reaching), strict=True)
            yield (
                counts,
                prod(
                    comb(more, fewer) * (low - high) ** (more - fewer) for (more, fewer), (low, high) in bands
                ),
            )


class Best(_OpenEnded[int], frozen=True):
    """The highest exploding die, up to `cap`; 0 if none reaches the target number."""

    cap: int

    def read(self, faces: Faces) -> int:
        return _best(faces, self.tn, self.cap)

    def ways(self) -> Iterator[tuple[int, int]]:
        below = 0
        for best, at_most in _faces_up_to(self.die, self.tn, self.cap):
            yield best, at_most**self.dice - below
            below = at_most**self.dice


class BestAndSuccesses(_OpenEnded[tuple[int, int]], frozen=True):
    """`Best` and `Successes` of the same roll."""

    cap: int

    def read(self, faces: Faces) -> tuple[int, int]:
        return _best(faces, self.tn, self.cap), Successes(self.dice, self.die, self.tn).read(faces)

    def ways(self) -> Iterator[tuple[tuple[int, int], int]]:
        (_, miss), *levels = _faces_up_to(self.die, self.tn, self.cap)
        yield (0, 0), miss**self.dice
        for count in range(1, self.dice + 1):
            misses = comb(self.dice, count) * miss ** (self.dice - count)
            below = 0
            for best, at_most in levels:
                hits = (at_most - miss) ** count
                yield (best, count), misses * (hits - below)
                below = hits


class SuccessesAndSixes(Statistic[tuple[int, int]], frozen=True):
    """How many plain dice show `tn` or more, which is at most 6, and how many of those are sixes."""

    tn: int

    def target_number(self) -> int:
        return self.tn

    def read(self, faces: Faces) -> tuple[int, int]:
        return sum(face >= self.tn for face in faces), faces.count(6)

    def ways(self) -> Iterator[tuple[tuple[int, int], int]]:
        for count in range(self.dice + 1):
            misses = comb(self.dice, count) * (self.tn - 1) ** (self.dice - count)
            for sixes in range(count + 1):
                yield (count, sixes), misses * comb(count, sixes) * (6 - self.tn) ** (count - sixes)


class EnoughSuccessesAndSixes(SuccessesAndSixes, frozen=True):
    """`SuccessesAndSixes`, where successes past `needed` are not counted."""

    needed: int

    def read(self, faces: Faces) -> tuple[int, int]:
        successes, sixes = super().read(faces)
        return min(successes, self.needed), sixes

    def ways(self) -> Iterator[tuple[tuple[int, int], int]]:
        for sixes in range(self.dice + 1):
            places, others = comb(self.dice, sixes), self.dice - sixes
            enough = 5**others
            for more in range(min(self.needed - sixes, others + 1)):
                too_few = comb(others, more) * (6 - self.tn) ** more * (self.tn - 1) ** (others - more)
                enough -= too_few
                yield (sixes + more, sixes), places * too_few
            yield (self.needed, sixes), places * enough


class _Summed(Statistic[T], frozen=True):
    def possible_totals(self) -> Faces:
        return range(2, 2 * len(self.possible_faces()) + 1) if self.dice == 2 else ()


class Total(_Summed[int], frozen=True):
    """The sum of plain dice."""

    sides: int = 6

    def possible_faces(self) -> Faces:
        return range(1, self.sides + 1)

    def read(self, faces: Faces) -> int:
        return sum(faces)

    def ways(self) -> Iterator[tuple[int, int]]:
        counts, padding = [1], [0] * self.sides
        for _ in range(self.dice):
            running = list(accumulate(padding + counts + padding[1:]))
            counts = [high - low for low, high in zip(running, running[self.sides :], strict=False)]
        return enumerate(counts, start=self.dice)


class Band(_Summed[T], frozen=True):
    """The row of a table that the sum of plain dice picks. The first row is for the lowest sum."""

    rows: tuple[T, ...]
    tn: int | None = None

    def target_number(self) -> int | None:
        return self.tn

    def read(self, faces: Faces) -> T:
        return self.rows[sum(faces) - self.dice]

    def ways(self) -> Iterator[tuple[T, int]]:
        return ((self.rows[total - self.dice], ways) for total, ways in Total(self.dice).ways())


class Pick(Statistic[T], frozen=True):
    """One of some numbered choices, each as likely, as when a roll is made again until it lands on one."""

    choices: tuple[tuple[int, T], ...]

    def possible_faces(self) -> Faces:
        return [face for face, _ in self.choices]

    def read(self, faces: Faces) -> T:
        return dict(self.choices)[faces[0]]

    def ways(self) -> Iterator[tuple[T, int]]:
        return ((choice, 1) for _, choice in self.choices)


class Hand(Statistic[tuple[int, ...]], frozen=True):
    """All the faces of plain dice, highest first. It answers anything, but has the most outcomes."""

    sides: int = 6

    def possible_faces(self) -> Faces:
        return range(1, self.sides + 1)

    def read(self, faces: Faces) -> tuple[int, ...]:
        return tuple(sorted(faces, reverse=True))

    def ways(self) -> Iterator[tuple[tuple[int, ...], int]]:
        for hand in combinations_with_replacement(range(self.sides, 0, -1), self.dice):
            yield hand, factorial(self.dice) // prod(map(factorial, Counter(hand).values()))


def _best(faces: Faces, tn: int, cap: int) -> int:
    best = max(faces, default=0)
    return min(best, max(cap, tn)) if best >= tn else 0


def _faces_up_to(die: ExplodingDie, tn: int, cap: int) -> Iterator[tuple[int, int]]:
    """Each value of `Best`, with the weight of one die coming up no better."""
    cap = max(cap, tn)
    scale = die.scale(cap)
    yield 0, scale - die.reaching(tn, scale)
    for best in range(max(tn, 1), cap):
        yield best, scale - die.reaching(best + 1, scale)
    yield cap, scale
