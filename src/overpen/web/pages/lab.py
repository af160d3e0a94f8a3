"""Lab: one action compared over any of its inputs."""

from urllib.parse import parse_qsl

from litestar import Response, get
from litestar.exceptions import NotFoundException

from overpen.games import find_action
from overpen.web.exchange import Call, download, html, in_address, page
from overpen.web.library import LIBRARY
from overpen.web.views import lab
from overpen.web.views.comparison import FILES, comparison_file, comparison_html
from overpen.web.views.controls import lay_out
from overpen.web.views.games import actions_by_game
from overpen.web.views.odds import questions
from overpen.web.views.sent import Sent, all_as_typed


@get("/lab", sync_to_thread=True)
def form(request: Call) -> Response[str]:
    sent = in_address(request)
    if not sent.text("action"):
        sent = Sent.of(parse_qsl(lab.starters()[0].query))
    action = find_action(sent.needed("action"))
    if not sent.inputs and sent.controls.keys() <= {"action"}:
        sent = Sent(all_as_typed(action.example), lab.first_axes(action))
    return page(
        request,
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


@get("/lab/comparison")
async def comparison(request: Call) -> Response[str]:
    sent = in_address(request)
    return html(await request.app.state.workers.long.run(comparison_html, sent.needed("action"), sent))


@get("/lab/comparison/{ending:str}")
async def saved(request: Call) -> Response[bytes]:
    if (ending := request.path_params["ending"]) not in FILES:
        raise NotFoundException
    sent = in_address(request)
    action = sent.needed("action")
    content = await request.app.state.workers.long.run(comparison_file, action, sent, ending)
    return download(content, f"{action.replace('.', '-')}.{ending}", FILES[ending])


ROUTES = [form, comparison, saved]
