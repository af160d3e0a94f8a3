"""One row of a user's table, and its cells read as people type them."""

import re
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import ParamSpec, TypeVar

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.fields import read_value
from overpen.core.names import quoted
from overpen.formats.parsed import Place
from overpen.formats.text import tidy

E = TypeVar("E", bound=Enum)
T = TypeVar("T")
P = ParamSpec("P")

_BLANKS = {"", "-", "--", "n/a", "na", "none", "null"}
_TRUTHS = dict.fromkeys(["yes", "y", "true", "x", "1", "1.0", "on", "vc", "\u2713", "\u2714", "wahr"], True)
_TRUTHS |= dict.fromkeys(["no", "n", "false", "0", "0.0", "off", "falsch"], False)
_DECIMAL = re.compile(r"[-+]?([0-9]{1,15}([.,][0-9]{0,20})?|[.,][0-9]{1,20})([eE][-+]?[0-9]{1,2})?")
_GROUPED = re.compile(
    r"(?P<whole>[-+]?[1-9][0-9]{0,2}(?P<mark>[,. '])[0-9]{3}((?P=mark)[0-9]{3}){0,3})([.,]0+)?"
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"(?i)\d{{4}}-\d\d-\d\d|\d\d?([/.])\d\d?\1\d{{2,4}}|\d\d?[-. ]+{_MONTH}|{_MONTH}[-. ]+\d\d?"
)


def as_text(value: object) -> str:
    """A value from JSON as a cell would hold it. A list or an object is not a cell's value."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return as_text(", ".join(value))
    if isinstance(value, list | dict):
        return "(a list)" if value else ""
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else tidy(str(value).strip()[: limits.CELL_CHARACTERS])


def as_name(text: str, what: str = "name") -> str:
    if not any(map(str.isalnum, text)):
        raise InputError(f"It has no {what}.")
    if len(text) > limits.TEXT_CHARACTERS:
        raise InputError(f"Its {what} is longer than the limit of {limits.TEXT_CHARACTERS} characters.")
    return text


@lru_cache(maxsize=1024)
def as_whole(text: str, what: str, low: int, high: int, unit: str = "") -> int | None:
    """A whole number, with or without the `unit` (a pattern) after it, or None for an empty cell."""
    if text.casefold() in _BLANKS:
        return None
    readings = numbers_in(re.sub(rf"(?:{unit})\Z", "", text.casefold()))
    fitting = [int(number) for number in readings if number.denominator == 1 and low <= number <= high]
    if len(fitting) > 1:
        raise InputError(
            f"Its {what} {quoted(text)} may be {fitting[0]} or {fitting[1]}. Write one of those."
        )
    if not fitting:
        raise _fault(text, what, f"a whole number from {low:,} to {high:,}")
    return fitting[0]


def numbers_in(text: str) -> list[Fraction]:
    """Each number that a text can be: `1,5` is 1.5, and `1,200` is either 1.2 or 1200."""
    text = re.sub(r"\A([-+]) ", r"\1", text.strip())
    readings = [Fraction(text.replace(",", "."))] if _DECIMAL.fullmatch(text) else []
    if grouped := _GROUPED.fullmatch(text):
        readings.append(Fraction(grouped["whole"].replace(grouped["mark"], "")))
    return readings


def _fault(text: str, what: str, wanted: str) -> InputError:
    message = f"Its {what} is {quoted(text) if text else 'empty'}, where {wanted} would do."
    if _DATE.fullmatch(text):
        message += " The spreadsheet seems to have made a date of it: format the column as text."
    elif text.startswith("="):
        message += " Formulas are not worked out: save the file from a spreadsheet, which stores values."
    return InputError(message)


class Row:
    """Cells by their column's key. A cell that will not do is an InputError; a doubtful one leaves a note."""

    def __init__(self, place: Place, cells: Mapping[str, str], section: str = "", *labels: str) -> None:
        self.place = place
        self.cells = dict(cells)
        self.section = section
        """The heading that the row stands under, such as `Heavy Pistols`."""
        self.labels = [label.casefold() for label in (section, *labels)]
        """All that the file says of what kind of thing the row is."""
        self.notes: list[str] = []
        self._read: set[str] = set()

    def has(self, key: str) -> bool:
        """A dash or the like is an empty cell."""
        return self.cells.get(key, "").casefold() not in _BLANKS

    def text(self, key: str) -> str:
        self._read.add(key)
        return self.cells[key] if self.has(key) else ""

    def put(self, key: str, text: str) -> None:
        """Fill a cell from others, which outrank what it held."""
        self.notes += self._left_out([key]) if self.cells.get(key) != text else []
        self.cells[key] = text

    def all_notes(self) -> tuple[str, ...]:
        """The notes, and one on each cell that was never read."""
        return *self.notes, *self._left_out(self.cells)

    def _left_out(self, keys: Iterable[str]) -> list[str]:
        unread = (key for key in keys if self.has(key) and key not in self._read)
        return [
            f"Its {key} {quoted(self.cells[key])} is left out: other columns outrank it." for key in unread
        ]

    def name(self, key: str = "name") -> str:
        return as_name(self.text(key) or self.cells.get(key, ""), key)

    def whole(self, key: str, low: int, high: int, unit: str = "") -> int | None:
        return as_whole(self.text(key), key, low, high, unit)

    def truth(self, key: str) -> bool | None:
        if not (text := self.text(key)):
            return None
        if text.casefold() not in _TRUTHS:
            raise self.fault(key, "yes or no")
        return _TRUTHS[text.casefold()]

    def choice(self, key: str, kind: type[E]) -> E | None:
        return read_value(text, kind, key) if (text := self.text(key)) else None

    def optional(self, read: Callable[P, T | None], *args: P.args, **options: P.kwargs) -> T | None:
        """A figure that the row can do without: a fault in it leaves a note, and the row is still read."""
        try:
            return read(*args, **options)
        except InputError as error:
            self.notes.append(f"{error} It is left out.")
            return None

    def fault(self, key: str, wanted: str) -> InputError:
        return _fault(self.cells.get(key, ""), key, wanted)
