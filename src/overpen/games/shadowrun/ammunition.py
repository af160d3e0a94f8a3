"""A round on its way: what its kind and the range make of its code."""

from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.dice import Dice
from overpen.core.dice.working import Source
from overpen.core.step import step
from overpen.games.shadowrun.rules import Ammunition, AttackType, Rules
from overpen.games.shadowrun.terms import BANDS, Against
from overpen.games.shadowrun.weapon import LoadedWeapon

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
    against: Against | None = None
    """The armor that it meets, if it is no bullet."""


def arriving(
    dice: Dice, loaded: LoadedWeapon, band: int, distance: float | None, choke: int | None, rules: Rules
) -> Round:
    """The round at the end of its flight."""
    round = chambered(dice, loaded, rules)
    house_shot = loaded.fires_shot and not rules.use_choke
    if house_shot:
        round = scattered(dice, round, band, rules)
    elif loaded.fires_shot:
        round = choked(dice, round, distance, choke, rules)
    if not rules.falloff:
        return round
    power, penetration = range_falloff(dice, round.power, round.penetration, band, rules)
    if house_shot and power != round.power and not rules.stack_shot_falloff:
        dice.assumed("Shot's own loss of Power replaces the general one.")
        power = round.power
    if (power, penetration) != (round.power, round.penetration):
        dice.house(
            "At {} range the round has Power {} and penetration {:+}.", BANDS[band], power, penetration
        )
    return replace(round, power=power, penetration=penetration)


def chambered(dice: Dice, loaded: LoadedWeapon, rules: Rules) -> Round:
    """The house rules take a round's code as it is; the book's ammunition changes it."""
    code, ammunition = loaded.damage, rules.ammunition.get(loaded.ammo, _PLAIN)
    effects = ammunition if rules.book_ammo else _PLAIN
    if effects.power:
        template = "With {} ammunition, Power {} becomes {}."
        dice.book(template, loaded.ammo, code.power, code.power + effects.power)
    if ammunition.gel and not code.stun:
        dice.note(Source.BOOK if rules.book_ammo else Source.ASSUMED, "Gel does stun damage.")
    if unchanged := what_it_leaves_unchanged(loaded, rules):
        dice.assumed("{}", unchanged)
    return Round(
        power=code.power + effects.power,
        level=code.level,
        penetration=loaded.penetration,
        stun=code.stun or ammunition.gel,
        marked_flechette=code.flechette,
        attack=rules.attacks[ammunition.attack or loaded.ammo],
        effects=effects,
    )


def what_it_leaves_unchanged(loaded: LoadedWeapon, rules: Rules) -> str | None:
    """For someone who loads a kind of round, and may expect more of it than these rules give."""
    ammo, known = loaded.ammo, loaded.ammo in rules.ammunition
    if (known and rules.book_ammo) or (ammo == "regular" and not known) or loaded.fires_shot:
        return None
    if rules.attacks.get(ammo) and rules.attacks[ammo].anti_vehicle and not known:
        return f"Loading {ammo} changes only how the round meets a barrier or a vehicle."
    if known:
        return (
            f"Loading {ammo} changes nothing in Power or against armor, which go by the code and the"
            " penetration alone. The switch book_ammo gives it the book's effects."
        )
    return (
        f"Loading {ammo} changes nothing but how the round meets a barrier, even with the switch book_ammo:"
        " give the round's own code and penetration."
    )


def _not_a_round(figures: tuple[int, int], *_: object) -> str | None:
    possible = max(map(abs, figures)) <= limits.NUMBER
    return None if possible else f"Power and penetration go up to {limits.NUMBER:,}."


@step("sr3.range_falloff", _not_a_round)
def range_falloff(dice: Dice, power: int, penetration: int, bands: int, rules: Rules) -> tuple[int, int]:
    """A round's Power and penetration at its target, which is from 0 to 3 range bands beyond short.

    The firearms text, on ammunition at range: each band takes from Power and adds to penetration.
    """
    each = rules.range_falloff
    return power + bands * each.power, penetration + bands * each.penetration


def scattered(dice: Dice, round: Round, band: int, rules: Rules) -> Round:
    """The firearms text, in place of choke: shot loses Power and levels with range, and is hard to dodge."""
    power, levels = rules.shot.power[band], rules.shot.levels[band]
    if power or levels:
        dice.house("At {} range shot loses {} Power and {:level|levels}.", BANDS[band], -power, -levels)
    return replace(
        round, power=round.power + power, level=round.level + levels, dodge_modifier=rules.shot.dodge[band]
    )


def choked(dice: Dice, round: Round, distance: float | None, choke: int | None, rules: Rules) -> Round:
    """Each further `choke` metres widen the pattern a step, which costs Power."""
    if distance is None or choke is None:
        dice.warn("The book spreads shot by choke and distance. Without both, the pattern stays tight.")
        return round
    steps = max(ceil(distance / choke) - 1, 0)
    power = round.power + steps * rules.shot.choke_power
    template = "At {} m, choke {} has spread {:step|steps}, which leaves Power {}."
    dice.book(template, distance, choke, steps, power)
    return replace(round, power=power, spread=steps)
