"""Between rolls, forget whatever cannot change the answer, so that more states are equal and are merged."""

from msgspec.structs import replace

from overpen.core.values import FrozenMap
from overpen.games.battletech.aftermath import has_come_about
from overpen.games.battletech.criticals import matters
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.locations import TORSOS, Slot
from overpen.games.battletech.state import Points, State
from overpen.games.battletech.steps import Check, Critical, Hit, Progress, Steps, Strike, Surge


def forget(fight: Fight, state: State, pending: Steps) -> Progress:
    focus = fight.focus
    if focus.indent:
        return state, pending
    if focus.settled_by and all(has_come_about(fate, fight, state) for fate in focus.settled_by):
        return state, ()
    state = _without_tallies(fight, state)
    if focus.every_slot:
        return state, pending
    if focus.sheet or not fight.rules.share_with_destroyed or _weapon_to_come(pending):
        idle = {name for name in TORSOS if _is_idle(fight, state, name)}
    else:
        idle = {name for name in state.locations if name != "HD" and _is_idle(fight, state, name)}
        limbs = idle.difference(TORSOS)
        state = _without_armor_or(limbs, fight, state)
        # A blast that comes into a limb goes no further.
        pending = tuple(step for step in pending if not (type(step) is Surge and step.location in limbs))
    pending = tuple(
        step for step in pending if not (isinstance(step, Check | Critical) and step.location in idle)
    )
    return replace(state, slots_hit=_slots_that_count(fight, state, pending, idle)), pending


def _without_tallies(fight: Fight, state: State) -> State:
    fields = fight.focus.fields
    return replace(
        state,
        damage=state.damage if "damage" in fields else 0,
        explosions=state.explosions if "explosions" in fields else 0,
        checks_due=state.checks_due if "checks_due" in fields else (),
        # A pilot that nobody asks about is taken for dead, and so has no more to keep track of.
        pilot_hits=state.pilot_hits if fight.focus.pilot else 0,
        pilot_dead=state.pilot_dead or not fight.focus.pilot,
    )


def _weapon_to_come(pending: Steps) -> bool:
    return any(isinstance(step, Hit | Strike) for step in pending)


def _is_idle(fight: Fight, state: State, location: str) -> bool:
    """Whether no critical hit there could matter."""
    unhit = fight.unhit(state, location)
    return not any(matters(fight, state, part) for part in unhit) and not fight.was_bare(location)


def _without_armor_or(limbs: set[str], fight: Fight, state: State) -> State:
    """Blasts skip armor, so with no weapon's damage to come it no longer counts. Nor does an idle limb."""
    structure = {
        name: Points((fight.start if name in limbs else state).locations[name].structure, 0, 0)
        for name in state.locations
    }
    return replace(
        state,
        locations=FrozenMap(structure),
        blown_off=state.blown_off - limbs,
        blasted=state.blasted & {"CT"},
    )


def _slots_that_count(fight: Fight, state: State, pending: Steps, idle: set[str]) -> frozenset[Slot]:
    """A destroyed location with no roll to come is as good as wholly hit; an idle one's hits are moot."""
    awaited = {step.location for step in pending if isinstance(step, Check | Critical)}
    slots = set(state.slots_hit)
    for location, parts in fight.mech.parts.items():
        if state.wrecked(location) and location not in awaited:
            slots.update(part.slot for part in parts)
        elif location in idle:
            slots.difference_update(part.slot for part in parts if part.gear.kind not in fight.focus.kinds)
    return frozenset(slots)
