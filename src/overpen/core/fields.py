"""One input of an action: how it is declared, and how what people type becomes its value."""

import math
import re
from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import either, fold, plain_dashes, quoted
from overpen.core.shelf import NO_SHELF, RULES, Shelf
from overpen.core.values import FrozenMap, Notation, from_json, member, to_json

_NUMBER = re.compile(r"[-+]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})")
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False}


class Input(Struct, frozen=True):
    """Describes an input: `pool: Annotated[int, Input("Dice to roll.", 0, 100)]`."""

    help: str
    low: float = -limits.NUMBER
    high: float = limits.NUMBER
    usual: bool = False
    """Shown on a form before the rest are unfolded. A required input always is."""
    table: str | None = None
    """The text is the name of a row in this table of the rule set, and arrives as the row's key."""
    shelf: str | None = None
    """Text is the name of something of this kind that the user keeps, and arrives as that thing."""
    tally: bool = False
    """Where a piece has this value, text with a sign, such as +1, changes it."""
    stands_for: tuple[str, ...] = ()
    """Inputs that say the same thing another way. On a page, setting this one clears them."""


_NOT_DESCRIBED = Input("")


class Field(Struct, frozen=True):
    """An input as commands and forms see it."""

    name: str
    kind: Any
    default: object
    required: bool
    about: Input
    part: str | None = None
    """The attribute of the action's input type that holds it, if it is not at the top."""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def is_described(self) -> bool:
        """Whether it was declared with an `Input`."""
        return self.about is not _NOT_DESCRIBED

    @property
    def is_a_list(self) -> bool:
        """Whether it takes any number of items, or of rows."""
        return get_origin(self.kind) in (FrozenMap, frozenset) or ... in get_args(self.kind)

    def choices(self, rules: object = None) -> list[str]:
        """Every value that it can take, if they are few enough to list."""
        if self.about.table:
            return list(getattr(rules, self.about.table, ()))
        if self.kind is bool:
            return ["false", "true"]
        return [str(each.value) for each in self.kind] if is_a(self.kind, Enum) else []

    def read(self, raw: object, rules: object, shelf: Shelf) -> object:
        """The value for what a command line, a form or a JSON request gave."""
        if type(raw) is self.kind and self._needs_no_reading(raw):
            return raw
        try:
            if self.about.shelf and get_origin(self.kind) is tuple:
                return self._several(self.about.shelf, raw, shelf)
            if self.about.shelf and isinstance(raw, str):
                if self.part == RULES and fold(raw) == "none":
                    return None  # So that one shot can do without what the table keeps.
                return shelf.find(self.about.shelf, raw)
            if self.kind in (int, float):
                return self._in_range(raw)
            value = read_value(raw, self.kind, self.name)
            if self.about.table:
                return getattr(rules, self.about.table).key_for(value, self.name.replace("_", " "))
        except InputError as error:
            raise InputError(error.message, self.name) from None
        return value

    def _needs_no_reading(self, value: object) -> bool:
        """Most values come from a piece or a program, and have the right type already."""
        if type(value) is int:
            return self.about.low <= value <= self.about.high
        return not self.about.table and isinstance(value, (bool, Enum, Struct))

    def builds_on_a_value(self, raw: object) -> bool:
        """Whether what was typed only changes a value that is there: a signed tally, or some rows."""
        return (self.about.tally and signed(raw) is not None) or get_origin(self.kind) is FrozenMap

    def read_over(self, value: Any, raw: object, rules: object, shelf: Shelf) -> object:
        """As `read`, for a value that is there. A table keeps the rows that are not named."""
        if value is None or not self.builds_on_a_value(raw):
            return self.read(raw, rules, shelf)
        if (change := signed(raw)) is not None and self.about.tally:
            return int(min(max(value + change, self.about.low), self.about.high))
        rows = unpack(raw, self.kind, self.name) if isinstance(raw, str) else raw
        if not isinstance(rows, Mapping):
            return self.read(raw, rules, shelf)
        merged, keys = to_json(value), get_args(self.kind)[0]
        for typed, row in rows.items():
            if is_a(keys, Enum):
                key = member(typed, keys, self.name).value
            else:
                key = from_json(typed, keys, self.name)
            merged = _with_rows(merged, {str(key): row})
        return self.read(merged, rules, shelf)

    def checked(self, value: object, rules: object) -> object:
        """A value that has its type already, if it is in range and in the rule set's table."""
        is_limited = self.kind in (int, float) or self.about.table
        return self.read(value, rules, NO_SHELF) if is_limited else value

    def _several(self, kind: str, raw: object, shelf: Shelf) -> tuple[object, ...]:
        """A list of things, each given by its name or in full."""
        items = unpack(raw, self.kind, self.name) if isinstance(raw, str) else raw
        if not isinstance(items, list | tuple):
            raise InputError(f"{self.name} must be a list, not {quoted(raw)}.")
        each = get_args(self.kind)[0]
        return tuple(
            shelf.find(kind, item) if isinstance(item, str) else read_value(item, each, self.name)
            for item in items
        )

    def _in_range(self, raw: object) -> float:
        number, low, high = _number(raw, self.kind), self.about.low, self.about.high
        if number is None or not low <= number <= high:
            what = "a whole number" if self.kind is int else "a number"
            raise InputError(f"{self.name} must be {what} from {low:,} to {high:,}, not {quoted(raw)}.")
        return number


