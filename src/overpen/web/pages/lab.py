"""Lab: one action compared over any of its inputs."""

from urllib.parse import parse_qsl

from overpen.games import find_action
from overpen.web.exchange import Call, Reply, html, page
from overpen.web.routes import Routes, Work
from overpen.web.views.comparison import comparison_html
from overpen.web.views.games import actions_by_game
from overpen.web.views.lab import LabForm, offered, opening
from overpen.web.views.sent import Sent

ROUTES = Routes()


@ROUTES.get("/lab")
def form(call: Call) -> Reply:
    starters = offered().question
    sent = call.sent if call.sent.text("action") else Sent.of(parse_qsl(starters[0].query))
    action = find_action(sent.needed("action"))
    if not sent.inputs and sent.controls.keys() == {"action"}:
        sent = opening(action)
    return page(call, "lab.html", form=LabForm(action, sent), games=actions_by_game(), starters=starters)


@ROUTES.get("/lab/comparison", Work.LONG)
def comparison(call: Call) -> Reply:
    return html(comparison_html(call.sent))
