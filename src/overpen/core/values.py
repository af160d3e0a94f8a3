"""Immutable values, and their way to and from JSON."""

import re
from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.names import either, fold, unknown

try:
    from tomli import loads  # This is tomllib compiled, which reads the rule tables in half the time.
except ImportError:  # As in a browser.
    from tomllib import loads

K = TypeVar("K")
V = TypeVar("V")
T = TypeVar("T")

_NO_SUCH_WORD = "Invalid enum value "
_IN_WORDS = {
    "array": "a list",
    "bool": "true or false",
    "float": "a number",
    "int": "a whole number",
    "null": "nothing",
    "object": "a table of keys",
    "str": "text",
}


class FrozenMap(dict[K, V]):
    """A dict that is never changed once made, so that it can be part of a cache key."""

    _hash = 0

    def __hash__(self) -> int:  # type: ignore[override]
        if not self._hash:
            self._hash = hash(frozenset(self.items()))
        return self._hash

    def __reduce__(self) -> tuple[type[Self], tuple[dict[K, V]]]:
        # The cached hash must not travel: strings hash differently in each process.
        return type(self), (dict(self),)


class Named(FrozenMap[str, V]):
    """A rule table whose rows answer to their key, and to their `name` and `aliases` if they have any."""

    # A process sees few rule sets, so hashing every row would cost more than the collisions do.
    __hash__ = dict.__len__

    @cached_property
    def _spellings(self) -> dict[str, str]:
        others = {
            fold(spelling): key
            for key, row in self.items()
            for spelling in (getattr(row, "name", "") or key, *getattr(row, "aliases", ()))
        }
        return others | {fold(key): key for key in self}

    def row(self, name: str) -> V | None:
        """The row with this name, if there is one."""
        return self.get(self._spellings.get(fold(name), ""))

    def key_for(self, name: str, what: str, field: str | None = None) -> str:
        """The key of the row with this name. A near miss is suggested, never guessed."""
        if (key := self._spellings.get(fold(name))) is None:
            raise unknown(what, name, self, field)
        return key


class Notation(str):
    """A value that players write as text, such as a damage code. It equals its tidy spelling."""

    __slots__ = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read it as people type it, or raise an InputError that shows what would do."""
        raise NotImplementedError

    @property
    def rank(self) -> tuple[float, ...]:
        """Its place from least to most, for tables of odds."""
        raise NotImplementedError


def read_own_toml(path: Path) -> dict[str, Any]:
    """One of our own files of tables."""
    return loads(path.read_text(encoding="utf-8"))


def to_json(value: object) -> Any:
    """Any of our values as plain dicts, lists, strings and numbers."""
    try:
        return msgspec.json.decode(msgspec.json.encode(value, enc_hook=_encode))
    except UnicodeEncodeError:  # As in the name of a file that is not UTF-8, which only json will escape.
        import json

        return json.loads(json.dumps(msgspec.to_builtins(value, enc_hook=_encode, str_keys=True)))


def from_json(data: object, kind: type[T], key: str = "") -> T:
    """Plain data as a `kind`. A mistake is an InputError whose field is its dotted key, under `key`."""
    try:
        return msgspec.convert(data, kind, strict=False, str_keys=True, dec_hook=_decode)
    except (msgspec.ValidationError, InputError) as error:
        problem, inner = _problem_and_key(str(error))
        if problem.startswith(_NO_SUCH_WORD):
            words = _words_at(kind, re.sub(r"\[\d*\]", "", inner).split("."))
            problem = f"It cannot be {problem.removeprefix(_NO_SUCH_WORD)}."
            problem += f" Choose from {either(sorted(words))}." if words else ""
        place = ".".join(filter(None, (key, inner)))
        raise InputError(f"{place}: {problem}" if place else problem, place or None) from None


def _words_at(kind: Any, keys: list[str]) -> list[str]:
    """The words that the value under some nested keys can be, as far as the types tell."""
    outer, inner = get_origin(kind) or kind, get_args(kind)
    if outer is Literal:
        return [str(word) for word in inner if word]
    if isinstance(outer, type):
        if issubclass(outer, Enum):
            return [str(each.value) for each in outer]
        if issubclass(outer, Struct) and keys:
            return _words_at(get_type_hints(outer).get(keys[0]), keys[1:])
        if issubclass(outer, FrozenMap) and inner:
            return _words_at(inner[-1], keys[1:])
    return [word for each in inner for word in _words_at(each, keys)]


def member(raw: object, kind: type[Enum], name: str) -> Enum:
    """The member of an enum that is spelt like this."""
    if isinstance(raw, str | int):
        try:
            return kind(raw)  # An enum's `_missing_` may know other spellings.
        except ValueError:
            for each in kind:
                if fold(str(raw)) in (fold(str(each.value)), fold(each.name)):
                    return each
    raise unknown(name.replace("_", " "), raw, [str(each.value) for each in kind], name)


def _encode(value: object) -> object:
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, str):
        return "".join(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")


def _decode(kind: Any, data: Any) -> object:
    container = get_origin(kind) or kind
    if issubclass(container, FrozenMap):
        return container(_decode_rows(data, *((str, *get_args(kind))[-2:])))
    try:
        return kind.parse(str(data)) if issubclass(kind, Notation) else kind(str(data))
    except (InputError, ZeroDivisionError) as error:
        raise ValueError(str(error)) from None


def _decode_rows(data: object, key_kind: Any, row_kind: Any) -> dict[object, object]:
    if not isinstance(data, Mapping):
        raise TypeError("Expected a table of names and values")
    rows = {}
    for key, row in data.items():
        try:
            name = _decode_key(key, key_kind)
            # A row of one action's result may be another's input, though it is of another type.
            plain = to_json(row) if isinstance(row, Struct) else row
            rows[name] = msgspec.convert(plain, row_kind, strict=False, str_keys=True, dec_hook=_decode)
        except (msgspec.ValidationError, InputError) as error:
            raise ValueError(f"{error} - at `$.{key}`") from None
    return rows


def _decode_key(key: object, kind: Any) -> object:
    if kind is str and type(key) is str:
        return key
    if isinstance(kind, type) and issubclass(kind, Enum):
        return member(key, kind, "key")
    return msgspec.convert(key, kind, strict=False, dec_hook=_decode)


def _problem_and_key(message: str) -> tuple[str, str]:
    """Take msgspec's message apart; each enclosing table has added its own ` - at` to the end."""
    problem, *places = message.split(" - at `$")
    key = "".join(place.removesuffix("`") for place in reversed(places))
    if named := re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", problem):
        problem = "There is no such key." if named[1].startswith("contains") else "This key is needed."
        key += f".{named[2]}"
    elif problem.startswith("Expected `"):
        problem = re.sub(r"`(\w+)( \| null)?`", lambda kind: _IN_WORDS.get(kind[1], kind[0]), problem) + "."
    return problem, key.lstrip(".")
