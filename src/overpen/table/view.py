"""A table as people see it."""

from msgspec import Struct

from overpen.core.pieces import Card, HouseRules, Scene
from overpen.games.tabletop import KINDS
from overpen.table.ledger import Ledger
from overpen.table.records import Entry, Record
from overpen.table.scenes import KIND, kind_of, plain, values_of
from overpen.table.turns import clocks_running


class PieceView(Struct, frozen=True):
    name: str
    kind: str
    values: Record
    card: Card


class TurnView(Struct, frozen=True):
    """Where one game's turn stands. `order` is who is still to act, starting with whoever acts now."""

    game: str
    text: str
    order: tuple[str, ...]
    values: Record


class View(Struct, frozen=True, kw_only=True):
    """One revision of a table. `entries` can be undone and `undone` redone; `log` ends with the latest."""

    name: str
    revision: int
    pieces: tuple[PieceView, ...]
    turns: tuple[TurnView, ...]
    rules: dict[str, HouseRules]
    entries: int
    undone: int
    log: tuple[Entry, ...]

    def to_json(self) -> Record:
        """The table as `table show --json` gives it."""
        pieces = {piece.name: {KIND: piece.kind, **piece.values} for piece in self.pieces}
        turns = {turn.game: {"text": turn.text, "order": turn.order, **turn.values} for turn in self.turns}
        return plain(self) | plain({"pieces": pieces, "turns": turns})


def piece_view(scene: Scene, name: str) -> PieceView:
    piece = scene.pieces[name]
    kind = kind_of(piece)
    return PieceView(name, kind.name, values_of(kind.form, piece), kind.card(piece))


def view_of(ledger: Ledger, scene: Scene, log: list[Entry]) -> View:
    pieces = [piece_view(scene, name) for name in scene.pieces]
    turns = [
        TurnView(
            clock.game, clock.describe(scene), clock.order(scene), values_of(clock.form, scene.turn(clock))
        )
        for clock in clocks_running(scene)
    ]
    return View(
        name=ledger.name,
        revision=ledger.revision,
        pieces=tuple(
            sorted(pieces, key=lambda piece: (list(KINDS).index(piece.kind), piece.name.casefold()))
        ),
        turns=tuple(turns),
        rules=dict(scene.house_rules),
        entries=ledger.head,
        undone=ledger.last() - ledger.head,
        log=tuple(log),
    )
