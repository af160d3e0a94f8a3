"""A round on its way: the range band, and what range and ammunition make of its code."""

from bisect import bisect_left
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.working import Source, words
from overpen.core.errors import InputError
from overpen.games.shadowrun.loadout import Loadout
from overpen.games.shadowrun.rules import Ammunition, AttackType, Rules
from overpen.games.shadowrun.scene import Ground
from overpen.games.shadowrun.terms import BANDS

_PLAIN = Ammunition()


class Round(Struct, frozen=True, kw_only=True, cache_hash=True):
    """One round as it reaches its target. Its Power may be under 0, and its level under Light."""

    power: int
    level: int
    penetration: int
    stun: bool
    marked_flechette: bool
    attack: AttackType
    effects: Ammunition
    spread: int = 0
    """Steps that the book's choke has widened the pattern."""
    dodge_modifier: int = 0
    """What the house rules for shot add to a dodge's target number."""


def range_band(dice: Dice, ground: Ground, loadout: Loadout) -> int:
    """How many bands the target lies beyond short range."""
    if ground.range or ground.distance is None:
        return BANDS.index(ground.range) if ground.range else 0
    if loadout.ranges is None:
        raise InputError(
            "A distance needs a weapon_class, or a weapon that has ranges; or give a range.", "distance"
        )
    closest, farthest = loadout.figures.closest if loadout.figures else 0, loadout.ranges[-1]
    if not closest <= ground.distance <= farthest:
        template = "This weapon's distance is from {} to {} m, not {}."
        raise InputError(words(template, (closest, farthest, ground.distance)), "distance")
    band = bisect_left(loadout.ranges, ground.distance)
    dice.book("{} m is {} range, which ends at {} m.", ground.distance, BANDS[band], loadout.ranges[band])
    return band


def arriving(
    dice: Dice, loadout: Loadout, band: int, distance: float | None, choke: int | None, rules: Rules
) -> Round:
    """The round at the end of its flight."""
    round = chambered(dice, loadout, rules)
    house_shot = loadout.fires_shot and not rules.use_choke
    if house_shot:
        round = scattered(dice, round, band)
    elif loadout.fires_shot:
        round = choked(dice, round, distance, choke)
    if band and rules.falloff:
        loses_power = rules.stack_shot_falloff or not house_shot
        if not loses_power:
            dice.assumed("That replaces the general loss of Power with range.")
        round = slowed(dice, round, band, loses_power)
    return round


def chambered(dice: Dice, loadout: Loadout, rules: Rules) -> Round:
    """Under the house rules a round's code is its whole effect; the book's ammunition changes it."""
    code, ammunition = loadout.damage, rules.ammunition.get(loadout.ammo, _PLAIN)
    effects = ammunition if rules.book_ammo else _PLAIN
    if effects.power:
        dice.book(
            "With {} ammunition, Power {} becomes {}.", loadout.ammo, code.power, code.power + effects.power
        )
    if ammunition.gel and not code.stun:
        dice.note(Source.BOOK if rules.book_ammo else Source.ASSUMED, "Gel does stun damage.")
    if unchanged := without_effect(loadout.ammo, loadout.fires_shot, rules):
        dice.assumed("{}", unchanged)
    return Round(
        power=code.power + effects.power,
        level=code.level,
        penetration=loadout.penetration,
        stun=code.stun or ammunition.gel,
        marked_flechette=code.flechette,
        attack=rules.attacks[ammunition.attack or loadout.ammo],
        effects=effects,
    )


def without_effect(ammo: str, fires_shot: bool, rules: Rules) -> str | None:
    """What to tell someone who loads a kind of round, and might expect more of it than these rules give."""
    row = rules.ammunition.get(ammo)
    if ammo == "regular" or fires_shot or (row and rules.book_ammo):
        return None
    if row is None:
        return (
            f"Loading {ammo} changes nothing but how the round meets a barrier, even with the switch"
            " book_ammo: give the round's own code and penetration."
        )
    return (
        f"Loading {ammo} changes nothing in Power or against armor: the code and penetration are the round's"
        " whole effect. The switch book_ammo gives it the book's effects."
    )


def slowed(dice: Dice, round: Round, band: int, loses_power: bool) -> Round:
    """Each band beyond short takes 1 from Power and adds 1 to penetration."""
    power, penetration = round.power - (band if loses_power else 0), round.penetration + band
    dice.house("At {} range the round has Power {} and penetration {:+}.", BANDS[band], power, penetration)
    return replace(round, power=power, penetration=penetration)


def scattered(dice: Dice, round: Round, band: int) -> Round:
    """Shot loses 3 Power a band beyond short and a level a band beyond medium, and is hard to dodge."""
    beyond_medium = max(band - 1, 0)
    if band:
        dice.house(
            "At {} range shot loses {} Power and {:level|levels}.", BANDS[band], 3 * band, beyond_medium
        )
    return replace(
        round,
        power=round.power - 3 * band,
        level=round.level - beyond_medium,
        dodge_modifier=2 + beyond_medium,
    )


def choked(dice: Dice, round: Round, distance: float | None, choke: int | None) -> Round:
    """Each further `choke` metres widen the pattern a step, for 1 Power. At Power 0 it does nothing."""
    if distance is None or choke is None:
        dice.warn("The book spreads shot by choke and distance. Without both, the pattern stays tight.")
        return round
    steps = max(ceil(distance / choke) - 1, 0)
    power = round.power - steps
    dice.book(
        "At {} m, choke {} has spread {:step|steps}, which leaves Power {}.", distance, choke, steps, power
    )
    return replace(round, power=power, spread=steps)
