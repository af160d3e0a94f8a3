"""Critical checks, and the slots that they hit."""

from bisect import bisect_right
from functools import lru_cache

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.step import step
from overpen.games.battletech.damage import ARMOR_LAYERS, Damaged, SlotHit
from overpen.games.battletech.mech.locations import INWARD, NAMES, TORSOS, Slot
from overpen.games.battletech.mech.parts import Part
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.pending import Blast, CriticalCheck, CriticalHit, Explosion, Progress
from overpen.games.battletech.rules import MOST_CRITICAL_HITS, Rules
from overpen.games.battletech.target import Target

# Reactive armor that holds sends the hit to be rolled again. A run of more than this is too rare to count.
_MOST_REROLLS = 12


def _impossible_hits(hits: int, *_: object) -> str | None:
    return None if 0 <= hits <= MOST_CRITICAL_HITS else f"A check gives 0 to {MOST_CRITICAL_HITS} hits."


@step("bt.critical_hits", _impossible_hits)
def critical_hits(dice: Dice, location: str, modifier: int, rules: Rules) -> int:
    """Roll a critical check in a location such as "LT", and give the number of hits.

    Total Warfare's table: one on 8, two on 10, and three on 12, which blow off a limb or the head instead.
    """
    hits = dice.band("critical", 2, _hits_by_total(rules.criticals.hits_on, modifier))
    told = "Critical check in the {0}: {1}" + (" at {2:+}" if modifier else "")
    told += " gives {3:hit|hits}." if hits else " gives no hit."
    dice.book(told, NAMES[location], dice.last_roll, modifier, hits)
    return hits


@lru_cache(maxsize=64)
def _hits_by_total(hits_on: tuple[int, ...], modifier: int) -> tuple[int, ...]:
    return tuple(bisect_right(hits_on, total + modifier) for total in range(2, 13))


def check(dice: Dice, target: Target, state: State, due: CriticalCheck) -> Progress:
    location = due.location
    if not _is_due(target, state, location):
        return state, ()
    if not target.rules.crits:
        dice.book("A critical check is due in the {}.", NAMES[location])
        return replace(state, checks_due=(*state.checks_due, location)), ()
    hits = critical_hits(dice, location, _modifier(dice, target, state, due), target.rules)
    if hits < target.rules.criticals.blown_off_at or location in TORSOS:
        return state, (CriticalHit(location, due.ignored_on),) * hits
    if state.wrecked(location):
        dice.book("That would blow off what is already destroyed, and so hits no slot.", depth=1)
        return state, ()
    if joint := next((at for at in target.mech.armored_joints(location) if at not in state.plates_hit), None):
        told = "That would blow it off, but the armor on {} in {} absorbs it."
        dice.book(told, target.mech.part_at[joint].gear.name, joint, depth=1)
        return replace(state, plates_hit=state.plates_hit | {joint}), ()
    dice.book("That blows it off, and hits no slot.", depth=1)
    return replace(state, blown_off=state.blown_off | {location}), ()


def _is_due(target: Target, state: State, location: str) -> bool:
    """A location that this very damage destroyed is checked only for what could still go off in it."""
    if target.start.gone(location) or location in state.blown_off:
        return False
    if not state.wrecked(location) or location in target.bare:
        return True
    return any(target.charge(state, part) for part in target.mech.stores_in[location])


def _modifier(dice: Dice, target: Target, state: State, due: CriticalCheck) -> int:
    design, table, location = target.mech.design, target.rules.criticals, due.location
    structure = {"industrial": table.industrial, "reinforced": table.reinforced}
    armor = target.mech.armor[location].critical
    modifier = structure.get(design.structure_in(location), 0)
    if armor and state.armor(location, due.rear):
        modifier += armor
    if table.primitive and design.primitive:
        dice.assumed("A primitive 'Mech's critical checks are at {:+}.", table.primitive)
        modifier += table.primitive
    return modifier


def hit(dice: Dice, target: Target, state: State, critical: CriticalHit) -> Progress:
    location = critical.location
    if critical.ignored_on:
        if dice.reaches("case2", 2, critical.ignored_on):
            dice.assumed("CASE II ignores the hit with a roll of {}.", dice.last_roll)
            return state, ()
        dice.assumed("CASE II fails to ignore the hit: {} is under {}.", dice.last_roll, critical.ignored_on)
    if location in INWARD and location in target.bare:
        dice.book("The {} had nothing left to hit, so the hit moves inward.", NAMES[location])
        inner = "CT" if state.wrecked(INWARD[location]) else INWARD[location]
        return state, () if state.wrecked(inner) else (CriticalHit(inner),)
    slots = target.slots_to_hit(state, location)
    if not slots or location in state.blown_off:
        dice.book("The {} has nothing left to hit, so the hit is lost.", NAMES[location])
        return state, ()
    if critical.rerolls < _MOST_REROLLS and (reactive := target.reactive_slots(state, location)):
        slots = dict(sorted((slots | {slot.number: reactive[0] for slot in reactive}).items()))
    slot = dice.pick("slot", slots) if len(slots) > 1 else next(iter(slots.values()))
    if part := target.mech.part_at.get(slot):
        return _hit_slot(dice, target, state, part)
    return _hit_reactive_armor(dice, target, state, critical)


def _hit_reactive_armor(dice: Dice, target: Target, state: State, critical: CriticalHit) -> Progress:
    location = critical.location
    if dice.reaches("reactive", 2, target.mech.armor[location].blows_on + 1):
        dice.book("It finds reactive armor, which holds on {}: the slot is rolled again.", dice.last_roll)
        return state, (CriticalHit(location, rerolls=critical.rerolls + 1),)
    dice.book(
        "It finds reactive armor, and {} blows all the armor off the {}.", dice.last_roll, NAMES[location]
    )
    points = state.locations[location]
    for layer, lost in zip(ARMOR_LAYERS, (points.armor, points.rear), strict=True):
        if lost:
            dice.trace(Damaged(0, location, location, layer, 0, points=lost))
    return state.with_points(location, replace(points, armor=0, rear=0)), ()


def _hit_slot(dice: Dice, target: Target, state: State, part: Part) -> Progress:
    slot, name = part.slot, part.gear.name
    if part.gear.armored and slot not in state.plates_hit:
        dice.book("The armor on {} in {} absorbs the hit.", name, slot)
        return replace(state, plates_hit=state.plates_hit | {slot}), ()
    dice.book("It hits {} in {}.", name, slot)
    dice.trace(SlotHit(slot, name))
    if damage := target.charge(state, part):
        return state, (Explosion(part.location, damage, slot),)
    return replace(state, slots_hit=state.slots_hit | {slot}), ()


def with_its_laser(dice: Dice, target: Target, state: State, slot: Slot | None, blast: Blast) -> Progress:
    """If the blast is a pulse module's, it hits the module's laser in place of any critical check."""
    if not (slot and (laser := target.mech.laser_of.get(slot))):
        return state, (blast,)
    dice.book("Its laser in {} is hit, and there is no critical check.", laser, depth=1)
    dice.trace(SlotHit(laser, target.mech.part_at[laser].gear.name))
    return replace(state, slots_hit=state.slots_hit | {laser}), (replace(blast, checked=False),)
