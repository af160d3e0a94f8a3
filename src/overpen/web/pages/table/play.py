"""Showing a table and playing at it. The page is drawn from the table and one draft of a move."""

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.errors import OverpenError
from overpen.fight import Fight, declare
from overpen.fight.turns import why_over
from overpen.games import find_action, find_clock
from overpen.games.battletech.firing.action import FIRE
from overpen.games.battletech.table.piece import MechPiece
from overpen.requests import Request, play
from overpen.table import NewPiece, Table, View, entries, fights, forces, tables
from overpen.table.surroundings import COVER_PIECE
from overpen.tactics import advise
from overpen.web.calls import Call, Reply, page
from overpen.web.forms.dice import DiceSoFar, Made, Prompt, next_roll, next_roll_of_request, request_with
from overpen.web.forms.odds import odds_part, odds_question
from overpen.web.forms.params import Params
from overpen.web.library import LIBRARY
from overpen.web.pages.table import log
from overpen.web.pages.table.amending import draft_to_amend
from overpen.web.pages.table.cards import teams_of
from overpen.web.pages.table.draft import Draft, tap_in
from overpen.web.pages.table.mech_weapons import toggled
from overpen.web.pages.table.move_form import move_form
from overpen.web.pages.table.preview import Preview, due_now, preview_of
from overpen.web.routes import Routes, Work

ROUTES = Routes()

_LOG_PAGE = 20


class Passing(Struct, frozen=True):
    """A turn that is being passed on real dice."""

    game: str
    prompt: Prompt


def table_in(params: Params) -> Table:
    return Table(params.required("table"), LIBRARY)


@ROUTES.get("/table")
def show(call: Call) -> Reply:
    params = call.params_to_draw
    if not params.text("table"):
        return page(call, "tables.html", tables=tables(), fights=fights())
    return _page(call, table_in(params), Draft.of(params), passing=params.text("passing"))


def _page(call: Call, table: Table, draft: Draft, passing: str | None = None) -> Reply:
    params = call.params_to_draw
    view, fight = table.view(params.number("log") or _LOG_PAGE), table.fight()
    if tap := tap_in(params):
        draft, passing = _tapped(draft, tap, fight, view), None
    preview = preview_of(fight, view, draft)
    if params.fault and preview.problem:
        preview = replace(preview, problem=params.fault)
    action, undone = preview.draft.chosen, table.to_redo()
    return page(
        call,
        "table/page.html",
        view=view,
        undone=undone,
        undone_move=draft_to_amend(fight, undone) if call.game_master else None,
        fight=fight,
        preview=preview,
        prompt=_prompt(fight, preview, table.name) if call.game_master else None,
        passing=_passing(fight, view, passing, params) if passing and call.game_master else None,
        question=odds_question(action, params, repeats=False) if action and action.rolls else None,
        teams=teams_of(fight, view, preview.draft),
        by_phases=[turn.game for turn in view.turns if find_clock(turn.game).together],
        due=list(due_now(fight)),
        salvage=forces.salvage_sheets(forces.salvage(fight)),
        log_length=params.number("log"),
        more_log=len(view.log) + _LOG_PAGE,
        log=log,
    )


def _tapped(draft: Draft, tap: Params, fight: Fight, view: View) -> Draft:
    before = preview_of(fight, view, draft).draft if draft.suggested else draft
    after = before.tapped(tap, fight)
    if (slot := tap.text("tick")) and fight.piece(after.piece, MechPiece):
        return toggled(fight, after, slot, afresh=(before.piece, before.action) != (after.piece, FIRE.name))
    return after


def _prompt(fight: Fight, preview: Preview, table: str) -> Prompt | None:
    """While the move is refused, the dice that were entered for it wait."""
    draft = preview.draft
    if not (draft.so_far.ask and draft.chosen):
        return None
    try:
        return _next_roll_of_move(fight, draft, table)
    except OverpenError as error:
        return Prompt(draft.so_far, None, error.message)


def _next_roll_of_move(fight: Fight, draft: Draft, table: str) -> Prompt:
    def attempt(request: Request) -> Made:
        move = declare(fight, find_action(request.action), request.roles, request.input, LIBRARY)
        return entries.move_made(fight, move, request.rolls or {}, request.seed, request.ask)[0].rolls

    return next_roll_of_request(draft.so_far, draft.request(table), attempt)


