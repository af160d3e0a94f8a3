"""The working: why a result is what it is, one step at a time."""

from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from string import Formatter
from typing import Any

from msgspec import Struct


class Source(StrEnum):
    """Whose rule a step follows: a house text, the published game, or a ruling of ours."""

    HOUSE = "house"
    BOOK = "book"
    ASSUMED = "assumed"


class Step(Struct, frozen=True, omit_defaults=True):
    """One line of working. A step with a greater `depth` than the one before is part of it."""

    text: str
    source: Source
    depth: int = 0


class _Wording(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            one, many = format_spec.split("|")
            return f"{self.format_field(value, '')} {one if value == 1 else many}"
        if isinstance(value, Fraction | float):
            value = int(value) if value == int(value) else round(float(value), 3)
        return format(value, format_spec)


def words(template: str, values: Sequence[object]) -> str:
    """Fill a template as `str.format` does. Fractions read as decimals, and `{:die|dice}` counts."""
    return _Wording().vformat(template, values, {})
