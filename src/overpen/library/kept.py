"""The file in which imported things are kept, each under its kind and name."""

import json
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from sqlite3 import Connection
from typing import Any

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.values import from_json, to_json
from overpen.formats.text import same_name
from overpen.library.database import Damaged, Database
from overpen.library.home import home
from overpen.library.kinds import type_of

_VERSION_1 = """CREATE TABLE things (
    kind TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, source TEXT NOT NULL, json TEXT NOT NULL,
    PRIMARY KEY (kind, key)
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
        for kept in things:
            key, text = same_name(kept.thing.name), json.dumps(to_json(kept.thing))
            old, source = _stored(connection, kept.kind, key) or (None, kept.source)
            spared = kept.kind in spare and source != kept.source
            changes.append(
                Change.UNCHANGED if spared or old == text else Change.UPDATED if old else Change.NEW
            )
            if not (dry_run or spared):
                row = (kept.kind, key, kept.thing.name, kept.source, text)
                connection.execute("INSERT OR REPLACE INTO things VALUES (?, ?, ?, ?, ?)", row)
    return changes


def forget(things: Iterable[Kept]) -> None:
    with _opened(write=True) as connection:
        keys = [(kept.kind, same_name(kept.thing.name)) for kept in things]
        connection.executemany("DELETE FROM things WHERE kind = ? AND key = ?", keys)


def names(kind: str) -> list[str]:
    with _opened() as connection:
        rows = connection.execute("SELECT name FROM things WHERE kind = ? ORDER BY key", (kind,))
        return [name for (name,) in rows]


def get(kind: str, name: str) -> Any | None:
    """The thing with just this name, in any letter case."""
    with _opened() as connection:
        row = _stored(connection, kind, same_name(name))
        return row and _decoded(kind, row[0])


def everything(kind: str) -> list[Kept]:
    with _opened() as connection:
        rows = connection.execute("SELECT json, source FROM things WHERE kind = ? ORDER BY key", (kind,))
        return [Kept(kind, _decoded(kind, text), source) for text, source in rows]


def _stored(connection: Connection, kind: str, key: str) -> tuple[str, str] | None:
    query = "SELECT json, source FROM things WHERE kind = ? AND key = ?"
    row: tuple[str, str] | None = connection.execute(query, (kind, key)).fetchone()
    return row


def _decoded(kind: str, text: str) -> object:
    try:
        return from_json(json.loads(text), type_of(kind))
    except (ValueError, InputError, TypeError) as error:
        raise Damaged(f"a {kind} in it cannot be read") from error
