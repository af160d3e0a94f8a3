"""Piloting skill rolls, what calls for them, and falling."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.dice import Dice, Stage
from overpen.core.names import fold
from overpen.games.battletech import pilot
from overpen.games.battletech.firing.modifiers import Modifier, Moved, in_words
from overpen.games.battletech.mech.armor import DamageKind
from overpen.games.battletech.mech.locations import NAMES
from overpen.games.battletech.mech.state import Outcome
from overpen.games.battletech.pending import ConsciousnessRolls, LocationRoll
from overpen.games.battletech.sequence import resolve
from overpen.games.battletech.target import REMEMBERED, Target
from overpen.games.battletech.turn import systems
from overpen.games.battletech.turn.systems import LEG_ACTUATORS
from overpen.games.battletech.weapon_hit import in_groups

USUAL_PILOTING = 5
FALL_ROLLS = ("facing", "injury")


class Due(Struct, frozen=True):
    """A reason for a piloting roll. Its modifier counts in every roll of the phase."""

    reason: str
    modifier: int = 0
    from_damage: bool = False
    falls: bool = False


class Check(Struct, frozen=True):
    """What a pilot has to roll against."""

    skill: int
    modifiers: tuple[Modifier, ...]
    for_damage: tuple[Modifier, ...]
    helpless: str | None = None
    """Why no roll can succeed."""

    @property
    def tn(self) -> int:
        return self.skill + sum([modifier.value for modifier in (*self.modifiers, *self.for_damage)])

    def __str__(self) -> str:
        counted = (modifier for modifier in (*self.for_damage, *self.modifiers) if modifier.value)
        return in_words((Modifier("piloting", self.skill), *counted))


class Footing(Outcome, frozen=True, kw_only=True):
    """The 'Mech after a piloting roll, a try at standing or a fall."""

    fell: bool
    tn: int


def check_for(target: Target, skill: int, dues: Sequence[Due], *, shut_down: bool = False) -> Check:
    own = [Modifier(due.reason, due.modifier) for due in dues if not due.from_damage]
    fresh = [Modifier(due.reason, due.modifier) for due in dues if due.from_damage]
    awake = target.start.conscious and target.start.pilot_aboard
    helpless = "it is shut down" if shut_down else None if awake else "its pilot is unconscious"
    built_in, lasting = _always(target.capability)
    return Check(skill, (*built_in, *own), (*lasting, *fresh), helpless)


@lru_cache(maxsize=REMEMBERED)
def _always(target: Target) -> tuple[tuple[Modifier, ...], tuple[Modifier, ...]]:
    return tuple(_by_design(target)), tuple(_lasting(target))


def _by_design(target: Target) -> Iterator[Modifier]:
    mech, table = target.mech, target.rules.piloting
    if mech.cockpit != "HD" or "small" in fold(mech.design.cockpit):
        yield Modifier("cramped cockpit", table.cramped_cockpit)
    if mech.armored_with("Hardened"):
        yield Modifier("hardened armor", table.hardened_armor)
    if systems.on_four_legs(target):
        yield Modifier("four legs", table.four_legs)


def _lasting(target: Target) -> Iterator[Modifier]:
    table = target.rules.piloting
    if systems.gyro_destroyed(target):
        yield Modifier("gyro destroyed", table.gyro_destroyed)
    elif hits := systems.gyro_hits(target):
        yield Modifier(
            "gyro", (table.heavy_gyro if target.mech.design.heavy_duty_gyro else table.gyro)[:hits][-1]
        )
    for leg in systems.legs(target.mech):
        if target.start.gone(leg):
            yield Modifier(f"{NAMES[leg]} lost", table.leg_lost)
            continue
        if hip := target.hits_on("hip", leg):
            yield Modifier(f"{NAMES[leg]} hip", table.hip)
        upper, lower, foot = (target.hits_on(actuator, leg) for actuator in LEG_ACTUATORS)
        if not (hip and table.hip_replaces_others):
            yield Modifier(
                f"{NAMES[leg]} actuators", (upper + lower) * table.leg_actuator + foot * table.foot
            )


def note_rulings(dice: Dice, target: Target) -> None:
    """Where the sources disagree on what this 'Mech's damage does to its rolls."""
    if not dice.keeps_working:
        return
    table = target.rules.piloting
    if table.heavy_gyro_rolls and target.mech.design.heavy_duty_gyro and systems.gyro_hits(target) == 1:
        dice.assumed("The first hit on a heavy-duty gyro calls for rolls, as any gyro hit does.")
    for leg in systems.legs(target.mech):
        others = any(target.hits_on(actuator, leg) for actuator in LEG_ACTUATORS)
        if others and target.hits_on("hip", leg) and not target.start.gone(leg):
            how = "in place of" if table.hip_replaces_others else "as well as"
            dice.assumed(
                "The {}'s hip counts {} its other actuators, whichever was hit first.", NAMES[leg], how
            )


def after_damage(before: Target, after: Target, damage: int) -> Iterator[Due]:
    """The rolls that one phase's damage calls for. What is lasting in it is counted by `check_for`."""
    table = after.rules.piloting
    if damage >= table.heavy_damage_from:
        yield Due(f"{damage} damage in the phase", table.heavy_damage, from_damage=True)
    if before.broken == after.broken:
        return
    yield from _after_gyro_hits(before, after)
    kinds = [kind for kind in ("hip", *LEG_ACTUATORS) if kind != "foot" or table.foot]
    for leg in systems.legs(after.mech):
        if not after.start.gone(leg):
            hit = [kind for kind in kinds if after.hits_on(kind, leg) > before.hits_on(kind, leg)]
            for kind in hit[:1] if table.one_roll_for_each_leg else hit:
                yield Due(f"the hit on its {NAMES[leg]}'s {kind.removesuffix('_leg')} actuator")
        elif not before.start.gone(leg):
            yield Due(f"the loss of its {NAMES[leg]}", falls=True)


