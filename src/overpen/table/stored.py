"""Between a table's stored records and the fight that they hold."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from overpen.core import limits
from overpen.core.fight import Fight
from overpen.core.pieces import Piece
from overpen.core.shelf import NO_SHELF, Shelf
from overpen.core.values import FrozenMap
from overpen.fight.edits import table_is_full
from overpen.games import find_clock, find_kind
from overpen.table.house_rules import group_rules
from overpen.table.records import Record, State, as_record

KIND = "kind"


def fight_of(state: State, shelf: Shelf) -> Fight:
    return Fight(
        pieces=FrozenMap({name: read_piece(record, shelf) for name, record in state["pieces"].items()}),
        turns=FrozenMap({game: read_turn(game, record) for game, record in state["turns"].items()}),
        group_rules=group_rules(state["rules"], shelf),
    )


def read_piece(record: Record, shelf: Shelf = NO_SHELF) -> Piece:
    """Every value is checked as if it had been typed. A record holds everything whole."""
    values = {key: value for key, value in record.items() if key != KIND}
    kind = find_kind(str(record.get(KIND)))
    piece: Piece = kind.restored(kind.form.fill(values, NO_SHELF), shelf)
    return piece


def read_turn(game: str, record: Record) -> Struct:
    turn: Struct = find_clock(game).form.fill(record, NO_SHELF)
    return turn


def state_after(state: State, before: Fight, after: Fight) -> State:
    """The records once a fight has changed. What did not change stays exactly as it was stored."""
    if len(after.pieces) > max(len(before.pieces), limits.PIECES):
        raise table_is_full()
    pieces = {
        name: _record_after(state["pieces"].get(name), before.pieces.get(name), after.pieces[name])
        for name in _changed(before.pieces, after.pieces)
    }
    turns = {game: turn_record(game, after.turns[game]) for game in _changed(before.turns, after.turns)}
    # What could not be read back must never be stored.
    fight_of({"pieces": pieces, "turns": turns, "rules": {}}, NO_SHELF)
    return {
        "pieces": {name: pieces.get(name) or state["pieces"][name] for name in after.pieces},
        "turns": state["turns"] | turns,
        "rules": state["rules"],
    }


def _record_after(stored: Record | None, before: Piece | None, after: Piece) -> Record:
    """What the shelf filled in as the piece was read is no change to it."""
    record = piece_record(after)
    if stored is None or before is None or stored.keys() >= record.keys():
        return record
    was = piece_record(before)
    return record | {key: stored[key] for key in record.keys() & stored.keys() if was.get(key) == record[key]}


def _changed(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    return [name for name, value in after.items() if before.get(name) != value]


def piece_record(piece: Piece) -> Record:
    return as_record({KIND: piece.kind} | find_kind(piece.kind).form.values(piece))


def turn_record(game: str, turn: Struct) -> Record:
    return as_record(find_clock(game).form.values(turn))
