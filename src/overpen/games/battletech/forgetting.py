"""Between rolls, forget whatever cannot change the answer, so that more states are equal and are merged."""

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.values import FrozenMap
from overpen.games.battletech.aftermath import has_come_about
from overpen.games.battletech.criticals import matters
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.mech.locations import HANGS_ON, TORSOS, Slot
from overpen.games.battletech.mech.state import Points, State
from overpen.games.battletech.steps import Check, Critical, Hit, Progress, Step, Steps, Strike, Surge


def forget(fight: Fight, state: State, pending: Steps) -> Progress:
    focus = fight.focus
    if focus.everything:
        return state, pending
    if focus.settled_by and all(has_come_about(fate, fight, state) for fate in focus.settled_by):
        return (_wreck(state) if focus.carried else state), ()
    state = _without_tallies(fight, state)
    if focus.every_slot:
        return state, pending
    if focus.carried:
        return replace(state, slots_hit=_slots_that_count(fight, state, pending, idle=set())), pending
    return _for_this_action_alone(fight, state, pending)


def _wreck(state: State) -> State:
    """One 'Mech to stand for all those whose fate is settled, whatever later attempts do to them."""
    nothing_left = FrozenMap(dict.fromkeys(state.locations, Points(0, 0, 0)))
    return State(locations=nothing_left, pilot_dead=True, ejected=state.ejected)


def _for_this_action_alone(fight: Fight, state: State, pending: Steps) -> Progress:
    """Forget the locations and points that none of the pending steps could make matter."""
    to_come = sum(step.damage for step in pending if isinstance(step, Hit | Strike))
    every_point = fight.focus.sheet or not fight.rules.share_with_destroyed
    # Blowing a limb off would change the sheet, or where a weapon's damage or a later blast goes.
    may_idle = set(TORSOS)
    if not (every_point or to_come):
        may_idle |= state.locations.keys() - {"HD"} - _limbs_in_the_way(fight, state, pending)
    idle = {location for location in may_idle if _is_idle(fight, state, location)}
    limbs = idle.difference(TORSOS)
    if not every_point:
        state = _without_spare_points(fight, state, to_come, limbs)
    pending = tuple(step for step in pending if not _is_moot(step, idle, limbs))
    return replace(state, slots_hit=_slots_that_count(fight, state, pending, idle)), pending


def _limbs_in_the_way(fight: Fight, state: State, pending: Steps) -> set[str]:
    """The limbs whose loss to a blast would change how another is shared out."""
    if fight.rules.share_with_blasted:
        return set()
    if any(fight.charge(state, part) for part in fight.mech.stores):
        return set(HANGS_ON)
    torsos: set[str] = set()
    for step in pending:
        if isinstance(step, Surge) and step.location in TORSOS:
            torsos |= {step.location} if step.came_from == "CT" else set(TORSOS) - {step.came_from}
    return {limb for limb, torso in HANGS_ON.items() if torso in torsos}


def _is_moot(step: Step, idle: set[str], idle_limbs: set[str]) -> bool:
    """A blast that comes into a limb goes no further."""
    if isinstance(step, Surge):
        return step.location in idle_limbs
    return isinstance(step, Check | Critical) and step.location in idle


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


def _is_idle(fight: Fight, state: State, location: str) -> bool:
    """Whether no critical hit there could matter."""
    for part in fight.watched[location]:
        if part.slot not in state.slots_hit and matters(fight, state, part):
            return False
    return location not in fight.bare


def _without_spare_points(fight: Fight, state: State, to_come: int, idle_limbs: set[str]) -> State:
    """Blasts skip armor, so only as much of it counts as a weapon's damage still to come could take."""
    locations = {}
    for name, points in state.locations.items():
        structure = fight.start.locations[name].structure if name in idle_limbs else points.structure
        # Of blasts, only one that CASE vents takes part of the armor of a location that survives.
        vented = to_come and fight.guard(name).vents not in ("nothing", "all")
        most = limits.MECH_POINTS if vented else to_come if structure else 0
        locations[name] = Points(structure, min(points.armor, most), min(points.rear, most))
    blown_off, blasted = (
        state.blown_off - idle_limbs,
        state.blasted & {"CT"} if fight.rules.share_with_blasted else state.blasted - idle_limbs,
    )
    return replace(state, locations=FrozenMap(locations), blown_off=blown_off, blasted=blasted)


def _slots_that_count(fight: Fight, state: State, pending: Steps, idle: set[str]) -> frozenset[Slot]:
    """A destroyed location with no roll to come is as good as wholly hit; an idle one's hits are moot."""
    awaited = {step.location for step in pending if isinstance(step, Check | Critical)}
    slots = set(state.slots_hit)
    for location, parts in fight.mech.parts.items():
        if state.wrecked(location) and location not in awaited:
            slots.update(part.slot for part in parts if part.slot not in fight.mech.other_half)
        elif location in idle:
            slots.difference_update(part.slot for part in parts if part.gear.kind not in fight.focus.kinds)
    return frozenset(slots)
