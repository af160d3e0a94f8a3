"""The 'Mech that an action happens to: what is given of it, checked against its design."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import ceil
from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.names import either
from overpen.core.values import FrozenMap
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.fittings import Fitting
from overpen.games.battletech.mech.locations import NAMES, SLOTS, TORSOS, Facing, Location, Slot, on_layout
from overpen.games.battletech.mech.parts import Mech, Part, mech_for
from overpen.games.battletech.mech.state import HITS_THAT_KILL, Condition, Points, PointsGiven, State
from overpen.games.battletech.rules import Case, Rules

REMEMBERED = 1024
"""Answers that each cache of what a 'Mech can do keeps. A fight comes back to few of them, and soon."""

Unit = Annotated[
    Design,
    Input("The 'Mech: its name in the catalogue, or (on the command line) an .mtf file.", shelf="unit"),
]
Eject = Annotated[bool, Input("The pilot ejects as soon as anything explodes.")]


class TargetInputs(Struct, frozen=True, kw_only=True):
    """The inputs of every action that can damage a 'Mech."""

    unit: Unit
    eject: Eject = False
    target_piloting: Annotated[
        int | None, Input("Its pilot's piloting skill, to land after ejecting.", 0, 20)
    ] = None
    target_prone: Annotated[bool, Input("It is lying down.")] = False
    condition: Condition = Condition()
    rules: Rules


class AboutOneMech:
    """For the inputs of an action that does no damage. Each lists these itself, in its own order."""

    __slots__ = ()
    unit: Design
    condition: Condition
    rules: Rules

    @property
    def target(self) -> TargetInputs:
        return TargetInputs(unit=self.unit, condition=self.condition, rules=self.rules)


class HeatInputs(TargetInputs, frozen=True, kw_only=True):
    heat: Annotated[int, Input("The 'Mech's heat at the end of the turn.", 0, 1000, tally=True)]
    inferno: Annotated[tuple[Slot, ...], Input("Bins loaded with infernos, such as LT11.")] = ()


class Target(Struct, frozen=True, cache_hash=True, dict=True):
    """All that stays the same while one action is resolved."""

    mech: Mech
    rules: Rules
    start: State
    shots: FrozenMap[Slot, int]
    """What each bin and explosive held at the start."""
    eject: bool
    piloting: int | None
    prone: bool

    def has(self, fitting: Fitting, location: str | None = None) -> bool:
        """Whether it has this equipment, and it was whole at the start."""
        return bool(self.mech.fitted(fitting, location)) and not self.hits_on(fitting, location)

    def hits_on(self, fitting: Fitting, location: str | None = None) -> int:
        return len(self.broken.intersection(self.mech.fitted(fitting, location)))

    @cached_property
    def broken(self) -> frozenset[Slot]:
        """The slots that were hit or gone at the start."""
        gone = filter(self.start.gone, self.start.locations)
        return self.start.slots_hit.union(*(SLOTS[location] for location in gone))

    @cached_property
    def capability(self) -> "Target":
        """The 'Mech without what makes no difference to how it moves and fires, such as armor or CASE.

        Most hits leave it the same, so what is worked out from it can be remembered.
        """
        start, mech = self.start, self.mech
        shots = tuple([min(self.shots[slot], most) for slot, most in mech.most_fired.items()])
        spent = tuple([slot for slot, left in self.shots.items() if not left])
        wrecked = tuple(filter(start.wrecked, start.locations))
        return _capability(mech, self.rules.apart_from_blasts, start.slots_hit, wrecked, shots, spent)

    @property
    def gyro_hits_to_destroy(self) -> int:
        heavy = self.mech.design.heavy_duty_gyro
        return self.rules.heavy_gyro_hits_to_destroy if heavy else self.rules.gyro_hits_to_destroy

    def protection(self, location: str) -> str:
        return self.mech.protection[location] if self.rules.case else "none"

    def case(self, location: str) -> Case:
        case: Case = getattr(self.rules.guards, self.protection(location))
        return case

    def charge(self, state: State, part: Part) -> int:
        """What a slot's shots are worth now. A spent bin, or a weapon that has had its hit, is harmless."""
        shots = self.shots.get(part.slot)
        if not shots or not state.slots_hit.isdisjoint(self.mech.item(part)):
            return 0
        if (rest := self.mech.rest_in.get(part.slot)) and any(map(self.start.wrecked, rest)):
            return 0
        return self.mech.damage(part, shots, self.rules)

    def slots_to_hit(self, state: State, location: str) -> dict[int, Slot]:
        """Those that a critical hit can still find, by their numbers."""
        slots = (part.slot for part in self.mech.parts[location])
        return {slot.number: slot for slot in slots if slot not in state.slots_hit}

    def reactive_slots(self, state: State, location: str) -> tuple[Slot, ...]:
        """Those of reactive armor, while there is any left there to blow."""
        if not self.mech.armor[location].blows_on:
            return ()
        points = state.locations[location]
        return (
            self.mech.fitted("reactive", location) if points.structure and points.armor + points.rear else ()
        )

    @cached_property
    def bare(self) -> frozenset[str]:
        """The locations that had nothing left to hit before this action, whose critical hits move inward."""
        return frozenset(
            name
            for name, parts in self.mech.parts.items()
            if self.start.gone(name) or all(part.slot in self.start.slots_hit for part in parts)
        )


