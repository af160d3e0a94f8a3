"""The pieces of a table as cards, team by team."""

from itertools import groupby

from msgspec import Struct

from overpen.core.pieces import Monitor
from overpen.fight import Fight
from overpen.fight.roles import plays
from overpen.games.battletech.table.piece import MechPiece
from overpen.games.shadowrun.table.turn import combatants
from overpen.table import View
from overpen.table.view import PieceView
from overpen.web.pages.table.draft import Draft
from overpen.web.pages.table.preview import actors
from overpen.web.pages.table.record_sheet import MechSheet, heat_scale, mech_sheet

# Facts that a card does not list, since it draws each as a part that can be tapped.
_DRAWN = {"Team", "Weapon", "Also", "Heat", "Bins", "Fired", "Critical hits"}


class Track(Struct, frozen=True):
    """A monitor as it is drawn. Adding `step` to the piece's `field`, if it has one, adds 1 to the count."""

    label: str
    count: int
    size: int
    counts_down: bool
    field: str | None
    step: int


class Gun(Struct, frozen=True):
    name: str
    in_hand: bool
    loaded: int | None
    magazine: int | None
    ammo: str | None


class PieceCard(Struct, frozen=True, kw_only=True):
    """A piece as its card shows it."""

    piece: PieceView
    number: int
    facts: list[tuple[str, object]]
    tracks: list[Track]
    guns: list[Gun]
    sheet: MechSheet | None
    acts: bool
    is_due: bool
    is_a_target: bool
    hurt: float
    """How far it is from whole towards down, from 0 to 1."""


class Team(Struct, frozen=True):
    name: str | None
    cards: list[PieceCard]


def teams_of(fight: Fight, view: View, draft: Draft) -> list[Team]:
    """Those with no team come last, and scenery last of them."""
    acting, due = actors(fight), {turn.order[0] for turn in view.turns if turn.order}
    targets = {kind for _, play in plays() for kind in play.targets}

    def card_of(number: int, piece: PieceView) -> PieceCard:
        mech, guns = fight.piece(piece.name, MechPiece), _guns(fight, piece.name)
        monitors = [*piece.card.monitors, *([heat_scale(mech, fight)] if mech else [])]
        harm = (it.filled / it.size for it in piece.card.monitors if it.size and "Pool" not in it.label)
        return PieceCard(
            piece=piece,
            number=number,
            facts=[
                fact for fact in piece.card.facts if fact[0] not in (_DRAWN if mech or guns else {"Team"})
            ],
            tracks=list(map(_track, monitors)),
            guns=guns,
            sheet=mech_sheet(fight, piece, draft) if mech else None,
            acts=piece.name in acting,
            is_due=piece.name in due,
            is_a_target=piece.kind in targets,
            hurt=min(max(harm, default=0), 1),
        )

    def team(card: PieceCard) -> str | None:
        return fight.pieces[card.piece.name].team

    cards = [card_of(number, piece) for number, piece in enumerate(view.pieces, 1)]
    cards.sort(key=lambda it: (team(it) is None, team(it) or "", not it.acts, it.piece.kind == "vehicle"))
    return [Team(name, list(members)) for name, members in groupby(cards, team)]


def _track(monitor: Monitor) -> Track:
    step = 1 if monitor.counts_down == monitor.field_holds_left else -1
    return Track(monitor.label, monitor.count, monitor.size, monitor.counts_down, monitor.field, step)


def _guns(fight: Fight, name: str) -> list[Gun]:
    if (owner := combatants(fight).get(name)) is None:
        return []
    return [
        Gun(gun.name, gun == owner.weapon, owner.loaded.get(gun.name), gun.magazine, owner.ammo.get(gun.name))
        for gun in owner.weapons
    ]
