"""Tables: fights that are kept, with a log that can be undone."""

from typing import Any

from overpen.core.fight import Kind
from overpen.fight.edits import NewPiece
from overpen.games import KINDS, find_kind
from overpen.table.errors import NoSuchTable, StaleRevision
from overpen.table.ready_made import ReadyMade, fights
from overpen.table.records import Entry, Logged
from overpen.table.table import Table, tables
from overpen.table.view import View

__all__ = [
    "Entry",
    "Logged",
    "NewPiece",
    "NoSuchTable",
    "ReadyMade",
    "StaleRevision",
    "Table",
    "View",
    "fights",
    "kinds",
    "tables",
]


def kinds() -> list[Kind[Any]]:
    """Every kind of piece, each with its form."""
    return [find_kind(name) for name in KINDS]
