"""A design read through a rule set's tables: what can be hit where, what explodes, and what protects it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import ceil
from typing import Literal

from msgspec import Struct

from overpen.core.names import fold, quoted
from overpen.core.values import FrozenMap
from overpen.games.battletech.firing.rules import GearRules
from overpen.games.battletech.mech.armor import STANDARD, armor_named
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.equipment import SYSTEMS, Bin, Gear, Glossary, Kind
from overpen.games.battletech.mech.fittings import BEARINGS, Bearing, Fitting
from overpen.games.battletech.mech.locations import NAMES, SLOTS, Slot
from overpen.games.battletech.mech.mounts import Mount, cut_into_items, mounts_in
from overpen.games.battletech.mech.state import Points
from overpen.games.battletech.mech.weapons import Weapon
from overpen.games.battletech.rules import Rules

Protection = Literal["none", "case", "case2"]

PROTECTION_NAMES: dict[str, str] = {"none": "no CASE", "case": "CASE", "case2": "CASE II"}
_CANNOT_BE_HIT = ("filler", "case", "case2")
_SLOTS_OF: dict[Fitting | None, int] = {
    **dict.fromkeys(("jump_jet", "sink", "two_compact_sinks"), 1),
    **dict.fromkeys(("improved_jump_jet", "laser_sink"), 2),
    **dict.fromkeys(("double_sink", "prototype_double_sink"), 3),
}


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

    def __init__(self, design: Design, glossary: Glossary, gear_rules: GearRules) -> None:
        self.design, self.glossary, self.gear_rules = design, glossary, gear_rules
        self.armor = {at: armor_named(its.armor_type, glossary.armor) for at, its in design.locations.items()}
        self.special_armor = {armor for armor in self.armor.values() if armor is not STANDARD}
        self._gear_at: dict[Slot, Gear] = {}
        self._fitted: dict[tuple[Fitting, str | None], tuple[Slot, ...]] = {}
        self._fitted_items: dict[Fitting, list[tuple[Slot, ...]]] = {}
        self._loads: dict[Mount, dict[Slot, tuple[Weapon, Bin]]] = {}
        self._left_to_you: dict[tuple[Bearing, ...], dict[str, str]] = {}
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
        self.systems = {kind: self._slots_by_location(kind) for kind in SYSTEMS}
        self.cockpit, self.cockpit_slots = next(iter(self.systems["cockpit"].items()), ("HD", set()))

    def _fit(self, location: str, contents: list[Gear]) -> None:
        slots = list(zip(SLOTS[location], contents, strict=False))
        self._gear_at.update(slots)
        for slot, gear in slots:
            if gear.fitting:
                for within in (None, location):
                    self._fitted[gear.fitting, within] = (*self.fitted(gear.fitting, within), slot)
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
        filled = [(explosive, p.slot) for p in self.of_kind["explosive"] if (explosive := p.gear.explosive)]
        for scattered in {explosive for explosive, _ in filled if explosive.scattered}:
            yield tuple(slot for explosive, slot in filled if explosive == scattered)
        together = ((explosive, slot) for explosive, slot in filled if not explosive.scattered)
        yield from (item for _, item in cut_into_items(together, lambda its: self._as_built(its.slots)))

    def _as_built(self, slots: int) -> int:
        return ceil(slots / 2) if self.design.superheavy else slots

    def fitted(self, fitting: Fitting, location: str | None = None) -> tuple[Slot, ...]:
        return self._fitted.get((fitting, location), ())

    def items(self, fitting: Fitting) -> list[tuple[Slot, ...]]:
        """The slots of each sink, jet or other fitting of a kind."""
        if fitting not in self._fitted_items:
            filled = ((self._gear_at[slot].name, slot) for slot in self.fitted(fitting))
            items = cut_into_items(filled, lambda name: self._slots_of(fitting, fold(name)))
            self._fitted_items[fitting] = [item for _, item in items]
        return self._fitted_items[fitting]

    def _slots_of(self, fitting: Fitting, name: str) -> int:
        if fitting == "improved_jump_jet" and "prototype" in name:
            return 1
        clan = name.startswith("cl") or (self.design.clan and not name.startswith("is"))
        return self._as_built(2 if fitting == "double_sink" and clan else _SLOTS_OF.get(fitting, 0))

    def armored_joints(self, location: str) -> list[Slot]:
        joints = (*self.fitted("shoulder", location), *self.fitted("hip", location))
        return [slot for slot in joints if self._gear_at[slot].armored]

    def armored_with(self, kind: str) -> bool:
        return kind.casefold() in self._armor_types

    @cached_property
    def _armor_types(self) -> str:
        return " ".join(map(fold, {section.armor_type for section in self.design.locations.values()}))

    @cached_property
    def mounts(self) -> dict[Slot, Mount]:
        """The weapons by their first slots, in the order of the sheet."""
        return {mount.slot: mount for mount in mounts_in(self._gear_at, self.glossary, self._as_built)}

    def loads(self, mount: Mount) -> dict[Slot, tuple[Weapon, Bin]]:
        """The bins that fit a weapon, in the order of the sheet, and what it is with each."""
        if mount not in self._loads:
            loaded = {fold(ammo): one for one in (mount.weapon, *mount.weapon.loads) for ammo in one.ammo}
            self._loads[mount] = {
                part.slot: (weapon, bin_)
                for part in self.of_kind["ammunition"]
                for bin_ in part.gear.bins
                if (weapon := loaded.get(self.glossary.spelling(bin_)))
            }
        return self._loads[mount]

    @cached_property
    def most_fired(self) -> dict[Slot, int]:
        """For each bin or explosive, one more than the most shots that its weapons take in an attack."""
        most = {part.slot: 1 for part in self.stores}
        for mount in self.mounts.values():
            for slot in self.loads(mount):
                most[slot] += mount.weapon.most_shots
        return most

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
        return self.design.sinks == "laser" or bool(self.fitted("laser_sink"))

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

    def left_to_you(self, *bearings: Bearing) -> dict[str, str]:
        """The armor and equipment that do something which no rule plays, of some bearings or of any."""
        if bearings not in self._left_to_you:
            self._left_to_you[bearings] = dict(self._unplayed(bearings or BEARINGS))
        return self._left_to_you[bearings]

    def _unplayed(self, bearings: tuple[Bearing, ...]) -> Iterator[tuple[str, str]]:
        for at, armor in self.armor.items():
            if armor.left_to_you and "damage" in bearings:
                yield f"{self.design.locations[at].armor_type} armor", armor.left_to_you
        for gear in self._gear_at.values():
            if what := self.glossary.left_to_you(gear, bearings):
                yield gear.name, what

    def not_played(self, *bearings: Bearing) -> Iterator[str]:
        for name, what in self.left_to_you(*bearings).items():
            yield f"The {name} of {self.design.name} is not played. Left to you: {what}."

    @cached_property
    def doubts_about_weapons(self) -> tuple[str, ...]:
        """Why its weapons may not be those that a user expects."""
        return (*self._unheard_of(), *self._miscounted(), *self.glossary.slips)

    def _unheard_of(self) -> Iterator[str]:
        first_slots: dict[str, Slot] = {}
        for slot, gear in self._gear_at.items():
            if self.glossary.is_unheard_of(gear):
                first_slots.setdefault(gear.name, slot)
        for name, slot in first_slots.items():
            yield f"{quoted(name)} in {slot} is not known. If it is a weapon, add it to a rule set."

    def _miscounted(self) -> Iterator[str]:
        """A design lists only slots, so a weapon of another size makes more or fewer of itself there."""
        resized: dict[tuple[Weapon, int], list[Slot]] = defaultdict(list)
        for slot, gear in self._gear_at.items():
            if (size := self.glossary.usual_size(gear)) and (weapon := self.glossary.weapon(gear)):
                resized[weapon, self._as_built(size)].append(slot)
        for (weapon, size), slots in resized.items():
            usually = len(list(cut_into_items(((size, slot) for slot in slots), int)))
            if (now := sum(mount.weapon == weapon for mount in self.mounts.values())) != usually:
                yield (
                    f"The rule set changes the slots of the {weapon.name}, so {self.design.name} "
                    f"counts as having {now} of them, and not {usually}."
                )

    @cached_property
    def oddities(self) -> tuple[str, ...]:
        """What a user should know of this design before trusting a result."""
        return (*self._oddities(), *self.not_played("damage"))

    def _oddities(self) -> Iterator[str]:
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
    return _mech(design, rules.glossary, rules.gear)
