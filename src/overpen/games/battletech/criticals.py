"""Critical checks, and the slots that they hit."""

from collections.abc import Hashable

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.games.battletech.events import SlotHit
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.mech.locations import INWARD, NAMES, TORSOS, Slot
from overpen.games.battletech.mech.parts import Part
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.steps import Check, Critical, Explosion, Progress

_STRUCTURE_MODIFIERS = {"industrial": 2, "reinforced": -1}
_HARDENED_MODIFIER = -2
# From this many hits, a limb or the head is blown off instead.
_BLOWN_OFF = 3


def hits_for(total: int) -> int:
    """One critical hit on 8, two on 10, three on 12, and four on a modified 14."""
    return max(0, (total - 6) // 2)


def check(dice: Dice, fight: Fight, state: State, step: Check) -> Progress:
    location, name = step.location, NAMES[step.location]
    if not fight.rules.crits:
        return _only_listed(dice, fight, state, step), ()
    if not is_due(fight, state, location):
        return state, ()
    modifier = _modifier(fight, location)
    hits = dice.band("critical", 2, [hits_for(total + modifier) for total in range(2, 13)])
    told = "Critical check in the {0}: {1}" + (" at {2:+}" if modifier else "")
    if hits >= _BLOWN_OFF and location not in TORSOS:
        if state.wrecked(location):
            dice.book(told + " hits no slot.", name, dice.last_roll, modifier, depth=step.depth)
            return state, ()
        dice.book(told + " blows it off.", name, dice.last_roll, modifier, depth=step.depth)
        return replace(state, blown_off=state.blown_off | {location}), ()
    ending = " gives {3:hit|hits}." if hits else " gives no hit."
    dice.book(told + ending, name, dice.last_roll, modifier, hits, depth=step.depth)
    return state, (Critical(location, step.ignored_on, depth=step.depth + fight.focus.indent),) * hits


def _only_listed(dice: Dice, fight: Fight, state: State, step: Check) -> State:
    if "checks_due" not in fight.focus.fields or not is_due(fight, state, step.location):
        return state
    dice.book("A critical check is due in the {}.", NAMES[step.location], depth=step.depth)
    return replace(state, checks_due=(*state.checks_due, step.location))


def is_due(fight: Fight, state: State, location: str) -> bool:
    """A location that this very damage destroyed is checked only for what could still go off in it."""
    if fight.start.gone(location) or location in state.blown_off:
        return False
    if not state.wrecked(location) or location in fight.bare:
        return True
    return any(fight.charge(state, part) for part in fight.mech.stores_in[location])


def _modifier(fight: Fight, location: str) -> int:
    design = fight.mech.design
    hardened = "hardened" in design.locations[location].armor_type.casefold()
    return _STRUCTURE_MODIFIERS.get(design.structure_in(location), 0) + (
        _HARDENED_MODIFIER if hardened else 0
    )


def critical(dice: Dice, fight: Fight, state: State, step: Critical) -> Progress:
    location, depth = step.location, step.depth
    if step.ignored_on:
        if dice.reaches("case2", 2, step.ignored_on):
            dice.assumed("CASE II ignores the hit with a roll of {}.", dice.last_roll, depth=depth)
            return state, ()
        told = "CASE II fails to ignore the hit: {} is under {}."
        dice.assumed(told, dice.last_roll, step.ignored_on, depth=depth)
    if location in INWARD and location in fight.bare:
        dice.book("The {} had nothing left to hit, so the hit moves inward.", NAMES[location], depth=depth)
        inner = "CT" if state.wrecked(INWARD[location]) else INWARD[location]
        return state, () if state.wrecked(inner) else (Critical(inner, depth=depth),)
    parts = fight.unhit(state, location)
    if not parts or location in state.blown_off:
        dice.book("The {} has nothing left to hit, so the hit is lost.", NAMES[location], depth=depth)
        return state, ()
    return _hit_slot(dice, fight, state, fight.mech.part_at[_pick(dice, fight, state, parts)], depth)


def _pick(dice: Dice, fight: Fight, state: State, parts: list[Part]) -> Slot:
    """Every slot is as likely. Of those that the question cannot tell apart, one stands for all."""
    if len(parts) == 1:
        return parts[0].slot
    firsts: dict[Hashable, Slot] = {}
    choices = {
        part.slot.number: firsts.setdefault(_likeness(fight, state, part), part.slot) for part in parts
    }
    return dice.pick("slot", choices)


def _likeness(fight: Fight, state: State, part: Part) -> Hashable:
    if fight.focus.every_slot:
        return part.slot
    if part.slot in fight.mech.laser_of or part.slot in fight.mech.laser_of.values():
        return part.slot
    if not matters(fight, state, part):
        return _plated(state, part)
    item = fight.mech.item(part)
    if fight.focus.carried and part.slot in fight.shots:
        # A later attempt can tell twin bins apart, as when one of them holds infernos.
        return _plated(state, part), item
    return _plated(state, part), part.gear.name, fight.shots.get(part.slot), item if len(item) > 1 else None


def matters(fight: Fight, state: State, part: Part) -> bool:
    """Whether a hit on this slot could change the answer to the question."""
    if part.gear.kind not in fight.focus.kinds:
        return False
    return part.slot not in fight.shots or fight.charge(state, part) > 0


def _plated(state: State, part: Part) -> bool:
    return part.gear.armored and part.slot not in state.plates_hit


def _hit_slot(dice: Dice, fight: Fight, state: State, part: Part, depth: int) -> Progress:
    slot, name = part.slot, part.gear.name
    if _plated(state, part):
        dice.book("The armor on {} in {} absorbs the hit.", name, slot, depth=depth)
        return replace(state, plates_hit=state.plates_hit | {slot}), ()
    dice.book("It hits {} in {}.", name, slot, depth=depth)
    dice.trace(SlotHit(slot, name))
    if damage := fight.charge(state, part):
        return state, (Explosion(part.location, damage, slot, depth=depth),)
    return replace(state, slots_hit=state.slots_hit | {slot}), ()
