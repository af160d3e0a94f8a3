"""Being in a suppressed square: potential hits, the dodge, and the shooter's roll."""

from fractions import Fraction
from math import floor

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.games.shadowrun.aiming import HOUSE, itemised
from overpen.games.shadowrun.strike import Hit, Volley
from overpen.games.shadowrun.terms import DODGE_TN, LOWEST_TN

HOUSE_DODGE_TN = 6


class Barrage(Struct, frozen=True, kw_only=True, cache_hash=True):
    """The fire on one place, after cover. `tn` is the shooter's before potential hits lower it."""

    potential_hits: Fraction
    pool: int
    tn: int
    rounds: int
    volley: Volley


class Exposure(Struct, frozen=True):
    """The potential hits after the dodge, the target number if there is an attack, and what hits."""

    potential_hits: int
    tn: int | None
    hit: Hit


def after_dodge(potential_hits: Fraction, successes: int, compound: bool) -> int:
    """Each success removes 3 potential hits or a fifth of them, whichever is less."""
    left = potential_hits
    for _ in range(successes):
        left -= min(Fraction(3), (left if compound else potential_hits) / 5)
    return max(floor(left), 0)


def dodge_target_number(dice: Dice, shot: int, wounds: int) -> int:
    dice.house("The dodge's target number starts at {}.", HOUSE_DODGE_TN)
    tn = HOUSE_DODGE_TN + itemised(dice, HOUSE, "Dodging shot", shot)
    return tn + itemised(dice, HOUSE, "Target's wounds", wounds)


def exposed(dice: Dice, barrage: Barrage, dodge: int, wounds: int) -> Exposure:
    """The house rules: the dodge thins the fire, and what is left makes the hit likelier and bigger."""
    rules, left = barrage.volley.rules, floor(barrage.potential_hits)
    spent = dodge if left else 0
    if spent:
        dodge_tn = dodge_target_number(dice, barrage.volley.round.dodge_modifier, wounds)
        successes = dice.successes("dodge", spent, dodge_tn)
        left = after_dodge(barrage.potential_hits, successes, rules.compound_dodge)
        template = "The dodge rolls {} at target {}: {:success|successes}."
        dice.house(template, dice.last_roll, dodge_tn, successes)
        template = "Each removes 3 potential hits or a fifth, whichever is less: {} become {}."
        dice.house(template, barrage.potential_hits, left, depth=1)
    elif left != barrage.potential_hits:
        dice.assumed("That rounds down to {}.", left)
    if not left:
        dice.assumed("With under one potential hit, there is no attack.")
        return Exposure(0, None, Hit(spent=spent))
    tn = max(barrage.tn - left // 3, LOWEST_TN)
    dice.house(
        "Each 3 of {} potential hits take 1 off the target number of {}: it is {}.", left, barrage.tn, tn
    )
    if not dice.best("attack", barrage.pool, tn, tn):
        dice.house("The attack rolls {}: a miss.", dice.last_roll)
        return Exposure(left, tn, Hit(spent=spent))
    rounds = 1 + left // 5
    template = (
        "The attack rolls {} and hits with {:round|rounds}: one, and another for each 5 potential hits."
    )
    dice.house(template, dice.last_roll, rounds)
    if 0 < rules.burst_cap < rounds:
        rounds = rules.burst_cap
        dice.assumed("The burst is capped at {}.", rounds)
    return Exposure(left, tn, Hit(rounds, 0, spent))


def exposed_by_the_book(dice: Dice, barrage: Barrage, dodge: int, wounds: int) -> Exposure:
    """A dodge needs a success for each round in the area. Failing that, one round is fired as usual."""
    left = floor(barrage.potential_hits)
    spent = dodge if left else 0
    if spent:
        successes = dice.successes("dodge", spent, DODGE_TN + wounds)
        template = "The dodge rolls {} at target {}: {:success|successes} of the {} needed."
        dice.book(template, dice.last_roll, DODGE_TN + wounds, successes, left)
        left = max(left - successes, 0)
    if not left:
        dice.book("No round is left to hit the target.")
        return Exposure(0, None, Hit(spent=spent))
    tn = max(barrage.tn, LOWEST_TN)
    successes = dice.successes("attack", barrage.pool, tn)
    dice.book("The attack rolls {} at target {}: {:success|successes}.", dice.last_roll, tn, successes)
    return Exposure(left, tn, Hit(min(successes, 1), successes, spent))
