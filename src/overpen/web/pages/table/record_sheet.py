"""A 'Mech's card as a record sheet, and what editing one of its locations sets."""

from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from overpen.core.dice import NO_DICE
from overpen.core.names import unknown
from overpen.core.pieces import Monitor
from overpen.fight import Fight
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.locations import NAMES, ROLES, SLOTS, TORSOS, Slot
from overpen.games.battletech.mech.state import Points
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.piece import MechPiece, rules_of
from overpen.games.battletech.target import Target
from overpen.games.battletech.unit import RecordSheet, UnitInputs, unit
from overpen.table.view import PieceView
from overpen.web.pages.mech_diagram import Diagram, draw
from overpen.web.pages.table.draft import Draft
from overpen.web.pages.table.mech_weapons import WeaponRow, weapon_rows


class SlotLine(Struct, frozen=True):
    slot: Slot
    name: str
    hit: bool
    shots: int | None
    """Those left, if it is a bin."""
    full: int


class Section(Struct, frozen=True, kw_only=True):
    """One location, with the slots that can be hit."""

    code: str
    name: str
    full: Points
    left: Points
    layers: tuple[str, ...]
    gone: bool
    blown_off: bool | None
    """None for a torso, which cannot be."""
    slots: list[SlotLine]


class MechSheet(Struct, frozen=True):
    diagram: Diagram
    sections: list[Section]
    weapons: list[WeaponRow]
    critical_hits: tuple[tuple[object, ...], ...]
    """Each slot, with what it held and what the hit does."""


def heat_scale(mech: MechPiece, fight: Fight) -> Monitor:
    return Monitor("Heat", mech.heat, rules_of(fight).heat_phase.shutdown_forced_at, "heat")


def mech_sheet(fight: Fight, piece: PieceView, draft: Draft) -> MechSheet:
    mech, rules = fight.every(MechPiece)[piece.name], rules_of(fight)
    target = mech.target(rules)
    sections = [_section(target, code) for code in target.start.locations]
    shots = {
        line.slot: line.shots
        for it in sections
        for line in it.slots
        if line.shots is not None and not line.hit
    }
    gone = (it.code for it in sections if it.gone)
    diagram = draw(_as_built(mech.unit, rules), target.start.locations, gone, case=rules.case, shots=shots)
    hits = next((sheet.rows for sheet in piece.card.sheets if sheet.title == "Critical hits"), ())
    return MechSheet(diagram, sections, weapon_rows(fight, piece.name, draft), hits)


@lru_cache(maxsize=64)
def _as_built(design: Design, rules: Rules) -> RecordSheet:
    return unit(NO_DICE, UnitInputs(unit=design, rules=rules))


def section(fight: Fight, name: str, code: str) -> Section:
    if (mech := fight.piece(name, MechPiece)) is None:
        raise unknown("'Mech", name, fight.every(MechPiece), "piece")
    if code not in mech.unit.locations:
        raise unknown("location", code, mech.unit.locations, "location")
    return _section(mech.target(rules_of(fight)), code)


def _section(target: Target, code: str) -> Section:
    state, parts = target.start, target.mech.part_at
    return Section(
        code=code,
        name=NAMES[code],
        full=target.mech.fresh[code],
        left=state.locations[code],
        layers=("armor", *["rear"] * (code in TORSOS), "structure"),
        gone=state.gone(code),
        blown_off=None if ROLES[code].endswith("torso") else code in state.blown_off,
        slots=[
            SlotLine(
                at,
                part.gear.name,
                at in state.slots_hit,
                target.shots[at] if part.gear.bins else None,
                part.shots,
            )
            for at in SLOTS[code]
            if (part := parts.get(at))
        ],
    )


def section_edit(mech: MechPiece, code: str, changes: Mapping[str, str | None]) -> dict[str, object]:
    """The piece's values for what was changed: `armor`, `blown_off`, `hit.LT4`, `shots.LT4` and so on."""
    rows: dict[str, dict[str, str]] = {"hit": {}, "shots": {}, "": {}}
    for name, typed in changes.items():
        table, _, key = name.rpartition(".")
        rows.setdefault(table, {})[key] = typed or ""

    def ticked(now: tuple[str, ...], ticks: Mapping[str, str]) -> list[str]:
        return [each for each in dict.fromkeys((*now, *ticks)) if ticks.get(each, True)]

    points, values = rows[""], dict[str, object]()
    if "blown_off" in points:
        values["blown_off"] = ticked(mech.condition.blown_off, {code: points.pop("blown_off")})
    if rows["hit"]:
        values["slots_hit"] = ticked(mech.condition.slots_hit, rows["hit"])
    if points:
        values["locations"] = {code: points}
    return values | ({"shots_left": rows["shots"]} if rows["shots"] else {})
