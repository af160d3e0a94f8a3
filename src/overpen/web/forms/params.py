"""What a form or an address sends, and how to write values so that they can be sent."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self
from urllib.parse import urlencode

import msgspec
from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.fields import read_value
from overpen.core.names import fold, quoted
from overpen.core.values import to_json

_OWN = "_"
_PART = re.compile(r"\[(\w+)\]")
_DEEPEST = 8

ITEM = "_"
KEY = "_key"
"""In a row of controls, the names of those for a whole item and for a table's key."""


class Params(Struct, frozen=True):
    """The `inputs` of an action or a piece, and the page's `own` values, such as which table it shows.

    In an address the page's own start with `_`, so that none can clash with an input. The methods read those.
    """

    inputs: dict[str, str]
    own: dict[str, list[str]]
    fault: InputError | None = None
    """Why the inputs cannot be used, though a form can still be drawn from them."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """What is blank was not given."""
        inputs: dict[str, str] = {}
        own: dict[str, list[str]] = {}
        faults: list[InputError] = []
        for name, value in _joined(((name, value) for name, value in pairs if value.strip()), faults):
            if name.startswith(_OWN):
                own.setdefault(name.removeprefix(_OWN), []).append(value.strip())
            else:
                inputs[name] = value
        return cls(inputs, own, next(iter(faults), None))

    def all(self, name: str) -> list[str]:
        return self.own.get(name, [])

    def text(self, name: str) -> str | None:
        return next(reversed(self.all(name)), None)

    def required(self, name: str) -> str:
        if (text := self.text(name)) is None:
            raise InputError(f"The {name} is needed.", name)
        return text

    def number(self, name: str) -> int | None:
        return None if (text := self.text(name)) is None else int(read_value(text, int, name))


def _joined(pairs: Iterable[tuple[str, str]], faults: list[InputError]) -> Iterator[tuple[str, str]]:
    """The controls of a list or a table are sent as `name[row][cell]`, and are one value."""
    parts: dict[str, list[tuple[list[str], str]]] = {}
    for whole, value in pairs:
        name, bracket, _ = whole.partition("[")
        if bracket:
            parts.setdefault(name, []).append((_PART.findall(whole)[:_DEEPEST], value.strip()))
        else:
            yield name, value
    for name, cells in parts.items():
        yield name, msgspec.json.encode(_built(name, cells, faults)).decode()


def _built(field: str, cells: list[tuple[list[str], str]], faults: list[InputError]) -> Any:
    """A list's rows are numbered. A table's have a letter before the number: see `Control.row_mark`."""
    below: dict[str, list[tuple[list[str], str]]] = {}
    for path, value in cells:
        if not path:
            return value
        below.setdefault(path[0], []).append((path[1:], value))
    parts = {name: _built(field, inner, faults) for name, inner in below.items()}
    if all(re.fullmatch(r"[kc][0-9]+", name) and isinstance(row, dict) for name, row in parts.items()):
        return _keyed(field, parts, faults)
    if all(map(str.isdigit, parts)):
        return [row.get(ITEM, row) if isinstance(row, dict) else row for row in parts.values()]
    return parts.get("all", parts) if len(parts) == 1 else parts


def _keyed(field: str, rows: Mapping[str, dict[str, Any]], faults: list[InputError]) -> Any:
    """A table; or, if two rows have one key, a list of keys and values, from which both can be drawn."""
    pairs: list[tuple[str, Any]] = []
    for number, row in rows.items():
        key = str(row.pop(KEY, ""))
        pairs.append((key, row.get(ITEM, row or ({} if number.startswith("c") else ""))))
    counts = Counter(fold(key) for key, _ in pairs)
    if (repeated := next((key for key, _ in pairs if counts[fold(key)] > 1), None)) is None:
        return dict(pairs)
    twice = f"are for {quoted(repeated)}" if repeated else "do not say which they are for"
    faults.append(InputError(f"Two rows {twice}. Change one, or remove it.", field))
    return pairs


def as_typed(value: object) -> str:
    """A value as it would be typed into a form, to be read back as the same."""
    plain = to_json(value)
    if plain in (None, [], {}) or isinstance(plain, str):
        return plain or ""
    if isinstance(plain, list) and all(map(_is_word, plain)):
        return ", ".join(plain)
    if isinstance(plain, dict) and all(_is_word(part) for row in _rows(plain) for part in row):
        return ", ".join(f"{'.'.join(keys)}={leaf}" for *keys, leaf in _rows(plain))
    return msgspec.json.encode(plain).decode()


def _is_word(item: object) -> bool:
    return isinstance(item, str) and re.fullmatch(r"\w[\w '/-]*", item) is not None


def _rows(table: Mapping[str, object]) -> Iterator[tuple[Any, ...]]:
    """The keys that lead to each value, then the value."""
    for key, item in table.items():
        if isinstance(item, dict) and item:
            yield from ((key, *row) for row in _rows(item))
        else:
            yield key, str(item) if type(item) is int else item


def all_as_typed(values: Mapping[str, object]) -> dict[str, str]:
    return {name: as_typed(value) for name, value in values.items() if value is not None}


def address(path: str, inputs: Mapping[str, object] | None = None, **own: object) -> str:
    """The address that sends these inputs and the page's own values, relative to the root of the app."""
    path = path.removeprefix("/") or "./"
    everything = {**(inputs or {}), **{_OWN + name: value for name, value in own.items()}}
    query = urlencode(all_as_typed(everything))
    return f"{path}?{query}" if query else path


def by_name(value: object) -> object:
    """A table holds a weapon or a 'Mech whole, but people know it by its name."""
    if isinstance(value, tuple):
        return [by_name(item) for item in value]
    if isinstance(value, Mapping):
        return value.get("name", value)
    return getattr(value, "name", value) if isinstance(value, Struct) else value
