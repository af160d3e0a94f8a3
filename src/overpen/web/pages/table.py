"""Table: the kept fights, and playing one. The page is drawn from the table and one draft of a move."""

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.errors import OverpenError
from overpen.fight import Fight, declare
from overpen.games import find_action, find_clock
from overpen.games.battletech.firing.action import FIRE
from overpen.games.battletech.table.piece import MechPiece
from overpen.requests import Request, play
from overpen.table import NewPiece, Table, View, entries, fights, forces, tables
from overpen.tactics import advise
from overpen.web.exchange import Call, Reply, html, page
from overpen.web.library import LIBRARY
from overpen.web.routes import Routes, Work
from overpen.web.views import log
from overpen.web.views.cards import deal
from overpen.web.views.draft import Draft, tap_in
from overpen.web.views.html import render
from overpen.web.views.lining_up import Lineup, due_now, line_up, lined_up_again
from overpen.web.views.move_form import move_form
from overpen.web.views.odds import odds_html
from overpen.web.views.outcome import Prompt, Rolling, follow, follow_request, request_with
from overpen.web.views.question import asked
from overpen.web.views.sent import Sent
from overpen.web.views.volley import toggled

ROUTES = Routes()

_LOG_PAGE = 20


class Passing(Struct, frozen=True):
    """A turn that is being passed on real dice."""

    game: str
    prompt: Prompt


def table_in(sent: Sent) -> Table:
    return Table(sent.needed("table"), LIBRARY)


@ROUTES.get("/table")
def show(call: Call) -> Reply:
    sent = call.sent
    if not sent.text("table"):
        return page(call, "tables.html", tables=tables(), fights=fights())
    return _page(call, table_in(sent), Draft.of(sent), passing=sent.text("passing"))


def _page(call: Call, table: Table, draft: Draft, passing: str | None = None) -> Reply:
    sent = call.sent
    view, fight = table.view(sent.number("log") or _LOG_PAGE), table.fight()
    if tap := tap_in(sent):
        draft, passing = _tapped(draft, tap, fight, view), None
    lineup = line_up(fight, view, draft)
    action, undone = lineup.draft.chosen, table.to_redo()
    return page(
        call,
        "table.html",
        view=view,
        undone=undone,
        undone_move=lined_up_again(fight, undone),
        fight=fight,
        lineup=lineup,
        prompt=_prompt(fight, lineup, table.name) if call.game_master else None,
        passing=_passing(fight, view, passing, sent) if passing and call.game_master else None,
        question=asked(action, sent, repeats=False) if action and action.rolls else None,
        teams=deal(fight, view, lineup.draft),
        by_phases=[turn.game for turn in view.turns if find_clock(turn.game).together],
        due=list(due_now(fight)),
        salvage=forces.salvage_sheets(forces.salvage(fight)),
        log_length=sent.number("log"),
        more_log=len(view.log) + _LOG_PAGE,
        log=log,
    )


def _tapped(draft: Draft, tap: Sent, fight: Fight, view: View) -> Draft:
    before = line_up(fight, view, draft).draft if draft.suggested else draft
    after = before.tapped(tap, fight)
    if (slot := tap.text("tick")) and fight.piece(after.piece, MechPiece):
        return toggled(fight, after, slot, afresh=(before.piece, before.action) != (after.piece, FIRE.name))
    return after


def _prompt(fight: Fight, lineup: Lineup, table: str) -> Prompt | None:
    """While the move is refused, the dice that were entered for it wait."""
    draft = lineup.draft
    if not (draft.rolling.ask and draft.chosen):
        return None
    try:
        return _rehearsed(fight, draft, table)
    except OverpenError as error:
        return Prompt(draft.rolling, None, error.message)


def _rehearsed(fight: Fight, draft: Draft, table: str) -> Prompt:
    def attempt(request: Request) -> None:
        move = declare(fight, find_action(request.action), request.roles, request.input, LIBRARY)
        entries.move_made(fight, move, request.rolls or {}, request.seed, request.ask)

    return follow_request(draft.rolling, draft.request(table), attempt)


