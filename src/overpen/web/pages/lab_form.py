"""The Lab's form: what is varied and over what, and what is looked for. Each is drawn and read here."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any, get_origin

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.core.fields import Field, Input, read_value
from overpen.core.odds.result import AttemptCount
from overpen.core.shelf import RULES
from overpen.core.values import from_json, read_own_toml
from overpen.games.words import input_title
from overpen.lab.axes import read_axes
from overpen.web.forms.choices import Chooser
from overpen.web.forms.controls import Control, ControlMaker, choice, menu, number_box, whole_number_in
from overpen.web.forms.layout import Layout, lay_out
from overpen.web.forms.odds import goal_as_choices, goal_controls, odds_question
from overpen.web.forms.params import Params, all_as_typed, as_typed
from overpen.web.library import LIBRARY
from overpen.web.wording import title_in_sentence

_AXES = ("1", "2", "3")
_SPAN = 10
_MOST_SUGGESTED = 5
_RANGE = re.compile(r"(-?\d+)\.\.(-?\d+)(?::(\d+))?")
_FIND = {
    "nothing": "Nothing: only compare",
    "most": "The highest",
    "least": "The lowest",
    "likeliest": "The best chance that…",
    "rarest": "The least chance that…",
}


class Starter(Struct, frozen=True):
    """A question to start from, as the query of its address."""

    title: str
    query: str


class Suggestions(Struct, frozen=True):
    question: list[Starter]
    ranges: dict[str, tuple[int, int, int]]
    values: dict[str, list[str]]


@cache
def suggestions() -> Suggestions:
    return from_json(read_own_toml(Path(__file__).with_name("lab_questions.toml")), Suggestions)


def suggested_range(action: Action[Any, Any], field: Field) -> tuple[int, int, int]:
    """From, to and step: the figures that come up in play, around the example's if it has one."""
    low, high, ranges = field.about.low, field.about.high, suggestions().ranges
    if listed := ranges.get(f"{action.game}.{field.name}") or ranges.get(field.name):
        return int(max(listed[0], low)), int(min(listed[1], high)), listed[2]
    if high - low <= _SPAN + 2:
        return int(low), int(high), 1
    usual = action.example.get(field.name, field.default)
    middle = int(usual) if isinstance(usual, int | float) else 0
    if middle >= 2 * _SPAN:
        step = max(middle // 4, 1)
        return int(max(step, low)), int(min(2 * middle, high)), step
    first = int(max(low, middle - _SPAN // 2, min(middle, 1) if low >= 0 else low))
    return first, int(min(high, first + _SPAN)), 1


def first_comparison(action: Action[Any, Any]) -> Params:
    """A comparison to open on: a number from the action's example, under each rule set."""
    fields = action.form.fields
    numbers = [name for name in action.example if fields[name].kind is int and name != "slot"]
    names = numbers[:1] + [RULES] * bool(action.rulebook and action.rulebook.names[1:])
    names = names or [name for name, field in fields.items() if _can_vary(field)][:1]
    varied = {f"vary{axis}": [name] for axis, name in zip(_AXES, names, strict=False)}
    return Params(all_as_typed(action.example), varied)


def _can_vary(field: Field) -> bool:
    return not field.is_a_list and get_origin(field.kind) is not tuple


class LabForm:
    """Where a list of values is blank, its control suggests some. Only what was sent is ever compared."""

    def __init__(self, action: Action[Any, Any], params: Params) -> None:
        self.action = action
        self.chooser = Chooser(action.form, params.inputs, LIBRARY)
        named = {axis: name for axis in _AXES if (name := params.text(f"vary{axis}"))}
        self._varied = {axis: action.form.field(name) for axis, name in named.items()}
        self._params = self._as_choices(params)
        self.question = odds_question(action, self._params)

    def _as_choices(self, params: Params) -> Params:
        """An address may give values and an aim as the command line does: `_over1=4..15`, `_aim=wound>=S`."""
        own = dict(params.own)
        for axis, field in self._varied.items():
            if not (text := params.text(f"over{axis}")):
                continue
            if span := _RANGE.fullmatch(text):
                ends = zip(("from", "to", "step"), span.groups("1"), strict=True)
                own |= {f"{end}.{field.name}": [number] for end, number in ends}
            else:
                (read,) = read_axes(self.action, {field.name: text}, self.chooser.rules, LIBRARY, None)
                listed = json.dumps(list(map(as_typed, read.values)))
                own |= {f"by.{field.name}": ["list"], f"over.{field.name}": [listed]}
        if aim := params.text("aim"):
            path, goal = goal_as_choices(self.action.result, aim, "aim") if "=" in aim else (aim, {})
            finds = ("likeliest", "rarest") if goal else ("most", "least")
            own |= goal | {"of": [path], "find": [finds[bool(params.text("least"))]]}
        return Params(params.inputs, own)

    @property
    def _ignored(self) -> dict[str, str]:
        """The inputs whose own controls do not count, and why."""
        fields = self._varied.values()
        return {
            name: f"It comes from {title_in_sentence(field.name)}, which is varied."
            for field in fields
            for name in field.about.stands_for
        } | {field.name: "It is varied." for field in fields}

    def layout(self) -> Layout:
        return lay_out(
            self.action.form, self._params.inputs, LIBRARY, first=self.action.example, ignored=self._ignored
        )

    def axes(self) -> list[list[Control]]:
        """The controls of each varied input, and then the menu for one more."""
        fields = self.action.form.fields
        inputs = {name: input_title(name) for name, field in fields.items() if _can_vary(field)}
        spare = [axis for axis in _AXES if axis not in self._varied][:1]
        groups = []
        for axis in sorted([*self._varied, *spare]):
            field = self._varied.get(axis)
            taken = {other.name for other in self._varied.values() if other is not field}
            free = dict(sorted(((k, v) for k, v in inputs.items() if k not in taken), key=lambda it: it[1]))
            title = "Vary" if axis == _AXES[0] else "And vary"
            which = menu(
                f"_vary{axis}", title, {"": "Nothing"} | free, field.name if field else "", wide=True
            )
            groups.append([which, *(self._over(field) if field else ())])
        return groups

    def _ways(self, field: Field) -> dict[str, str]:
        """How its values can be given, the usual way first."""
        if field.kind in (int, float) and not self.chooser(field):
            return {"range": "A range", "list": "A list"}
        is_long = field.about.shelf or self._list(field).widget == "rows"
        has_all = field.about.shelf or self.chooser(field)
        return {"list": "A list", "all": "All of them"} if is_long and has_all else {"list": ""}

    def _way(self, field: Field) -> str:
        ways, way = self._ways(field), self._params.text(f"by.{field.name}") or ""
        return way if way in ways else next(iter(ways))

    def _over(self, field: Field) -> list[Control]:
        ways, way, name = self._ways(field), self._way(field), f"by.{field.name}"
        usual = next(iter(ways))
        how = replace(choice(f"_{name}", "Over", ways, "" if way == usual else way, usual), wide=True)
        values = self._range(field) if way == "range" else [] if way == "all" else [self._list(field)]
        return [how, *values] if len(ways) > 1 else values

    def _range(self, field: Field) -> list[Control]:
        ends = zip(("from", "to", "step"), suggested_range(self.action, field), strict=True)
        signed = field.about.low < 0
        return [
            number_box(f"{end}.{field.name}", end.capitalize(), self._params, usual, signed=signed)
            for end, usual in ends
        ]

    def _list(self, field: Field) -> Control:
        about = Input("", shelf=field.about.shelf, table=field.about.table)
        several = Field(field.name, tuple[field.kind, ...], (), False, about)  # type: ignore[name-defined]
        text = self._params.text(f"over.{field.name}") or json.dumps(self._suggested(field))
        control = ControlMaker(lambda _: self.chooser(field)).control(several, text)
        return replace(control, name=f"_over.{field.name}", title="Values")

    def _suggested(self, field: Field) -> list[str]:
        choices = list(self.chooser(field))
        if field.kind in (int, float) and not choices:
            first, last, _ = suggested_range(self.action, field)
            return list(map(str, dict.fromkeys((first, (first + last) // 2, last))))
        values = suggestions().values
        if listed := values.get(f"{self.action.name}.{field.name}") or values.get(field.name):
            return listed
        if field.about.shelf:
            return list(LIBRARY.names(field.about.shelf)[:_MOST_SUGGESTED])
        return choices or list(self.chooser.hints(field)[:_MOST_SUGGESTED])

    def _values(self, field: Field) -> object:
        way = self._way(field)
        if way == "range":
            first, last, step = map(whole_number_in, self._range(field))
            if step < 1:
                raise InputError("The step must be 1 or more.", f"step.{field.name}")
            return f"{first}..{last}:{step}"
        if way == "all":
            return "all"
        if not (text := self._params.text(f"over.{field.name}")):
            raise InputError(
                f"Give some values for {title_in_sentence(field.name)} to take.", f"over.{field.name}"
            )
        return list(read_value(text, tuple[str, ...], f"over.{field.name}"))

    def finding(self) -> tuple[list[Control], dict[str, str]]:
        """The controls that say which cell is the best, and the part of the request that they make."""
        find = replace(choice("_find", "Find", _FIND, self._params.text("find") or "", "nothing"), wide=True)
        path = "attempts" if self.question.until else self.question.of or self.action.question
        if find.value in ("most", "least"):
            return [find], {find.value: path}
        if find.value not in ("likeliest", "rarest"):
            return [find], {}
        result = AttemptCount if self.question.until else None
        controls, goal = goal_controls(self.action, path, self._params, "aim", result)
        return [find, *controls], {"most" if find.value == "likeliest" else "least": goal}

    def request(self) -> dict[str, object]:
        if not self._varied:
            raise InputError("Choose an input to vary.", "vary1")
        vary = {field.name: self._values(field) for field in self._varied.values()}
        fixed = {name: text for name, text in self._params.inputs.items() if name not in self._ignored}
        asked = self.question.request() | self.finding()[1]
        return {"action": self.action.name, "input": fixed, "vary": vary, **asked}

    def control_for(self, field: str | None) -> str | None:
        """The control that an error about an input belongs beside."""
        for axis, varied in self._varied.items():
            if varied.name == field:
                return f"vary{axis}"
        return {"most": "find", "least": "find", "until": "of", "vary": None}.get(field or "", field)
