"""Table: the kept fights, and playing one."""

from litestar import Response, get

from overpen.core.dice.rolled import RollNeeded
from overpen.games import find_clock
from overpen.table import Table, fights, forces, tables, wording
from overpen.web.exchange import Call, html, in_address, page, posting
from overpen.web.library import LIBRARY
from overpen.web.views.cards import deal
from overpen.web.views.html import render
from overpen.web.views.lining_up import at_table, line_up, roles_in
from overpen.web.views.odds import odds_html, questions
from overpen.web.views.outcome import asking, dice_in, outcome_html
from overpen.web.views.sent import Sent

_LOG_PAGE = 15


def table_in(sent: Sent) -> Table:
    return Table(sent.needed("table"), LIBRARY)


@get("/table", sync_to_thread=True)
def show(request: Call) -> Response[str]:
    sent = in_address(request)
    if not sent.text("table"):
        return page(request, "tables.html", tables=tables(), fights=fights())
    table = table_in(sent)
    view = table.view(sent.number("log") or _LOG_PAGE)
    fight = table.fight()
    roles = roles_in(sent, fight)
    shot = line_up(fight, roles, sent)
    return page(
        request,
        "table.html",
        view=view,
        roles=roles,
        cards=deal(view, roles),
        shot=shot,
        questions=questions(shot.action) if shot else [],
        salvage=forces.salvage_sheets(forces.salvage(fight)),
        more_log=len(view.log) + _LOG_PAGE,
        wording=wording,
        sent=sent,
    )


@get("/table/revision", sync_to_thread=True)
def revision(request: Call) -> int:
    """Pages ask for this each second, which outlasts sleeping phones and restarts as no open stream would."""
    return table_in(in_address(request)).revision()


@get("/table/odds")
async def odds(request: Call) -> Response[str]:
    sent = in_address(request)
    return html(
        await request.app.state.workers.live.run(odds_html, sent.needed("action"), sent, at_table(sent))
    )


@posting("/table/play")
def play(sent: Sent) -> Response[str]:
    return html(
        outcome_html(sent.needed("action"), sent, at_table(sent) | {"revision": sent.number("revision")})
    )


@posting("/table/next")
def next_turn(sent: Sent) -> Response[str]:
    dice = dice_in(sent)
    try:
        logged = table_in(sent).next_turn(sent.text("game"), **dice, revision=sent.number("revision"))
    except RollNeeded as needed:
        return html(asking(needed, dice["seed"], sent))
    new_phase = (game := sent.text("game")) is not None and find_clock(game).together
    return html(render("parts/turned.html", entry=logged.entries[0], new_phase=new_phase, wording=wording))


@posting("/table/undo")
def undo(sent: Sent) -> str:
    (entry,) = table_in(sent).undo(revision=sent.number("revision")).entries
    return f"Undone: {entry.headline}"


@posting("/table/redo")
def redo(sent: Sent) -> str:
    (entry,) = table_in(sent).redo(revision=sent.number("revision")).entries
    return f"Redone: {entry.headline}"


ROUTES = [show, revision, odds, play, next_turn, undo, redo]
