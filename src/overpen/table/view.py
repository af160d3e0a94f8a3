"""A table as people see it."""

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.fight import Fight
from overpen.core.pieces import Card, name_order
from overpen.core.shelf import Shelf
from overpen.core.values import from_json
from overpen.fight.turns import clocks_running
from overpen.games import KINDS, find_kind
from overpen.table import house_rules
from overpen.table.ledger import Ledger
from overpen.table.records import Entry, HouseRules, Record, as_record
from overpen.table.stored import KIND, fight_of, piece_record, turn_record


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
    notes: tuple[str, ...]
    """What the table plays by, in words, and what stands in the way of that."""
    entries: int
    undone: int
    log: tuple[Entry, ...]

    def to_json(self) -> Record:
        """The table as `table show --json` gives it."""
        pieces = {piece.name: {KIND: piece.kind, **piece.values} for piece in self.pieces}
        turns = {turn.game: {"text": turn.text, "order": turn.order, **turn.values} for turn in self.turns}
        return as_record(self) | as_record({"pieces": pieces, "turns": turns})


def piece_view(fight: Fight, name: str) -> PieceView:
    piece = fight.pieces[name]
    values, card = piece_record(piece), find_kind(piece.kind).card(piece, fight)
    place = tuple(fact for fact in (("Team", piece.team), ("At", piece.at)) if fact[1] is not None)
    return PieceView(name, values.pop(KIND), values, replace(card, facts=(*place, *card.facts)))


def view_of(ledger: Ledger, shelf: Shelf, log: list[Entry]) -> View:
    state = ledger.state()
    fight = fight_of(state, shelf)
    pieces = [piece_view(fight, name) for name in fight.pieces]
    turns = [
        TurnView(
            clock.game, clock.describe(fight), clock.order(fight), turn_record(clock.game, fight.turn(clock))
        )
        for clock in clocks_running(fight)
    ]
    faults = dict.fromkeys(kept.fault for kept in fight.group_rules.values() if kept.fault)
    return View(
        name=ledger.name,
        revision=ledger.revision,
        pieces=tuple(
            sorted(pieces, key=lambda piece: (list(KINDS).index(piece.kind), name_order(piece.name)))
        ),
        turns=tuple(turns),
        rules={game: from_json(record, HouseRules) for game, record in state["rules"].items()},
        notes=(*house_rules.sentences(state["rules"]), *faults),
        entries=ledger.head,
        undone=ledger.last() - ledger.head,
        log=tuple(log),
    )
