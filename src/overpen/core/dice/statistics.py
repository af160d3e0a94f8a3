"""What a rule can ask of a roll. Each statistic both reads real faces and counts the ways to roll them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, combinations_with_replacement
from math import comb, factorial, gcd, prod
from random import Random
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T", bound=Hashable)
Faces = Sequence[int]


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

    def explodes(self) -> bool:
        """Whether a six is rolled again and added."""
        return False

    def target_number(self) -> int | None:
        return None

    def throw(self, random: Random) -> list[int]:
        # Of Random's methods, only random() is promised to repeat on every version of Python.
        faces = self.possible_faces()
        thrown = [faces[int(random.random() * len(faces))] for _ in range(self.dice)]
        if self.explodes():
            for index in range(self.dice):
                while thrown[index] % 6 == 0:
                    thrown[index] += int(random.random() * 6) + 1
        return thrown


class _OpenEnded(Statistic[T], frozen=True):
    tn: int

    def explodes(self) -> bool:
        return True

    def target_number(self) -> int:
        return self.tn


class Successes(_OpenEnded[int], frozen=True):
    """How many exploding dice reach the target number."""

    def read(self, faces: Faces) -> int:
        return sum(face >= self.tn for face in faces)

    def ways(self) -> Iterator[tuple[int, int]]:
        scale = _scale(self.tn)
        common = gcd(reaching := _reaching(self.tn, scale), scale)
        hit, whole = reaching // common, scale // common
        for count in range(self.dice + 1):
            yield count, comb(self.dice, count) * hit**count * (whole - hit) ** (self.dice - count)


class Best(_OpenEnded[int], frozen=True):
    """The highest exploding die, up to `cap`; 0 if none reaches the target number."""

    cap: int

    def read(self, faces: Faces) -> int:
        return _best(faces, self.tn, self.cap)

    def ways(self) -> Iterator[tuple[int, int]]:
        below = 0
        for best, at_most in _faces_up_to(self.tn, self.cap):
            yield best, at_most**self.dice - below
            below = at_most**self.dice


class BestAndSuccesses(_OpenEnded[tuple[int, int]], frozen=True):
    """`Best` and `Successes` of the same roll."""

    cap: int

    def read(self, faces: Faces) -> tuple[int, int]:
        return _best(faces, self.tn, self.cap), Successes(self.dice, self.tn).read(faces)

    def ways(self) -> Iterator[tuple[tuple[int, int], int]]:
        (_, miss), *levels = _faces_up_to(self.tn, self.cap)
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


class Total(Statistic[int], frozen=True):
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


class Band(Statistic[T], frozen=True):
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


def _scale(highest: int) -> int:
    """A denominator fine enough for an exploding die's chance of any total up to `highest`."""
    return int(6 ** (max(highest - 1, 0) // 6 + 1))


def _reaching(tn: int, scale: int) -> int:
    """Of `scale` exploding dice, how many reach `tn`: a closed form, so there is no limit on depth."""
    sixes, beyond = divmod(max(tn - 1, 0), 6)
    return int(scale * (6 - beyond) // 6 ** (sixes + 1))


def _faces_up_to(tn: int, cap: int) -> Iterator[tuple[int, int]]:
    """Each value of `Best`, with the weight of one die coming up no better."""
    cap = max(cap, tn)
    scale = _scale(cap)
    yield 0, scale - _reaching(tn, scale)
    for best in range(max(tn, 1), cap):
        yield best, scale - _reaching(best + 1, scale)
    yield cap, scale
