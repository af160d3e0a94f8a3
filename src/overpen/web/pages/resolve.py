"""Resolve: a form for any action, with its odds and its outcome."""

from overpen.core.names import nearest
from overpen.games import actions_by_game, find_action
from overpen.requests import play
from overpen.web.calls import Call, Reply, page
from overpen.web.forms.dice import DiceSoFar, next_roll_of_request, request_with
from overpen.web.forms.layout import lay_out
from overpen.web.forms.odds import odds_part, odds_question
from overpen.web.forms.params import all_as_typed
from overpen.web.library import LIBRARY
from overpen.web.routes import Routes, Work

ROUTES = Routes()

_SUGGESTIONS = 12
# Rulings that are too important to their action to be folded away.
_FIRST = {"sr2.barrier": ("method",)}


@ROUTES.get("/resolve")
def choose(call: Call) -> Reply:
    return page(call, "actions.html", games=actions_by_game())


@ROUTES.get("/resolve/{name}")
def form(call: Call, name: str) -> Reply:
    action, params = find_action(name), call.params_to_draw
    typed = params.inputs if params.inputs or params.text("redraw") else all_as_typed(action.example)
    first = {*action.example, *_FIRST.get(action.name, ()), "wearing"}
    return page(
        call,
        "resolve.html",
        action=action,
        siblings=actions_by_game()[action.name.partition(".")[0]],
        layout=lay_out(action.form, typed, LIBRARY, first=first),
        question=odds_question(action, params),
    )


@ROUTES.get("/resolve/{action}/odds", Work.LIVE)
def odds(call: Call, action: str) -> Reply:
    return odds_part(call, action)


@ROUTES.get("/resolve/{action}/outcome")
def outcome(call: Call, action: str) -> Reply:
    """The outcome, or the question for the next roll of real dice."""
    fields = {"action": action, "input": call.params.inputs}
    so_far = DiceSoFar.of(call.params)
    prompt = next_roll_of_request(so_far, fields, lambda request: play(request, LIBRARY).rolls)
    if prompt.needed:
        return page(call, "parts/real_dice.html", prompt=prompt, about="Your dice")
    answer = play(request_with(prompt.so_far, fields), LIBRARY)
    return page(call, "parts/outcome.html", answer=answer, typed=prompt.so_far.entered)


@ROUTES.get("/names/{kind}")
def names(call: Call, kind: str) -> list[str]:
    """Names from the user's library that are like what has been typed so far."""
    known, typed = LIBRARY.names(kind), call.params.text("like")
    return nearest(typed, known, _SUGGESTIONS) if typed else list(known[:_SUGGESTIONS])
