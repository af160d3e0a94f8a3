"""Endpoints that keep tables. An action is played at one through /run."""

from http import HTTPMethod, HTTPStatus
from typing import Any

import msgspec

from overpen.core.dice.rolled import RollNeeded
from overpen.core.errors import InputError
from overpen.table import Logged, Table, tables
from overpen.web.api import shapes
from overpen.web.api.endpoint import Endpoints
from overpen.web.library import LIBRARY
from overpen.web.routes import Work

ENDPOINTS = Endpoints()

_TABLE = "/tables/{table}"
_PIECE = "/tables/{table}/pieces/{piece}"
_ENTRIES = 20


@ENDPOINTS.add(HTTPMethod.GET, "/tables", shapes.Tables)
def list_tables() -> shapes.Tables:
    """List the tables."""
    return shapes.Tables(tables())


@ENDPOINTS.add(
    HTTPMethod.POST,
    "/tables",
    shapes.TableNow,
    takes=shapes.NewTable,
    work=Work.UPLOAD,
    status=HTTPStatus.CREATED,
)
def new_table(body: shapes.NewTable) -> dict[str, Any]:
    """Start a table."""
    if body.fight is not None and body.export is not None:
        raise InputError("Give either a fight or an export, not both.", "export")
    if body.fight is not None:
        table = Table.start(body.fight, body.name, LIBRARY)
    elif body.export is not None:
        table = Table.from_export(msgspec.json.encode(body.export), body.name, LIBRARY)
    else:
        table = Table.create(body.name or "", LIBRARY)
    return table.view(_ENTRIES).to_json()


@ENDPOINTS.add(HTTPMethod.GET, _TABLE, shapes.TableNow, numbers=("last",))
def show_table(table: str, last: int = _ENTRIES) -> dict[str, Any]:
    """Show a table's pieces, turn, rules and revision, with the last entries of its log."""
    return Table(table, LIBRARY).view(last).to_json()


@ENDPOINTS.add(HTTPMethod.DELETE, _TABLE, shapes.Deleted, numbers=("revision",))
def delete_table(table: str, revision: int | None = None) -> shapes.Deleted:
    """Delete a table and its log, for good."""
    found = Table(table, LIBRARY)
    found.delete(revision=revision)
    return shapes.Deleted(found.name)


@ENDPOINTS.add(HTTPMethod.GET, f"{_TABLE}/log", shapes.Log, numbers=("last", "before"))
def read_log(table: str, last: int = _ENTRIES, before: int | None = None) -> shapes.Log:
    """Give the last entries that come before a number, oldest first."""
    return shapes.Log(Table(table, LIBRARY).log(last, before))


@ENDPOINTS.add(HTTPMethod.GET, f"{_TABLE}/export", shapes.Export)
def export_table(table: str) -> Any:
    """Give the whole table as one document."""
    return msgspec.json.decode(Table(table, LIBRARY).export())


@ENDPOINTS.add(HTTPMethod.POST, f"{_TABLE}/pieces", Logged, takes=shapes.AddPiece, status=HTTPStatus.CREATED)
def add_piece(table: str, body: shapes.AddPiece) -> Logged:
    """Add a piece."""
    return Table(table, LIBRARY).add(
        body.kind, body.name, body.values, count=body.count, revision=body.revision
    )


@ENDPOINTS.add(HTTPMethod.PATCH, _PIECE, Logged, takes=shapes.SetValues)
def set_piece(table: str, piece: str, body: shapes.SetValues) -> Logged:
    """Set a piece's values by hand."""
    return Table(table, LIBRARY).set(piece, body.values, revision=body.revision)


@ENDPOINTS.add(HTTPMethod.DELETE, _PIECE, Logged, numbers=("revision",))
def remove_piece(table: str, piece: str, revision: int | None = None) -> Logged:
    """Take a piece off the table."""
    return Table(table, LIBRARY).remove(piece, revision=revision)


@ENDPOINTS.add(HTTPMethod.PATCH, f"{_TABLE}/rules/{{game}}", Logged, takes=shapes.SetValues)
def keep_rules(table: str, game: str, body: shapes.SetValues) -> Logged:
    """Set the rule set and the switches that a game is played by."""
    return Table(table, LIBRARY).keep_rules(game, body.values, revision=body.revision)


@ENDPOINTS.add(HTTPMethod.POST, f"{_TABLE}/next", Logged, shapes.Needs, takes=shapes.NextTurn)
def next_turn(table: str, body: shapes.NextTurn) -> Logged | shapes.Needs:
    """Pass the turn on."""
    dice: dict[str, Any] = {"rolls": body.rolls, "seed": body.seed, "ask": body.ask}
    try:
        return Table(table, LIBRARY).next_turn(body.game, **dice, revision=body.revision)
    except RollNeeded as needed:
        return shapes.Needs(
            shapes.Roll(needed.roll, needed.dice, needed.tn), needed.prompt, list(needed.steps)
        )


@ENDPOINTS.add(HTTPMethod.POST, f"{_TABLE}/undo", Logged, takes=shapes.Write)
def undo(table: str, body: shapes.Write) -> Logged:
    """Undo the last entry."""
    return Table(table, LIBRARY).undo(revision=body.revision)


@ENDPOINTS.add(HTTPMethod.POST, f"{_TABLE}/redo", Logged, takes=shapes.Write)
def redo(table: str, body: shapes.Write) -> Logged:
    """Redo what was last undone."""
    return Table(table, LIBRARY).redo(revision=body.revision)
