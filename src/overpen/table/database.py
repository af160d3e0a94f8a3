"""The one SQLite file that holds every table: opening it, its format, and what can go wrong with it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from overpen.core import limits
from overpen.core.errors import StorageError
from overpen.library.home import home

APPLICATION_ID = int.from_bytes(b"OVPN")

# The statements that bring a file from each version to the next. Add to the end, and never edit one.
MIGRATIONS: list[Sequence[str]] = [
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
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
    ),
]

_TROUBLES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
    sqlite3.SQLITE_READONLY: "it is read-only. Allow writing to it, or set OVERPEN_HOME to another folder",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that it and its folder can be written to",
    sqlite3.SQLITE_IOERR: "the disk reported an error, and may be full or read-only",
    sqlite3.SQLITE_BUSY: "another program is keeping it locked. Close that program and try again",
}


class Damaged(Exception):
    """Stored data that is not as it was written."""


def database_path() -> Path:
    return home() / "tables.sqlite3"


@contextmanager
def transaction(path: Path, *, write: bool) -> Iterator[sqlite3.Connection]:
    """All that is done inside is stored whole, and is on the disk before this returns, or not at all."""
    try:
        with closing(_connect(path, write)) as connection:
            _begin(connection, path, write)
            yield connection
            connection.execute("COMMIT")
    except (sqlite3.DatabaseError, Damaged) as error:
        raise _explained(error, path) from error


def _connect(path: Path, write: bool) -> sqlite3.Connection:
    try:
        if write:
            path.parent.mkdir(parents=True, exist_ok=True)
        # Only a write makes the file: until then, there are simply no tables.
        place = path if write or path.exists() else ":memory:"
    except OSError as error:
        raise StorageError(
            f"The folder {path.parent} cannot be used: {error.strerror}. Set OVERPEN_HOME to another."
        ) from error
    return sqlite3.connect(place, timeout=limits.TABLE_WAIT_SECONDS, isolation_level=None)


def _begin(connection: sqlite3.Connection, path: Path, write: bool) -> None:
    # The default journal, unlike WAL, leaves one file that can be copied, synced, or read from a locked disk.
    connection.execute("PRAGMA synchronous = EXTRA")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    if _version(connection, path) == len(MIGRATIONS):
        return
    if not write:
        connection.execute("ROLLBACK")
        connection.execute("BEGIN IMMEDIATE")
    for statements in MIGRATIONS[_version(connection, path) :]:
        for statement in statements:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise StorageError(
            f"{path} is from a newer Overpen (format {version}; this one reads up to {len(MIGRATIONS)}). "
            "Upgrade Overpen to use it. It has been left as it is."
        )
    ours = connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    blank = version == 0 and not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
    if not (blank or (ours and version > 0)):
        raise Damaged("it is some other program's database")
    return version


def _explained(error: Exception, path: Path) -> StorageError:
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if trouble := _TROUBLES.get(primary_code):
        return StorageError(f"Nothing was changed in {path}: {trouble}.")
    return StorageError(
        f"{path} is damaged ({error}), and has been left as it is. "
        "Put back a copy of it, or move it away and import your exported tables."
    )
