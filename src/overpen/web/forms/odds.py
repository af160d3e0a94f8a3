"""The odds beside a form: the controls that say what they are the odds of, and the answer."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import Any, get_origin

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice.budget import Budget
from overpen.core.errors import InputError
from overpen.core.fields import Field, Input, fields_of, is_a, read_value
from overpen.core.odds.question import Goal, goal, question
from overpen.core.odds.result import Attempts, Odds
from overpen.core.values import from_json
from overpen.games import find_action
from overpen.games.words import input_title
from overpen.lab.comparison import Comparison
from overpen.requests import CompareRequest, Request, compare, weigh
from overpen.web.calls import Call, Reply, page
from overpen.web.forms.controls import Control, ControlMaker, menu, number_box
from overpen.web.forms.params import Params, as_typed
from overpen.web.library import LIBRARY
from overpen.web.wording import SIGNS, goal_text, title_in_sentence, value_title

_UNTIL = "until:"
_FULL_TRACK = 10
_LIVE = Budget(seconds=limits.WEB_LIVE_SECONDS, sampling_seconds=limits.WEB_LIVE_SECONDS)


def _plain_results(action: Action[Any, Any]) -> list[str]:
    """The result fields that are plain enough to give odds for, the usual one first."""
    result: Any = action.result
    plain = [
        name
        for name, field in fields_of(result).items()
        if not is_a(get_origin(field.kind) or field.kind, Mapping, Struct, tuple)
    ]
    return list(dict.fromkeys([action.question, *plain]))


class OddsQuestion(Struct, frozen=True):
    """Either the odds `of` a result after some attempts, or the attempts `until` a goal is reached."""

    controls: list[Control]
    of: str | None = None
    repeat: str = ""
    until: str | None = None

    def request(self) -> dict[str, object]:
        repeat = read_value(self.repeat or 1, int, "repeat")
        return {"odds": self.of, "repeat": repeat, "until": self.until}


def odds_question(action: Action[Any, Any], params: Params, *, repeats: bool = True) -> OddsQuestion:
    """Without `repeats`, as at a table, only one attempt can be asked about."""
    params = _with_goal_as_choices(action, params)
    results = {name: input_title(name) for name in _plain_results(action)} | _others(action, params)
    # Of one move, a running total such as a hacker's stun says less than whether the move works.
    is_a_total = any(carry.period and carry.result == action.question for carry in action.carries)
    usual = "success" if is_a_total and not repeats and "success" in results else action.question
    repeats = repeats and bool(action.carries)
    lasting = {*(carry.result for carry in action.carries), *action.lasting}
    goals = {
        _UNTIL + name: f"How many attempts, until {title_in_sentence(name)}…"
        for name, _ in sorted(results.items(), key=lambda item: item[0] not in lasting)
        if repeats and (name in lasting or _kind(action.result, name) is bool or name == action.question)
    }
    of = menu("_of", "Odds of", results | goals, params.text("of") or "", usual, wide=True)
    if of.value in goals:
        controls, until = goal_controls(action, of.value.removeprefix(_UNTIL), params, "until")
        return OddsQuestion([of, *controls], until=until)
    if not repeats:
        return OddsQuestion([of], of.value or usual)
    attempts = number_box("repeat", "Attempts", params, 1)
    return OddsQuestion([of, attempts], of.value or usual, attempts.value)


def _others(action: Action[Any, Any], params: Params) -> dict[str, str]:
    """The wound of each further target that has been named."""
    has_others = "others" in action.result.__struct_fields__
    names = re.findall(r'"name":\s*"([^"\\]+)"', params.inputs.get("others", "")) if has_others else ()
    return {f"others.{name}.wound": f"Wound of {name}" for name in names}


def _kind(result: type[Struct], path: str) -> Any:
    return question(result, path).kind


def goal_controls(
    action: Action[Any, Any], path: str, params: Params, purpose: str, result: type[Struct] | None = None
) -> tuple[list[Control], str]:
    """The controls of a goal, and the goal as a request gives it, such as `wound>=S`.

    The result is in their names, so that a value that was set for one result never passes to another.
    """
    kind = _kind(result or action.result, path)
    usual_sign, usual_value = _usual_goal(action, path, kind)
    field = Field(f"_{purpose}.{path}", kind, None, False, Input(""))
    choices = {each: value_title(read_value(each, kind, path)) for each in field.choices()}
    value = ControlMaker(lambda _: choices).control(
        field, params.text(f"{purpose}.{path}") or "", usual_value
    )
    if kind is bool:
        return [replace(value, title=input_title(path))], f"{path}={value.value or usual_value}"
    name = f"{purpose}-is.{path}"
    sign = menu(f"_{name}", f"{input_title(path)} is", SIGNS, params.text(name) or "", usual_sign, wide=False)
    text = f"{path}{sign.value or usual_sign}{value.value or usual_value}"
    return [sign, replace(value, title="Value", wide=False)], text


def goal_in_words(goal: Goal) -> str:
    return goal_text(goal.question.path, goal.sign, value_title(goal.value))


def _usual_goal(action: Action[Any, Any], path: str, kind: Any) -> tuple[str, str]:
    """The goal to suggest: to fill a track that starts empty, such as stun, or else to wear a figure to 0."""
    if kind is bool:
        return "=", as_typed(path != "conscious")
    if is_a(kind, Enum):
        return ">=", as_typed(list(kind)[-1])
    carried = next((action.form.fields[it.input] for it in action.carries if it.result == path), None)
    if carried is None:
        return ">=", "1" if kind in (int, float) else ""
    if carried.default == 0 and path != "behind":
        return ">=", str(int(min(carried.about.high, _FULL_TRACK)))
    return "<=", "0"


def goal_as_choices(result: type[Struct], text: str, purpose: str) -> tuple[str, dict[str, list[str]]]:
    """A goal as an address may write it, such as `ICE=0`: its result, and what its controls would send."""
    name, sign, value = re.split(r"([<>]?=|$)", text, maxsplit=1)
    wanted = goal(result, name.lower() + sign + value, "of")
    path = wanted.question.path
    return path, {f"{purpose}-is.{path}": [wanted.sign], f"{purpose}.{path}": [as_typed(wanted.value)]}


def _with_goal_as_choices(action: Action[Any, Any], params: Params) -> Params:
    if not (text := params.text("until")):
        return params
    path, controls = goal_as_choices(action.result, text, "until")
    return Params(params.inputs, params.own | controls | {"of": [_UNTIL + path]})


class Row(Struct, frozen=True):
    value: object
    chance: float
    at_least: float
    interval: tuple[float, float] | None


def odds_part(call: Call, action: str, at_table: Mapping[str, object] | None = None) -> Reply:
    """`at_table` is what a move at a table adds to the request."""
    chosen = odds_question(find_action(action), call.params, repeats=not at_table)
    request = {"action": action, "input": call.params.inputs, **chosen.request(), **(at_table or {})}
    _, odds = weigh(from_json(request, Request), LIBRARY, _LIVE)
    subject, attempts = subject_of(odds, action, chosen.until), isinstance(odds, Attempts)
    return page(call, "parts/odds.html", odds=odds, rows=_rows(odds), subject=subject, attempts=attempts)


def bounded_comparison(request: CompareRequest) -> Comparison:
    def refuse_too_many(_done: int, cells: int) -> None:
        if cells > limits.WEB_CELLS:
            raise InputError(f"That is {cells:,} cells; the web app takes {limits.WEB_CELLS:,}.", "vary")

    return compare(request, LIBRARY, _LIVE, refuse_too_many)


def subject_of(odds: Odds, action: str, until: str | None) -> str:
    """What they are the odds of, such as `stun after 3 attempts`."""
    if until:
        return f"attempts until {goal_in_words(goal(find_action(action).result, until, 'until'))}"
    plain = odds.of.replace("_", " ")
    return odds.subject.replace("_", " ").replace(plain, title_in_sentence(odds.of), 1)


def _rows(odds: Odds) -> list[Row]:
    rows, left = [], odds.total
    for value in odds.values():
        weight, interval = odds.weights[value], None if odds.exact else odds.interval(value)
        rows.append(Row(value, weight / odds.total, left / odds.total, interval))
        left -= weight
    return rows
