"""Lab: one action compared over any of its inputs."""

from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

from msgspec.structs import asdict, replace

from overpen.core.errors import InputError
from overpen.core.report import Sheet
from overpen.core.values import from_json
from overpen.formats.spreadsheet import csv_text
from overpen.games import actions_by_game, find_action
from overpen.games.words import action_title
from overpen.lab.axes import Axis
from overpen.lab.comparison import Comparison
from overpen.lab.drawing import svg
from overpen.lab.measure import Measure
from overpen.lab.plots import chart
from overpen.requests import CompareRequest
from overpen.web.calls import Call, Reply, page
from overpen.web.forms.odds import bounded_comparison, goal_in_words, subject_of
from overpen.web.forms.params import Params, as_typed
from overpen.web.pages.lab_form import LabForm, first_comparison, suggestions
from overpen.web.routes import Routes, Work
from overpen.web.wording import title_in_sentence, value_title

ROUTES = Routes()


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
        is_varied = any(axis.name == title_in_sentence(self.of) for axis in self.axes)
        return "final " * is_varied + title_in_sentence(self.of)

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
        "input": {title_in_sentence(name): worded(name, value) for name, value in comparison.input.items()},
        "axes": tuple(
            Axis(title_in_sentence(axis.name), tuple(map(titles[axis.name].get, axis.values)))
            for axis in comparison.axes
        ),
        "cells": tuple(
            replace(
                cell,
                input={title_in_sentence(name): titles[name][value] for name, value in cell.input.items()},
            )
            for cell in comparison.cells
        ),
    }
    return Worded(**asdict(comparison) | changes, until=form.question.until)


def _measure_first(comparison: Comparison) -> Sheet:
    """On a narrow screen the last columns are out of sight, so the one that is charted leads."""
    sheet, varied = comparison.sheet(), len(comparison.axes)
    order = [*range(varied), len(sheet.columns) - 1, *range(varied, len(sheet.columns) - 1)]
    rows = tuple(tuple(row[at] for at in order) for row in sheet.rows)
    columns = (*sheet.columns[:-1], comparison.measure.label)
    return Sheet(sheet.title, tuple(columns[at] for at in order), rows)


@ROUTES.get("/lab")
def show(call: Call) -> Reply:
    starters = suggestions().question
    params = call.params_to_draw
    if not params.text("action"):
        params = Params.of(parse_qsl(starters[0].query))
    action = find_action(params.required("action"))
    if not params.inputs and params.own.keys() == {"action"}:
        params = first_comparison(action)
    return page(call, "lab.html", form=LabForm(action, params), games=actions_by_game(), starters=starters)


@ROUTES.get("/lab/comparison", Work.LONG)
def compare_over(call: Call) -> Reply:
    """The SVG and CSV to download come with it, since an estimate would differ if it were made again."""
    form = LabForm(find_action(call.params.required("action")), call.params)
    try:
        comparison = _worded(bounded_comparison(from_json(form.request(), CompareRequest)), form)
    except InputError as error:
        raise InputError(error.message, form.control_for(error.field)) from None
    try:
        drawn, notes = chart(comparison), []
    except InputError as error:
        drawn, notes = None, [error.message]
    return page(
        call,
        "parts/comparison.html",
        it=comparison,
        chart=drawn,
        svg=drawn and svg(drawn),
        csv=csv_text(comparison.rows()),
        table=comparison.sheet() if drawn and drawn.kind == "stacked" else _measure_first(comparison),
        notes=notes,
    )
