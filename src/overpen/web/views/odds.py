"""The odds beside a form."""

from collections.abc import Mapping
from typing import Any, get_origin

from msgspec import Struct

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice.budget import Budget
from overpen.core.fields import declared, is_a
from overpen.core.odds.result import Attempts, Odds
from overpen.core.values import from_json
from overpen.requests import Request, weigh
from overpen.web.library import LIBRARY
from overpen.web.views.html import render
from overpen.web.views.sent import Sent

LIVE = Budget(seconds=limits.WEB_LIVE_SECONDS, sampling_seconds=limits.WEB_LIVE_SECONDS)


class Row(Struct, frozen=True):
    value: object
    chance: float
    at_least: float
    interval: tuple[float, float] | None


def questions(action: Action[Any, Any]) -> list[str]:
    """The result fields that are plain enough to give odds for, the usual one first."""
    result: Any = action.result
    plain = [info.name for info, kind, _ in declared(result) if not _is_table(get_origin(kind) or kind)]
    return list(dict.fromkeys([action.question, *plain]))


def _is_table(kind: object) -> bool:
    return is_a(kind, Mapping, Struct)


def question_in(sent: Sent) -> dict[str, object]:
    """The part of a request that a form's inputs and its question give."""
    repeat = sent.number("repeat")
    asked = {"odds": sent.text("of"), "repeat": 1 if repeat is None else repeat, "until": sent.text("until")}
    return {"input": sent.inputs, **asked}


def odds_html(action: str, sent: Sent, roles: Mapping[str, object]) -> str:
    _, odds = weigh(from_json({"action": action, **question_in(sent), **roles}, Request), LIBRARY, LIVE)
    return render("parts/odds.html", odds=odds, rows=_rows(odds), attempts=isinstance(odds, Attempts))


def _rows(odds: Odds) -> list[Row]:
    rows, left = [], odds.total
    for value in odds.values():
        weight, interval = odds.weights[value], None if odds.exact else odds.interval(value)
        rows.append(Row(value, weight / odds.total, left / odds.total, interval))
        left -= weight
    return rows
