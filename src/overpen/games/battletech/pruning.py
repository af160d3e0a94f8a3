"""Exact odds are within reach because whatever cannot change the answer is forgotten, so that states merge.

This rests on the shape of the rules, and on none of their figures or replaceable steps: a blast only moves
between locations that touch and never turns back, and it reaches armor only from the structure behind it.
"""

from collections.abc import Callable, Hashable
from functools import cached_property

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core import limits
from overpen.core.dice import Dice
from overpen.core.values import FrozenMap
from overpen.games.battletech.aftermath import has_come_about, outcome
from overpen.games.battletech.mech.equipment import Kind
from overpen.games.battletech.mech.locations import HANGS_ON, TORSOS, Slot
from overpen.games.battletech.mech.parts import Part
from overpen.games.battletech.mech.state import Outcome, Points, State
from overpen.games.battletech.pending import (
    Blast,
    CriticalCheck,
    CriticalHit,
    Pending,
    Progress,
    Queue,
)
from overpen.games.battletech.target import Target

Finish = Callable[[Target, State], Outcome]
"""Makes an action's result from the last state."""

_FIELDS = Outcome.__struct_fields__
# Once true, each of these stays true.
_FATES = ("destroyed", "pilot_dead", "center_torso_lost", "head_lost", "ejected")
_WHICH_SLOTS = ("slots_hit", "plates_hit")
_EVERY_SLOT = (*_WHICH_SLOTS, "shots_left", "salvage_percent")
_SHEET = ("locations", "half_points", "blown_off", "blasted", "detached", "lost", "salvage", "checks_due")
_PILOT = ("destroyed", "pilot_dead", "pilot_hits", "conscious", "ejected")
_ASKED_OF: dict[Kind, tuple[str, ...]] = {
    "engine": ("destroyed", "engine_hits"),
    "gyro": ("gyro_hits",),
    "cockpit": _PILOT,
}


class Focus(Struct, frozen=True, kw_only=True):
    """What a question needs to know. With rolled dice that is everything."""

    fields: frozenset[str]
    """The result fields that are asked about."""
    everything: bool
    carried: bool
    """Another attempt follows, so what could matter to that one has to be kept too."""
    every_slot: bool
    """No critical hit can be forgotten."""
    which_slots: bool
    """Nor can one slot stand for another that is like it."""
    kinds: frozenset[Kind]
    """The slots that matter, if not every slot does."""
    sheet: bool
    pilot: bool
    settled_by: tuple[str, ...]
    """If all of these are true, nothing that follows can change the answer."""


def focus_of(dice: Dice) -> Focus:
    wanted = frozenset(filter(dice.wants, _FIELDS))
    fields = frozenset(field for field in wanted if not dice.only_carries(field))
    kinds = {kind for kind, asked in _ASKED_OF.items() if not fields.isdisjoint(asked)}
    # What goes off can change anything, but for the damage that started this action.
    if wanted != {"damage"}:
        kinds |= {"ammunition", "explosive"}
    return Focus(
        fields=fields,
        everything=len(fields) == len(_FIELDS),
        carried=fields != wanted,
        every_slot=not fields.isdisjoint(_EVERY_SLOT),
        which_slots=not fields.isdisjoint(_WHICH_SLOTS),
        kinds=frozenset(kinds),
        sheet=not fields.isdisjoint(_SHEET + _EVERY_SLOT),
        pilot=not fields.isdisjoint(_PILOT),
        settled_by=tuple(sorted(fields)) if fields.issubset(_FATES) else (),
    )


class Pruned(Target, frozen=True):
    """A target as one question sees it."""

    focus: Focus
    finish: Finish

    def slots_to_hit(self, state: State, location: str) -> dict[int, Slot]:
        """Of the slots that the question cannot tell apart, one stands for all."""
        if self.focus.which_slots:
            return Target.slots_to_hit(self, state, location)
        key = location, state.slots_hit, state.plates_hit
        if key not in self._slots_to_hit:
            firsts: dict[Hashable, Slot] = {}
            slots = Target.slots_to_hit(self, state, location).items()
            self._slots_to_hit[key] = {n: firsts.setdefault(self._likeness(state, at), at) for n, at in slots}
        return self._slots_to_hit[key]

    @cached_property
    def _slots_to_hit(self) -> dict[Hashable, dict[int, Slot]]:
        return {}

    def _likeness(self, state: State, slot: Slot) -> Hashable:
        part, lasers = self.mech.part_at[slot], self.mech.laser_of
        if lasers and (slot in lasers or slot in lasers.values()):
            return slot
        if slot in self.shots and "shots_left" in self.focus.fields:
            return slot
        plated = part.gear.armored and slot not in state.plates_hit
        if plated and slot in self.mech.armored_joints(part.location):
            return slot
        if not self.matters(state, part):
            return plated
        item = self.mech.item(part)
        if self.focus.carried and slot in self.shots:
            # A later attempt can tell twin bins apart, as when one of them holds infernos.
            return plated, item
        return plated, part.gear.name, self.shots.get(slot), item if len(item) > 1 else None

    def matters(self, state: State, part: Part) -> bool:
        """Whether a hit on this slot could change the answer."""
        if part.gear.kind not in self.focus.kinds:
            return False
        return part.slot not in self.shots or self.charge(state, part) > 0

    @cached_property
    def armor_counts(self) -> set[str]:
        """The locations where every point of armor could matter."""
        return {name for name, armor in self.mech.armor.items() if armor in self.mech.special_armor}

    @cached_property
    def armor_counts_under_fire(self) -> set[str]:
        """Of blasts, only one that CASE vents takes part of the armor of a location that survives."""
        vented = {name for name in self.mech.armor if self.case(name).vents not in ("nothing", "all")}
        return self.armor_counts | vented

    @cached_property
    def watched(self) -> dict[str, list[Part]]:
        """Each location's slots of the kinds that the question is about."""
        kinds = self.focus.kinds
        return {name: [p for p in parts if p.gear.kind in kinds] for name, parts in self.mech.parts.items()}


