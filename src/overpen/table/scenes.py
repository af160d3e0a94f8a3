"""Between a table's stored records and the scene that the games' rules see."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.form import Form
from overpen.core.pieces import HouseRules, Kind, Scene
from overpen.core.shelf import Shelf
from overpen.core.values import from_json, to_json
from overpen.games.tabletop import KINDS, find_clock, find_kind
from overpen.table.records import Record, Section, State

KIND = "kind"


class _Unshelved:
    """The shelf for stored records, which hold everything whole and so look nothing up."""

    def find(self, kind: str, name: str) -> object:
        raise InputError(f"A {kind} must be stored whole, and not by its name.")

    def rule_file(self, name: str) -> None:
        return None

    def names(self, kind: str) -> list[str]:
        return []


def scene_of(state: State, shelf: Shelf) -> Scene:
    read: dict[Section, Any] = {
        section: {name: read_record(section, name, record) for name, record in records.items()}
        for section, records in state.items()
    }
    return Scene(pieces=read["pieces"], turns=read["turns"], house_rules=read["rules"], shelf=shelf)


def read_record(section: Section, name: str, record: Record) -> Struct:
    """A piece, a turn or a group's rules, with every value checked as if it had been typed."""
    if section == "rules":
        return from_json(record, HouseRules)
    form = find_clock(name).form if section == "turns" else find_kind(str(record.get(KIND))).form
    filled: Struct = form.fill({key: value for key, value in record.items() if key != KIND}, _Unshelved())
    return filled


def state_after(state: State, before: Scene, after: Scene) -> State:
    """The records once a scene has changed. What did not change stays exactly as it was stored."""
    if len(after.pieces) > max(len(before.pieces), limits.PIECES):
        raise InputError(f"A table holds at most {limits.PIECES:,} pieces. Remove one first.", "piece")
    parts: dict[Section, tuple[Mapping[str, Struct], Mapping[str, Struct]]] = {
        "pieces": (before.pieces, after.pieces),
        "turns": (before.turns, after.turns),
        "rules": (before.house_rules, after.house_rules),
    }
    return {
        section: {
            name: state[section][name] if old.get(name) == value else _record(section, name, value)
            for name, value in new.items()
        }
        for section, (old, new) in parts.items()
    }


def _record(section: Section, name: str, value: Struct) -> Record:
    if section == "pieces":
        kind = kind_of(value)
        record = {KIND: kind.name} | values_of(kind.form, value)
    else:
        record = values_of(find_clock(name).form, value) if section == "turns" else plain(value)
    read_record(section, name, record)  # What could not be read back must never be stored.
    return record


def values_of(form: Form[Any], value: Struct) -> Record:
    return plain({name: form.get(value, name) for name in form.fields})


def plain(value: object) -> Record:
    try:
        return dict(to_json(value))
    except UnicodeError:
        raise InputError("Some of that text is not valid Unicode. Type it again.") from None


def kind_of(piece: Struct) -> Kind[Any]:
    # A piece's type bears its kind's name, which saves importing every game to find it.
    likely_first: Iterable[str] = sorted(KINDS, key=lambda name: name not in type(piece).__name__.lower())
    return next(kind for kind in map(find_kind, likely_first) if isinstance(piece, kind.type))
