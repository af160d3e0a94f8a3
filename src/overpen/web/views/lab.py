"""What the Lab offers to compare."""

import tomllib
from importlib.resources import files
from typing import Any

from msgspec import Struct

from overpen.core.action import Action
from overpen.core.shelf import RULES
from overpen.core.values import from_json
from overpen.web.library import LIBRARY
from overpen.web.views.controls import choices_of

AXES = ("1", "2", "3")
_SPAN = 12


class Starter(Struct, frozen=True):
    """A question to start from, as the query of its address."""

    title: str
    query: str


def starters() -> list[Starter]:
    text = (files("overpen.web") / "questions.toml").read_text(encoding="utf-8")
    return from_json(tomllib.loads(text)["question"], list[Starter])


def suggestions(action: Action[Any, Any]) -> dict[str, str]:
    """For each input, values to vary it over until the user gives their own."""
    rules = action.form.rules(None, LIBRARY)
    values = {}
    for name, field in action.form.fields.items():
        if field.kind is int:
            example = action.example.get(name)
            first = int(max(field.about.low, example - _SPAN // 2 if isinstance(example, int) else 0))
            values[name] = f"{first}..{int(min(field.about.high, first + _SPAN))}"
        else:
            values[name] = "all" if choices_of(action.form, field, rules, LIBRARY) else ""
    return values


def first_axes(action: Action[Any, Any]) -> dict[str, list[str]]:
    """A comparison to open on: a number from the action's example, under each rule set."""
    offered = suggestions(action)
    names = [name for name in action.example if ".." in offered[name]][:1]
    if action.rulebook and action.rulebook.names[1:]:
        names.append(RULES)
    names = names or [name for name, values in offered.items() if values][:1]
    controls: dict[str, list[str]] = {}
    for axis, name in zip(AXES, names, strict=False):
        controls |= {f"vary{axis}": [name], f"over{axis}": [offered[name]]}
    return controls
