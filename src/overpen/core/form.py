"""An action's inputs as one flat list of names, whatever the shape of the type that the rule takes."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.core.fields import Field, Input, fields_of, is_a
from overpen.core.names import unknown
from overpen.core.rule_sets import RuleBook, RuleSet
from overpen.core.shelf import RULES, Shelf

In = TypeVar("In", bound=Struct)
Values = Mapping[str, Any]
"""Inputs by name."""


class RulesAlone(Struct, frozen=True):
    rules: RuleSet


class Form(Generic[In]):
    """Turns named values into the input type, and back.

    An attribute that is a struct and has no `Input` is a part, such as the shooter or the target: its own
    attributes are inputs, grouped under its name. The attribute `rules` is the rule set, and its switches
    are inputs too.
    """

    def __init__(self, kind: type[In], rulebook: RuleBook[Any] | None, switches: Iterable[str]) -> None:
        self._kind = kind
        self._rulebook = rulebook
        self._parts: dict[str, type[Struct]] = {}
        self.fields: dict[str, Field] = {}
        for name, field in fields_of(kind).items():
            if rulebook and name == RULES:
                continue
            if is_a(field.kind, Struct) and not field.is_described:
                self._parts[name] = field.kind
                self._add(fields_of(field.kind, name).values())
            else:
                self._add([field])
        if rulebook:
            about = Input(f"The rule set: {', '.join(rulebook.names)}, or one of your own.", usual=True)
            self._add([Field(RULES, str, rulebook.names[0], False, about, RULES)])
            self._add(rulebook.switches[name] for name in switches)
        self._required = [field for field in self.fields.values() if field.required and field.part != RULES]

    @staticmethod
    @cache
    def of_rules(rulebook: RuleBook[Any]) -> "Form[RulesAlone]":
        return Form(RulesAlone, rulebook, rulebook.switches)

    def _add(self, fields: Iterable[Field]) -> None:
        for field in fields:
            if self.fields.setdefault(field.name, field) is not field:
                raise TypeError(f"{self._kind.__name__} has two inputs called {field.name}")

    def field(self, name: str) -> Field:
        if name not in self.fields:
            raise unknown("input", name, self.fields, name)
        return self.fields[name]

    def rules(self, given: object, shelf: Shelf) -> Any:
        """The rule set that `given` names, before any switch; None for an action that has none."""
        try:
            return self._rulebook.find(given, shelf) if self._rulebook else None
        except InputError as error:
            raise InputError(error.message, RULES) from None

    def choices(self, name: str, rules: object, shelf: Shelf) -> list[str]:
        """The values that an input can take under a rule set, if they can be listed."""
        field = self.field(name)
        if self._rulebook and name == RULES:
            return [*self._rulebook.names, *shelf.names(RULES)]
        return list(shelf.names(field.about.shelf)) if field.about.shelf else field.choices(rules)

    def fill(self, given: Values, shelf: Shelf) -> In:
        """The input type for some values as people type them. None is the same as not given."""
        return self.build(self.read(given, shelf))

    def read(self, given: Values, shelf: Shelf, over: Values | None = None) -> dict[str, Any]:
        """`over`, with values as people type them read into it. None takes one out."""
        values = dict(over or ())
        if self._rulebook and (given.get(RULES) is not None or RULES not in values):
            values[RULES] = self.rules(given.get(RULES), shelf)
        rules = values[RULES] if self._rulebook else None
        for name, raw in given.items():
            field = self.field(name)
            if rules and name == RULES:
                continue
            if raw is None:
                values.pop(name, None)
            else:
                values[name] = field.read_over(values.get(name), raw, rules, shelf)
        return values

    def build(self, values: Values) -> In:
        """The input type for values that have been read."""
        for field in self._required:
            if field.name not in values:
                raise InputError(f"{field.name} is needed. {field.about.help}".strip(), field.name)
        by_part: dict[str | None, dict[str, Any]] = {part: {} for part in (None, RULES, *self._parts)}
        for name, value in values.items():
            by_part[self.fields[name].part][name] = value
        top = by_part[None] | {name: kind(**by_part[name]) for name, kind in self._parts.items()}
        if switches := by_part[RULES]:
            rules = switches.pop(RULES)
            top[RULES] = replace(rules, **switches) if switches else rules
        return self._kind(**top)

    def values(self, inputs: In) -> dict[str, Any]:
        return {name: self.get(inputs, name) for name in self.fields}

    def get(self, inputs: In, name: str) -> Any:
        part = self.fields[name].part
        return getattr(getattr(inputs, part) if part else inputs, name)

    def echo(self, given: Mapping[str, object], inputs: In) -> dict[str, object]:
        """What was given, tidied. What was looked up by name keeps the name, which finds it again."""
        return {
            name: raw if name == RULES or self.fields[name].about.shelf else self.get(inputs, name)
            for name, raw in given.items()
            if raw is not None
        }

    def changed(self, inputs: In, changes: Mapping[str, object]) -> In:
        """A copy with some inputs set to values that are already read."""
        top: dict[str, Any] = {}
        for name, value in changes.items():
            if part := self.fields[name].part:
                top[part] = replace(top.get(part) or getattr(inputs, part), **{name: value})
            else:
                top[name] = value
        return replace(inputs, **top)