def pruned(dice: Dice, target: Target, finish: Finish = outcome) -> Pruned:
    return Pruned(**asdict(target), focus=focus_of(dice), finish=finish)


def forget(target: Pruned, state: State, queue: Queue) -> Progress:
    focus = target.focus
    if focus.everything:
        return state, queue
    if focus.settled_by and all(has_come_about(fate, target, state) for fate in focus.settled_by):
        return (_wreck(state) if focus.carried else state), ()
    state = _without_tallies(target, state)
    if focus.every_slot:
        return state, queue
    if focus.carried:
        return replace(state, slots_hit=_slots_that_count(target, state, queue, idle=set())), queue
    return _for_this_action_alone(target, state, queue)


def _wreck(state: State) -> State:
    """One 'Mech to stand for all those whose fate is settled, whatever later attempts do to them."""
    nothing_left = FrozenMap(dict.fromkeys(state.locations, Points(0, 0, 0)))
    return State(locations=nothing_left, pilot_dead=True, ejected=state.ejected)


def _for_this_action_alone(target: Pruned, state: State, queue: Queue) -> Progress:
    """Forget the locations and points that nothing in the queue could make matter."""
    to_come = sum([due.most_damage for due in queue])
    every_point = target.focus.sheet or not target.rules.share_with_destroyed
    # Blowing a limb off would change the sheet, or where a weapon's damage or a later blast goes.
    may_idle = set() if "checks_due" in target.focus.fields else set(TORSOS)
    if not (every_point or to_come):
        may_idle |= state.locations.keys() - {"HD"} - _limbs_in_the_way(target, state, queue)
    idle = {location for location in may_idle if _is_idle(target, state, location)}
    limbs = idle.difference(TORSOS)
    if not every_point:
        state = _without_spare_points(target, state, to_come, limbs)
    queue = tuple(due for due in queue if not _is_moot(due, idle, limbs))
    return replace(state, slots_hit=_slots_that_count(target, state, queue, idle)), queue


def _limbs_in_the_way(target: Pruned, state: State, queue: Queue) -> set[str]:
    """The limbs whose loss to a blast would change how another is shared out."""
    if target.rules.share_with_blasted:
        return set()
    if any(target.charge(state, part) for part in target.mech.stores):
        return set(HANGS_ON)
    torsos: set[str] = set()
    for due in queue:
        if isinstance(due, Blast) and due.location in TORSOS:
            torsos |= {due.location} if due.came_from == "CT" else set(TORSOS) - {due.came_from}
    return {limb for limb, torso in HANGS_ON.items() if torso in torsos}


def _is_moot(due: Pending, idle: set[str], idle_limbs: set[str]) -> bool:
    """A blast that comes into a limb goes no further."""
    if isinstance(due, Blast):
        return due.location in idle_limbs
    return isinstance(due, CriticalCheck | CriticalHit) and due.location in idle


def _without_tallies(target: Pruned, state: State) -> State:
    fields = target.focus.fields
    return replace(
        state,
        damage=state.damage if "damage" in fields else 0,
        explosions=state.explosions if "explosions" in fields else 0,
        checks_due=state.checks_due if "checks_due" in fields else (),
        # A pilot that nobody asks about is taken for dead, and so has no more to keep track of.
        pilot_hits=state.pilot_hits if target.focus.pilot else 0,
        pilot_dead=state.pilot_dead or not target.focus.pilot,
    )


def _is_idle(target: Pruned, state: State, location: str) -> bool:
    """Whether no critical hit there could matter."""
    for part in target.watched[location]:
        if part.slot not in state.slots_hit and target.matters(state, part):
            return False
    return location not in target.bare and not target.mech.armor[location].blows_on


def _without_spare_points(target: Pruned, state: State, to_come: int, idle_limbs: set[str]) -> State:
    """Blasts skip armor, so only as much of it counts as a weapon's damage still to come could take."""
    locations, start = FrozenMap(state.locations), target.start.locations
    for name, points in state.locations.items():
        structure = start[name].structure if name in idle_limbs else points.structure
        if name in (target.armor_counts_under_fire if to_come else target.armor_counts):
            most = limits.MECH_POINTS
        else:
            most = to_come if structure else 0
        if points.armor > most or points.rear > most or structure != points.structure:
            locations[name] = Points(structure, min(points.armor, most), min(points.rear, most))
    blown_off, blasted = (
        state.blown_off - idle_limbs,
        state.blasted & {"CT"} if target.rules.share_with_blasted else state.blasted - idle_limbs,
    )
    return replace(state, locations=locations, blown_off=blown_off, blasted=blasted)


def _slots_that_count(target: Pruned, state: State, queue: Queue, idle: set[str]) -> frozenset[Slot]:
    """A destroyed location with no roll to come is as good as wholly hit; an idle one's hits are moot."""
    awaited = {due.location for due in queue if isinstance(due, CriticalCheck | CriticalHit)}
    slots = set(state.slots_hit)
    for location, parts in target.mech.parts.items():
        if state.wrecked(location) and location not in awaited:
            slots.update(part.slot for part in parts if part.slot not in target.mech.rest_in)
        elif slots and location in idle:
            slots.difference_update(part.slot for part in parts if part.gear.kind not in target.focus.kinds)
    return frozenset(slots)
