"""MegaMek's `.mul` unit lists, which name each unit's design and give only what has happened to it."""

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import fold, quoted
from overpen.core.values import FrozenMap
from overpen.formats.mtf import SSW_ADVICE
from overpen.formats.nested import read_xml
from overpen.formats.parsed import Found, Parsed, Place
from overpen.formats.text import tidy
from overpen.games.battletech.firing.inputs import USUAL_GUNNERY
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.equipment import Gear
from overpen.games.battletech.mech.locations import LAYOUTS, NAMES, SLOTS, TORSOS, Location, Slot, slots_in
from overpen.games.battletech.mech.parts import mech_for
from overpen.games.battletech.mech.state import HITS_THAT_KILL, Condition, PointsGiven
from overpen.games.battletech.rules import RULEBOOK
from overpen.games.battletech.turn.piloting import USUAL_PILOTING

MECH = "mech"
ENTITY, PILOT = "entity", "pilot"
_MECH_TYPES = ("", "biped", "quad", "tripod", "bipedswim", "quadswim", "quadvee", "lam")
_LAYERS = {"": "armor", "front": "armor", "internal": "structure", "rear": "rear"}
_WORST_SKILL = 8
USUAL_SKILLS = {"gunnery": USUAL_GUNNERY, "piloting": USUAL_PILOTING}
# MekBay numbers a quad's legs after a tripod's.
_MEKBAY_LEGS = {9: "FRL", 10: "FLL", 11: "RRL", 12: "RLL"}
_OUT_OF_THE_FIGHT = ("salvage", "retreated", "devastated")
# Names, looks, bookkeeping and the map; and an optional rule's skills, which are written even without it.
_NO_BEARING = re.compile(
    r"game|force|id|externalid|nick|callsign|gender|size|crewtype|clanperson|clanner|commander|camo.*"
    r"|portrait.*|deploy.*|neverdeployed|offboard.+|isrepairable|gunnery.+|pilotingaero|artillery"
)
_ELEMENTS = {
    "entity": ("pilot", "crew", "location"),
    "crew": ("crewmember",),
    "location": ("armor", "slot", "blownoff", "breached"),
}
# What a record sheet holds, and so is not given back as it came.
_ON_THE_SHEET = {"name", "gunnery", "piloting", "hits", "ejected", "autoeject", "slot", "neverdeployed"}
_LONGEST_NOTE = 1_000
_UNSET = ("", "false", "0", "-1", "n/a")


class ListedMech(Struct, frozen=True, kw_only=True):
    """A design as this one is loaded, its damage, and its pilot."""

    name: str
    design: Design
    condition: Condition
    pilot: str
    gunnery: int | None
    piloting: int | None
    auto_eject: bool
    as_listed: FrozenMap[str, FrozenMap[str, str]]
    """The names, ids and other attributes of its entity and its pilot, for an export to give back."""


def numbered_slots(design: Design, location: str) -> list[Slot]:
    """A location's slots in the order that MegaMek counts them: outside the head, the empty ones go last."""
    held = dict(zip(SLOTS[location], design.locations[location].slots, strict=False))
    return sorted(SLOTS[location], key=lambda slot: location != "HD" and not held.get(slot))


def read_mul(text: str, find_design: Callable[[str], Design]) -> Parsed:
    """Each unit of a list is a row, counted from 1."""
    root = read_xml(text)
    for element in root.iter():
        element.tag = element.tag.casefold()
    entities = {entity: _as_listed(entity) for entity in root.iter(ENTITY)}
    for element in root.iter():
        element.attrib = {key.casefold(): tidy(value) for key, value in element.attrib.items()}
    if root.tag == "mech":
        raise InputError(f"It is {SSW_ADVICE}")
    if not entities:
        raise InputError("It is XML, but no MegaMek unit list: it has no <entity> in it.")
    if len(entities) > limits.UNITS_IN_A_LIST:
        raise InputError(f"It lists more than the limit of {limits.UNITS_IN_A_LIST:,} units.")
    parsed = Parsed("a MegaMek unit list")
    listed_as = {entity: part.tag for part in root if part.tag in _OUT_OF_THE_FIGHT for entity in part}
    for row, entity in enumerate(entities, 1):
        name = f"{_take(entity, 'chassis')} {_take(entity, 'model')}".strip()[: limits.TEXT_CHARACTERS]
        try:
            if fold(moves := _take(entity, "type")) not in _MECH_TYPES:
                raise InputError(f"It is no 'Mech: it moves as {quoted(moves)}.")
            record = _Record(find_design(name))
            if entity in listed_as:
                record.notes.append(f"It is listed under {listed_as[entity]}, but only its damage is kept.")
            mech = record.read(entity, entities[entity])
            parsed.found.append(Found(MECH, mech, (Place(row),), tuple(record.notes)))
        except InputError as error:
            parsed.skip([Place(row)], name, error)
    return parsed


