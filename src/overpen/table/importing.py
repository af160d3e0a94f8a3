"""Imports a file, and puts the character or the 'Mechs in it on a table."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from hashlib import sha256

from msgspec.structs import asdict, replace

from overpen.core.errors import InputError
from overpen.core.fight import Fight
from overpen.core.pieces import Piece, checked_name, free_name, name_key
from overpen.fight.edits import FROM, NewPiece
from overpen.formats.mul import MECH, ListedMech
from overpen.formats.parsed import Found, Parsed
from overpen.formats.reading import DESIGN
from overpen.formats.text import base_name
from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.rules import RULEBOOK
from overpen.games.battletech.table.piece import MechPiece, reloaded, rules_of
from overpen.library import Library
from overpen.library.account import Account
from overpen.library.importing import as_used, keep_import, read_import
from overpen.library.kinds import CHARACTER
from overpen.table.database import database_path, transaction
from overpen.table.errors import NoSuchTable
from overpen.table.table import Table

_SOURCE = "file"


def import_file(
    file_name: str,
    data: bytes,
    *,
    table: str | None = None,
    team: str | None = None,
    name: str | None = None,
    kind: str | None = None,
    dry_run: bool = False,
) -> Account:
    """Keep what a file holds, and put its pieces on `table`, which is made if need be. No path is opened."""
    parsed = read_import(file_name, data, kind=kind, name=name)
    if table is None:
        if team is not None:
            raise InputError("A team is for pieces on a table: name one.", "team")
        if parsed.things(MECH):
            parsed.notes.append("A list's damage, ammunition and pilots are kept only on a table: name one.")
        return keep_import(file_name, data, parsed, dry_run=dry_run)
    table = checked_name(table, "table")
    if parsed.found and not any(map(parsed.things, (MECH, DESIGN, CHARACTER))):
        raise InputError("Only characters and 'Mechs go on a table. Import this file without one.", "table")
    # In one write, with the library last, so that a refusal by either leaves both as they were.
    with nullcontext() if dry_run else transaction(database_path(), write=True):
        source = sha256(base_name(file_name).encode(errors="replace") + data).hexdigest()[:16]
        pieces = _new_pieces(as_used(parsed), _fight_on(table), team, source)
        if pieces and not dry_run:
            _opened(table).add_all(pieces)
        account = keep_import(file_name, data, parsed, dry_run=dry_run)
    return replace(account, table=table, pieces=tuple(piece.name for piece in pieces))


def _opened(table: str) -> Table:
    with suppress(NoSuchTable):
        return Table(table, Library(files=False))
    return Table.create(table, Library(files=False))


def _fight_on(table: str) -> Fight:
    with suppress(NoSuchTable):
        return Table(table, Library(files=False)).fight()
    return Fight()


def _new_pieces(parsed: Parsed, fight: Fight, team: str | None, source: str) -> list[NewPiece]:
    """What is on the table already stays as the fight has left it, so importing twice adds nothing."""
    pieces: list[NewPiece] = []
    unmatched = {
        name: piece
        for name, piece in fight.pieces.items()
        if not team or name_key(piece.team or "") == name_key(team)
    }
    for found in parsed.found:
        if (piece := _piece(found, source)) is None:
            continue
        twins = (name for name, other in unmatched.items() if _is_same(piece, name, other))
        if (twin := next(twins, None)) is not None:
            del unmatched[twin]
            parsed.notes.append(f"{twin} is on the table already, and is left as it is.")
        else:
            name = free_name(piece.name, [*fight.pieces, *(other.name for other in pieces)])
            values = piece.values | ({"team": team} if team else {})
            if isinstance(found.thing, ListedMech):
                values["shots_left"] = _shots_at(fight, found.thing, name, parsed.notes)
            pieces.append(replace(piece, name=name, values=values))
    return pieces


def _shots_at(fight: Fight, mech: ListedMech, name: str, notes: list[str]) -> Mapping[Slot, int]:
    """A list is read by the book's bins, and a table's rules may make them larger or smaller."""
    listed = mech.condition.shots_left
    shots = reloaded(mech.design, mech.condition, RULEBOOK.built_in(), rules_of(fight)).shots_left
    if changes := [f"{at} {left}, not {listed[at]}" for at, left in shots.items() if left != listed[at]]:
        notes.append(f"By the rules of this table, the shots of {name} are: {'; '.join(changes)}.")
    return shots


def _is_same(new: NewPiece, name: str, piece: Piece) -> bool:
    """Two forces may have the same design and the same "Unnamed" pilot, so a 'Mech goes by its file too."""
    if isinstance(piece, MechPiece):
        source = new.values.get("as_listed", {}).get(_SOURCE)
        if piece.pilot != new.values.get("pilot") or piece.as_listed.get(_SOURCE, source) != source:
            return False
    return _is_copy(name, new.name)


def _is_copy(name: str, original: str) -> bool:
    stem, _, number = name.rpartition("-")
    return name_key(original) in (name_key(name), name_key(stem) if number.isdigit() else None)


def _piece(found: Found, source: str) -> NewPiece | None:
    thing = found.thing
    if found.kind == CHARACTER:
        # `Razor (Street Samurai)` is too long to type for every shot.
        return NewPiece(CHARACTER, thing.name.partition(" (")[0], {FROM: thing.as_piece()})
    if found.kind == DESIGN:
        return NewPiece(MECH, thing.name, {"unit": thing})
    return NewPiece(MECH, thing.name, _mech_values(thing, source)) if found.kind == MECH else None


def _mech_values(mech: ListedMech, source: str) -> dict[str, object]:
    crew = {"pilot": mech.pilot or None, "gunnery": mech.gunnery, "piloting": mech.piloting}
    as_listed = {**mech.as_listed, _SOURCE: {"sha256": source}}
    return {
        "unit": mech.design,
        "eject": mech.auto_eject,
        "as_listed": as_listed,
        **crew,
        **asdict(mech.condition),
    }
