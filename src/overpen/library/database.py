"""An SQLite file in the user's data folder: opening it, its format, and what can go wrong with it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import msgspec
from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import StorageError

T = TypeVar("T")

_TROUBLES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
    sqlite3.SQLITE_READONLY: "it is read-only. Allow writing to it, or set OVERPEN_HOME to another folder",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that it and its folder can be written to",
    sqlite3.SQLITE_IOERR: "the disk reported an error, and may be full or read-only",
    sqlite3.SQLITE_BUSY: "another program is keeping it locked. Close that program and try again",
}


class Damaged(Exception):
    """Stored data that is not as it was written."""


class Database(Struct, frozen=True):
    """One format of file."""

    application_id: int
    migrations: Sequence[Sequence[str]]
    """The statements that bring a file from each version to the next. Add to the end, and never edit one."""
    salvage: str
    """What to import again once a damaged file is moved away."""

    @contextmanager
    def transaction(self, path: Path, *, write: bool) -> Iterator[sqlite3.Connection]:
        """All that is done inside is stored whole, and is on the disk before this returns, or not at all."""
        try:
            with closing(_connect(path, write)) as connection:
                self._begin(connection, path, write)
                yield connection
                connection.execute("COMMIT")
        # SQLite quotes a damaged schema in its message, which Python may then fail to decode.
        except (sqlite3.DatabaseError, UnicodeDecodeError, Damaged) as error:
            raise self._explained(error, path) from error

    def _begin(self, connection: sqlite3.Connection, path: Path, write: bool) -> None:
        # The default journal, unlike WAL, leaves one file that can be copied, or read from a locked disk.
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        if self._version(connection, path) == len(self.migrations):
            return
        if not write:
            connection.execute("ROLLBACK")
            connection.execute("BEGIN IMMEDIATE")
        for statements in self.migrations[self._version(connection, path) :]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {self.application_id}")
        connection.execute(f"PRAGMA user_version = {len(self.migrations)}")

    def _version(self, connection: sqlite3.Connection, path: Path) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > (newest := len(self.migrations)):
            raise StorageError(
                f"{path} is from a newer Overpen (format {version}; this one reads up to {newest}). "
                "Upgrade Overpen to use it. It has been left as it is."
            )
        ours = connection.execute("PRAGMA application_id").fetchone()[0] == self.application_id
        blank = version == 0 and not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
        if not (blank or (ours and version > 0)):
            raise Damaged("it is some other program's database")
        return version

    def _explained(self, error: Exception, path: Path) -> StorageError:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if trouble := _TROUBLES.get(primary_code):
            return StorageError(f"Nothing was changed in {path}: {trouble}.")
        return StorageError(
            f"{path} is damaged ({error}), and has been left as it is. "
            f"Put back a copy of it, or move it away and import {self.salvage}."
        )


def _connect(path: Path, write: bool) -> sqlite3.Connection:
    try:
        if write:
            path.parent.mkdir(parents=True, exist_ok=True)
        # Only a write makes the file: until then, it is simply empty.
        place = path if write or path.exists() else ":memory:"
    except OSError as error:
        raise StorageError(
            f"The folder {path.parent} cannot be used: {error.strerror}. Set OVERPEN_HOME to another."
        ) from error
    return sqlite3.connect(place, timeout=limits.TABLE_WAIT_SECONDS, isolation_level=None)


def sealed(place: str, value: object) -> tuple[str, int]:
    """A value's JSON and its checksum. SQLite checks its own structure, but not what is kept in it."""
    text = msgspec.json.encode(value).decode()
    return text, crc32(f"{place}{text}".encode())


def unsealed(place: str, text: str, checksum: int, kind: type[T]) -> T:
    if crc32(f"{place}{text}".encode()) != checksum:
        raise Damaged(f"{place} is not as it was written")
    return msgspec.json.decode(text, type=kind)
