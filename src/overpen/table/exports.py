"""A table as one readable JSON file, and back."""

from collections.abc import Callable, Iterable
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.fight import Fight
from overpen.core.names import quoted
from overpen.core.pieces import checked_name
from overpen.core.values import from_json
from overpen.formats.nested import read_json
from overpen.formats.text import decode
from overpen.games import find_kind
from overpen.table.ledger import Ledger
from overpen.table.records import Change, Entry, HouseRules, Record, Section, State, apply
from overpen.table.stored import read_piece, read_turn

FORMAT = "overpen-table"
# As an export is written, no value takes fewer than ten bytes.
_MOST_VALUES = limits.TABLE_EXPORT_BYTES // 10

# What brings an export from version 1 to 2, from 2 to 3, and so on. Add to the end, and never edit one.
UPGRADES: list[Callable[[Record], Record]] = []


class Export(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: str
    version: int
    name: str
    revision: Annotated[int, Meta(ge=0, le=2**62)]
    pieces: dict[str, Record]
    turns: dict[str, Record]
    rules: dict[str, Record]
    log: list[Entry]
    undone: list[Entry]

    def state(self) -> State:
        return {"pieces": dict(self.pieces), "turns": dict(self.turns), "rules": dict(self.rules)}


def write(ledger: Ledger) -> str:
    state = ledger.state()
    export = Export(
        format=FORMAT,
        version=len(UPGRADES) + 1,
        name=ledger.name,
        revision=ledger.revision,
        pieces=state["pieces"],
        turns=state["turns"],
        rules=state["rules"],
        log=ledger.entries(1, ledger.head),
        undone=ledger.entries(ledger.head + 1, ledger.last()),
    )
    return msgspec.json.format(msgspec.json.encode(export), indent=2).decode() + "\n"


def read(data: bytes | str) -> Export:
    """An export that is sound at every point that undo and redo can reach."""
    try:
        export = msgspec.json.decode(msgspec.json.encode(_upgraded(_parsed(data))), type=Export)
    except (msgspec.MsgspecError, UnicodeError, OverflowError) as error:
        raise _damaged(error) from None
    entries = [*export.log, *export.undone]
    if [entry.number for entry in entries] != list(range(1, len(entries) + 1)):
        raise _damaged("its log has a gap, or is out of order")
    if any(not 0 <= step.depth <= limits.ROLLS_IN_AN_ACTION for entry in entries for step in entry.steps):
        raise _damaged("a step of its working is too deep")
    state = export.state()
    for section, records in state.items():
        for name in records:
            _check(state, section, name)
    backwards = [change.reversed() for entry in export.log for change in entry.changes][::-1]
    _walk(export.state(), backwards)
    _walk(export.state(), [change for entry in export.undone for change in entry.changes])
    return export


def _parsed(data: bytes | str) -> object:
    if len(data) > limits.TABLE_EXPORT_BYTES:
        raise InputError(f"An exported table may be at most {limits.TABLE_EXPORT_BYTES:,} bytes.", "file")
    text = data.removeprefix("\ufeff") if isinstance(data, str) else decode(data)
    try:
        return read_json(text, _MOST_VALUES) if text.lstrip().startswith("{") else None
    except InputError as error:
        raise InputError(f"This exported table is damaged. {error}", "file") from None


def _upgraded(export: object) -> Record:
    if not isinstance(export, dict) or export.get("format") != FORMAT:
        raise InputError("This is not an exported table. `overpen table export` makes one.", "file")
    version = export.get("version")
    if type(version) is not int or version < 1:
        raise _damaged(f"its version is {quoted(version)}")
    if version > len(UPGRADES) + 1:
        formats = f"format {version}; this one reads up to {len(UPGRADES) + 1}"
        raise InputError(f"This table is from a newer Overpen ({formats}). Upgrade to import it.", "file")
    for upgrade in UPGRADES[version - 1 :]:
        export = upgrade(export)
    return export


def _walk(state: State, changes: Iterable[Change]) -> None:
    for change in changes:
        if (change.name in state[change.section]) != (change.before is not None):
            raise _damaged(f"its log and its {change.section} disagree about {quoted(change.name)}")
        apply([change], state)
        if change.after is not None:
            _check(state, change.section, change.name)


def _check(state: State, section: Section, name: str) -> None:
    if len(state[section]) > limits.PIECES:
        raise InputError(f"A table holds at most {limits.PIECES:,} pieces.", "file")
    try:
        if checked_name(name, "piece") != name:
            raise InputError("the name has stray spaces")
        record = state[section][name]
        if section == "pieces":
            piece = read_piece(record)
            find_kind(piece.kind).card(piece, Fight())
        elif section == "turns":
            read_turn(name, record)
        else:
            from_json(record, HouseRules)
    except InputError as error:
        raise _damaged(f"{section}, {quoted(name)}: {error.message.rstrip('.')}") from None


def _damaged(problem: object) -> InputError:
    return InputError(f"This exported table is damaged ({problem}). Nothing was imported.", "file")
