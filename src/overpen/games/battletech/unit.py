"""`bt unit`: a 'Mech's record sheet, with all that can explode in it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from overpen.core.action import Action
from overpen.core.dice import Dice
from overpen.core.report import Report, Sheet
from overpen.core.values import FrozenMap
from overpen.games.battletech.mech.locations import NAMES, TORSOS, Layout
from overpen.games.battletech.mech.parts import PROTECTION_NAMES, Mech, Protection
from overpen.games.battletech.mech.state import Points
from overpen.games.battletech.rules import RULEBOOK, Rules
from overpen.games.battletech.target import Unit, looked_over


class Lookup(Struct, frozen=True):
    unit: Unit
    rules: Rules


class Store(Struct, frozen=True):
    """A full bin, or a piece of explosive equipment by its first slot. Inert ammunition has a damage of 0."""

    location: str
    slot: int
    name: str
    shots: int
    damage: int


class RecordSheet(Struct, frozen=True):
    name: str
    tons: int
    layout: Layout
    structure: str
    locations: FrozenMap[str, Points]
    protection: FrozenMap[str, Protection]
    bins: tuple[Store, ...]
    explosives: tuple[Store, ...]
    slots: FrozenMap[str, tuple[str, ...]]
    """What is in each slot, from the first; an empty one is an empty name."""


def unit(dice: Dice, lookup: Lookup) -> RecordSheet:
    design, rules = lookup.unit, lookup.rules
    mech = looked_over(dice, design, rules)
    if design.clan:
        dice.assumed("A Clan 'Mech has CASE, in no slot, wherever it holds something explosive.")
    return RecordSheet(
        name=design.name,
        tons=design.tons,
        layout=design.layout,
        structure=design.structure,
        locations=mech.fresh,
        protection=FrozenMap(mech.protection),
        bins=tuple(_bins(mech, rules)),
        explosives=tuple(
            Store(part.location, part.slot.number, part.gear.name, 1, mech.damage(part, 1, rules))
            for part in mech.volatile()
            if part.gear.explosive
        ),
        slots=FrozenMap({name: section.slots for name, section in design.locations.items()}),
    )


def _bins(mech: Mech, rules: Rules) -> Iterator[Store]:
    for part in mech.of_kind["ammunition"]:
        for bin_ in part.gear.bins:
            damage = mech.damage(part, bin_.shots, rules) if bin_.component else bin_.shots * bin_.per_shot
            yield Store(part.location, part.slot.number, bin_.name, bin_.shots, damage)


def report(_: Lookup, sheet: RecordSheet, __: Sequence[object]) -> Report:
    rows = []
    for name, at in sheet.locations.items():
        case = "" if sheet.protection[name] == "none" else PROTECTION_NAMES[sheet.protection[name]]
        rows.append(
            (NAMES[name].capitalize(), at.structure, at.armor, at.rear if name in TORSOS else "", case)
        )
    sheets = [Sheet("Locations", ("Location", "Structure", "Armor", "Rear", "CASE"), tuple(rows))]
    stores = [(at.location, at.slot, at.name, at.shots, at.damage) for at in sheet.bins]
    equipment = [(at.location, at.slot, at.name, "", at.damage) for at in sheet.explosives]
    if stores or equipment:
        columns = ("Location", "Slot", "Name", "Shots", "Damage")
        sheets.append(Sheet("Bins and explosive equipment", columns, (*stores, *equipment)))
    built = "" if sheet.structure == "standard" else f", with {sheet.structure} structure"
    return Report(f"{sheet.name}: a {sheet.layout} of {sheet.tons} tons{built}.", sheets=tuple(sheets))


UNIT = Action(
    name="bt.unit",
    summary="Show a 'Mech's structure, armor, CASE, bins and explosive equipment.",
    rule=unit,
    inputs=Lookup,
    result=RecordSheet,
    question="tons",
    example={"unit": "Strongroom SRG-8"},
    rulebook=RULEBOOK,
    report=report,
)