@lru_cache(maxsize=REMEMBERED)
def _capability(
    mech: Mech,
    rules: Rules,
    slots_hit: frozenset[Slot],
    wrecked: tuple[str, ...],
    shots: tuple[int, ...],
    spent: tuple[Slot, ...],
) -> Target:
    locations = FrozenMap(mech.fresh | dict.fromkeys(wrecked, Points(0, 0, 0)))
    left = FrozenMap(dict(zip(mech.most_fired, shots, strict=True)) | dict.fromkeys(spent, 0))
    return Target(mech, rules, State(locations=locations, slots_hit=slots_hit), left, False, None, False)


def set_up(dice: Dice, given: TargetInputs) -> Target:
    """A 'Mech as its condition says, refusing what its design does not allow."""
    target = target_for(
        given.unit, given.condition, given.rules, given.eject, given.target_piloting, given.target_prone
    )
    for oddity in target.mech.oddities:
        # As templates, since odds show only the first warning from each.
        dice.warn(oddity.replace("{", "{{").replace("}", "}}"))
    _warn_of_extra_armor(dice, target.mech, target.start)
    if given.eject and not target.eject:
        dice.warn("{} has no ejection system, so its pilot stays aboard.", given.unit.name)
    return target


@lru_cache(maxsize=REMEMBERED)
def target_for(
    unit: Design, condition: Condition, rules: Rules, eject: bool, piloting: int | None, prone: bool
) -> Target:
    """As `set_up`, with no warnings."""
    mech = mech_for(unit, rules)
    if condition.pilot_hits > (most := max(rules.pilot_hits_to_kill, HITS_THAT_KILL)):
        raise InputError(f"pilot_hits must be from 0 to {most}, not {condition.pilot_hits}.", "pilot_hits")
    start, shots = starting_state(mech, condition), starting_shots(mech, condition)
    return Target(mech, rules, start, shots, eject and not unit.no_eject, piloting, prone)


def contradictions(given: TargetInputs) -> Iterator[str]:
    """What a condition says that its design, or the rest of it, leaves without effect."""
    mech, condition = mech_for(given.unit, given.rules), given.condition
    start = starting_state(mech, condition)
    for name in condition.blasted:
        if (location := place(given.unit, name, "blasted")) not in start.blasted:
            yield f"blasted names the {NAMES[location]}, which still has structure and so stands."
    for slot in sorted(start.slots_hit - mech.part_at.keys()):
        yield f"slots_hit names {slot}, which holds nothing that can be hit."
    for slot in sorted(start.plates_hit):
        if slot not in mech.part_at or not mech.part_at[slot].gear.armored:
            yield f"plates_hit names {slot}, which is not armored."
    for facing in sorted(start.half_points):
        if not mech.armor[facing.location].point_stops_two:
            yield f"half_points names {facing}, whose armor is not hardened."


def starting_state(mech: Mech, condition: Condition) -> State:
    design, locations = mech.design, _locations(mech, condition.locations)
    state = State(
        locations=locations,
        slots_hit=_slots(design, condition.slots_hit, "slots_hit"),
        plates_hit=_slots(design, condition.plates_hit, "plates_hit"),
        pilot_hits=condition.pilot_hits,
        conscious=condition.conscious,
        ejected=condition.ejected,
        pilot_dead=condition.pilot_dead,
    )
    if not (condition.blown_off or condition.blasted or condition.half_points):
        return state
    blown_off = frozenset(place(design, name, "blown_off") for name in condition.blown_off)
    if torsos := [name for name in sorted(blown_off) if name.endswith("T")]:
        raise InputError(f"A torso cannot be blown off. Give {torsos[0]} a structure of 0.", "blown_off")
    blasted = {place(design, name, "blasted") for name in condition.blasted}
    return replace(
        state,
        half_points=frozenset(
            Facing.of(place(design, at.location, "half_points"), at != at.location)
            for at in condition.half_points
        ),
        blown_off=blown_off,
        blasted=frozenset(name for name in blasted if not locations[name].structure),
    )


