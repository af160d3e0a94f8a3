"""What is asked of an action, as choices in words: a result after some attempts, or attempts to a goal."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import Any, get_origin

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.fields import Field, Input, fields_of, is_a, read_value
from overpen.core.odds.question import Goal, goal, question
from overpen.games.words import input_title
from overpen.web.views.advice import SIGNS, goal_text, spoken, value_title
from overpen.web.views.sent import Sent, as_typed
from overpen.web.views.widgets import Control, Widgets, choice

_UNTIL = "until:"
_FULL_TRACK = 10


def questions(action: Action[Any, Any]) -> list[str]:
    """The result fields that are plain enough to give odds for, the usual one first."""
    result: Any = action.result
    plain = [
        name
        for name, field in fields_of(result).items()
        if not is_a(get_origin(field.kind) or field.kind, Mapping, Struct, tuple)
    ]
    return list(dict.fromkeys([action.question, *plain]))


class Asked(Struct, frozen=True):
    """The controls of a question, and the part of a request that they make."""

    controls: list[Control]
    of: str | None = None
    repeat: str = ""
    until: str | None = None

    def request(self) -> dict[str, object]:
        repeat = read_value(self.repeat or 1, int, "repeat")
        return {"odds": self.of, "repeat": repeat, "until": self.until}


def asked(action: Action[Any, Any], sent: Sent, *, repeats: bool = True) -> Asked:
    sent = _with_goal_as_choices(action, sent)
    results = {name: input_title(name) for name in questions(action)} | _others(action, sent)
    # Of one move, a running total such as a hacker's stun says less than whether the move works.
    is_a_total = any(carry.period and carry.result == action.question for carry in action.carries)
    usual = "success" if is_a_total and not repeats and "success" in results else action.question
    repeats = repeats and bool(action.carries)
    lasting = {*(carry.result for carry in action.carries), *action.lasting}
    goals = {
        _UNTIL + name: f"How many attempts, until {spoken(name)}…"
        for name, _ in sorted(results.items(), key=lambda item: item[0] not in lasting)
        if repeats and (name in lasting or _kind(action.result, name) is bool or name == action.question)
    }
    menu = choice("_of", "Odds of", results | goals, sent.text("of") or "", usual)
    menu = replace(menu, widget="menu", wide=True)
    if menu.value in goals:
        controls, until = goal_controls(action, menu.value.removeprefix(_UNTIL), sent, "until")
        return Asked([menu, *controls], until=until)
    attempts = Control(
        name="_repeat", title="Attempts", widget="numeric", value=sent.text("repeat") or "", default="1"
    )
    controls = [menu, attempts] if repeats else [menu]
    return Asked(controls, menu.value or usual, attempts.value if repeats else "")


def _others(action: Action[Any, Any], sent: Sent) -> dict[str, str]:
    """The wound of each further target that has been named."""
    has_others = "others" in action.result.__struct_fields__
    names = re.findall(r'"name":\s*"([^"\\]+)"', sent.inputs.get("others", "")) if has_others else ()
    return {f"others.{name}.wound": f"Wound of {name}" for name in names}


def _kind(result: type[Struct], path: str) -> Any:
    return question(result, path).kind


def goal_controls(
    action: Action[Any, Any], path: str, sent: Sent, purpose: str, result: type[Struct] | None = None
) -> tuple[list[Control], str]:
    """A test of one result, and its text. The controls are named for the result, so die with it."""
    kind = _kind(result or action.result, path)
    usual_sign, usual_value = _usual_goal(action, path, kind)
    field = Field(f"_{purpose}.{path}", kind, None, False, Input(""))
    choices = {each: value_title(read_value(each, kind, path)) for each in field.choices()}
    value = Widgets(lambda _: choices).control(field, sent.text(f"{purpose}.{path}") or "", usual_value)
    if kind is bool:
        return [replace(value, title=input_title(path))], f"{path}={value.value or usual_value}"
    name = f"{purpose}-is.{path}"
    sign = choice(f"_{name}", f"{input_title(path)} is", SIGNS, sent.text(name) or "", usual_sign)
    text = f"{path}{sign.value or usual_sign}{value.value or usual_value}"
    return [replace(sign, widget="menu", wide=False), replace(value, title="Value", wide=False)], text


def goal_in_words(goal: Goal) -> str:
    return goal_text(goal.question.path, goal.sign, value_title(goal.value))


def _usual_goal(action: Action[Any, Any], path: str, kind: Any) -> tuple[str, str]:
    """What starts at nothing is filled up, and anything else that is carried is worn down."""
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


def _with_goal_as_choices(action: Action[Any, Any], sent: Sent) -> Sent:
    if not (text := sent.text("until")):
        return sent
    path, controls = goal_as_choices(action.result, text, "until")
    return Sent(sent.inputs, sent.controls | controls | {"of": [_UNTIL + path]})