def _after_gyro_hits(before: Target, after: Target) -> Iterator[Due]:
    table, heavy = after.rules.piloting, after.mech.design.heavy_duty_gyro
    new_hits = range(systems.gyro_hits(before) + 1, systems.gyro_hits(after) + 1)
    if new_hits and systems.gyro_destroyed(after):
        yield Due("the loss of its gyro", falls=True)
    elif table.heavy_gyro_rolls or not heavy:
        more = table.heavy_gyro_first_hit if heavy and new_hits == range(1, 2) else 0
        yield from (Due("the hit on its gyro", more, from_damage=True) for _ in new_hits)


def after_moving(target: Target, moved: Moved) -> Iterator[Due]:
    if moved is Moved.NONE or not target.broken:
        return
    table, lost = target.rules.piloting, systems.legs_lost(target)
    legs = [leg for leg in systems.legs(target.mech) if leg not in lost]
    gyro = systems.gyro_hits(target) and (table.heavy_gyro_rolls or not target.mech.design.heavy_duty_gyro)
    hip = any(target.hits_on("hip", leg) for leg in legs)
    actuators = [kind for kind in LEG_ACTUATORS if kind != "foot" or table.foot]
    if moved is Moved.JUMPED:
        if gyro or hip or lost or any(target.hits_on(kind) for kind in actuators):
            yield Due(f"landing with a damaged {'gyro' if gyro else 'leg'}")
    elif moved is Moved.RAN and (gyro or hip):
        yield Due(f"running with a damaged {'gyro' if gyro else 'hip'}")
    elif table.moving_on_one_leg_rolls and 2 * len(lost) >= len(lost) + len(legs):
        yield Due("moving on half its legs")


def passes(dice: Dice, name: str, check: Check, purpose: str) -> bool:
    """Make the roll that is called `name`, unless it cannot fail or cannot succeed."""
    if check.helpless:
        dice.book("The piloting roll {} fails, since {}.", purpose, check.helpless)
        return False
    if 2 < (tn := check.tn) <= 12:
        passed = dice.reaches(name, 2, tn)
        told = "The piloting roll {} needs {} ({}): {} {}."
        dice.book(told, purpose, tn, check, dice.last_roll, "passes" if passed else "fails")
        return passed
    told = "The piloting roll {} needs {} ({}), and so {}."
    dice.book(told, purpose, tn, check, "fails" if tn > 12 else "passes")
    return tn <= 2


def fall(dice: Dice, target: Target, check: Check, levels: int = 0) -> Stage[Outcome]:
    """The pilot rolls again to escape a hit, and the 'Mech takes damage by its weight."""
    table = target.rules.falling
    if table.turns:
        face = dice.total("facing", 1)
        side = table.lands_on[face - 1]
        turn = ", and turns {2:hexside|hexsides} clockwise." if face > 1 else "."
        dice.book("It falls on its {1} with a {0}" + turn, face, _SIDES[side], face - 1)
    else:
        side = dice.band("facing", 1, table.lands_on)
        dice.book("It falls on its {} with a {}, and keeps its facing.", _SIDES[side], dice.last_roll)
    check = replace(
        check,
        modifiers=(*check.modifiers, Modifier("height", max(levels - 1, 0))),
        for_damage=check.for_damage if table.damage_hinders_pilot else (),
    )
    if target.start.pilot_aboard and not passes(dice, "injury", check, "to escape injury"):
        target = with_pilot_hurt(dice, target, 1)
    tons = target.mech.design.tons
    damage = ceil(tons / table.tons_for_a_point) * (levels + 1)
    if tons % table.tons_for_a_point:
        dice.assumed("A fall does {} damage to {} tons, rounding up.", damage, tons)
    else:
        dice.book("A fall does {} damage to {} tons.", damage, tons)
    groups = in_groups(damage, table.group)
    target = replace(target, start=replace(target.start, damage=damage))
    return resolve(dice, target, *(LocationRoll(group, side, kind=DamageKind.FALL) for group in groups))


_SIDES = {"front": "front", "rear": "back", "left": "left side", "right": "right side"}


def with_pilot_hurt(dice: Dice, target: Target, hits: int) -> Target:
    """The 'Mech once its pilot has taken hits that come with no damage, and has rolled to stay awake."""
    state = pilot.fate(dice, target, pilot.hurt(dice, target, target.start, hits))
    return replace(target, start=pilot.stay_awake(dice, target, state, ConsciousnessRolls())[0])


def footing(dice: Dice, target: Target, check: Check, due: Due | None, levels: int = 0) -> Stage[Footing]:
    """The roll that is due, if one is, and the fall if it fails."""
    note_rulings(dice, target)
    fell = due is not None and (due.falls or not passes(dice, "piloting", check, f"for {due.reason}"))
    rest = fall(dice, target, check, levels) if fell else resolve(dice, target)
    return rest.adding(Footing, _with_footing, fell, check.tn)


def _with_footing(_: Dice, outcome: Outcome, fell: bool, tn: int) -> Footing:
    return Footing(**asdict(outcome), fell=fell, tn=tn)
