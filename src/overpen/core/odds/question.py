"""Pointing at part of a result: a field to give odds for, or a goal to reach."""

import re
from collections.abc import Callable, Hashable, Mapping
from enum import Enum
from fractions import Fraction
from operator import attrgetter
from typing import Any, get_args, get_origin

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.fields import bare, fields_of, is_a, read_value
from overpen.core.names import quoted, unknown
from overpen.core.report import shown
from overpen.core.values import Notation

_GOAL = re.compile(r"\s*([^<>=!]*[^<>=!\s])\s*(?:([<>]?=)=?(.+))?")
_SIGNS = {"exactly": "=", "at_least": ">=", "at_most": "<="}


def rank(value: object) -> tuple[Any, ...]:
    """A key that sorts the values of one field from least to most. Nothing at all is least."""
    match value:
        case None:
            return (0,)
        case Enum():
            return 1, list(type(value)).index(value)
        case Notation():
            return 1, value.rank
        case int() | float() | Fraction():
            return 1, value
        case tuple():
            return 1, tuple(map(rank, value))
    return 1, shown(value)


class Question(Struct, frozen=True):
    """A result field, or a dotted path into one, such as `locations.CT.structure`."""

    path: str
    field: str
    kind: Any
    read: Callable[[Any], Hashable]
    part: str | None = None
    """The next step of the path, such as `CT`."""

    @property
    def reads(self) -> list[str]:
        """What a rule may ask `dice.wants` about: the field, and a part of it such as `locations.CT`."""
        return [self.field] if self.part is None else [self.field, f"{self.field}.{self.part}"]

    def value(self, raw: object) -> Any:
        """A value of this field, from text or JSON."""
        if not is_a(self.kind, Enum) and str(raw).lower() == "none":
            return None
        return read_value(raw, self.kind, self.path)


def question(result: type[Struct], path: str, asked_in: str = "of") -> Question:
    """The question for `path`, which was given as the request's `asked_in`."""
    words, steps = path.strip().split("."), []
    kind: Any = result
    while words:
        step = words.pop(0)
        if is_a(kind, Struct):
            if (step := step.replace("-", "_")) not in kind.__struct_fields__:
                raise unknown("result field", step, kind.__struct_fields__, asked_in)
            kind = fields_of(kind)[step].kind
        elif is_a(get_origin(kind), Mapping):
            kind = bare(get_args(kind)[-1])
            # A piece's name may have dots in it, as Mr. Johnson's has.
            while is_a(kind, Struct) and words[1:] and words[0] not in kind.__struct_fields__:
                step += "." + words.pop(0)
        else:
            raise InputError(f"{quoted(path)} goes too deep: there is no {quoted(step)} in it.", asked_in)
        steps.append(step)

    def read(value: Any) -> Any:
        for step in steps:
            if isinstance(value, Mapping) and step not in value:
                raise unknown(f"entry of {steps[0]}", step, map(str, value), asked_in)
            value = value[step] if isinstance(value, Mapping) else getattr(value, step, None)
        return value

    return Question(".".join(steps), steps[0], kind, read if steps[1:] else attrgetter(steps[0]), *steps[1:2])


class Goal(Struct, frozen=True):
    """A test of one result field, such as `rating=0` or `wound>=S`."""

    question: Question
    sign: str
    value: Any

    def met(self, value: object) -> bool:
        if self.sign == "=":
            return bool(value == self.value)
        return rank(value) >= rank(self.value) if self.sign == ">=" else rank(value) <= rank(self.value)

    def __str__(self) -> str:
        return f"{self.question.path} {self.sign} {shown(self.value)}"


def goal(result: type[Struct], given: object, asked_in: str) -> Goal:
    """A goal from `stun>=10`, `destroyed`, `{"rating": 0}` or `{"stun": {"at_least": 10}}`."""
    path, sign, raw = _parts(given, asked_in)
    asked = question(result, path, asked_in)
    try:
        return Goal(asked, sign, asked.value(raw))
    except InputError as error:
        raise InputError(error.message, asked_in) from None


def _parts(given: object, asked_in: str) -> tuple[str, str, object]:
    if isinstance(given, str) and (typed := _GOAL.fullmatch(given)):
        return typed[1], typed[2] or "=", (typed[3] or "true").strip()
    if isinstance(given, Mapping) and len(given) == 1:
        ((path, test),) = given.items()
        ((word, raw),) = test.items() if isinstance(test, Mapping) and len(test) == 1 else [("exactly", test)]
        if word in _SIGNS:
            return str(path), _SIGNS[word], raw
    examples = "rating=0, stun>=10 or rating<=2 (in JSON, a value, at_least or at_most)"
    raise InputError(
        f"{asked_in} should test one result field, as in {examples}; not {quoted(given)}.", asked_in
    )
