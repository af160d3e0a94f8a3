"""What a table stores: its state as plain data, and a log of how each entry changed it."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct

from overpen.core.dice.working import Step
from overpen.core.errors import InputError
from overpen.core.values import to_json

Section = Literal["pieces", "turns", "rules"]
_PARTS_OF_A_STATE: tuple[Section, ...] = get_args(Section)
Record = dict[str, Any]
State = dict[Section, dict[str, Record]]


class Change(Struct, frozen=True, forbid_unknown_fields=True):
    """One record added (no `before`), removed (no `after`), or changed in just these values."""

    section: Section
    name: str
    before: Record | None
    after: Record | None

    def reversed(self) -> "Change":
        return Change(self.section, self.name, self.after, self.before)

    def applied(self, record: Record | None) -> Record | None:
        """The record after this change. Raises KeyError if there is none to change."""
        if self.before is None or self.after is None:
            return self.after
        if record is None:
            raise KeyError(self.name)
        gone = self.before.keys() - self.after.keys()
        return {key: value for key, value in (record | self.after).items() if key not in gone}


class HouseRules(Struct, frozen=True, forbid_unknown_fields=True):
    """The rule set that a group plays one game by: a built-in name or a rule file's contents."""

    rules: str | dict[str, Any] | None = None
    switches: dict[str, Any] = {}


class EntryKind(StrEnum):
    ACTION = "action"
    ADD = "add"
    SET = "set"
    REMOVE = "remove"
    TURN = "turn"
    RULES = "rules"


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One thing that happened, as it was worked out at the time. It is never worked out again."""

    number: int = 0
    at: str = ""
    move: EntryKind
    headline: str
    action: str | None = None
    shooter: str | None = None
    target: str | None = None
    targets: tuple[str, ...] = ()
    """All of them, if there are several; `target` is then the first."""
    cover: str | None = None
    input: Record | None = None
    given: tuple[str, ...] = ()
    """The inputs that were given outright, and not drawn from the table."""
    seed: int | None = None
    rolls: Record | None = None
    result: Record | None = None
    steps: tuple[Step, ...] = ()
    warnings: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()

    @property
    def title(self) -> str:
        """Who did what to whom, such as `sr3 fire: Joe at Bob behind wall`; nothing if it is no action."""
        names = (self.shooter, ", ".join(self.targets) or self.target, self.cover)
        who = " ".join(word + name for word, name in zip(("", "at ", "behind "), names, strict=True) if name)
        what = (self.action or "").replace(".", " ")
        return f"{what}: {who}" if who else what


class Logged(Struct, frozen=True):
    """The entries that were just made, undone or redone, and the table's revision now."""

    revision: int
    entries: tuple[Entry, ...]


def as_record(value: object) -> Record:
    record = dict(to_json(value))
    try:
        msgspec.json.encode(record)
    except UnicodeError:
        raise InputError("Some of that text is not valid Unicode. Type it again.") from None
    return record


def empty_state() -> State:
    return {section: {} for section in _PARTS_OF_A_STATE}


def differences(before: State, after: State) -> Iterator[Change]:
    for section in _PARTS_OF_A_STATE:
        for name in before[section] | after[section]:
            old, new = before[section].get(name), after[section].get(name)
            if old == new:
                continue
            if old is not None and new is not None:
                old, new = _unlike(old, new), _unlike(new, old)
            yield Change(section, name, old, new)


def _unlike(record: Record, other: Record) -> Record:
    return {key: value for key, value in record.items() if key not in other or other[key] != value}


def apply(changes: Iterable[Change], state: State) -> None:
    for change in changes:
        records = state[change.section]
        if (record := change.applied(records.get(change.name))) is None:
            records.pop(change.name, None)
        else:
            records[change.name] = record
