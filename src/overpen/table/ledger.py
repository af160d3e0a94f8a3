"""One table's rows, inside one transaction. Nothing here costs more as the log grows, except reading it."""

import sqlite3
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.names import quoted, unknown
from overpen.core.pieces import checked_name, name_key
from overpen.library.database import Damaged, sealed, unsealed
from overpen.table.errors import NoSuchTable, StaleRevision
from overpen.table.records import Change, Entry, Record, State, apply, empty_state


class Summary(Struct, frozen=True):
    """A table in a list of tables."""

    name: str
    revision: int
    pieces: int
    entries: int
    current: bool


def summaries(connection: sqlite3.Connection) -> list[Summary]:
    rows = connection.execute(
        """SELECT name, revision, (SELECT count(*) FROM records WHERE table_id = id AND section = 'pieces'),
            head, is_current FROM tables ORDER BY key"""
    )
    return [_checked([*row[:-1], bool(row[-1])]) for row in rows]


def _checked(row: Sequence[object]) -> Summary:
    try:
        return msgspec.convert(dict(zip(Summary.__struct_fields__, row, strict=True)), Summary)
    except msgspec.ValidationError as error:
        raise Damaged(error) from None


class Ledger:
    """The log runs from entry 1 to `head`. Entries past the head have been undone, and can be redone."""

    def __init__(self, connection: sqlite3.Connection, name: str | None) -> None:
        """Find the table with this name, or the current one."""
        self._connection = connection
        test, value = ("is_current", 1) if name is None else ("key", name_key(checked_name(name, "table")))
        query = f"SELECT id, name, revision, head FROM tables WHERE {test} = ?"
        if (row := connection.execute(query, (value,)).fetchone()) is None:
            raise _missing(name, [summary.name for summary in summaries(connection)])
        if tuple(map(type, row)) != (int, str, int, int):
            raise Damaged("a table's heading is unreadable")
        self._id: int = row[0]
        self.name: str = row[1]
        self.revision: int = row[2]
        self.head: int = row[3]

    @classmethod
    def create(cls, connection: sqlite3.Connection, name: str) -> "Ledger":
        name = checked_name(name, "table")
        # Checking every page takes longer as the file grows, so it is done here and not for each action.
        if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise Damaged("some of its pages are unreadable")
        insert = "INSERT OR IGNORE INTO tables (key, name, revision, head) VALUES (?, ?, 0, 0)"
        if not connection.execute(insert, (name_key(name), name)).rowcount:
            raise InputError(f"There is already a table {quoted(name)}. Give another name.", "table")
        return cls(connection, name)

    def expect(self, revision: int | None) -> None:
        if revision is not None and revision != self.revision:
            raise StaleRevision(
                f"The table {self.name} is at revision {self.revision}, not {revision}, so nothing was done. "
                "Look at what has changed, then try again.",
                "revision",
            )

    def use(self) -> None:
        self._connection.execute("UPDATE tables SET is_current = (id = ?)", (self._id,))

    def delete(self) -> None:
        self._connection.execute("DELETE FROM tables WHERE id = ?", (self._id,))

    def state(self) -> State:
        state = empty_state()
        query = "SELECT section, name, json, checksum FROM records WHERE table_id = ? ORDER BY section, name"
        for section, name, text, checksum in self._connection.execute(query, (self._id,)):
            if section not in state:
                raise Damaged("a record is in no known section")
            state[section][name] = unsealed(f"{section} {name}", text, checksum, Record)
        return state

    def last(self) -> int:
        """The number of the last entry, undone or not."""
        query = "SELECT max(number) FROM log WHERE table_id = ?"
        return int(self._connection.execute(query, (self._id,)).fetchone()[0] or 0)

    def entries(self, first: int, last: int) -> list[Entry]:
        query = """SELECT number, json, checksum FROM log
            WHERE table_id = ? AND number BETWEEN ? AND ? ORDER BY number"""
        rows = self._connection.execute(query, (self._id, first, last)).fetchall()
        if len(rows) != len(range(first, last + 1)):
            raise Damaged("part of a log is missing")
        return [unsealed(f"entry {number}", text, checksum, Entry) for number, text, checksum in rows]

    def append(self, entry: Entry) -> Entry:
        """Log an entry and make its changes. Whatever had been undone can no longer be redone."""
        entry = replace(entry, number=self.head + 1, at=datetime.now(UTC).isoformat(timespec="seconds"))
        self._connection.execute("DELETE FROM log WHERE table_id = ? AND number > ?", (self._id, self.head))
        self._insert([entry])
        self._change(entry.changes)
        self._move(entry.number, self.revision + 1)
        return entry

    def undo(self, count: int) -> list[Entry]:
        _check_count("undo", count, self.head)
        entries = self.entries(self.head - count + 1, self.head)[::-1]
        self._change([change.reversed() for entry in entries for change in reversed(entry.changes)])
        self._move(self.head - count, self.revision + 1)
        return entries

    def redo(self, count: int) -> list[Entry]:
        _check_count("redo", count, self.last() - self.head)
        entries = self.entries(self.head + 1, self.head + count)
        self._change([change for entry in entries for change in entry.changes])
        self._move(self.head + count, self.revision + 1)
        return entries

    def restore(self, state: State, entries: Iterable[Entry], head: int, revision: int) -> None:
        """Fill a new table with what was exported."""
        for section, records in state.items():
            for name, record in records.items():
                self._store(section, name, record)
        self._insert(entries)
        self._move(head, revision)

    def _insert(self, entries: Iterable[Entry]) -> None:
        rows = ((self._id, entry.number, *sealed(f"entry {entry.number}", entry)) for entry in entries)
        self._connection.executemany("INSERT INTO log VALUES (?, ?, ?, ?)", rows)

    def _change(self, changes: Sequence[Change]) -> None:
        state = self.state()
        try:
            apply(changes, state)
        except KeyError as error:
            raise Damaged(f"the log changes {error}, which is not there") from None
        for section, name in {(change.section, change.name) for change in changes}:
            self._store(section, name, state[section].get(name))

    def _store(self, section: str, name: str, record: Record | None) -> None:
        place = (self._id, section, name)
        if record is None:
            self._connection.execute("DELETE FROM records WHERE (table_id, section, name) = (?, ?, ?)", place)
        else:
            row = (*place, *sealed(f"{section} {name}", record))
            self._connection.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)", row)

    def _move(self, head: int, revision: int) -> None:
        update = "UPDATE tables SET head = ?, revision = ? WHERE id = ?"
        self._connection.execute(update, (head, revision, self._id))
        self.head, self.revision = head, revision


def _missing(name: str | None, names: list[str]) -> NoSuchTable:
    start = "Make one with `overpen table new NAME`."
    if name is not None:
        return NoSuchTable(unknown("table", name, names).message + ("" if names else f" {start}"), "table")
    choose = "Name one, or choose one with `overpen table use NAME`."
    return NoSuchTable(f"There is no current table. {choose if names else start}", "table")


def _check_count(verb: str, count: int, most: int) -> None:
    if count < 1:
        raise InputError(f"steps must be 1 or more, not {count}.", "steps")
    if count > most:
        there = words("only {:entry|entries}", (most,)) if most else "nothing"
        raise InputError(f"The log has {there} to {verb}.", "steps")
