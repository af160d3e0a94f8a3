"""An explosion, and its way through a 'Mech. One walk serves every rule set, which differ in their tables."""

from functools import lru_cache
from math import ceil

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.working import Source
from overpen.games.battletech import pilot
from overpen.games.battletech.events import Blow, Burst, Layer, SlotHit
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.mech.locations import (
    HANGS_ON,
    LAYOUTS,
    NAMES,
    ROLES,
    TORSOS,
    Layout,
    armor_name,
)
from overpen.games.battletech.mech.parts import PROTECTION_NAMES
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.rules import Row
from overpen.games.battletech.steps import Check, Explosion, Progress, Surge
from overpen.games.battletech.structure import Harm, arm_on, harm, wording

_ARMOR: dict[str, Layer] = {"armor": "armor", "rear": "rear"}
_CASE_SWITCH = " The house text does not mention CASE: set case to false (--no-case) to let it spread."


def explosion(dice: Dice, fight: Fight, state: State, step: Explosion) -> Progress:
    """A blast begins: the bin is spent, and the pilot ejects or is hurt."""
    blast, depth = state.explosions + 1, step.depth + fight.focus.indent
    state = replace(state, explosions=blast, damage=state.damage or step.damage)
    if step.slot:
        name = fight.mech.part_at[step.slot].gear.name
        dice.book("{} in {} explodes for {}.", name, step.slot, step.damage, depth=step.depth)
        state = replace(state, slots_hit=state.slots_hit | {step.slot})
    else:
        dice.book("A blast of {} begins in the {}.", step.damage, NAMES[step.location], depth=step.depth)
    dice.trace(Burst(blast, step.location, step.slot, step.damage))
    state = pilot.in_an_explosion(dice, fight, state, depth)
    if laser := step.slot and fight.mech.laser_of.get(step.slot):
        dice.book("Its laser in {} is hit, and there is no critical check.", laser, depth=depth)
        dice.trace(SlotHit(laser, fight.mech.part_at[laser].gear.name))
        state = replace(state, slots_hit=state.slots_hit | {laser})
    return state, (Surge(step.location, step.damage, blast, checked=not laser, depth=depth),)


def surge(dice: Dice, fight: Fight, state: State, step: Surge) -> Progress:
    """A blast skips the armor and hits the structure. What that cannot take is stopped, or shared out."""
    if step.location in state.blown_off:
        dice.assumed("The {} is gone, so its share is lost.", NAMES[step.location], depth=step.depth)
        dice.trace(_blow(step, "structure", step.damage, Harm(0, 0), lost=step.damage))
        return state, ()
    guard, before = fight.guard(step.location), state.locations[step.location]
    let_in = _capped(dice, fight, step)
    done = harm(fight.mech.design.structure_in(step.location), before.structure, let_in)
    state = _damage_structure(dice, fight, state, step, let_in, done)
    survives, excess = not state.wrecked(step.location), let_in - done.taken

    held_back = step.damage - let_in
    vented = held_back if guard.lets_out(survives) else 0
    strips = step.strips or (held_back > 0 and guard.vents == "all")
    ways = _destinations(dice, fight, state, step) if excess and not guard.stops else ()
    share = ceil(excess / len(ways)) if ways else 0
    lost = held_back - vented + (0 if ways else excess)
    dice.trace(_blow(step, "structure", step.damage, done, lost, passed=share * len(ways) + vented))

    if vented:
        state = _vent(dice, fight, state, step, vented)
    if strips and survives:
        state = _strip(dice, fight, state, step)
    if excess:
        _explain_excess(dice, fight, step, excess, ways, share)
    for layer in (_ARMOR[way] for way in ways if way in _ARMOR):
        state = _damage_armor(dice, fight.rules.source, state, step, layer, share, share)

    depth = step.depth + fight.focus.indent
    checks = (
        [Check(step.location, guard.ignores_criticals_on, depth=depth)]
        if done.points and step.checked
        else []
    )
    neighbours = [way for way in ways if way not in _ARMOR]
    onward = [
        Surge(to, share, step.blast, step.location, strips, step.checked, depth=depth) for to in neighbours
    ]
    return state, (*checks, *onward)


def _capped(dice: Dice, fight: Fight, step: Surge) -> int:
    cap, location = fight.guard(step.location).cap, NAMES[step.location]
    if not cap or step.damage <= cap:
        return step.damage
    told = "With {} in the {}, only {} of the {} reaches the structure."
    _explain_guard(dice, fight, step, told, location, cap, step.damage, depth=step.depth)
    return cap


def _damage_structure(dice: Dice, fight: Fight, state: State, step: Surge, damage: int, done: Harm) -> State:
    before, name = state.locations[step.location], NAMES[step.location]
    if not before.structure:
        dice.assumed("The {} is already destroyed, and takes none of its {}.", name, damage, depth=step.depth)
        return state
    left = before.structure - done.points
    told = wording(fight.mech.design.structure_in(step.location), left)
    dice.note(fight.rules.source, told, name, damage, before.structure, left, depth=step.depth)
    state = state.with_points(step.location, replace(before, structure=left))
    if left:
        return state
    if fight.focus.everything and (arm := arm_on(step.location, state)):
        _explain_arm(dice, fight, arm, step.depth + 1)
    return replace(state, blasted=state.blasted | {step.location})


def _explain_arm(dice: Dice, fight: Fight, arm: str, depth: int) -> None:
    if fight.rules.source is Source.BOOK:
        dice.book("The {} falls off with it.", NAMES[arm], depth=depth)
    else:
        dice.assumed("The {} is detached with it, but takes any share of the blast.", NAMES[arm], depth=depth)


