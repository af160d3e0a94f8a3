"""Suppressive fire up to the hit: potential hits, the dodge, and the shooter's roll."""

from fractions import Fraction
from math import floor

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice import Dice, remembered
from overpen.core.errors import InputError
from overpen.core.step import step
from overpen.games.shadowrun import target_number
from overpen.games.shadowrun.ammunition import arriving
from overpen.games.shadowrun.inputs import Area, Conditions, Gun, Shooter
from overpen.games.shadowrun.rate_of_fire import rate_of_fire, rounds_allowed
from overpen.games.shadowrun.resistance import Hit, Volley, barrier_of
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.target_number import BOOK, HOUSE, itemised
from overpen.games.shadowrun.terms import BANDS
from overpen.games.shadowrun.weapon import LoadedWeapon, load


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


@remembered
def lay_down(
    dice: Dice, shooter: Shooter, gun: Gun, area: Area, conditions: Conditions, rules: Rules
) -> Barrage:
    house, loaded = rules.house_suppression, load(dice, gun, rules)
    rounds, band, squares = declare(dice, gun, loaded, area, conditions, rules)
    round = arriving(dice, loaded, band, conditions.distance, gun.choke, rules)
    potential_hits = rounds_in_place(dice, rounds, squares, area, conditions, rules)
    tn = target_number.base_tn(dice, band, loaded, rules)
    tn += target_number.posture_and_wounds(dice, shooter, band, rules)
    if not house:
        tn += itemised(dice, BOOK, "Suppressive fire", rules.suppression.book_modifier)
        tn += target_number.cover(dice, conditions, rules)
    tn += itemised(dice, BOOK, "Other modifiers", conditions.modifier)
    pool = target_number.attack_dice(dice, shooter, with_pool=house)
    behind, _ = barrier_of(dice, conditions, rules)
    volley = Volley(round, rules.burst(rules.past_deadly), behind, wears=conditions.wears)
    return Barrage(potential_hits=potential_hits, pool=pool, tn=tn, rounds=rounds, volley=volley)


def declare(
    dice: Dice, gun: Gun, loaded: LoadedWeapon, area: Area, conditions: Conditions, rules: Rules
) -> tuple[int, int, int]:
    """The rounds, the range band and the squares, if the rules allow them. This rolls nothing."""
    rounds = rounds_allowed(dice, gun.rounds or all_it_can_fire(dice, loaded, rules), 0, loaded, None, rules)
    band = target_number.range_band(dice, conditions, loaded)
    fewest = rules.suppression.fewest_squares[band] if rules.house_suppression else 1
    squares = area.squares or fewest
    if squares < fewest:
        raise InputError(
            f"At {BANDS[band]} range, squares must be at least {fewest}, not {squares}.", "squares"
        )
    if area.occupies > squares:
        raise InputError(f"occupies may be at most the squares suppressed, {squares}.", "occupies")
    return rounds, band, squares


def all_it_can_fire(dice: Dice, loaded: LoadedWeapon, rules: Rules) -> int:
    if loaded.rpm is None and not rules.use_rate_of_fire:
        return rules.turn.book_rounds
    rate, magazine = rate_of_fire(loaded.rpm or 0, rules), loaded.weapon.magazine
    if not rate:
        least = rules.turn.turns_per_minute
        raise InputError(f"Say how much is fired: give rounds, or an rpm of {least} or more.", "rounds")
    if magazine and magazine < rate:
        dice.assumed("{} fires until its {:round|rounds} run out.", loaded.weapon, magazine)
        return magazine
    return rate


def rounds_in_place(
    dice: Dice, rounds: int, squares: int, area: Area, conditions: Conditions, rules: Rules
) -> Fraction:
    """The potential hits where the target is, before it dodges."""
    potential_hits = Fraction(rounds, squares)
    note = dice.house if rules.house_suppression else dice.book
    note("With {:round|rounds} over {:square|squares}, each has {}.", rounds, squares, potential_hits)
    if area.occupies > 1:
        potential_hits *= area.occupies
        dice.assumed(
            "A vehicle in {} squares faces their fire in one test: {}.", area.occupies, potential_hits
        )
    if rules.house_suppression and (cover := target_number.cover_percent(conditions, rules)):
        potential_hits *= Fraction(100 - cover, 100)
        dice.house("{}% cover leaves {} potential hits.", cover, potential_hits)
    return potential_hits


