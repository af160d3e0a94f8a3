"""Punches, kicks, hatchets and swords."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core import limits
from overpen.core.dice import Dice, Stage
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.games.battletech.firing.inputs import AttackerCondition
from overpen.games.battletech.firing.modifiers import Modifier, Moved, TargetMovement, in_words, of_movement
from overpen.games.battletech.mech.armor import DamageKind
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.fittings import Fitting
from overpen.games.battletech.mech.locations import NAMES, Location, Side, on_layout
from overpen.games.battletech.mech.state import FRESH, Outcome
from overpen.games.battletech.pending import LocationRoll, Pending, WeaponDamage
from overpen.games.battletech.sequence import resolve
from overpen.games.battletech.target import REMEMBERED, Target, TargetInputs, place, set_up
from overpen.games.battletech.turn import systems
from overpen.games.battletech.turn.moving import Skill, Terrain
from overpen.games.battletech.turn.piloting import USUAL_PILOTING
from overpen.games.battletech.turn.systems import ARMS

Attack = Literal["punch", "kick", "hatchet", "sword"]

_NEEDS: dict[Attack, tuple[Fitting, ...]] = {
    "punch": ("shoulder",),
    "kick": ("hip",),
    "hatchet": ("shoulder", "hand", "hatchet"),
    "sword": ("shoulder", "hand", "sword"),
}


class PhysicalInputs(TargetInputs, frozen=True, kw_only=True):
    attacker: Annotated[Design, Input("The 'Mech that attacks: its name, or an .mtf file.", shelf="unit")]
    limbs: Annotated[
        tuple[Location, ...], Input("What it strikes with, such as RA; by default, the best.", usual=True)
    ] = ()
    piloting: Skill = USUAL_PILOTING
    side: Annotated[Side, Input("Where the attack comes from.", usual=True)] = Side.FRONT
    modifier: Terrain = 0
    moved: Annotated[Moved, Input("How the attacker moved.", usual=True)] = Moved.NONE
    distance: Annotated[int, Input("Hexes to the target, which must be adjacent.", 1, 2 * limits.PLACE)] = 1
    fired_from: Annotated[tuple[Location, ...], Input("The attacker's limbs that have fired this turn.")] = ()
    attacker_condition: AttackerCondition = AttackerCondition()
    movement: TargetMovement = TargetMovement()


class Swing(Struct, frozen=True):
    """What one limb needs to hit, and what it would do."""

    limb: str
    tn: int
    damage: int
    modifiers: tuple[Modifier, ...]
    hit: bool = False


class Struck(Outcome, frozen=True, kw_only=True):
    """The target after a physical attack."""

    hit: bool
    swings: tuple[Swing, ...]


def strike(attack: Attack, dice: Dice, given: PhysicalInputs) -> Stage[Struck]:
    target, attacker = set_up(dice, given), given.attacker_condition.on(given.attacker, given.rules)
    if others := systems.equipment_named(attacker.mech, *_NOT_PLAYED):
        dice.warn("The attacker's {} is not counted: allow for it yourself.", others[0])
    if systems.myomer_active(attacker, given.attacker_condition.attacker_heat):
        dice.book(
            "At {} heat, triple-strength myomer doubles the damage.", given.attacker_condition.attacker_heat
        )
    swings = tuple(_rolled(dice, attack, swing) for swing in swings_of(attack, given))
    landing = [_landing(dice, attack, given, swing.damage) for swing in swings if swing.hit and swing.damage]
    damage = sum(swing.damage for swing in swings if swing.hit)
    target = replace(target, start=replace(target.start, damage=damage))
    return resolve(dice, target, *landing).adding(Struck, _with_swings, swings)


_NOT_PLAYED = ("claw", "talons", "aes", "industrialtsm", "industrialtriplestrengthmyomer", "prototypetsm")


def _with_swings(_: Dice, outcome: Outcome, swings: tuple[Swing, ...]) -> Struck:
    return Struck(**asdict(outcome), hit=any(swing.hit for swing in swings), swings=swings)


def swings_of(attack: Attack, given: PhysicalInputs) -> list[Swing]:
    """Each arm for a punch, and otherwise the one best limb; or an InputError that says why there is none."""
    own = given.attacker_condition
    attacker = own.on(given.attacker, given.rules).capability
    heat = given.rules.movement.myomer_heat * systems.myomer_active(attacker, own.attacker_heat)
    posture = AttackerCondition(attacker_heat=heat, attacker_prone=own.attacker_prone)
    return swings_by(
        attack, attacker, replace(given, unit=given.attacker, condition=FRESH, attacker_condition=posture)
    )


@lru_cache(maxsize=4 * REMEMBERED)
def swings_by(attack: Attack, attacker: Target, given: PhysicalInputs) -> list[Swing]:
    """As `swings_of`, for an attacker whose damage is not taken from `given`."""
    design = given.attacker
    if given.attacker_condition.attacker_prone:
        raise InputError(f"A 'Mech that is prone cannot use a {attack}.", "attacker_prone")
    if given.distance > 1:
        raise InputError(f"A {attack} reaches 1 hex, and the distance is {given.distance}.", "distance")
    own = systems.legs(attacker.mech) if attack == "kick" else [at for at in ARMS if at in design.locations]
    if not own:
        raise InputError(f"{design.name} has no arms, so it can only kick.", "attacker")
    named = list(dict.fromkeys(place(design, limb, "limbs") for limb in given.limbs))
    if not set(named) <= set(own) or (named[1:] and attack != "punch"):
        what = "either or both" if attack == "punch" else "one"
        raise InputError(f"A {attack} is made with {what} of {', '.join(own)}.", "limbs")
    fired = {place(design, limb, "fired_from") for limb in given.fired_from}
    # A quad's rear legs kick only at what is behind it, which the players must say.
    limbs = named or (own[:2] if design.layout == "quad" else own)
    hindrances = {limb: next(_hindrances(attack, attacker, limb, fired), None) for limb in limbs}
    able = [_swing(attack, attacker, limb, given) for limb in limbs if not hindrances[limb]]
    if len(able) < max(len(named), 1):
        reasons = "; ".join(dict.fromkeys(filter(None, hindrances.values())))
        raise InputError(f"{design.name} cannot use a {attack}: {reasons}.", "limbs")
    return able if attack == "punch" else [min(able, key=lambda swing: (swing.tn, -swing.damage))]


def _hindrances(attack: Attack, attacker: Target, limb: str, fired: set[str]) -> Iterator[str]:
    if attack in ("hatchet", "sword") and not attacker.mech.fitted(attack, limb):
        yield f"its {NAMES[limb]} holds none"
    for location in systems.legs(attacker.mech) if attack == "kick" else [limb]:
        if attacker.start.gone(location):
            yield f"its {NAMES[location]} is gone"
        for fitting in _NEEDS[attack]:
            if not attacker.has(fitting, location):
                yield f"its {NAMES[location]} has no working {fitting}"
    if limb in fired:
        yield f"its {NAMES[limb]} has fired this turn"


def _swing(attack: Attack, attacker: Target, limb: str, given: PhysicalInputs) -> Swing:
    table = given.rules.physical
    figures = getattr(table, attack)
    actuators: tuple[Fitting, ...] = ("upper_arm", "lower_arm", "hand")
    *long_ones, end = systems.LEG_ACTUATORS if attack == "kick" else actuators
    lacking = [kind for kind in long_ones if not attacker.has(kind, limb)]
    modifiers = (
        Modifier(attack, figures.to_hit),
        *of_movement(given.rules, given.moved, given.movement, given.target_prone, 1),
        *(Modifier(f"no {kind.replace('_', ' ')} actuator", table.limb_actuator) for kind in lacking),
        Modifier(f"no {end} actuator", 0 if attacker.has(end, limb) else table.hand_or_foot),
        Modifier("modifier", given.modifier),
    )
    damage = ceil(given.attacker.tons / figures.tons_for_a_point) + figures.extra_damage
    if attack in ("punch", "kick"):
        damage //= 2 ** len(lacking)
    if systems.myomer_active(attacker, given.attacker_condition.attacker_heat):
        damage *= 2
    counted = (Modifier("piloting", given.piloting), *(modifier for modifier in modifiers if modifier.value))
    return Swing(limb, sum(modifier.value for modifier in counted), damage, counted)


def _rolled(dice: Dice, attack: Attack, swing: Swing) -> Swing:
    rolled = 2 < swing.tn <= 12
    dice.rolls_for(f"the {NAMES[swing.limb]}")
    hit = dice.reaches("to_hit", 2, swing.tn) if rolled else swing.tn <= 2
    dice.rolls_for(None)
    if not dice.keeps_working:
        return replace(swing, hit=hit)
    dice.book(
        "The {}'s {} needs {} ({}): {} {}.",
        *(NAMES[swing.limb], attack, swing.tn, in_words(swing.modifiers)),
        dice.last_roll if rolled else "with no roll, it",
        f"hits for {swing.damage}" if hit else "misses",
    )
    return replace(swing, hit=hit)


def _landing(dice: Dice, attack: Attack, given: PhysicalInputs, damage: int) -> Pending:
    """Punches and kicks have tables of their own, for one die."""
    rules, layout, side = given.rules, given.unit.layout, given.side.value
    if attack == "punch" and given.target_prone:
        dice.assumed("A punch at a prone 'Mech, if the ground allows one, lands as a weapon's hit does.")
    if given.target_prone or attack in ("hatchet", "sword"):
        return LocationRoll(damage, side, kind=DamageKind.PHYSICAL)
    kicks = {"biped": rules.kick_locations, "quad": rules.quad_kick_locations, "tripod": rules.tripod_legs}
    row = getattr(rules.punch_locations if attack == "punch" else kicks[layout], side)
    certain = len(set(row)) == 1
    location = row[0] if certain else dice.band("location", 1, row)
    location = on_layout(location, layout)
    note = dice.book if layout == "biped" else dice.assumed
    note("From the {}, {} hits the {}.", side, "it" if certain else dice.last_roll, NAMES[location])
    return WeaponDamage(location, damage, side == "rear", kind=DamageKind.PHYSICAL)
