"""The odds beside a form."""

from collections.abc import Mapping

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice.budget import Budget
from overpen.core.odds.question import goal
from overpen.core.odds.result import Attempts, Odds
from overpen.core.values import from_json
from overpen.games import find_action
from overpen.requests import Request, weigh
from overpen.web.library import LIBRARY
from overpen.web.views.advice import spoken
from overpen.web.views.html import render
from overpen.web.views.question import asked, goal_in_words
from overpen.web.views.sent import Sent

LIVE = Budget(seconds=limits.WEB_LIVE_SECONDS, sampling_seconds=limits.WEB_LIVE_SECONDS)


class Row(Struct, frozen=True):
    value: object
    chance: float
    at_least: float
    interval: tuple[float, float] | None


def odds_html(action: str, sent: Sent, roles: Mapping[str, object]) -> str:
    question = asked(find_action(action), sent, repeats="table" not in roles)
    request = from_json({"action": action, "input": sent.inputs, **question.request(), **roles}, Request)
    _, odds = weigh(request, LIBRARY, LIVE)
    subject, attempts = subject_of(odds, action, question.until), isinstance(odds, Attempts)
    return render("parts/odds.html", odds=odds, rows=_rows(odds), subject=subject, attempts=attempts)


def subject_of(odds: Odds, action: str, until: str | None) -> str:
    """What they are the odds of, such as `stun after 3 attempts`."""
    if until:
        return f"attempts until {goal_in_words(goal(find_action(action).result, until, 'until'))}"
    plain = odds.of.replace("_", " ")
    return odds.subject.replace("_", " ").replace(plain, spoken(odds.of), 1)


def _rows(odds: Odds) -> list[Row]:
    rows, left = [], odds.total
    for value in odds.values():
        weight, interval = odds.weights[value], None if odds.exact else odds.interval(value)
        rows.append(Row(value, weight / odds.total, left / odds.total, interval))
        left -= weight
    return rows
