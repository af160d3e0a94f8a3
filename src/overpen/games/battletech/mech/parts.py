"""A design read through a rule set's tables: what can be hit where, what explodes, and what protects it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import ceil
from typing import Literal

from msgspec import Struct

from overpen.core.names import fold, quoted
from overpen.core.values import FrozenMap
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.equipment import Explosive, Gear, Glossary, Kind
from overpen.games.battletech.mech.locations import HANGS_ON, NAMES, SLOTS, Slot
from overpen.games.battletech.mech.state import Points
from overpen.games.battletech.rules import Rules

Protection = Literal["none", "case", "case2"]

PROTECTION_NAMES: dict[str, str] = {"none": "no CASE", "case": "CASE", "case2": "CASE II"}
_CANNOT_BE_HIT = ("filler", "case", "case2")
_SYSTEMS: tuple[Kind, ...] = ("engine", "gyro", "cockpit")


class Part(Struct, frozen=True):
    """A slot that can be hit."""

    slot: Slot
    location: str
    gear: Gear

    @property
    def shots(self) -> int:
        """A full load. Explosive equipment counts as one shot, which a pod that has been fired lacks."""
        return 1 if self.gear.explosive else sum(bin_.shots for bin_ in self.gear.bins)

    @property
    def room(self) -> int:
        return 1 if self.gear.explosive else sum(bin_.room for bin_ in self.gear.bins)


class Mech:
    """What the rules ask of a design, worked out once. Get one from `mech_for`."""

    def __init__(self, design: Design, glossary: Glossary) -> None:
        self.design = design
        self.parts: dict[str, tuple[Part, ...]] = {}
        self.protection: dict[str, Protection] = {}
        self.of_kind: dict[Kind, list[Part]] = defaultdict(list)
        for location, section in design.locations.items():
            self._fit(location, [glossary.gear(name) for name in section.slots])
        self.part_at = {part.slot: part for parts in self.parts.values() for part in parts}
        self.stores = [*self.of_kind["ammunition"], *self.of_kind["explosive"]]
        self.stores_in = {name: [p for p in self.stores if p.location == name] for name in design.locations}
        self.unknown = [(p.slot, bin_.name) for p in self.stores for bin_ in p.gear.bins if not bin_.known]
        self._items = {slot: item for item in self._explosive_items() for slot in item}
        # For each slot of an item that is split, the other locations that hold some of it.
        self.rest_in = {
            slot: rest
            for slot, item in self._items.items()
            if (rest := [other.location for other in item if other.location != slot.location])
        }
        self.laser_of = dict(self._lasers())
        self.fresh = FrozenMap(
            {name: Points(at.structure, at.armor, at.rear) for name, at in design.locations.items()}
        )
        self.systems = {kind: self._slots_by_location(kind) for kind in _SYSTEMS}
        self.cockpit, self.cockpit_slots = next(iter(self.systems["cockpit"].items()), ("HD", set()))

    def _fit(self, location: str, contents: list[Gear]) -> None:
        slots = zip(SLOTS[location], contents, strict=False)
        parts = tuple(Part(slot, location, gear) for slot, gear in slots if gear.kind not in _CANNOT_BE_HIT)
        self.parts[location] = parts
        for part in parts:
            self.of_kind[part.gear.kind].append(part)
        self.protection[location] = self._protection(location, contents)

    def _protection(self, location: str, contents: list[Gear]) -> Protection:
        kinds = {gear.kind for gear in contents}
        if "case2" in kinds:
            return "case2"
        stores = (gear for gear in contents if gear.bins or gear.explosive)
        built_in = self.design.clan and location not in self.design.clan_case_left_out
        return "case" if "case" in kinds or (built_in and any(gear.volatile for gear in stores)) else "none"

    def _slots_by_location(self, kind: Kind) -> dict[str, set[Slot]]:
        slots: dict[str, set[Slot]] = {}
        for part in self.of_kind[kind]:
            slots.setdefault(part.location, set()).add(part.slot)
        return slots

    def item(self, part: Part) -> tuple[Slot, ...]:
        """All the slots of the thing in this one, which explodes only once."""
        return self._items.get(part.slot) or (part.slot,)

    def volatile(self) -> list[Part]:
        """Each bin or item that can explode, by its first slot, in the order of the sheet."""
        stores = (part for parts in self.stores_in.values() for part in parts if part.gear.volatile)
        return sorted((p for p in stores if self.item(p)[0] == p.slot), key=lambda part: part.slot.rank)

    def _explosive_items(self) -> Iterator[tuple[Slot, ...]]:
        """Cut each location's explosive slots into items. Pieces left over are halves of a split weapon."""
        runs: dict[tuple[Explosive, str], list[Slot]] = defaultdict(list)
        for part in self.of_kind["explosive"]:
            if explosive := part.gear.explosive:
                runs[explosive, "" if explosive.scattered else part.location].append(part.slot)
        pieces: dict[tuple[Explosive, str], tuple[Slot, ...]] = {}
        for (explosive, location), slots in runs.items():
            size = ceil(explosive.slots / 2) if self.design.superheavy else explosive.slots
            while size and len(slots) >= size:
                yield tuple(slots[:size])
                del slots[:size]
            if slots:
                pieces[explosive, location] = tuple(slots)
        # Outermost first, so that a piece in an arm finds its torso before the center torso does.
        for explosive, location in reversed(list(pieces)):
            if piece := pieces.pop((explosive, location), ()):
                inward = explosive, HANGS_ON.get(location, "")
                other_half = pieces.pop(inward, ()) if explosive.slots else ()
                yield other_half + piece

    def _lasers(self) -> Iterator[tuple[Slot, Slot]]:
        """Each pulse module, with the laser that is nearest above it, or failing that below."""
        for part in self.of_kind["explosive"]:
            if part.gear.explosive and part.gear.explosive.on_a_laser:
                others = (other for other in self.parts[part.location] if other.gear.kind == "other")
                lasers = [other.slot for other in others if fold(other.gear.name).endswith("laser")]
                above = [slot for slot in lasers if slot.number < part.slot.number]
                if lasers:
                    yield part.slot, above[-1] if above else lasers[0]

    @cached_property
    def laser_sinks(self) -> bool:
        in_slots = ("laserheatsink" in fold(part.gear.name) for part in self.of_kind["other"])
        return self.design.sinks == "laser" or any(in_slots)

    def damage(self, part: Part, shots: int, rules: Rules) -> int:
        """What a slot with so many shots left explodes for."""
        explosive, bins = part.gear.explosive, part.gear.bins
        if not shots or (explosive and explosive.pod and not rules.pods_explode):
            return 0
        if rules.component_damage_per_slot and (explosive or part.gear.component):
            return rules.component_damage_per_slot * (len(self.item(part)) if explosive else shots)
        if explosive:
            return explosive.damage
        first = min(shots, bins[0].room)
        return bins[0].damage(first) + bins[-1].damage(shots - first)

    def oddities(self) -> Iterator[str]:
        """What a user should know of this design before trusting a result."""
        yield from (f"In the file of {self.design.name}: {note}" for note in self.design.notes)
        for slot, name in self.unknown:
            yield (
                f"{quoted(name)} in {slot} is an unknown kind of ammunition, so it does not explode here. "
                "Add it to a rule set, or give a bare damage."
            )
        for location, section in self.design.locations.items():
            if (armor := section.armor + section.rear) > (most := self.design.most_armor(location)):
                yield f"The {NAMES[location]} has {armor} points of armor, where at most {most} are legal."


_mech = lru_cache(maxsize=64)(Mech)


def mech_for(design: Design, rules: Rules) -> Mech:
    """The same object for the same design and tables, so that exact odds can tell by identity."""
    return _mech(design, rules.glossary)
