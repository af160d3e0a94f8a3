"""Each statistic's counted ways equal brute force over every face."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest

from overpen.core.dice.statistics import (
    D6,
    Band,
    Best,
    BestAndSuccesses,
    EnoughSuccessesAndSixes,
    ExplodingDie,
    Hand,
    Pick,
    Successes,
    SuccessesAndSixes,
    Total,
)

PLAIN = {face: Fraction(1, 6) for face in range(1, 7)}
# Three throws deep. 19 stands for everything past 18, which no case below tells apart.
EXPLODING = {6 * sixes + face: Fraction(1, 6 ** (sixes + 1)) for sixes in range(3) for face in range(1, 6)}
EXPLODING[19] = Fraction(1, 216)


def check(statistic, die, expected):
    brute = Counter()
    for faces in product(die, repeat=statistic.dice):
        assert statistic.read(faces) == expected(faces)
        brute[expected(faces)] += prod(die[face] for face in faces)
    counted = Counter()
    for answer, weight in statistic.ways():
        counted[answer] += weight
    assert {
        answer: Fraction(weight, counted.total()) for answer, weight in counted.items() if weight
    } == brute


@pytest.mark.parametrize("dice", [1, 2, 3])
@pytest.mark.parametrize("tn", [1, 2, 5, 6, 7, 8, 12, 13, 14])
def test_exploding_statistics(dice, tn):
    def successes(faces):
        return len([face for face in faces if face >= tn])

    check(Successes(dice, D6, tn), EXPLODING, successes)
    for cap in (tn, tn + 1, 18):

        def best(faces, cap=cap):
            return min(max(faces), cap) if successes(faces) else 0

        check(Best(dice, D6, tn, cap), EXPLODING, best)
        check(BestAndSuccesses(dice, D6, tn, cap), EXPLODING, lambda faces: (best(faces), successes(faces)))


@pytest.mark.parametrize("dice", [1, 2, 4])
@pytest.mark.parametrize("tn", range(1, 7))
def test_successes_and_sixes(dice, tn):
    check(SuccessesAndSixes(dice, tn), PLAIN, lambda faces: (sum(f >= tn for f in faces), faces.count(6)))
    for needed in (1, 2, 3, 5):

        def up_to_enough(faces, needed=needed):
            return min(sum(face >= tn for face in faces), needed), faces.count(6)

        check(EnoughSuccessesAndSixes(dice, tn, needed), PLAIN, up_to_enough)


@pytest.mark.parametrize("dice", [1, 2, 3])
@pytest.mark.parametrize("sides", [2, 6, 10])
def test_totals_and_hands(dice, sides):
    die = {face: Fraction(1, sides) for face in range(1, sides + 1)}
    check(Total(dice, sides), die, sum)
    check(Hand(dice, sides), die, lambda faces: tuple(sorted(faces))[::-1])


def test_bands_and_picks():
    check(Band(2, tuple("aaaaaabbccd")), PLAIN, lambda faces: "..aaaaaabbccd"[sum(faces)])
    slots = {1: "engine", 2: "engine", 9: "ammo"}
    check(Pick(1, tuple(slots.items())), dict.fromkeys(slots, Fraction(1, 3)), lambda faces: slots[faces[0]])


def test_thrown_sixes_are_rolled_again():
    faces = Successes(30_000, D6, 4).throw(Random(1))
    assert not any(face % 6 == 0 for face in faces)
    assert sum(face >= 9 for face in faces) / len(faces) == pytest.approx(4 / 36, abs=0.01)


@pytest.mark.parametrize(
    ("die", "tn", "chance"), [((6, -1), 7, 5 / 36), ((6, -1), 12, 5 / 216), ((4, 0), 7, 2 / 16)]
)
def test_another_die_is_thrown_as_it_is_counted(die, tn, chance):
    die = ExplodingDie(*die)
    ways = dict(Successes(1, die, tn).ways())
    assert ways[1] / sum(ways.values()) == pytest.approx(chance)
    faces = Successes(30_000, die, tn).throw(Random(1))
    assert sum(face >= tn for face in faces) / len(faces) == pytest.approx(chance, abs=0.005)
