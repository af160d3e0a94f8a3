"""The pieces of a table as cards: their tracks, and the seats that each can take."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import asdict

from overpen.core.pieces import Monitor
from overpen.games.battletech.table import MECH
from overpen.games.tabletop import PLAYS, find_play
from overpen.table import Seats, View
from overpen.table.view import PieceView
from overpen.web.views.diagram import Diagram, diagram_of


class Seat(Struct, frozen=True):
    """A seat that a piece could take. It `suits` if some action has it there beside those already seated."""

    name: str
    taken: bool
    suits: bool


class Track(Struct, frozen=True):
    """A monitor as it is drawn. Adding `step` to the piece's `field`, if it has one, adds 1 to the count."""

    label: str
    count: int
    size: int
    counts_down: bool
    field: str | None
    step: int


class Dealt(Struct, frozen=True):
    """A piece as its card shows it."""

    piece: PieceView
    tracks: tuple[Track, ...]
    seats: tuple[Seat, ...]
    acts_now: bool
    diagram: Diagram | None


def deal(view: View, seats: Seats) -> list[Dealt]:
    """Those who can shoot come first."""
    kinds = {piece.name: piece.kind for piece in view.pieces}
    seated = {seat: name for seat, name in asdict(seats).items() if name}
    acting = {turn.order[0] for turn in view.turns if turn.order}
    takers = [play.takers for name in PLAYS if (play := find_play(name))]

    def seats_for(piece: PieceView) -> Iterator[Seat]:
        others = {seat: kinds[name] for seat, name in seated.items() if name != piece.name}
        for seat in Seats.__struct_fields__:
            if _fit({seat: piece.kind}, takers):
                yield Seat(seat, seated.get(seat) == piece.name, _fit(others | {seat: piece.kind}, takers))

    dealt = [
        Dealt(
            piece=piece,
            tracks=tuple(map(_track, piece.card.monitors)),
            seats=tuple(seats_for(piece)),
            acts_now=piece.name in acting,
            diagram=diagram_of(piece.values) if piece.kind == MECH.name else None,
        )
        for piece in view.pieces
    ]
    return sorted(dealt, key=lambda card: not _fit({"shooter": card.piece.kind}, takers))


def _track(monitor: Monitor) -> Track:
    count = monitor.size - monitor.filled if monitor.counts_down else monitor.filled
    step = 1 if monitor.counts_down == monitor.field_holds_left else -1
    return Track(monitor.label, count, monitor.size, monitor.counts_down, monitor.field, step)


def _fit(kinds: dict[str, str], takers: list[dict[str, tuple[str, ...]]]) -> bool:
    return any(all(kind in each[seat] for seat, kind in kinds.items()) for each in takers)
