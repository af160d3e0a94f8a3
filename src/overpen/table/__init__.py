"""Tables: fights that are kept, with their pieces, their turn and a log that can be undone."""

from typing import Any

from overpen.core.pieces import Kind, free_name
from overpen.games.tabletop import KINDS, find_kind
from overpen.table.actions import Played, Seats
from overpen.table.edits import NewPiece
from overpen.table.errors import NoSuchTable, StaleRevision
from overpen.table.house_rules import rule_fields
from overpen.table.ready_made import Fight, fights
from overpen.table.records import Entry, Logged
from overpen.table.table import Table, tables
from overpen.table.view import View

__all__ = [
    "Entry",
    "Fight",
    "Logged",
    "NewPiece",
    "NoSuchTable",
    "Played",
    "Seats",
    "StaleRevision",
    "Table",
    "View",
    "fights",
    "free_name",
    "kinds",
    "rule_fields",
    "tables",
]


def kinds() -> list[Kind[Any]]:
    """Every kind of piece, each with its form."""
    return [find_kind(name) for name in KINDS]