def signed(raw: object) -> int | None:
    """The change that text such as `+2` asks for. A number from JSON is never a change."""
    is_signed = isinstance(raw, str) and plain_dashes(raw).lstrip().startswith(("+", "-"))
    return None if not is_signed or (change := _number(raw, int)) is None else int(change)


def _with_rows(table: object, rows: object) -> object:
    """Rows are matched whatever their spelling, and one that is left blank is taken out."""
    if not (isinstance(table, Mapping) and isinstance(rows, Mapping)):
        return rows
    merged, spellings = dict(table), {fold(key): key for key in table}
    for typed, row in rows.items():
        key = typed if typed in table else spellings.get(fold(str(typed)), typed)
        if row == "":
            merged.pop(key, None)
        elif row is not None:
            merged[key] = _with_rows(merged.get(key), row)
    return merged


@cache
def fields_of(struct: Any, part: str | None = None) -> Mapping[str, Field]:
    """Each attribute of a struct type, by its name."""
    return {info.name: _field(info, part) for info in msgspec.structs.fields(struct)}


def _field(info: msgspec.structs.FieldInfo, part: str | None) -> Field:
    extras = get_args(info.type)[1:] if get_origin(info.type) is Annotated else ()
    about = next((extra for extra in extras if isinstance(extra, Input)), _NOT_DESCRIBED)
    default = info.default if info.default_factory is msgspec.NODEFAULT else info.default_factory()
    return Field(info.name, bare(info.type), None if info.required else default, info.required, about, part)


def bare(kind: Any) -> Any:
    """A type without its annotations or its `| None`."""
    if get_origin(kind) is Annotated:
        return bare(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        options = [option for option in get_args(kind) if option is not NoneType]
        return bare(options[0]) if len(options) == 1 else kind
    return kind


def read_value(raw: object, kind: Any, name: str) -> Any:
    """A `kind` from text as people type it, or from JSON."""
    if kind is bool:
        if (truth := _TRUTHS.get(str(raw).strip().lower())) is None:
            raise InputError(f"{name} must be true or false, not {quoted(raw)}.", name)
        return truth
    if kind in (int, float):
        if (number := _number(raw, kind)) is None:
            raise InputError(f"{name} must be a number, not {quoted(raw)}.", name)
        return number
    if is_a(kind, Enum):
        return member(raw, kind, name)
    if is_a(kind, str):
        if not isinstance(raw, str) or len(raw) > limits.TEXT_CHARACTERS:
            what = f"text of at most {limits.TEXT_CHARACTERS} characters"
            raise InputError(f"{name} must be {what}, not {quoted(raw)}.", name)
        return kind.parse(raw) if is_a(kind, Notation) else raw.strip()
    if is_a(kind, Struct) and isinstance(raw, kind):
        return raw
    if get_origin(kind) is FrozenMap and isinstance(raw, list) and all(isinstance(row, str) for row in raw):
        raw = ",".join(raw)
    return from_json(unpack(raw, kind, name) if isinstance(raw, str) else raw, kind, name)


def is_a(kind: Any, *bases: type) -> bool:
    """Whether an annotation is a class, and one of these or a subclass."""
    return isinstance(kind, type) and issubclass(kind, bases)


def _number(raw: object, kind: type) -> float | None:
    if isinstance(raw, str):
        text = plain_dashes(raw).strip()
        if not _NUMBER.fullmatch(text):
            return None
        raw = float(text) if "." in text else int(text)
    elif isinstance(raw, Fraction):
        raw = float(raw)
    if isinstance(raw, bool) or not isinstance(raw, int | float):
        return None
    if isinstance(raw, float) and not math.isfinite(raw):
        return None
    if kind is int:
        return int(raw) if raw == int(raw) else None
    return raw


def unpack(text: str, kind: Any, name: str) -> object:
    """A list or a table typed on one line: as JSON, as `a,b,c`, or as `RT.structure=14,RT.rear=0`."""
    if text.lstrip().startswith(("{", "[")):
        import json

        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(f"{name} starts like JSON but is not: {quoted(text)}.", name) from None
    items = [item.strip() for item in text.split(",") if item.strip()]
    if get_origin(kind) in (tuple, frozenset):
        item_kind = bare(get_args(kind)[0])
        if fold(text) == "none":  # Which is how an empty list is shown.
            return []
        return [read_value(item, item_kind, name) for item in items] if is_a(item_kind, Enum) else items
    table: dict[str, Any] = {}
    for item in items:
        key, equals, value = item.partition("=")
        *outer, last = key.strip().split(".")
        inner = table
        for step in outer:
            inner = inner.setdefault(step, {}) if isinstance(inner, Mapping) else inner
        if not equals or not isinstance(inner, dict):
            forms = either(["KEY=VALUE,KEY=VALUE", "JSON"])
            raise InputError(f"{name} should be {forms}, not {quoted(text)}.", name)
        inner[last] = value.strip()
    return table
