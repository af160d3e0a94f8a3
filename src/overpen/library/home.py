"""The folder in which the user's data is kept, and writing there."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from overpen.core import limits
from overpen.core.errors import StorageError
from overpen.library.files import user_path, write_whole


def home() -> Path:
    """The user's data folder, which OVERPEN_HOME moves. It may not exist yet."""
    if moved := os.environ.get("OVERPEN_HOME"):
        return user_path(moved)
    import platformdirs

    return platformdirs.user_data_path("overpen", appauthor=False)


def store(path: Path, data: bytes) -> None:
    """Write one of Overpen's own files, whole or not at all."""
    make_folder(path.parent)
    try:
        write_whole(path, data)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}.") from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unusable(folder, error.strerror) from None


def unusable(folder: Path, reason: object) -> StorageError:
    return StorageError(f"The folder {folder} cannot be used: {reason}. Set OVERPEN_HOME to another.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes and threads waiting. Hold it briefly, and never twice at once.

    SQLite's lock works alike on every system, and goes with a process that dies.
    """
    import sqlite3

    make_folder(folder)
    with ExitStack() as held:
        try:
            lock = sqlite3.connect(folder / ".lock", timeout=limits.TABLE_WAIT_SECONDS, isolation_level=None)
            held.callback(lock.close)
            lock.execute("PRAGMA journal_mode = MEMORY")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            reason = "another program is keeping it locked" if busy else "it may be full or read-only"
            raise unusable(folder, reason) from error
        yield
