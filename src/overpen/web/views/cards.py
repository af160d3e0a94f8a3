"""The pieces of a table as cards: their tracks, and the seats that each can take."""

from msgspec import Struct
from msgspec.structs import asdict

from overpen.games.battletech.pieces import MECH
from overpen.games.tabletop import PLAYS, find_play
from overpen.table import Seats, View
from overpen.table.view import PieceView
from overpen.web.views.diagram import Diagram, diagram_of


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
