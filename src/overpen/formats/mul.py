"""MegaMek's `.mul` unit lists, which name each unit's design and give only what has happened to it."""

from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import fold, quoted
from overpen.core.values import FrozenMap
from overpen.formats.nested import read_xml
from overpen.formats.parsed import Found, Parsed, Place
from overpen.formats.text import tidy
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.equipment import Gear, glossary
from overpen.games.battletech.mech.locations import LAYOUTS, NAMES, TORSOS, Location, Slot, slots_in
from overpen.games.battletech.mech.state import HITS_THAT_KILL, Condition, PointsGiven
from overpen.games.battletech.rules import RULEBOOK

MECH = "mech"
_MECH_TYPES = ("", "biped", "quad", "tripod", "bipedswim", "quadswim", "quadvee", "lam")
_LAYERS = {"": "armor", "front": "armor", "internal": "structure", "rear": "rear"}
_WORST_SKILL = 8


class ListedMech(Struct, frozen=True, kw_only=True):
    """A design as this one is loaded, its damage, and its pilot."""

    name: str
    design: Design
    condition: Condition
    pilot: str
    gunnery: int
    piloting: int
    auto_eject: bool


def read_mul(text: str, find_design: Callable[[str], Design]) -> Parsed:
    """Each unit of a list is a row, counted from 1."""
    root = read_xml(text)
    for element in root.iter():
        element.tag = element.tag.casefold()
        element.attrib = {key.casefold(): tidy(value) for key, value in element.attrib.items()}
    entities = list(root.iter("entity"))
    if not entities:
        raise InputError("It is XML, but no MegaMek unit list: it has no <entity> in it.")
    if len(entities) > limits.UNITS_IN_A_LIST:
        raise InputError(f"It lists more than the limit of {limits.UNITS_IN_A_LIST:,} units.")
    parsed = Parsed("a MegaMek unit list")
    for row, entity in enumerate(entities, 1):
        name = f"{entity.get('chassis', '')} {entity.get('model', '')}".strip()[: limits.TEXT_CHARACTERS]
        try:
            if fold(entity.get("type", "")) not in _MECH_TYPES:
                raise InputError(f"It is no 'Mech: it moves as {quoted(entity.get('type'))}.")
            record = _Record(find_design(name))
            parsed.found.append(Found(MECH, record.read(entity), (Place(row),), tuple(record.notes)))
        except InputError as error:
            parsed.skip([Place(row)], name, error)
    return parsed


