"""The firearms rules over again in icepool, sharing nothing with Overpen. Wounds run from 0 to 4."""

from fractions import Fraction
from functools import cache
from math import floor, trunc

import icepool

BANDS = ["short", "medium", "long", "extreme"]
POSTURES = {"standing": ([0, 0, 0, 0], 0), "crouching": ([0, 0, -1, -1], 1), "prone": ([0, -1, -1, -2], 3)}
DEVICES = {"none": 0, "laser": -1, "goggles": -1, "smartlink": -2}
NO_WOUND = icepool.Die([0])


@cache
def die(highest):
    """An exploding die that is exact up to `highest`."""
    return icepool.d6.explode(depth=(highest - 1) // 6).clip(None, highest)


@cache
def successes(pool, tn):
    return pool @ (die(max(tn, 2)) >= max(tn, 2)).simplify()


def hurt(boxes):
    return [0, 1, 1, 2, 2, 2, 3, 3, 3, 3][boxes]


def wound(case, bonus, levels, net, capped):
    """The distribution once a hit has landed with a burst's bonus and levels."""
    house = case.rules == "house"
    fall = BANDS.index(case.range) if house else 0
    level = min(case.level + levels, 4) if capped else case.level + levels
    armor = max(case.armor + case.pierce + fall, 0) if house and case.armor else case.armor
    left = case.power - fall + bonus - armor
    pool = case.body + case.resist_pool
    if case.armor and case.armor_grade == "hardened" and (left < 2 if house else case.power <= armor):
        return NO_WOUND
    if case.armor and case.armor_grade == "hard" and house:
        pool += max(2 - left, 0)
    return successes(pool, left).map(lambda resisted: max(0, min(4, level + trunc((net - resisted) / 2))))


def base_tn(case):
    band = BANDS.index(case.range)
    posture = POSTURES[case.posture][0][band] if case.rules == "house" else 0
    return [4, 5, 6, 9][band] + posture + hurt(case.shooter_boxes) + case.modifier


def fire(case):
    house = case.rules == "house"
    tn, comp = base_tn(case) + DEVICES[case.device] + 2 * (case.cover // 25), case.recoil_comp
    if house:
        comp += POSTURES[case.posture][1] + case.sighted
        tn += BANDS.index(case.range) + 1 if not case.sighted and case.device == "none" else 0
    rounds = case.rounds if house else min(case.rounds, 10)
    dodge = successes(case.dodge, 4 + rounds // 3 + hurt(case.boxes))
    if house and rounds > 3:
        return full_auto(case, tn, comp, dodge)
    bonus = rounds if rounds > 1 else 0

    def opposed(hits, dodged):
        return wound(case, bonus, rounds // 3, hits - dodged, True) if hits and hits >= dodged else NO_WOUND

    return icepool.map(opposed, successes(case.dice, tn + max(bonus - comp, 0)), dodge, star=False)


def full_auto(case, tn, comp, dodge):
    least = max(tn, 2)
    one = die(max(tn + case.rounds - comp, least))
    rolled = icepool.Die([(0, 0)])
    for _ in range(case.dice):
        rolled = icepool.map(
            lambda so_far, face: (max(so_far[0], face), so_far[1] + (face >= least)), rolled, one, star=False
        )

    @cache
    def landed(hits, dodged):
        return wound(case, hits, hits // 3, -dodged, False)

    def opposed(roll, dodged):
        hits = min(case.rounds, comp + roll[0] - tn)
        return landed(hits, dodged) if roll[1] and hits and dodged <= roll[1] else NO_WOUND

    return icepool.map(opposed, rolled, dodge, star=False)


def suppress(case):
    if case.rules == "book":
        attack = successes(case.dice, base_tn(case) + 2 + 2 * (case.cover // 25))
        shot = attack.map(lambda hits: wound(case, 0, 0, hits, True) if hits else NO_WOUND)
        needed = min(case.rounds, 10) // case.squares
        return successes(case.dodge, 4 + hurt(case.boxes)).map(
            lambda dodged: shot if dodged < needed else NO_WOUND
        )
    exposed = Fraction(case.rounds, case.squares) * (100 - case.cover) / 100

    def after(dodged):
        left = floor(exposed - dodged * min(3, exposed / 5))
        if left < 1:
            return NO_WOUND
        burst = 1 + left // 5
        hit = wound(case, burst if burst > 1 else 0, burst // 3, 0, False)
        return successes(case.dice, base_tn(case) - left // 3).map(lambda hits: hit if hits else NO_WOUND)

    return successes(case.dodge, 6 + hurt(case.boxes)).map(after)
