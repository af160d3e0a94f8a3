"""Lab: one action compared over any of its inputs."""

from http import HTTPStatus
from urllib.parse import parse_qsl

from overpen.games import find_action
from overpen.web.exchange import Call, Refused, Reply, download, html, page
from overpen.web.library import LIBRARY
from overpen.web.routes import Routes, Work
from overpen.web.views import lab
from overpen.web.views.comparison import FILES, comparison_file, comparison_html
from overpen.web.views.controls import lay_out
from overpen.web.views.games import actions_by_game
from overpen.web.views.odds import questions
from overpen.web.views.sent import Sent, all_as_typed

ROUTES = Routes()


@ROUTES.get("/lab")
def form(call: Call) -> Reply:
    sent = call.sent
    if not sent.text("action"):
        sent = Sent.of(parse_qsl(lab.starters()[0].query))
    action = find_action(sent.needed("action"))
    if not sent.inputs and sent.controls.keys() <= {"action"}:
        sent = Sent(all_as_typed(action.example), lab.first_axes(action))
    return page(
        call,
        "lab.html",
        action=action,
        games=actions_by_game(),
        layout=lay_out(action.form, sent.inputs, LIBRARY),
        starters=lab.starters(),
        axes=lab.AXES,
        suggestions=lab.suggestions(action),
        questions=questions(action),
        sent=sent,
    )


@ROUTES.get("/lab/comparison", Work.LONG)
def comparison(call: Call) -> Reply:
    sent = call.sent
    return html(comparison_html(sent.needed("action"), sent))


@ROUTES.get("/lab/comparison/{ending}", Work.LONG)
def saved(call: Call, ending: str) -> Reply:
    if ending not in FILES:
        raise Refused(HTTPStatus.NOT_FOUND)
    sent = call.sent
    action = sent.needed("action")
    content = comparison_file(action, sent, ending)
    return download(content, f"{action.replace('.', '-')}.{ending}", FILES[ending])
