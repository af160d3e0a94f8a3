"""Comparisons for the Lab and the API: what to ask, and the answers that worker processes give."""

import tomllib
from base64 import b64encode
from importlib.resources import files
from typing import Any

from msgspec import Struct

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.core.shelf import RULES
from overpen.core.values import from_json
from overpen.formats.spreadsheet import file_bytes
from overpen.lab.comparison import Comparison
from overpen.requests import CompareRequest, compare
from overpen.web.views.controls import choices_of
from overpen.web.views.html import render
from overpen.web.views.outcome import LIVE, SHELF, question_in
from overpen.web.views.sent import Sent

AXES = ("1", "2", "3")
FILES = {"svg": "image/svg+xml", "png": "image/png", "csv": "text/csv"}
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
    rules = action.form.rules(None, SHELF)
    values = {}
    for name, field in action.form.fields.items():
        if field.kind is int:
            example = action.example.get(name)
            first = int(max(field.about.low, example - _SPAN // 2 if isinstance(example, int) else 0))
            values[name] = f"{first}..{int(min(field.about.high, first + _SPAN))}"
        else:
            values[name] = "all" if choices_of(action.form, field, rules, SHELF) else ""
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


def bounded(request: CompareRequest) -> Comparison:
    def refuse_too_many(_done: int, cells: int) -> None:
        if cells > limits.WEB_CELLS:
            most = f"the web app takes {limits.WEB_CELLS:,}, and the command line more"
            raise InputError(f"That is {cells:,} cells; {most}.", "vary")

    return compare(request, SHELF, LIVE, refuse_too_many)


def _compared(action: str, sent: Sent) -> Comparison:
    axes = {name: axis for axis in AXES if (name := sent.text(f"vary{axis}"))}
    if not axes:
        raise InputError("Choose an input to vary.", "vary1")
    vary = {name: sent.text(f"over{axis}") or "" for name, axis in axes.items()}
    aim = {"least" if sent.text("least") else "most": sent.text("aim")}
    try:
        return bounded(
            from_json({"action": action, "vary": vary, **question_in(sent), **aim}, CompareRequest)
        )
    except InputError as error:
        # On the page, a varied input's values stand in their own box.
        places = {name: f"over{axis}" for name, axis in axes.items()} | dict.fromkeys(aim, "aim")
        raise InputError(error.message, places.get(error.field or "", error.field)) from None


def comparison_html(action: str, sent: Sent) -> str:
    from overpen.lab.plots import chart

    comparison = _compared(action, sent)
    try:
        picture, notes = b64encode(chart(comparison, "svg")).decode(), []
    except InputError as error:
        picture, notes = None, [error.message]
    return render("parts/comparison.html", it=comparison, picture=picture, notes=notes, query=sent.query())


def comparison_file(action: str, sent: Sent, ending: str) -> bytes:
    comparison = _compared(action, sent)
    if ending == "csv":
        return file_bytes("comparison.csv", {"Comparison": list(comparison.rows())})
    from overpen.lab.plots import chart

    return chart(comparison, "svg" if ending == "svg" else "png")
