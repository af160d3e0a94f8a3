"""An SQLite file in the user's data folder: opening it, its format, and what can go wrong with it."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from types import MappingProxyType
from typing import TypeVar
from zlib import crc32

import msgspec
from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import StorageError
from overpen.library.home import locked, unusable

T = TypeVar("T")

_TROUBLES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
    sqlite3.SQLITE_READONLY: "it is read-only. Allow writing to it, or set OVERPEN_HOME to another folder",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that it and its folder can be written to",
    sqlite3.SQLITE_IOERR: "the disk reported an error, and may be full or read-only",
    sqlite3.SQLITE_BUSY: "another program is keeping it locked. Close that program and try again",
}

# Where SQLite's formats keep the program's mark, and a journal the pages that its database had before.
_APPLICATION_ID = slice(68, 72)
_PAGES_BEFORE = slice(16, 20)

_writing: ContextVar[Mapping[Path, sqlite3.Connection]] = ContextVar("writing", default=MappingProxyType({}))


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
        """All that is done inside is stored whole, and is on the disk before this returns, or not at all.

        One that is begun inside a write to the same file is part of that write.
        """
        if joined := _writing.get().get(path):
            yield joined
            return
        try:
            with closing(self._connect(path, write)) as connection:
                self._begin(connection, path, write)
                outer = _writing.set({**_writing.get(), path: connection} if write else _writing.get())
                try:
                    yield connection
                finally:
                    _writing.reset(outer)
                connection.execute("COMMIT")
            _mark_as_used(path)
        # SQLite quotes a damaged schema in its message, which Python may then fail to decode.
        except (sqlite3.DatabaseError, UnicodeDecodeError, Damaged) as error:
            raise self._explained(error, path) from error

    def _connect(self, path: Path, write: bool) -> sqlite3.Connection:
        try:
            size = _size(path)
            if size == 0:
                self._refuse_emptied(path)
            elif size is None and write:
                self._create(path)
        except OSError as error:
            raise unusable(path.parent, error.strerror) from error
        # Only a write makes the file: until then, it is simply empty.
        place = ":memory:" if size is None and not write else path
        return sqlite3.connect(place, timeout=limits.TABLE_WAIT_SECONDS, isolation_level=None)

    def _create(self, path: Path) -> None:
        """Make the file with its first page, so that it has 0 bytes only while the folder is locked."""
        with locked(path.parent):
            if _size(path) is None:
                try:
                    with closing(sqlite3.connect(path, timeout=limits.TABLE_WAIT_SECONDS)) as connection:
                        connection.execute(f"PRAGMA application_id = {self.application_id}")
                finally:
                    if _size(path) == 0:
                        path.unlink()

    def _refuse_emptied(self, path: Path) -> None:
        """SQLite would take a file of 0 bytes for a new one, and delete its journal."""
        # Wait for whoever may be making it. Nobody can be, in a folder that cannot be locked.
        with suppress(StorageError), locked(path.parent):
            pass
        if (evidence := self._evidence_of_data(path)) and _size(path) == 0:
            raise Damaged(f"it has 0 bytes, but {evidence.name} beside it shows that it once held data")

    def _evidence_of_data(self, path: Path) -> Path | None:
        """Its mark, a journal of changes to what it held, or a copy of it."""
        for other in sorted(path.parent.iterdir()):
            if other == path or path.stem not in other.name or not other.is_file():
                continue
            with suppress(OSError), other.open("rb") as file:
                header = file.read(_APPLICATION_ID.stop)
                if (
                    other == _mark(path)
                    or (other.name == f"{path.name}-journal" and any(header[_PAGES_BEFORE]))
                    or (other.name == f"{path.name}-wal" and header)
                    or int.from_bytes(header[_APPLICATION_ID]) == self.application_id
                ):
                    return other
        return None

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


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return None


def _mark(path: Path) -> Path:
    return path.with_name(f"{path.name}.used")


def _mark_as_used(path: Path) -> None:
    """A mark beside the file outlives a crash or a syncing program that empties it."""
    with suppress(OSError):
        if not _mark(path).exists() and _size(path):
            _mark(path).touch()


def sealed(place: str, value: object) -> tuple[str, int]:
    """A value's JSON and its checksum. SQLite checks its own structure, but not what is kept in it."""
    text = msgspec.json.encode(value).decode()
    return text, crc32(f"{place}{text}".encode())


def unsealed(place: str, text: str, checksum: int, kind: type[T]) -> T:
    if crc32(f"{place}{text}".encode()) != checksum:
        raise Damaged(f"{place} is not as it was written")
    return msgspec.json.decode(text, type=kind)
