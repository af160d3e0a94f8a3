"""Resolve: a form for any action, with its odds and its outcome."""

from overpen.core.names import nearest
from overpen.games import find_action
from overpen.web.exchange import Call, Reply, html, page
from overpen.web.library import LIBRARY
from overpen.web.routes import Routes, Work
from overpen.web.views.controls import lay_out
from overpen.web.views.games import actions_by_game
from overpen.web.views.odds import odds_html
from overpen.web.views.outcome import outcome_html
from overpen.web.views.sent import all_as_typed

ROUTES = Routes()

_SUGGESTIONS = 12
# Rulings that are what one comes to the action for.
_FIRST = {"sr2.barrier": ("method",)}


@ROUTES.get("/resolve")
def choose(call: Call) -> Reply:
    return page(call, "actions.html", games=actions_by_game())


@ROUTES.get("/resolve/{name}")
def form(call: Call, name: str) -> Reply:
    action, sent = find_action(name), call.sent
    typed = sent.inputs if sent.inputs or sent.text("redraw") else all_as_typed(action.example)
    first = {*action.example, *_FIRST.get(action.name, ()), "wearing"}
    return page(
        call,
        "resolve.html",
        action=action,
        siblings=actions_by_game()[action.name.partition(".")[0]],
        layout=lay_out(action.form, typed, LIBRARY, first=first),
        sent=sent,
    )


@ROUTES.get("/resolve/{action}/odds", Work.LIVE)
def odds(call: Call, action: str) -> Reply:
    return html(odds_html(action, call.sent, {}))


@ROUTES.get("/resolve/{action}/outcome")
def outcome(call: Call, action: str) -> Reply:
    return html(outcome_html(action, call.sent))


@ROUTES.get("/names/{kind}")
def names(call: Call, kind: str) -> list[str]:
    """Names from the user's shelf that are like what has been typed so far."""
    known, typed = LIBRARY.names(kind), call.sent.text("like")
    return nearest(typed, known, _SUGGESTIONS) if typed else list(known[:_SUGGESTIONS])