@lru_cache(maxsize=REMEMBERED)
def _locations(mech: Mech, given: FrozenMap[Location, PointsGiven]) -> FrozenMap[str, Points]:
    locations = FrozenMap(mech.fresh)
    locations.update([_points(mech, name, points) for name, points in given.items()])
    return locations


def starting_shots(mech: Mech, condition: Condition) -> FrozenMap[Slot, int]:
    return _shots(mech, condition.load, condition.shots_left)


@lru_cache(maxsize=REMEMBERED)
def _shots(mech: Mech, load: int, shots_left: FrozenMap[Slot, int]) -> FrozenMap[Slot, int]:
    shots = dict(_loaded(mech, load))
    for name, left in shots_left.items():
        shots |= _holding(mech, name, left)
    return FrozenMap(shots)


@lru_cache(maxsize=REMEMBERED)
def _loaded(mech: Mech, load: int) -> dict[Slot, int]:
    return {
        part.slot: ceil(part.shots * load / 100) if part.gear.loadable else part.shots for part in mech.stores
    }


@lru_cache(maxsize=REMEMBERED)
def _holding(mech: Mech, name: Slot, left: int) -> dict[Slot, int]:
    """The slots that a number of shots is given for. A one-shot weapon is listed only once it is spent."""
    slot = slot_on(mech.design, name, "shots_left")
    if slot not in _loaded(mech, 0) and (mount := mech.mounts.get(slot)) and mount.weapon.one_shot:
        if left > 1:
            raise InputError(f"{mount} holds 0 to 1, not {left}.", "shots_left")
        return {} if left else {slot: 0}
    part = store_at(mech, slot, "shots_left")
    return dict.fromkeys(mech.item(part), checked_shots(part, left, "shots_left"))


def place(design: Design, location: str, field: str) -> str:
    """A location of this 'Mech. A quad's legs also answer to a biped's limbs."""
    location = on_layout(location, design.layout)
    for own in design.locations:
        if own == location:
            return own
    raise InputError(f"{design.name} has no {NAMES[location]}. It has {either(design.locations)}.", field)


def slot_on(design: Design, slot: Slot, field: str) -> Slot:
    if slot.location in design.locations:
        return slot
    location = place(design, slot.location, field)
    if slot.number > (slots := len(design.locations[location].slots)):
        raise InputError(
            f"The {NAMES[location]} of {design.name} has {slots} slots, not {slot.number}.", field
        )
    return Slot.at(location, slot.number)


def store_at(mech: Mech, slot: Slot, field: str) -> Part:
    """The bin or explosive equipment in a slot."""
    if (part := mech.part_at.get(slot)) and part in mech.stores:
        return part
    holds = f"holds {part.gear.name}, which does" if part else "holds nothing that could, and so does"
    raise InputError(f"{slot} {holds} not explode. {what_explodes(mech)}", field)


def checked_shots(part: Part, shots: int, field: str) -> int:
    if shots > part.room and part.gear.known:
        raise InputError(f"{part.gear.name} in {part.slot} holds 0 to {part.room}, not {shots}.", field)
    return shots if part.shots else 0


def what_explodes(mech: Mech) -> str:
    if not (parts := mech.volatile()):
        return f"Nothing in {mech.design.name} explodes: give a location and a bare damage."
    listed = "; ".join(f"{part.location} slot {part.slot.number}, {part.gear.name}" for part in parts)
    return f"These can explode: {listed}."


@lru_cache(maxsize=REMEMBERED)
def _slots(design: Design, slots: tuple[Slot, ...], field: str) -> frozenset[Slot]:
    return frozenset(slot_on(design, slot, field) for slot in slots)


@lru_cache(maxsize=4 * REMEMBERED)
def _points(mech: Mech, name: Location, given: PointsGiven) -> tuple[str, Points]:
    """A sheet may show more armor than the design, up to what the whole location could legally carry."""
    full = mech.fresh[location := place(mech.design, name, "locations")]
    armor = max(mech.design.most_armor(location), full.armor, full.rear)
    most = Points(full.structure, armor, armor if location in TORSOS else 0)
    left = {layer: points for layer, points in asdict(given).items() if points is not None}
    for layer, points in left.items():
        if points > getattr(most, layer):
            problem = f"{location}.{layer} is from 0 to {getattr(full, layer)} on this 'Mech, not {points}."
            raise InputError(problem, "locations")
    return location, replace(full, **left)


def _warn_of_extra_armor(dice: Dice, mech: Mech, start: State) -> None:
    for location, points in start.locations.items():
        full = mech.fresh[location]
        if points.armor > full.armor or points.rear > full.rear:
            told = "The {} is given more armor than its design has: {} in all, of a legal {}."
            dice.warn(told, NAMES[location], points.armor + points.rear, mech.design.most_armor(location))