def _as_listed(entity: Element) -> FrozenMap[str, FrozenMap[str, str]]:
    def kept(*elements: Element) -> FrozenMap[str, str]:
        attributes = (pair for element in elements for pair in element.attrib.items())
        return FrozenMap(pair for pair in attributes if pair[0].casefold() not in _ON_THE_SHEET)

    return FrozenMap({ENTITY: kept(entity), PILOT: kept(*_crew(entity)[:1], *entity.findall(PILOT))})


def _crew(entity: Element) -> list[Element]:
    return sorted(entity.findall("crew/crewmember"), key=lambda member: member.get("slot", ""))


class _Record:
    """A 'Mech's record sheet, marked up element by element. What is read is taken out of the list."""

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

    def read(self, entity: Element, as_listed: FrozenMap[str, FrozenMap[str, str]]) -> ListedMech:
        for location in entity.findall("location"):
            self._location(location)
        pilot = self._pilot(entity)
        hits = _number(pilot, "hits", HITS_THAT_KILL, words={"": 0, "dead": HITS_THAT_KILL})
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
        listed = ListedMech(
            name=self.design.name,
            design=replace(self.design, locations=FrozenMap(sections)),
            condition=condition,
            pilot=_take(pilot, "name")[: limits.TEXT_CHARACTERS],
            gunnery=self._skill(pilot, "gunnery"),
            piloting=self._skill(pilot, "piloting"),
            auto_eject=_is(pilot, "autoeject"),
            as_listed=as_listed,
        )
        if unread := ", ".join(dict.fromkeys([*_unread(entity), *_unread(pilot)])):
            self.notes.append(f"No rule here uses these, which are left to you: {unread[:_LONGEST_NOTE]}.")
        return listed

    def _pilot(self, entity: Element) -> Element:
        """A cockpit for several has a crew, whose first member is the pilot."""
        members = _crew(entity)
        for other in members[1:]:
            self.notes.append(f"A 'Mech has one pilot here, so {quoted(other.get('name', ''))} is left out.")
            other.clear()
        pilot = Element("pilot")
        for element in (*entity.findall("crew"), *members[:1], *entity.findall("pilot")):
            pilot.attrib |= element.attrib
            element.attrib.clear()
        _take(pilot, "slot")
        return pilot

    def _skill(self, pilot: Element, skill: str) -> int:
        if not pilot.get(skill):
            self.notes.append(f"It gives no {skill}, so {USUAL_SKILLS[skill]} is assumed.")
        return _number(pilot, skill, _WORST_SKILL, words={"": USUAL_SKILLS[skill]})

    def _location(self, element: Element) -> None:
        codes = dict(enumerate(LAYOUTS[self.design.layout]))
        codes |= _MEKBAY_LEGS if self.design.layout == "quad" else {}
        if (index := _number(element, "index", max(codes))) not in codes:
            raise InputError(f"It has no location with the index {index}.")
        location = Location(codes[index])
        name, destroyed = NAMES[location], _is(element, "isdestroyed")
        points = dict(self._points(armor, location) for armor in element.findall("armor"))
        if destroyed:
            points = {"structure": 0, "armor": 0, "rear": 0}
        if points:
            self.points[location] = replace(self.points.get(location, PointsGiven()), **points)
        blown_off = element.find("blownoff") is not None
        if blown_off and location not in TORSOS:
            self.blown_off.add(location)
        elif blown_off and points.get("structure") != 0:
            self.notes.append(f"Its {name} is listed as blown off, which a torso cannot be: it stays.")
        if element.find("breached") is not None:
            self.notes.append(f"Its {name} is breached, which Overpen does not track.")
        for slot in element.findall("slot"):
            self._slot(slot, location, gone=destroyed or blown_off or points.get("structure") == 0)

    def _points(self, armor: Element, location: str) -> tuple[str, int]:
        if (layer := _LAYERS.get(fold(kind := _take(armor, "type")))) is None:
            raise InputError(f"Its {NAMES[location]} has armor of the type {quoted(kind)}.")
        left = _number(armor, "points", limits.MECH_POINTS, words={"destroyed": 0, "na": 0})
        full: int = getattr(self.design.locations[location], layer)
        if left > full:
            self.notes.append(f"Its {NAMES[location]} lists {left} {layer}, but its design has only {full}.")
        return layer, min(left, full)

    def _slot(self, element: Element, location: str, gone: bool) -> None:
        listed = _gear(_take(element, "type")[: limits.TEXT_CHARACTERS])
        if fold(listed.name) == "empty":
            element.clear()
            return
        stated = Slot.at(location, _number(element, "index", slots_in(location), low=1))
        counted = numbered_slots(self.design, location)[stated.number - 1]
        if counted != stated and _gear(self.slots[location][counted.number - 1]).name == listed.name:
            stated = counted
        has_shots = fold(element.get("shots", "na")) != "na"
        # A slot that is missing from a location that is still there is as good as hit.
        hit = _is(element, "ishit") | _is(element, "isdestroyed") | (_is(element, "ismissing") and not gone)
        plate_hit = _is(element, "armorhit")
        if not (has_shots or hit or plate_hit):
            return
        if (slot := self._placed(listed, has_shots, stated)) is None:
            self.notes.append(f"Its design has no place for {listed.name} at {stated}: it is left out.")
            element.clear()
            return
        self.seen.add(slot)
        if has_shots:
            self._load(slot, listed, _number(element, "shots", limits.MECH_POINTS))
        if hit:
            self.hit.add(slot)
        if plate_hit:
            self.plates_hit.add(slot)

    def _placed(self, listed: Gear, has_shots: bool, stated: Slot) -> Slot | None:
        """The slot that the list means: a design's slots move between MegaMek's releases."""
        held = dict(zip(SLOTS[stated.location], map(_gear, self.slots[stated.location]), strict=False))
        free = sorted((at for at in held if at not in self.seen), key=lambda at: at != stated)
        same = [at for at in free if fold(held[at].name) == fold(listed.name)]
        alike = [at for at in free if listed.bins and _launchers(held[at]) == _launchers(listed)]
        as_stated = [at for at in free if at == stated and (held[at].bins if has_shots else held[at].name)]
        # Twin bins may hold different munitions, so the one that is stated comes before its namesake.
        slot = stated if stated in alike else next(iter(same + alike + as_stated), None)
        if slot and (slot != stated or not (slot in same + alike or fold(listed.name) == "system")):
            self.notes.append(
                f"{listed.name} at {stated} is taken for its design's {held[slot].name} in {slot}."
            )
        return slot

    def _load(self, slot: Slot, listed: Gear, shots: int) -> None:
        """A list may load a bin with another munition than its design has."""
        held = self.slots[slot.location]
        built = _gear(held[slot.number - 1])
        mount = mech_for(self.design, RULEBOOK.built_in()).mounts.get(slot)
        if (built.explosive and built.explosive.pod) or (mount and mount.weapon.one_shot):
            self.shots[slot] = min(shots, 1)
            return
        if not built.bins:
            self.notes.append(f"{built.name} in {slot} is no bin, so its {shots} shots are left out.")
            return
        if fold(listed.name) != fold(built.name):
            if len(built.bins) == 1 and listed.bins and listed.known:
                held[slot.number - 1], built = listed.name + " (armored)" * built.armored, listed
            elif _loads(listed) != _loads(built)[:1]:
                self.notes.append(f"{listed.name} is not known there, so {slot} holds its {built.name}.")
        if shots > (room := built.bins[0].room) > 0:
            self.notes.append(f"{slot} lists {shots} shots, but holds at most {room}.")
        # A superheavy's slot holds two bins, and the list speaks only of the first.
        self.shots[slot] = min(shots, room or shots) + sum(bin_.shots for bin_ in built.bins[1:])


