"""`bt unit`: a 'Mech's record sheet as it stands, with all that can explode in it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from overpen.core.action import Action
from overpen.core.dice import NO_DICE, Dice
from overpen.core.report import Report, Sheet
from overpen.core.values import FrozenMap
from overpen.games.battletech import pilot
from overpen.games.battletech.aftermath import cause_of_destruction, outcome
from overpen.games.battletech.mech import performance
from overpen.games.battletech.mech.armor import STANDARD
from overpen.games.battletech.mech.locations import Layout, Slot
from overpen.games.battletech.mech.parts import Part, Protection, mech_for
from overpen.games.battletech.mech.state import Condition, Points
from overpen.games.battletech.report import pilot_in_words, slots_in_words
from overpen.games.battletech.rules import RULEBOOK, Rules
from overpen.games.battletech.sheets import locations_sheet, weapons_sheet
from overpen.games.battletech.table import hits
from overpen.games.battletech.table.piece import Sinks
from overpen.games.battletech.target import AboutOneMech, Target, Unit, contradictions, set_up
from overpen.games.battletech.turn.moving import Heat, Jump, Walk


class UnitInputs(Struct, AboutOneMech, frozen=True, kw_only=True):
    unit: Unit
    heat: Heat = 0
    walk: Walk = None
    jump: Jump = None
    sinks: Sinks = None
    condition: Condition = Condition()
    rules: Rules


class Store(Struct, frozen=True):
    """A bin, or a piece of explosive equipment by its first slot, with what it would explode for now."""

    location: str
    slot: int
    name: str
    shots: int
    damage: int


class Mounted(Struct, frozen=True):
    """A weapon, by its first slot."""

    name: str
    location: str
    slot: int
    rear: bool


class RecordSheet(Struct, frozen=True):
    name: str
    tons: int
    layout: Layout
    structure: str
    walk: int | None
    jump: int | None
    sinks: int | None
    """The heat that it sheds in a turn. This and its movement are as it was built."""
    weapons: tuple[Mounted, ...]
    locations: FrozenMap[str, Points]
    protection: FrozenMap[str, Protection]
    bins: tuple[Store, ...]
    explosives: tuple[Store, ...]
    slots: FrozenMap[str, tuple[str, ...]]
    """What is in each slot, from the first; an empty one is an empty name."""
    slots_hit: tuple[Slot, ...]
    destroyed: bool
    pilot_hits: int
    heat: int
    not_played: tuple[str, ...]
    """What the design has that no rule here uses."""


def unit(dice: Dice, given: UnitInputs) -> RecordSheet:
    target, design = set_up(dice, given.target), given.unit
    mech, now = target.mech, outcome(target, pilot.fate(NO_DICE, target, target.start))
    if design.clan:
        dice.assumed("A Clan 'Mech has CASE, in no slot, wherever it holds something explosive.")
    return RecordSheet(
        name=design.name,
        tons=design.tons,
        layout=design.layout,
        structure=design.structure,
        walk=performance.walk(mech) if given.walk is None else given.walk,
        jump=performance.jump(mech) if given.jump is None else given.jump,
        sinks=performance.sinks(mech) if given.sinks is None else given.sinks,
        weapons=tuple(
            Mounted(at.weapon.name, at.location, at.slot.number, at.rear) for at in mech.mounts.values()
        ),
        locations=now.locations,
        protection=FrozenMap(mech.protection),
        bins=tuple(store for part in mech.of_kind["ammunition"] for store in _stores(target, part)),
        explosives=tuple(
            at for part in mech.volatile() if part.gear.explosive for at in _stores(target, part)
        ),
        slots=FrozenMap({name: section.slots for name, section in design.locations.items()}),
        slots_hit=now.slots_hit,
        destroyed=now.destroyed,
        pilot_hits=now.pilot_hits,
        heat=given.heat,
        not_played=(
            *design.not_played,
            *(f"{name} ({what})" for name, what in mech.left_to_you().items()),
        ),
    )


def _stores(target: Target, part: Part) -> Iterator[Store]:
    """A superheavy's slot can hold two bins, of which the first is the last to empty."""
    start, bins = target.start, part.gear.bins
    gone = start.gone(part.location) or not start.slots_hit.isdisjoint(target.mech.item(part))
    shots = 0 if gone else target.shots[part.slot]
    if len(bins) < 2:
        damage = 0 if gone else target.charge(start, part)
        yield Store(part.location, part.slot.number, part.gear.name, shots, damage)
    else:
        first = min(shots, bins[0].shots)
        for bin_, left in zip(bins, (first, shots - first), strict=True):
            yield Store(part.location, part.slot.number, bin_.name, left, bin_.damage(left))


def _warnings(given: UnitInputs) -> Iterator[str]:
    yield from contradictions(given.target)
    yield from mech_for(given.unit, given.rules).doubts_about_weapons


def report(given: UnitInputs, sheet: RecordSheet, _: Sequence[object]) -> Report:
    target = set_up(NO_DICE, given.target)
    state = pilot.fate(NO_DICE, target, target.start)
    now, design = outcome(target, state), given.unit
    sheets = [locations_sheet(target), *([weapons_sheet(target)] if sheet.weapons else [])]
    stores = [(at.location, at.slot, at.name, at.shots, at.damage) for at in sheet.bins]
    equipment = [(at.location, at.slot, at.name, "", at.damage) for at in sheet.explosives]
    if stores or equipment:
        columns = ("Location", "Slot", "Name", "Shots", "Damage")
        sheets.append(Sheet("Bins and explosive equipment", columns, (*stores, *equipment)))
    armor = dict.fromkeys(
        design.locations[at].armor_type for at, its in target.mech.armor.items() if its is not STANDARD
    )
    facts = {
        "Walk": sheet.walk,
        "Jump": sheet.jump,
        "Heat shed": sheet.sinks,
        "Armor": ", ".join(armor),
        "Pilot": pilot_in_words(now) if now.pilot_hits or now.ejected or not now.conscious else "",
        "Heat": sheet.heat,
        "Slots hit": slots_in_words(target.mech, sheet.slots_hit),
        "Left to you": "; ".join(sheet.not_played),
    }
    built = "" if sheet.structure == "standard" else f", with {sheet.structure} structure"
    verdict = f" It is destroyed: {cause}." if (cause := cause_of_destruction(target, state)) else ""
    headline = f"{sheet.name}: a {sheet.layout} of {sheet.tons} tons{built}.{verdict}"
    return Report(headline, tuple(fact for fact in facts.items() if fact[1]), tuple(sheets))


UNIT = Action(
    name="bt.unit",
    title="Record sheet",
    summary="Show a 'Mech's armor, movement, weapons, bins and explosive equipment.",
    rule=unit,
    inputs=UnitInputs,
    result=RecordSheet,
    question="tons",
    example={"unit": "Strongroom SRG-8"},
    rulebook=RULEBOOK,
    play=hits.UNIT,
    report=report,
    warns=_warnings,
)
