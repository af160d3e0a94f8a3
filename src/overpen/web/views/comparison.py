"""A comparison, for the Lab and the API."""

from functools import cached_property
from typing import Any

from msgspec.structs import asdict, replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.report import Sheet
from overpen.core.values import from_json
from overpen.formats.spreadsheet import csv_text
from overpen.games import find_action
from overpen.games.words import action_title
from overpen.lab.axes import Axis
from overpen.lab.comparison import Comparison
from overpen.lab.drawing import svg
from overpen.lab.measure import Measure
from overpen.lab.plots import chart
from overpen.requests import CompareRequest, compare
from overpen.web.library import LIBRARY
from overpen.web.views.advice import spoken, value_title
from overpen.web.views.html import render
from overpen.web.views.lab import LabForm
from overpen.web.views.odds import LIVE, subject_of
from overpen.web.views.question import goal_in_words
from overpen.web.views.sent import Sent, as_typed


def bounded(request: CompareRequest) -> Comparison:
    def refuse_too_many(_done: int, cells: int) -> None:
        if cells > limits.WEB_CELLS:
            raise InputError(f"That is {cells:,} cells; the web app takes {limits.WEB_CELLS:,}.", "vary")

    return compare(request, LIBRARY, LIVE, refuse_too_many)


class Worded(Comparison, frozen=True, kw_only=True):
    """A comparison whose inputs and values go by the players' words for them."""

    until: str | None

    @property
    def title(self) -> str:
        by = " and ".join(axis.name for axis in self.axes)
        subject = subject_of(self._all_odds[0], self.action, self.until)
        return f"{action_title(self.action)}: {subject}, by {by}{'' if self.exact else ' (estimated)'}"

    @property
    def _subject(self) -> str:
        is_varied = any(axis.name == spoken(self.of) for axis in self.axes)
        return "final " * is_varied + spoken(self.of)

    @cached_property
    def measure(self) -> Measure:
        plain = super().measure
        if not plain.goal:
            return plain
        link = "of" if isinstance(plain.goal.value, bool) else "that"
        return replace(plain, label=f"Chance {link} {goal_in_words(plain.goal)}")

    def value_text(self, value: object) -> str:
        return value_title(value)


def _worded(comparison: Comparison, form: LabForm) -> Worded:
    def worded(name: str, value: object) -> object:
        field = form.action.form.fields[name]
        if field.is_a_list:
            return "as given"
        return value if type(value) in (int, float) else form.chooser(field).get(as_typed(value), value)

    titles = {
        axis.name: {value: worded(axis.name, value) for value in axis.values} for axis in comparison.axes
    }
    changes: dict[str, Any] = {
        "input": {spoken(name): worded(name, value) for name, value in comparison.input.items()},
        "axes": tuple(
            Axis(spoken(axis.name), tuple(map(titles[axis.name].get, axis.values)))
            for axis in comparison.axes
        ),
        "cells": tuple(
            replace(cell, input={spoken(name): titles[name][value] for name, value in cell.input.items()})
            for cell in comparison.cells
        ),
    }
    return Worded(**asdict(comparison) | changes, until=form.asked.until)


def _measure_first(comparison: Comparison) -> Sheet:
    """On a narrow screen the last columns are out of sight, so the one that is charted leads."""
    sheet, varied = comparison.sheet(), len(comparison.axes)
    order = [*range(varied), len(sheet.columns) - 1, *range(varied, len(sheet.columns) - 1)]
    rows = tuple(tuple(row[at] for at in order) for row in sheet.rows)
    columns = (*sheet.columns[:-1], comparison.measure.label)
    return Sheet(sheet.title, tuple(columns[at] for at in order), rows)


def comparison_html(sent: Sent) -> str:
    """Its files come with it, since an estimate would come out otherwise if it were made again."""
    form = LabForm(find_action(sent.needed("action")), sent)
    try:
        comparison = _worded(bounded(from_json(form.request(), CompareRequest)), form)
    except InputError as error:
        raise InputError(error.message, form.place_of(error.field)) from None
    try:
        drawn, notes = chart(comparison), []
    except InputError as error:
        drawn, notes = None, [error.message]
    return render(
        "parts/comparison.html",
        it=comparison,
        chart=drawn,
        svg=drawn and svg(drawn),
        csv=csv_text(comparison.rows()),
        table=comparison.sheet() if drawn and drawn.kind == "stacked" else _measure_first(comparison),
        notes=notes,
    )