def _destinations(dice: Dice, fight: Fight, state: State, step: Surge) -> tuple[str, ...]:
    """The armor and the locations that share the excess. The blast never turns back."""
    spread = fight.rules.secondary if step.came_from else fight.rules.original
    row = getattr(spread, ROLES[step.location])
    ways = _ways(row, fight.mech.design.layout, step.location, step.came_from)
    if not fight.rules.share_with_blasted and (blasted := [way for way in ways if way in state.blasted]):
        told = (
            "An explosion has already destroyed the {}, so this one does not go there (share_with_blasted)."
        )
        dice.house(told, " and the ".join(NAMES[way] for way in blasted), depth=step.depth + 1)
        if not (ways := tuple(way for way in ways if way not in blasted)):
            dice.assumed("With no other way out, it goes to the location's own armor.", depth=step.depth + 1)
            return ("armor",)
    if fight.rules.share_with_destroyed:
        return ways
    points = state.locations[step.location]
    return tuple(way for way in ways if (getattr(points, way) if way in _ARMOR else not state.wrecked(way)))


@lru_cache(maxsize=1024)
def _ways(row: Row, layout: Layout, location: str, came_from: str | None) -> tuple[str, ...]:
    """A row of a spread table, with the locations that its words mean when seen from here."""
    touching = [
        other
        for other in LAYOUTS[layout]
        if other != came_from and (HANGS_ON.get(other) == location or HANGS_ON.get(location) == other)
    ]
    return tuple(way for word in row for way in (*_ARMOR, *touching) if ROLES.get(way, way) == word)


def _explain_excess(dice: Dice, fight: Fight, step: Surge, excess: int, ways: Row, share: int) -> None:
    depth, rules = step.depth + 1, fight.rules
    if fight.guard(step.location).stops:
        _explain_guard(dice, fight, step, "{} stops the other {} here.", excess, depth=depth)
    elif not ways:
        dice.note(rules.source, "The other {} has nowhere to go, and is lost.", excess, depth=depth)
    elif len(ways) == 1:
        onward = NAMES.get(ways[0], "armor")
        dice.note(rules.source, "The other {} goes to the {}.", excess, onward, depth=depth)
    elif "CL" in ways:
        told = "The other {} is shared {} ways, the center leg being one, rounding up: {} each."
        dice.assumed(told, excess, len(ways), share, depth=depth)
    else:
        told = "The other {} is shared {} ways, rounding up: {} each."
        dice.house(told, excess, len(ways), share, depth=depth)


def _explain_guard(dice: Dice, fight: Fight, step: Surge, told: str, *values: object, depth: int) -> None:
    """Say what a location's protection does. Its name is the first value of `told`."""
    protection = fight.protection(step.location)
    if fight.rules.source is Source.HOUSE and protection != "none":
        told += _CASE_SWITCH
    dice.note(_source_of_case(fight), told, PROTECTION_NAMES[protection], *values, depth=depth)


def _source_of_case(fight: Fight) -> Source:
    return Source.BOOK if fight.rules.source is Source.BOOK else Source.ASSUMED


def _outer_layer(location: str) -> Layer:
    return "rear" if location in TORSOS else "armor"


def _vent(dice: Dice, fight: Fight, state: State, step: Surge, damage: int) -> State:
    """What CASE holds back leaves through the armor, a torso's through the rear."""
    vents, location = fight.guard(step.location).vents, step.location
    if isinstance(vents, int):
        most = vents
    else:
        most = damage if location in TORSOS else ceil(fight.mech.fresh[location].armor / 2)
    return _damage_armor(dice, _source_of_case(fight), state, step, _outer_layer(location), damage, most)


def _strip(dice: Dice, fight: Fight, state: State, step: Surge) -> State:
    """A capped blast blows the armor off the location where it ends."""
    layer, points = _outer_layer(step.location), state.locations[step.location]
    armor, name = getattr(points, layer), armor_name(step.location, layer)
    dice.book("The capped blast blows out the {}: from {} to 0.", name, armor, depth=step.depth + 1)
    dice.trace(_blow(step, layer, 0, Harm(armor, 0)))
    return state.with_points(step.location, replace(points, **{layer: 0}))


def _damage_armor(
    dice: Dice, source: Source, state: State, step: Surge, layer: Layer, damage: int, most: int
) -> State:
    """Armor takes what it can, up to `most`, and passes nothing on."""
    points = state.locations[step.location]
    armor = getattr(points, layer)
    taken = min(armor, damage, most)
    told = "The {0} takes {1}: from {2} to {3}" if armor else "The {0} is already stripped"
    told += ", and {4} is lost." if taken < damage else "."
    name = armor_name(step.location, layer)
    dice.note(source, told, name, taken, armor, armor - taken, damage - taken, depth=step.depth + 1)
    dice.trace(_blow(step, layer, damage, Harm(taken, taken), lost=damage - taken))
    return state.with_points(step.location, replace(points, **{layer: armor - taken}))


def _blow(step: Surge, layer: Layer, damage: int, done: Harm, lost: int = 0, passed: int = 0) -> Blow:
    return Blow(
        blast=step.blast,
        came_from=step.came_from if layer == "structure" else step.location,
        location=step.location,
        layer=layer,
        damage=damage,
        taken=done.taken,
        points=done.points,
        lost=lost,
        passed=passed,
    )
