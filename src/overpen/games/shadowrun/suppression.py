"""Being in a suppressed square: potential hits, the dodge, and the shooter's roll."""

from fractions import Fraction
from math import floor

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.strike import Hit, Volley
from overpen.games.shadowrun.terms import LOWEST_TN

DODGE_TN = 6
DODGE_TN_BY_THE_BOOK = 4


class Zone(Struct, frozen=True, kw_only=True, cache_hash=True):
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


def burst_size(potential_hits: int, rules: Rules) -> int:
    """One round, and another for each 5 potential hits."""
    rounds = 1 + potential_hits // 5
    return min(rounds, rules.burst_cap or rounds)


def exposed(dice: Dice, zone: Zone, dodge: int, wounds: int) -> Exposure:
    """The house rules: the dodge thins the fire, and what is left makes the hit likelier and bigger."""
    rules, left = zone.volley.rules, floor(zone.potential_hits)
    spent = dodge if left else 0
    if spent:
        dodge_tn = DODGE_TN + zone.volley.round.dodge_modifier + wounds
        successes = dice.successes("dodge", spent, dodge_tn)
        left = after_dodge(zone.potential_hits, successes, rules.compound_dodge)
        template = "The dodge rolls {} at target {}: {:success|successes}. Potential hits fall to {}."
        dice.house(template, dice.last_roll, dodge_tn, successes, left)
    if not left:
        dice.house("With under one potential hit, there is no attack.")
        return Exposure(0, None, Hit(spent=spent))
    tn = max(zone.tn - left // 3, LOWEST_TN)
    dice.house("Each 3 of {} potential hits take 1 off the target number of {}: it is {}.", left, zone.tn, tn)
    if not dice.best("attack", zone.pool, tn, tn):
        dice.house("The attack rolls {}: a miss.", dice.last_roll)
        return Exposure(left, tn, Hit(spent=spent))
    rounds = burst_size(left, rules)
    template = (
        "The attack rolls {} and hits with {:round|rounds}: one, and another for each 5 potential hits{}."
    )
    dice.house(template, dice.last_roll, rounds, ", up to the cap" if rules.burst_cap else "")
    return Exposure(left, tn, Hit(rounds, 0, spent))


def exposed_by_the_book(dice: Dice, zone: Zone, dodge: int, wounds: int) -> Exposure:
    """A dodge needs a success for each round in the area. Failing that, one round is fired as usual."""
    left = floor(zone.potential_hits)
    spent = dodge if left else 0
    if spent:
        successes = dice.successes("dodge", spent, DODGE_TN_BY_THE_BOOK + wounds)
        template = "The dodge rolls {} at target {}: {:success|successes} of the {} needed."
        dice.book(template, dice.last_roll, DODGE_TN_BY_THE_BOOK + wounds, successes, left)
        left = max(left - successes, 0)
    if not left:
        dice.book("No round is left to hit the target.")
        return Exposure(0, None, Hit(spent=spent))
    tn = max(zone.tn, LOWEST_TN)
    successes = dice.successes("attack", zone.pool, tn)
    dice.book("The attack rolls {} at target {}: {:success|successes}.", dice.last_roll, tn, successes)
    return Exposure(left, tn, Hit(min(successes, 1), successes, spent))