class _Record:
    """A 'Mech's record sheet, marked up element by element."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.notes: list[str] = []
        self.slots = {location: list(section.slots) for location, section in design.locations.items()}
        self.points: dict[Location, PointsGiven] = {}
        self.shots: dict[Slot, int] = {}
        self.seen: set[Slot] = set()
        self.hit: set[Slot] = set()
        self.plates_hit: set[Slot] = set()
        self.blown_off: set[Location] = set()

    def read(self, entity: Element) -> ListedMech:
        for location in entity.findall("location"):
            self._location(location)
        pilot = _pilot(entity)
        dead = fold(pilot.get("hits", "")) == "dead"
        hits = HITS_THAT_KILL if dead else _number(pilot, "hits", HITS_THAT_KILL, 0)
        condition = Condition(
            locations=FrozenMap(self.points),
            shots_left=FrozenMap(self.shots),
            slots_hit=tuple(sorted(self.hit)),
            plates_hit=tuple(sorted(self.plates_hit)),
            blown_off=tuple(sorted(self.blown_off)),
            pilot_hits=hits,
            pilot_dead=hits == HITS_THAT_KILL,
            ejected=_is(pilot, "ejected"),
        )
        sections = {
            at: replace(self.design.locations[at], slots=tuple(held)) for at, held in self.slots.items()
        }
        return ListedMech(
            name=self.design.name,
            design=replace(self.design, locations=FrozenMap(sections)),
            condition=condition,
            pilot=pilot.get("name", "")[: limits.TEXT_CHARACTERS],
            gunnery=_number(pilot, "gunnery", _WORST_SKILL, 4),
            piloting=_number(pilot, "piloting", _WORST_SKILL, 5),
            auto_eject=_is(pilot, "autoeject"),
        )

    def _location(self, element: Element) -> None:
        codes = LAYOUTS[self.design.layout]
        location = Location(codes[_number(element, "index", len(codes) - 1)])
        points = {"structure": 0, "armor": 0, "rear": 0} if _is(element, "isdestroyed") else {}
        for armor in element.findall("armor"):
            if (layer := _LAYERS.get(fold(armor.get("type", "")))) is None:
                raise InputError(f"Its {NAMES[location]} has armor of the type {quoted(armor.get('type'))}.")
            points.setdefault(layer, self._points(armor, location, layer))
        if points:
            self.points[location] = PointsGiven(**points)
        if element.find("blownoff") is not None and location not in TORSOS:
            self.blown_off.add(location)
        if element.find("breached") is not None:
            self.notes.append(f"Its {NAMES[location]} is breached, which Overpen does not track.")
        for slot in element.findall("slot"):
            if fold(slot.get("type", "")) != "empty":
                self._slot(slot, location)

    def _points(self, armor: Element, location: str, layer: str) -> int:
        if fold(armor.get("points", "")) in ("destroyed", "na"):
            return 0
        left: int = _number(armor, "points", limits.MECH_POINTS)
        full: int = getattr(self.design.locations[location], layer)
        if left > full:
            self.notes.append(f"Its {NAMES[location]} lists {left} {layer}, but its design has only {full}.")
        return min(left, full)

    def _slot(self, element: Element, location: str) -> None:
        listed = _gear(element.get("type", "")[: limits.TEXT_CHARACTERS])
        has_shots = fold(element.get("shots", "na")) != "na"
        stated = _number(element, "index", slots_in(location), low=1)
        if (number := self._placed(listed, has_shots, location, stated)) is None:
            self.notes.append(
                f"Its design has no place for {listed.name} at {location}{stated}: it is left out."
            )
            return
        slot = Slot.at(location, number)
        self.seen.add(slot)
        if has_shots:
            self._load(slot, listed, _number(element, "shots", limits.MECH_POINTS))
        if _is(element, "ishit") or _is(element, "isdestroyed"):
            self.hit.add(slot)
        if _is(element, "armorhit"):
            self.plates_hit.add(slot)

    def _placed(self, listed: Gear, has_shots: bool, location: str, stated: int) -> int | None:
        """The slot that the list means: a design's slots move between MegaMek's releases."""
        held = {at: _gear(name) for at, name in enumerate(self.slots[location], 1)}
        free = [at for at in held if Slot.at(location, at) not in self.seen]
        free.sort(key=lambda at: at != stated)
        same = [at for at in free if fold(held[at].name) == fold(listed.name)]
        alike = [at for at in free if listed.bins and _loads(held[at]) == _loads(listed)]
        as_stated = [at for at in free if at == stated and (held[at].bins or not has_shots)]
        return next(iter(same + alike + as_stated), None)

    def _load(self, slot: Slot, listed: Gear, shots: int) -> None:
        """A list may load a bin with another munition than its design has."""
        held = self.slots[slot.location]
        built = _gear(held[slot.number - 1])
        if len(built.bins) == 1 and fold(listed.name) != fold(built.name):
            if listed.bins and listed.bins[0].known:
                held[slot.number - 1], built = listed.name + " (armored)" * built.armored, listed
            else:
                self.notes.append(f"{listed.name} is not known, so {slot} holds its design's {built.name}.")
        full = sum(bin_.shots for bin_ in built.bins)
        if shots > full > 0:
            self.notes.append(f"{slot} lists {shots} shots, but holds at most {full}.")
        if built.bins:
            # A superheavy's slot holds two bins, and the list speaks only of the first.
            self.shots[slot] = min(shots + sum(bin_.shots for bin_ in built.bins[1:]), full or shots)


def _gear(name: str) -> Gear:
    rules = RULEBOOK.built_in()
    return glossary(rules.ammunition, rules.explosives).gear(name)


def _loads(gear: Gear) -> list[tuple[int, int]]:
    return [(bin_.shots, bin_.per_shot) for bin_ in gear.bins]


def _pilot(entity: Element) -> Element:
    """A cockpit for several has a crew, whose first member is the pilot."""
    found: dict[str, Any] = {}
    for path in ("crew", "crew/crewmember", "pilot"):
        if (element := entity.find(path)) is not None:
            found |= element.attrib
    return Element("pilot", found)


def _is(element: Element, flag: str) -> bool:
    return element.get(flag, "").casefold() == "true"


def _number(element: Element, key: str, high: int, default: int | None = None, low: int = 0) -> int:
    text = element.get(key, "")
    if not text and default is not None:
        return default
    if not (text.isascii() and text.isdigit() and len(text) < 9 and low <= int(text) <= high):
        wanted = f"a whole number from {low} to {high:,}"
        raise InputError(f"Its <{element.tag}> has {key}={quoted(text)}, where {wanted} would do.")
    return int(text)
