"""The second edition's actions: one attack on a barrier, and the list of attack types."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Annotated

from msgspec import Struct
from msgspec.structs import astuple, replace

from overpen.core import limits
from overpen.core.action import Action, Carry
from overpen.core.dice import NO_DICE, Dice
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.report import Report, Sheet, shown
from overpen.games.scenery import Barrier
from overpen.games.shadowrun.barriers import (
    SWITCHES,
    damage_rating,
    penetration_rating,
    rounds_sheets,
    shoot_through,
)
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.gear import Weapon
from overpen.games.shadowrun.inputs import Gun, overridden
from overpen.games.shadowrun.rules import RULEBOOK, AttackType, Rules
from overpen.games.shadowrun.table import guns, phase
from overpen.games.shadowrun.table.phase import Cost
from overpen.games.shadowrun.table.targets import FIGHTERS, worn_down
from overpen.games.shadowrun.table.turn import combatants
from overpen.games.shadowrun.weapon import ammo_of, code_of


class Wall(Struct, frozen=True, kw_only=True):
    rating: Annotated[int | None, Input("The barrier's rating now.", 0, limits.RATING, usual=True)] = None
    material: Annotated[
        str | None,
        Input("What it is, in place of a rating.", usual=True, table="materials", stands_for=("rating",)),
    ] = None
    rules: Rules


def rating_of(dice: Dice, wall: Wall) -> int:
    if wall.material:
        own = wall.rules.materials[wall.material].rating
        dice.book("The table rates {} at {}.", wall.material, own)
        return overridden(dice, wall.material.capitalize(), "rating", own, wall.rating)
    if wall.rating is None:
        raise InputError("Say what the barrier is: give a rating or a material.", "rating")
    return wall.rating


def warns(wall: Wall) -> Iterator[str]:
    if wall.material and wall.rating not in (None, own := wall.rules.materials[wall.material].rating):
        yield f"rating is used, and not the {own} of the material {wall.material}."


class BarrierAttack(Wall, frozen=True, kw_only=True):
    damage: Annotated[DamageCode, Input("One round's damage code, such as 9M.")]
    attack: Annotated[
        str | None, Input("The attack type; regular if not given.", usual=True, table="attacks")
    ] = None
    rounds: Annotated[int, Input("The rounds in the burst.", 1, limits.ROUNDS, usual=True)] = 1


class Effect(Struct, frozen=True):
    rating: int
    holes: tuple[float, ...]
    through: DamageCode | None


class Outcome(Effect, frozen=True):
    power: int
    """The Power that gets through, or 0."""
    book: Effect


def barrier(dice: Dice, shot: BarrierAttack) -> Outcome:
    rating, rules = rating_of(dice, shot), shot.rules
    key = shot.attack or ("flechette" if shot.damage.flechette else "regular")
    if not shot.attack:
        dice.assumed("No attack type was given, so it is {}.", key)
    attack = rules.attacks[key]
    done = effect(dice, rating, shot.damage, shot.rounds, attack, rules)
    if attack.note:
        dice.house("{}", attack.note)
    if attack.spell:
        dice.house("If the spell's own description mentions barriers, use the actual rating, {}.", rating)
    by_the_book = replace(rules, house_bursts=False, book_ratings=True, step_file=None)
    book = effect(NO_DICE, rating, shot.damage, shot.rounds, attack, by_the_book)
    return Outcome(done.rating, done.holes, done.through, done.through.power if done.through else 0, book)


def effect(
    dice: Dice, rating: int, code: DamageCode, rounds: int, attack: AttackType, rules: Rules
) -> Effect:
    if rating == 0:
        dice.assumed("A rating of 0 is no barrier.")
    burst = rules.burst()
    passage = shoot_through(dice, rating, code.power, rounds, burst, attack, rules)
    if not passage.rounds:
        return Effect(passage.rating, passage.holes, None)
    level = burst.level(code.level, passage.rounds)
    through = code.at(passage.power, level)
    if passage.rounds > 1:
        template = "With the bonus for {} rounds ({} Power each, and a level for each {}, up to D), it is {}."
        dice.book(template, passage.rounds, burst.power_per_round, burst.rounds_per_level, through)
    return Effect(passage.rating, passage.holes, through)


def summary(before: int, done: Effect) -> str:
    through = f"{done.through} gets through" if done.through else "Nothing gets through"
    wear = f"drops from {before} to {done.rating}" if done.rating < before else f"stays at {before}"
    if done.holes:
        widths = " and ".join(f"{shown(hole)} m" for hole in done.holes)
        wear += f", with holes of {widths}" if len(done.holes) > 1 else f", with a {widths} hole"
    return f"{through}. The barrier {wear}."


def barrier_report(shot: BarrierAttack, outcome: Outcome, events: Sequence[object]) -> Report:
    before = rating_of(NO_DICE, shot)
    headline, book = summary(before, outcome), summary(before, outcome.book)
    return Report(
        headline, (("By the book", "the same" if book == headline else book),), rounds_sheets(events)
    )


def _draw_wall(fight: Fight, roles: Roles, given: Values) -> dict[str, object]:
    wall = fight.piece(roles.target, Barrier)
    return {"rating": wall.rating} if wall and "material" not in given else {}


def _own_round(fight: Fight, roles: Roles) -> Values:
    """The code and attack type of what the shooter has in hand, as the barrier rules take them."""
    shooter = combatants(fight).get(roles.actor or "")
    if shooter is None or (weapon := shooter.weapon) is None:
        return {"damage": shooter.damage} if shooter else {}
    rules = fight.rules("sr2", RULEBOOK)
    ammo = shooter.ammo.get(weapon.name) or ammo_of(weapon.calibre, rules)
    code = code_of(NO_DICE, Gun(damage=shooter.damage, weapon=weapon), ammo)
    return {"damage": code, "attack": "flechette" if ammo == "shot" else ammo}


def _gun_used(fight: Fight, roles: Roles, attack: BarrierAttack) -> Weapon | None:
    """The weapon in hand, unless the code is not its own and so is that of a grenade, a spell or a boot."""
    shooter = combatants(fight).get(roles.actor or "")
    return shooter.weapon if shooter and attack.damage == _own_round(fight, roles)["damage"] else None


def _draw_breaking(fight: Fight, roles: Roles, given: Values) -> Values:
    return {**_draw_wall(fight, roles, given), **({} if "damage" in given else _own_round(fight, roles))}


def _cost(attack: BarrierAttack) -> Cost:
    """A blow, a spell or full auto takes the whole phase."""
    by_hand = attack.attack in ("blunt", "sharp") or attack.rules.attacks[attack.attack or "regular"].spell
    return Cost.COMPLEX if by_hand or attack.rounds > attack.rules.bursts.rounds else Cost.SIMPLE


def _check_breaking(fight: Fight, roles: Roles, attack: BarrierAttack) -> list[str]:
    weapon = _gun_used(fight, roles, attack)
    return guns.check_shooter(fight, roles.actor, weapon, attack.rounds, _cost(attack)) if roles.actor else []


def _ways_to_break(fight: Fight, roles: Roles) -> list[Values]:
    shooter = combatants(fight)[roles.actor or ""]
    can = phase.fits(fight, roles.actor, Cost.SIMPLE) and not guns.has_had_its_shot(shooter, shooter.weapon)
    return [{}] if can else []


def _settle_breaking(fight: Fight, roles: Roles, attack: BarrierAttack, outcome: Outcome) -> Fight:
    weapon = _gun_used(fight, roles, attack)
    fight = guns.after_firing(fight, roles, weapon, attack.rounds if weapon else 0, _cost(attack))
    return worn_down(fight, roles.target, outcome.rating, outcome.holes)


BARRIER = Action(
    name="sr2.barrier",
    title="Shoot a barrier",
    summary="Attack a barrier: the damage, the holes, and what gets through.",
    rule=barrier,
    inputs=BarrierAttack,
    result=Outcome,
    question="through",
    example={"rating": 4, "damage": "9M", "attack": "regular"},
    carries=(Carry("rating", "rating"),),
    rulebook=RULEBOOK,
    switches=SWITCHES,
    report=barrier_report,
    play=Play(
        actors=FIGHTERS,
        targets=("barrier",),
        draw=_draw_breaking,
        check=_check_breaking,
        explain=lambda dice, fight, roles, _, it: phase.tell_cost(dice, fight, roles.actor, _cost(it)),
        settle=_settle_breaking,
        choices=_ways_to_break,
    ),
    warns=warns,
)


class Listed(Struct, frozen=True):
    attack: str
    name: str
    damage_rating: Fraction
    book_damage_rating: Fraction
    penetration_rating: Fraction | None


class Listing(Struct, frozen=True):
    rating: int
    attacks: tuple[Listed, ...]


def attacks(dice: Dice, wall: Wall) -> Listing:
    rating, rules = rating_of(dice, wall), wall.rules
    book = replace(rules, book_ratings=True)
    template = "{}% of the damage rating wears the barrier, and more than all of it makes a hole."
    dice.house(template, rules.barriers.wear_from_percent)
    dice.house("The penetration rating comes off the Power of what passes through.")
    rows = (
        Listed(
            key,
            attack.name or key,
            damage_rating(rating, attack, rules),
            damage_rating(rating, attack, book),
            penetration_rating(rating, attack),
        )
        for key, attack in rules.attacks.items()
    )
    return Listing(rating, tuple(rows))


def attacks_report(_: Wall, listing: Listing, __: Sequence[object]) -> Report:
    rows = tuple(
        (key, name, damage, "" if book == damage else book, "never passes" if through is None else through)
        for key, name, damage, book, through in map(astuple, listing.attacks)
    )
    sheet = Sheet("Effective ratings", ("Attack", "Name", "Damage", "By the book", "Penetration"), rows)
    return Report(f"{len(rows)} attack types against a rating of {listing.rating}.", sheets=(sheet,))


ATTACKS = Action(
    name="sr2.attacks",
    title="What gets through",
    summary="List the attack types, with their ratings against a barrier.",
    rule=attacks,
    inputs=Wall,
    result=Listing,
    question="rating",
    example={"material": "armored-glass"},
    rulebook=RULEBOOK,
    switches=("book_ratings",),
    report=attacks_report,
    play=Play(targets=("barrier",), draw=_draw_wall),
    warns=warns,
)