def _passing(fight: Fight, view: View, game: str, params: Params) -> Passing | None:
    """Dice for the turn are withdrawn if the table moves on, since someone else may have passed it."""
    if params.number("since") not in (None, view.revision):
        return None
    return Passing(game, _next_roll_of_turn(fight, game, DiceSoFar.of(params)))


def _next_roll_of_turn(fight: Fight, game: str | None, so_far: DiceSoFar) -> Prompt:
    def attempt(so_far: DiceSoFar) -> None:
        entries.turn_passed(fight, game, **so_far.for_request)

    return next_roll(so_far, attempt)


@ROUTES.get("/table/revision")
def revision(call: Call) -> int:
    """Pages ask for this each second. Unlike an open stream, that survives a phone's sleep and a restart."""
    return table_in(call.params).revision()


@ROUTES.get("/table/odds", Work.LIVE)
def odds(call: Call) -> Reply:
    params = call.params
    return odds_part(call, params.required("action"), Draft.of(params).request(params.required("table")))


@ROUTES.get("/table/advice", Work.LIVE)
def advice(call: Call) -> Reply:
    params = call.params
    fight = table_in(params).fight()
    if (best := next(iter(advise(fight, params.required("shooter"))), None)) is None:
        return page(call, "table/advice.html", advice=None, over=why_over(fight))
    action = best.move.action
    draft = Draft.to_play(action.name, best.move.roles, best.move.given)
    # The reason for a move that rolls no dice says all that is given to it.
    given = move_form(fight, action, draft).given.values() if action.rolls else ()
    return page(call, "table/advice.html", advice=best, draft=draft, given=given)


@ROUTES.post("/table/play")
def play_move(call: Call) -> Reply:
    params = call.params
    table, draft, revision = table_in(params), Draft.of(params), params.number("revision")
    game, fight = find_action(params.required("action")).game, table.fight(revision)
    prompt = _next_roll_of_move(fight, draft, table.name)
    if prompt.needed or prompt.problem:
        # The page follows the same dice again, and so comes to the same question.
        return _page(call, table, replace(draft, so_far=replace(draft.so_far, ask=True)))
    play(request_with(prompt.so_far, draft.request(table.name) | {"revision": revision}), LIBRARY)
    after = table.fight()
    is_done = game in fight.turns and draft.piece in _order(fight, game) - _order(after, game)
    return _page(call, table, Draft() if is_done else draft.played(after))


def _order(fight: Fight, game: str) -> set[str]:
    return set(find_clock(game).order(fight))


@ROUTES.post("/table/next")
def next_turn(call: Call) -> Reply:
    params = call.params
    table, game, so_far = table_in(params), params.required("passing"), DiceSoFar.of(params)
    prompt = _next_roll_of_turn(table.fight(params.number("revision")), game, so_far)
    if prompt.needed or prompt.problem:
        return _page(call, table, Draft.of(params), passing=game)
    table.next_turn(game, **so_far.for_request, revision=params.number("revision"))
    return _page(call, table, Draft())


@ROUTES.post("/table/keep")
def keep(call: Call) -> Reply:
    """Keep a shot's range, cover or light on the pieces, and take it out of the form."""
    params = call.params
    table, draft, name = table_in(params), Draft.of(params), params.required("keep")
    fight = table.fight(params.number("revision"))
    for each in preview_of(fight, table.view(0), draft).keeps:
        for piece, values in each.values.items() if each.input == name else ():
            if piece in fight.pieces:
                table.set(piece, values)
            else:
                table.add_all([NewPiece("scene", piece, values)])
    return _page(call, table, replace(draft, cover=None) if name == COVER_PIECE else draft.without([name]))


@ROUTES.post("/table/undo")
def undo(call: Call) -> str:
    params = call.params
    (entry,) = table_in(params).undo(revision=params.number("revision")).entries
    return f"Undone: {log.line(entry)}"


@ROUTES.post("/table/redo")
def redo(call: Call) -> str:
    params = call.params
    (entry,) = table_in(params).redo(revision=params.number("revision")).entries
    return f"Redone: {log.line(entry)}"
