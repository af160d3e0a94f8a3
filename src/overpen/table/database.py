"""The one SQLite file that holds every table, and its format."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from overpen.library.database import Database
from overpen.library.home import home

VERSION_1 = (
    """CREATE TABLE tables (
            id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
            revision INTEGER NOT NULL, head INTEGER NOT NULL, is_current INTEGER NOT NULL DEFAULT 0
        )""",
    """CREATE TABLE records (
            table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
            section TEXT NOT NULL, name TEXT NOT NULL, json TEXT NOT NULL, checksum INTEGER NOT NULL,
            PRIMARY KEY (table_id, section, name)
        )""",
    """CREATE TABLE log (
            table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
            number INTEGER NOT NULL, json TEXT NOT NULL, checksum INTEGER NOT NULL,
            PRIMARY KEY (table_id, number)
        )""",
)

TABLES = Database(int.from_bytes(b"OVPN"), migrations=[VERSION_1], salvage="your exported tables")


def database_path() -> Path:
    return home() / "tables.sqlite3"


def transaction(path: Path, *, write: bool) -> AbstractContextManager[sqlite3.Connection]:
    return TABLES.transaction(path, write=write)
