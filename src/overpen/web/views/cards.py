"""The pieces of a table as cards: their tracks, and the roles that each can take."""

from collections.abc import Iterator

from msgspec import Struct

from overpen.core.fight import ROLES, Roles
from overpen.core.pieces import Monitor
from overpen.fight.roles import kinds_for, plays
from overpen.table import View
from overpen.table.view import PieceView
from overpen.web.views.diagram import Diagram, diagram_of


class Role(Struct, frozen=True):
    """A role that a piece could take. It `suits` if some action has it there beside the others named."""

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
    roles: tuple[Role, ...]
    acts_now: bool
    diagram: Diagram | None


def deal(view: View, roles: Roles) -> list[Dealt]:
    """Those who can shoot come first."""
    kinds = {piece.name: piece.kind for piece in view.pieces}
    acting = {turn.order[0] for turn in view.turns if turn.order}
    offered = [play for _, play in plays()]

    def fits(kinds: dict[str, str]) -> bool:
        return any(all(kind in kinds_for(play, role) for role, kind in kinds.items()) for play in offered)

    def roles_for(piece: PieceView) -> Iterator[Role]:
        others = {role: kinds[name] for role, name in roles.taken if name != piece.name and name in kinds}
        for role in ROLES:
            if fits({role: piece.kind}):
                yield Role(role, (role, piece.name) in roles.taken, fits(others | {role: piece.kind}))

    dealt = [
        Dealt(
            piece=piece,
            tracks=tuple(map(_track, piece.card.monitors)),
            roles=tuple(roles_for(piece)),
            acts_now=piece.name in acting,
            diagram=diagram_of(piece.values) if piece.kind == "mech" else None,
        )
        for piece in view.pieces
    ]
    shooters = {kind for play in offered for kind in play.actors[:1]}
    return sorted(dealt, key=lambda card: card.piece.kind not in shooters)


def _track(monitor: Monitor) -> Track:
    step = 1 if monitor.counts_down == monitor.field_holds_left else -1
    return Track(monitor.label, monitor.count, monitor.size, monitor.counts_down, monitor.field, step)
