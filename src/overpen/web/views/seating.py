"""The shot that is being lined up at a table: who is in each seat, and the form for what they can do."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.games import find_action
from overpen.games.battletech.pieces import MECH
from overpen.games.tabletop import PLAYS, find_play
from overpen.table import Seats, Table, View
from overpen.table.view import PieceView
from overpen.web.views.controls import Layout, lay_out
from overpen.web.views.diagram import Diagram, diagram_of
from overpen.web.views.outcome import SHELF
from overpen.web.views.sent import Sent


class Shot(Struct, frozen=True):
    action: Action[Any, Any]
    choices: list[str]
    layout: Layout


class Seat(Struct, frozen=True):
    """A seat that a piece could take. It `suits` if some action has it there beside those already seated."""

    name: str
    taken: bool
    suits: bool


class Dealt(Struct, frozen=True):
    """A piece as its card shows it."""

    piece: PieceView
    seats: tuple[Seat, ...]
    acts_now: bool
    diagram: Diagram | None


def deal(view: View, seats: Seats) -> list[Dealt]:
    """Those who can shoot come first."""
    kinds = {piece.name: piece.kind for piece in view.pieces}
    seated = {seat: name for seat, name in asdict(seats).items() if name}
    acting = {turn.order[0] for turn in view.turns if turn.order}
    takers = [play.takers for name in PLAYS if (play := find_play(name))]

    def seat_for(piece: PieceView, seat: str) -> Seat:
        others = {other: kinds[name] for other, name in seated.items() if name != piece.name}
        return Seat(seat, seated.get(seat) == piece.name, _fit(others | {seat: piece.kind}, takers))

    dealt = [
        Dealt(
            piece,
            tuple(
                seat_for(piece, seat) for seat in Seats.__struct_fields__ if _fit({seat: piece.kind}, takers)
            ),
            piece.name in acting,
            diagram_of(piece.values) if piece.kind == MECH.name else None,
        )
        for piece in view.pieces
    ]
    return sorted(dealt, key=lambda card: not _fit({"shooter": card.piece.kind}, takers))


def _fit(kinds: dict[str, str], takers: list[dict[str, tuple[str, ...]]]) -> bool:
    return any(all(kind in each[seat] for seat, kind in kinds.items()) for each in takers)


def seats_in(sent: Sent, view: View) -> Seats:
    """A piece that has left the table has left its seat."""
    names = {piece.name for piece in view.pieces}
    return Seats(**{seat: sent.text(seat) for seat in Seats.__struct_fields__ if sent.text(seat) in names})


def at_table(sent: Sent) -> dict[str, object]:
    """The keys that put a request at a table."""
    return {"table": sent.needed("table"), **{seat: sent.text(seat) for seat in Seats.__struct_fields__}}


def line_up(table: Table, seats: Seats, sent: Sent) -> Shot | None:
    """None while nobody is seated, or no action suits those who are."""
    choices = table.actions(seats) if any(asdict(seats).values()) else []
    if not choices:
        return None
    wanted = sent.text("action") or ""
    action = find_action(wanted if wanted in choices else choices[0])
    typed = sent.inputs if action.name == wanted else {}
    # One input, such as the weapon, can change what the pieces supply for others.
    following = {
        name: value for name, value in _drawn(table, action, typed, seats).items() if name not in typed
    }
    supplied = _drawn(table, action, {}, seats) | following
    return Shot(action, choices, lay_out(action.form, typed, SHELF, supplied))


def _drawn(table: Table, action: Action[Any, Any], typed: dict[str, str], seats: Seats) -> dict[str, object]:
    """The form is drawn whatever is wrong with it. Its odds then give the error."""
    try:
        return table.draw(action, typed, seats)
    except InputError:
        return {}
