"""Resolve: a form for any action, with its odds and its outcome."""

from litestar import Response, get

from overpen.core.names import nearest
from overpen.games import find_action
from overpen.web.exchange import Call, html, in_address, page
from overpen.web.library import LIBRARY
from overpen.web.views.controls import lay_out
from overpen.web.views.games import actions_by_game
from overpen.web.views.odds import odds_html, questions
from overpen.web.views.outcome import outcome_html
from overpen.web.views.sent import all_as_typed

_SUGGESTIONS = 12


@get("/resolve", sync_to_thread=True)
def choose(request: Call) -> Response[str]:
    return page(request, "actions.html", games=actions_by_game())


@get("/resolve/{action:str}", sync_to_thread=True)
def form(request: Call) -> Response[str]:
    action, sent = find_action(request.path_params["action"]), in_address(request)
    typed = sent.inputs or all_as_typed(action.example)
    return page(
        request,
        "resolve.html",
        action=action,
        siblings=actions_by_game()[action.name.partition(".")[0]],
        layout=lay_out(action.form, typed, LIBRARY),
        questions=questions(action),
        sent=sent,
    )


@get("/resolve/{action:str}/odds")
async def odds(request: Call) -> Response[str]:
    action, sent = request.path_params["action"], in_address(request)
    return html(await request.app.state.workers.live.run(odds_html, action, sent, {}))


@get("/resolve/{action:str}/outcome", sync_to_thread=True)
def outcome(request: Call) -> Response[str]:
    return html(outcome_html(request.path_params["action"], in_address(request), {}))


@get("/names/{kind:str}", sync_to_thread=True)
def names(request: Call) -> list[str]:
    """Names from the user's shelf that are like what has been typed so far."""
    known, typed = LIBRARY.names(request.path_params["kind"]), in_address(request).text("like")
    return nearest(typed, known, _SUGGESTIONS) if typed else list(known[:_SUGGESTIONS])


ROUTES = [choose, form, odds, outcome, names]
