"""Writes 'Mechs as a `.mul` unit list that MegaMek loads."""

import re
from collections.abc import Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element, indent, tostring

from overpen.core.names import fold
from overpen.formats.mul import ENTITY, PILOT, USUAL_SKILLS, ListedMech, numbered_slots
from overpen.formats.text import fit_for_xml
from overpen.games.battletech.mech.design import full_name
from overpen.games.battletech.mech.locations import LAYOUTS, NAMES
from overpen.games.battletech.mech.parts import Part
from overpen.games.battletech.mech.state import HITS_THAT_KILL, Condition
from overpen.games.battletech.target import Target

_VERSION = "0.49.3"  # The release of MegaMek whose layout this is.
_LAYERS = {"armor": {}, "structure": {"type": "Internal"}, "rear": {"type": "Rear"}}
# A land-air 'Mech's systems, which no rule here plays.
_FOR_FLIGHT = ("avionics", "landinggear", "conversiongear")
_ATTRIBUTE = re.compile(r"[A-Za-z]\w*", re.ASCII)


def write_mul(mechs: Iterable[tuple[ListedMech, Target]]) -> tuple[str, list[str]]:
    """The list, and what it cannot hold. Each 'Mech comes with its sheet, as its rules read it."""
    root, notes = Element("unit", version=_VERSION), []
    for mech, sheet in mechs:
        root.append(_entity(mech, sheet))
        notes += [f"{mech.name}: {note}" for note in _left_out(mech, sheet)]
    indent(root)
    text = fit_for_xml(tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n', notes


def _entity(mech: ListedMech, sheet: Target) -> Element:
    design = mech.design
    names = {"chassis": full_name(design.chassis, design.clan_name, ""), "model": design.model}
    entity = Element(ENTITY, _together(names | {"type": design.layout.title()}, mech.as_listed.get(ENTITY)))
    entity.append(Element(PILOT, _together(mech.as_listed.get(PILOT), _pilot(mech))))
    locations = (_location(sheet, index, name) for index, name in enumerate(LAYOUTS[design.layout]))
    entity.extend(location for location in locations if len(location) or location.get("isDestroyed"))
    return entity


def _together(*tables: Mapping[str, str] | None) -> dict[str, str]:
    """A later attribute takes the place of an earlier one, whatever its case."""
    named = {key.casefold(): (key, value) for table in tables for key, value in (table or {}).items()}
    return {key: value for key, value in named.values() if _ATTRIBUTE.fullmatch(key)}


def _pilot(mech: ListedMech) -> dict[str, str]:
    pilot = {
        "name": mech.pilot or "Unnamed",
        "gunnery": str(USUAL_SKILLS["gunnery"] if mech.gunnery is None else mech.gunnery),
        "piloting": str(USUAL_SKILLS["piloting"] if mech.piloting is None else mech.piloting),
        "ejected": str(mech.condition.ejected).lower(),
        "autoeject": str(mech.auto_eject).lower(),
    }
    return pilot | ({"hits": hits} if (hits := _hits(mech.condition)) != "0" else {})


def _hits(condition: Condition) -> str:
    """A rule set may let a pilot live through more hits than MegaMek does."""
    return "Dead" if condition.pilot_dead else str(min(condition.pilot_hits, HITS_THAT_KILL - 1))


def _location(sheet: Target, index: int, name: str) -> Element:
    location, left, full = (
        Element("location", index=str(index)),
        sheet.start.locations[name],
        sheet.mech.fresh[name],
    )
    if not left.structure:
        location.set("isDestroyed", "true")
        return location
    if missing := sheet.start.gone(name):
        location.append(Element("blownOff"))
    for layer, kind in _LAYERS.items():
        if (points := getattr(left, layer)) < getattr(full, layer):
            location.append(Element("armor", {"points": str(points or "Destroyed"), **kind}))
    numbers = numbered_slots(sheet.mech.design, name)
    # MegaMek takes an item's state from the last of its slots that is listed, so those that are hit go last.
    for part in sorted(sheet.mech.parts[name], key=lambda part: part.slot in sheet.start.slots_hit):
        if marks := _marks(sheet, part) | ({"isMissing": "true"} if missing else {}):
            index = numbers.index(part.slot) + 1
            location.append(Element("slot", {"index": str(index), "type": _type(part), **marks}))
    return location


def _type(part: Part) -> str:
    if part.gear.built_in or fold(part.gear.name) in _FOR_FLIGHT:
        return "System"
    return part.gear.bins[0].name if part.gear.bins else part.gear.name


def _marks(sheet: Target, part: Part) -> dict[str, str]:
    marks, hit = {}, part.slot in sheet.start.slots_hit
    if part.gear.bins:
        marks["shots"] = str(0 if hit else max(_in_first_bin(sheet, part), 0))
    elif sheet.shots.get(part.slot) == 0:
        marks["shots"] = "0"
    if hit:
        marks |= {"isHit": "true", "isDestroyed": "true"}
    if part.slot in sheet.start.plates_hit:
        marks["armorHit"] = "true"
    return marks


def _in_first_bin(sheet: Target, part: Part) -> int:
    """A superheavy's slot holds two bins, and a list speaks only of the first."""
    return sheet.shots[part.slot] - sum(second.shots for second in part.gear.bins[1:])


def _left_out(mech: ListedMech, sheet: Target) -> Iterator[str]:
    for skill, usual in USUAL_SKILLS.items():
        if getattr(mech, skill) is None:
            yield f"it has no {skill} skill, so {usual} is written."
    for name, left in sheet.start.locations.items():
        if left.armor > sheet.mech.fresh[name].armor or left.rear > sheet.mech.fresh[name].rear:
            yield f"its {NAMES[name]} has more armor than its design, which a list cannot give."
    for slot, mount in sheet.mech.mounts.items():
        if mount.weapon.one_shot and sheet.shots.get(slot) == 0:
            yield f"MegaMek may load the spent {mount} again."
    for facing in sorted(sheet.start.half_points):
        yield f"the half point of hardened armor at {facing} is written as a whole one."
    for part in sheet.mech.of_kind["ammunition"]:
        if part.slot not in sheet.start.slots_hit and _in_first_bin(sheet, part) < 0:
            yield f"the second bin in {part.slot} will be full again, since a list has only the first."