@remembered
def face_barrage(dice: Dice, barrage: Barrage, dodge: int, wounds: int, rules: Rules) -> Exposure:
    """The dodge thins the fire, and what is left makes the hit likelier and bigger."""
    figures, left = rules.suppression, floor(barrage.potential_hits)
    dodge = dodge if left else 0
    if not rules.house_suppression:
        return face_barrage_by_the_book(dice, barrage, dodge, wounds, rules)
    if dodge:
        left = dodge_barrage(dice, barrage, dodge, wounds, rules)
    elif left != barrage.potential_hits:
        dice.assumed("That rounds down to {}.", left)
    if not left:
        dice.assumed("With under one potential hit, there is no attack.")
        return Exposure(0, None, Hit(dodge_dice=dodge))
    tn = max(barrage.tn - left // figures.hits_per_point, rules.lowest_tn)
    template = "Each {} of {} potential hits take 1 off the target number of {}: it is {}."
    dice.house(template, figures.hits_per_point, left, barrage.tn, tn)
    hit = dice.best("attack", barrage.pool, tn, tn, rules.die)
    dice.house("The attack rolls {}: a {}.", dice.last_roll, "hit" if hit else "miss")
    rounds = suppression_burst(dice, left, rules) if hit else 0
    if 0 < rules.burst_cap < rounds:
        rounds = rules.burst_cap
        dice.assumed("The burst is capped at {}.", rounds)
    return Exposure(left, tn, Hit(rounds, 0, dodge))


def dodge_barrage(dice: Dice, barrage: Barrage, pool: int, wounds: int, rules: Rules) -> int:
    dice.house("The dodge's target number starts at {}.", rules.suppression.dodge_tn)
    tn = rules.suppression.dodge_tn + itemised(
        dice, HOUSE, "Dodging shot", barrage.volley.round.dodge_modifier
    )
    tn = max(tn + itemised(dice, HOUSE, "Target's wounds", wounds), rules.lowest_tn)
    successes = dice.successes("dodge", pool, tn, rules.die)
    dice.house("The dodge rolls {} at target {}: {:success|successes}.", dice.last_roll, tn, successes)
    return floor(max(suppression_dodge(dice, barrage.potential_hits, successes, rules), 0))


def _not_a_dodge(left: float, potential_hits: Fraction, *_: object) -> str | None:
    return None if left <= float(potential_hits) else "A dodge cannot add potential hits."


@step("sr3.suppression_dodge", _not_a_dodge)
def suppression_dodge(dice: Dice, potential_hits: Fraction, successes: int, rules: Rules) -> float:
    """The potential hits that a dodge leaves. They are then rounded down, and are never under 0.

    The firearms text, "Suppressive Fire": a success removes a number of them or a share, whichever is less.
    """
    most, percent = rules.suppression.dodge_removes, rules.suppression.dodge_removes_percent
    left = potential_hits
    for _ in range(successes):
        left -= min(Fraction(most), (left if rules.compound_dodge else potential_hits) * percent / 100)
    template = "Each removes {} potential hits or {}%, whichever is less: {} become {}."
    dice.house(template, most, percent, potential_hits, max(floor(left), 0), depth=1)
    return floor(left)


def _not_a_burst(rounds: int, *_: object) -> str | None:
    return None if 0 <= rounds <= limits.ROUNDS else f"A burst is from 0 to {limits.ROUNDS:,} rounds."


@step("sr3.suppression_burst", _not_a_burst)
def suppression_burst(dice: Dice, potential_hits: int, rules: Rules) -> int:
    """The rounds that hit when the attack succeeds, from the potential hits that are left after the dodge.

    The firearms text, "Suppressive Fire": the burst grows by a round for every so many potential hits.
    """
    first, each = rules.suppression.first_rounds, rules.suppression.hits_per_round
    rounds = first + potential_hits // each
    dice.house(
        "It hits with {:round|rounds}: {}, and another for each {} potential hits.", rounds, first, each
    )
    return rounds


def face_barrage_by_the_book(dice: Dice, barrage: Barrage, dodge: int, wounds: int, rules: Rules) -> Exposure:
    """A dodge needs a success for each round in the area. Failing that, one round is fired as usual."""
    left = floor(barrage.potential_hits)
    if dodge:
        tn = max(rules.dodge.tn + wounds, rules.lowest_tn)
        successes = dice.successes("dodge", dodge, tn, rules.die)
        template = "The dodge rolls {} at target {}: {:success|successes} of the {} needed."
        dice.book(template, dice.last_roll, tn, successes, left)
        left = max(left - successes, 0)
    if not left:
        dice.book("No round is left to hit the target.")
        return Exposure(0, None, Hit(dodge_dice=dodge))
    tn = max(barrage.tn, rules.lowest_tn)
    successes = dice.successes("attack", barrage.pool, tn, rules.die)
    dice.book("The attack rolls {} at target {}: {:success|successes}.", dice.last_roll, tn, successes)
    return Exposure(left, tn, Hit(min(successes, 1), successes, dodge))
