"""Table: the kept fights, and playing one."""

from overpen.core.dice.rolled import RollNeeded
from overpen.games import find_clock
from overpen.table import Table, fights, forces, tables, wording
from overpen.web.exchange import Call, Reply, html, page
from overpen.web.library import LIBRARY
from overpen.web.routes import Routes, Work
from overpen.web.views.cards import deal
from overpen.web.views.html import render
from overpen.web.views.lining_up import at_table, line_up, roles_in
from overpen.web.views.odds import odds_html
from overpen.web.views.outcome import asking, dice_in, outcome_html
from overpen.web.views.sent import Sent

ROUTES = Routes()

_LOG_PAGE = 15


def table_in(sent: Sent) -> Table:
    return Table(sent.needed("table"), LIBRARY)


@ROUTES.get("/table")
def show(call: Call) -> Reply:
    sent = call.sent
    if not sent.text("table"):
        return page(call, "tables.html", tables=tables(), fights=fights())
    table = table_in(sent)
    view = table.view(sent.number("log") or _LOG_PAGE)
    fight = table.fight()
    roles = roles_in(sent, fight)
    shot = line_up(fight, roles, sent)
    return page(
        call,
        "table.html",
        view=view,
        roles=roles,
        cards=deal(view, roles),
        shot=shot,
        salvage=forces.salvage_sheets(forces.salvage(fight)),
        more_log=len(view.log) + _LOG_PAGE,
        wording=wording,
        sent=sent,
    )


@ROUTES.get("/table/revision")
def revision(call: Call) -> int:
    """Pages ask for this each second, which outlasts sleeping phones and restarts as no open stream would."""
    return table_in(call.sent).revision()


@ROUTES.get("/table/odds", Work.LIVE)
def odds(call: Call) -> Reply:
    sent = call.sent
    return html(odds_html(sent.needed("action"), sent, at_table(sent)))


@ROUTES.post("/table/play")
def play(call: Call) -> Reply:
    sent = call.sent
    return html(
        outcome_html(sent.needed("action"), sent, at_table(sent) | {"revision": sent.number("revision")})
    )


@ROUTES.post("/table/next")
def next_turn(call: Call) -> Reply:
    sent = call.sent
    dice = dice_in(sent)
    try:
        logged = table_in(sent).next_turn(sent.text("game"), **dice, revision=sent.number("revision"))
    except RollNeeded as needed:
        return html(asking(needed, dice["seed"], sent))
    new_phase = (game := sent.text("game")) is not None and find_clock(game).together
    return html(render("parts/turned.html", entry=logged.entries[0], new_phase=new_phase, wording=wording))


@ROUTES.post("/table/undo")
def undo(call: Call) -> str:
    sent = call.sent
    (entry,) = table_in(sent).undo(revision=sent.number("revision")).entries
    return f"Undone: {entry.headline}"


@ROUTES.post("/table/redo")
def redo(call: Call) -> str:
    sent = call.sent
    (entry,) = table_in(sent).redo(revision=sent.number("revision")).entries
    return f"Redone: {entry.headline}"