def _passing(fight: Fight, view: View, game: str, sent: Sent) -> Passing | None:
    """Dice for the turn are withdrawn if the table moves on, since someone else may have passed it."""
    if sent.number("since") not in (None, view.revision):
        return None
    return Passing(game, _turn_rehearsed(fight, game, Rolling.of(sent)))


def _turn_rehearsed(fight: Fight, game: str | None, rolling: Rolling) -> Prompt:
    return follow(rolling, lambda rolling: entries.turn_passed(fight, game, **rolling.dice))


@ROUTES.get("/table/revision")
def revision(call: Call) -> int:
    """Pages ask for this each second, which outlasts sleeping phones and restarts as no open stream would."""
    return table_in(call.sent).revision()


@ROUTES.get("/table/odds", Work.LIVE)
def odds(call: Call) -> Reply:
    sent = call.sent
    return html(odds_html(sent.needed("action"), sent, Draft.of(sent).request(sent.needed("table"))))


@ROUTES.get("/table/advice", Work.LIVE)
def advice(call: Call) -> Reply:
    sent = call.sent
    fight = table_in(sent).fight()
    if (best := next(iter(advise(fight, sent.needed("shooter"))), None)) is None:
        return html(render("parts/advised.html", advice=None))
    action = best.move.action
    draft = Draft.to_play(action.name, best.move.roles, best.move.given)
    # The reason for a move that rolls no dice says all that is given to it.
    given = move_form(fight, action, draft).given.values() if action.rolls else ()
    return html(render("parts/advised.html", advice=best, draft=draft, given=given))


@ROUTES.post("/table/play")
def play_move(call: Call) -> Reply:
    sent = call.sent
    table, draft, revision = table_in(sent), Draft.of(sent), sent.number("revision")
    game, fight = find_action(sent.needed("action")).game, table.fight(revision)
    prompt = _rehearsed(fight, draft, table.name)
    if prompt.needed or prompt.problem:
        # The page follows the same dice again, and so comes to the same question.
        return _page(call, table, replace(draft, rolling=replace(draft.rolling, ask=True)))
    play(request_with(draft.rolling, draft.request(table.name) | {"revision": revision}), LIBRARY)
    is_done = game in fight.turns and draft.piece in _order(fight, game) - _order(table.fight(), game)
    return _page(call, table, Draft() if is_done else draft.played())


def _order(fight: Fight, game: str) -> set[str]:
    return set(find_clock(game).order(fight))


@ROUTES.post("/table/next")
def next_turn(call: Call) -> Reply:
    sent = call.sent
    table, game, rolling = table_in(sent), sent.needed("passing"), Rolling.of(sent)
    prompt = _turn_rehearsed(table.fight(sent.number("revision")), game, rolling)
    if prompt.needed or prompt.problem:
        return _page(call, table, Draft.of(sent), passing=game)
    table.next_turn(game, **rolling.dice, revision=sent.number("revision"))
    return _page(call, table, Draft())


@ROUTES.post("/table/keep")
def keep(call: Call) -> Reply:
    """Move an input from the form to the pieces."""
    sent = call.sent
    table, draft, name = table_in(sent), Draft.of(sent), sent.needed("keep")
    fight = table.fight(sent.number("revision"))
    for each in line_up(fight, table.view(0), draft).keeps:
        for piece, values in each.values.items() if each.input == name else ():
            if piece in fight.pieces:
                table.set(piece, values)
            else:
                table.add_all([NewPiece("scene", piece, values)])
    return _page(call, table, replace(draft, cover=None) if name == "_cover" else draft.without([name]))


@ROUTES.post("/table/undo")
def undo(call: Call) -> str:
    sent = call.sent
    (entry,) = table_in(sent).undo(revision=sent.number("revision")).entries
    return f"Undone: {log.line(entry)}"


@ROUTES.post("/table/redo")
def redo(call: Call) -> str:
    sent = call.sent
    (entry,) = table_in(sent).redo(revision=sent.number("revision")).entries
    return f"Redone: {log.line(entry)}"
