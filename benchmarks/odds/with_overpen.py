"""The five questions through Overpen's public API, which reads the inputs and applies the whole rule."""

from fractions import Fraction
from itertools import accumulate

from overpen import cs, sr3

SHOT = {"damage": "9M", "dodge": 5, "body": 8}
GRID = {"dice": "1..20", "modifier": "-2..9", "armor": "0..9"}
LEVELS = {"none": 0, "L": 1, "M": 2, "S": 3, "D": 4}


def single_shot():
    return [sr3.fire.odds("wound", dice=12, armor=4, **SHOT)]


def full_auto():
    return [
        sr3.fire.odds("wound", damage="7M", dice=10, rounds=15, modifier=5, recoil_comp=2, armor=5, body=9)
    ]


def breach_and_hack():
    breach = cs.attack.until("rating=0", listed=50, pool=9, dv=6, rating=6)
    return [*by_each(breach, 50), breach.mean, cs.hack.odds("stun", repeat=20, pool=9, ice=5)]


def firefight():
    return by_each(sr3.fire.until("boxes=10", listed=6, dice=12, armor=4, **SHOT), 6)


def sweep():
    return [cell.odds for cell in sr3.fire.compare(GRID, of="wound", **SHOT).cells]


def by_each(attempts, count):
    ended = accumulate(attempts.weights.get(attempt, 0) for attempt in range(1, count + 1))
    return [Fraction(weight, attempts.total) for weight in ended]


def weights(odds):
    return {LEVELS.get(value, value): weight for value, weight in odds.weights.items()}