def _gear(name: str) -> Gear:
    return RULEBOOK.built_in().glossary.gear(name)


def _loads(gear: Gear) -> list[tuple[int, int]]:
    return [(bin_.shots, bin_.damage(bin_.shots)) for bin_ in gear.bins]


def _launchers(gear: Gear) -> list[tuple[int, int]]:
    """What the bins for one weapon have in common, whatever their munition."""
    return [(bin_.room, bin_.per_shot - bin_.size * bin_.munition.extra_damage) for bin_ in gear.bins[:1]]


def _unread(element: Element) -> Iterator[str]:
    """What is still in an element, and could bear on a fight."""
    for key, value in element.attrib.items():
        if value.casefold() not in _UNSET and not _NO_BEARING.fullmatch(key):
            yield f"{key}={quoted(value)}"
    for child in element:
        if child.tag in _ELEMENTS.get(element.tag, ()):
            yield from _unread(child)
        elif not _NO_BEARING.fullmatch(child.tag):
            yield f"<{child.tag}>"


def _take(element: Element, key: str) -> str:
    return element.attrib.pop(key, "")


def _is(element: Element, flag: str) -> bool:
    """Anything but a yes or a no stays in the list, and so is reported."""
    return element.get(flag, "").casefold() in ("true", "1") and bool(_take(element, flag))


def _number(element: Element, key: str, high: int, low: int = 0, words: dict[str, int] | None = None) -> int:
    text = _take(element, key)
    if words and fold(text) in words:
        return words[fold(text)]
    if not (text.isascii() and text.isdigit() and len(text) < 9 and low <= int(text) <= high):
        wanted = f"a whole number from {low} to {high:,}"
        raise InputError(f"Its <{element.tag}> has {key}={quoted(text)}, where {wanted} would do.")
    return int(text)
