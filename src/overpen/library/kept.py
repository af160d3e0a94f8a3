"""The file in which imported things are kept, each under its kind and name."""

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from sqlite3 import Connection
from typing import Any

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.values import from_json, to_json
from overpen.formats.text import same_name
from overpen.library.database import Damaged, Database, sealed, unsealed
from overpen.library.home import home
from overpen.library.kinds import type_of

_VERSION_1 = """CREATE TABLE things (
    kind TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, source TEXT NOT NULL,
    json TEXT NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (kind, key)
)"""
_DATABASE = Database(int.from_bytes(b"OVPL"), [[_VERSION_1]], "your files again")


class Change(StrEnum):
    NEW = "new"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


class Kept(Struct, frozen=True):
    """A thing, and the name of the file that it came from."""

    kind: str
    thing: Any
    source: str


@contextmanager
def _opened(*, write: bool = False) -> Iterator[Connection]:
    with _DATABASE.transaction(home() / "library.sqlite3", write=write) as connection:
        yield connection


def keep(things: Iterable[Kept], *, dry_run: bool = False, spare: Container[str] = ()) -> list[Change]:
    """Keep all of them or none.

    Each takes the place of any other of its name, unless its kind is one to `spare` and that other came from
    another file: a runner's own pistol must not replace the catalogue's.
    """
    changes = []
    with _opened(write=not dry_run) as connection:
        for new in things:
            old = _stored(connection, new.kind, new.thing.name)
            if old and new.kind in spare and old.source != new.source:
                changes.append(Change.UNCHANGED)
                continue
            changes.append(_change(old, new))
            if not dry_run:
                _store(connection, new)
    return changes


def _change(old: Kept | None, new: Kept) -> Change:
    if old is None:
        return Change.NEW
    return Change.UNCHANGED if old.thing == new.thing else Change.UPDATED


def forget(things: Iterable[Kept]) -> None:
    with _opened(write=True) as connection:
        keys = [(kept.kind, same_name(kept.thing.name)) for kept in things]
        connection.executemany("DELETE FROM things WHERE kind = ? AND key = ?", keys)


def names(kind: str) -> list[str]:
    with _opened() as connection:
        query = "SELECT CAST(name AS TEXT) FROM things WHERE kind = ? ORDER BY key"
        return [name for (name,) in connection.execute(query, (kind,))]


def get(kind: str, name: str) -> Any | None:
    """The thing with just this name, in any letter case."""
    with _opened() as connection:
        stored = _stored(connection, kind, name)
        return stored and stored.thing


def everything(kind: str) -> list[Kept]:
    with _opened() as connection:
        query = "SELECT key, source, json, checksum FROM things WHERE kind = ? ORDER BY key"
        return [_decoded(kind, *row) for row in connection.execute(query, (kind,))]


def _store(connection: Connection, kept: Kept) -> None:
    key = same_name(kept.thing.name)
    contents = sealed(_place(kept.kind, key, kept.source), to_json(kept.thing))
    row = (kept.kind, key, kept.thing.name, kept.source, *contents)
    connection.execute("INSERT OR REPLACE INTO things VALUES (?, ?, ?, ?, ?, ?)", row)


def _stored(connection: Connection, kind: str, name: str) -> Kept | None:
    query = "SELECT key, source, json, checksum FROM things WHERE kind = ? AND key = ?"
    row = connection.execute(query, (kind, same_name(name))).fetchone()
    return _decoded(kind, *row) if row else None


def _decoded(kind: str, key: str, source: str, text: str, checksum: int) -> Kept:
    place = _place(kind, key, source)
    try:
        return Kept(kind, from_json(unsealed(place, text, checksum, object), type_of(kind)), source)
    except InputError as error:
        raise Damaged(f"{place} cannot be read") from error


def _place(kind: str, key: str, source: str) -> str:
    return f"{kind} {key} from {source}"
