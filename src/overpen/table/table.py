"""A kept fight."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.form import Values
from overpen.core.pieces import free_name
from overpen.core.shelf import Shelf
from overpen.fight import Fight, Roles, declare
from overpen.fight.edits import NewPiece, with_group_rules
from overpen.fight.roles import play_of
from overpen.library import Library
from overpen.table import entries, house_rules, wording
from overpen.table.database import database_path, transaction
from overpen.table.entries import Played, Told
from overpen.table.ledger import Ledger, Summary, summaries
from overpen.table.ready_made import find_fight
from overpen.table.records import Entry, EntryKind, Logged, State, differences
from overpen.table.stored import fight_of, piece_record, read_piece, state_after
from overpen.table.view import PieceView, View, piece_view, view_of

Out = TypeVar("Out", bound=Struct)


def tables() -> list[Summary]:
    """Every table that is kept."""
    with transaction(database_path(), write=False) as connection:
        return summaries(connection)


class Table:
    """A handle on a table. It holds nothing open, and each call is one transaction.

    Every write takes the `revision` that it was made against, and raises StaleRevision if the table has
    moved on. With none, it acts on the table as it is then.
    """

    def __init__(self, name: str | None = None, shelf: Shelf | None = None) -> None:
        """Open the table with this name, or the current one."""
        self._path = database_path()
        self._shelf = shelf or Library(code=True)
        with transaction(self._path, write=False) as connection:
            self.name = Ledger(connection, name).name

    def __repr__(self) -> str:
        return f"Table({self.name!r})"

    @classmethod
    def create(cls, name: str, shelf: Shelf | None = None) -> Self:
        with transaction(database_path(), write=True) as connection:
            Ledger.create(connection, name)
        return cls(name, shelf)

    @classmethod
    def start(cls, fight: str, name: str | None = None, shelf: Shelf | None = None) -> Self:
        """A new table with a ready-made fight on it. With no name, it takes the first that is free."""
        ready = find_fight(fight)
        with transaction(database_path(), write=True) as connection:
            taken = [summary.name for summary in summaries(connection)]
            ledger = Ledger.create(connection, free_name(ready.name, taken) if name is None else name)
            library = shelf or Library()
            _write(ledger, library, lambda empty: entries.added(empty, ready.pieces, library))
        return cls(ledger.name, shelf)

    @classmethod
    def from_export(cls, data: bytes | str, name: str | None = None, shelf: Shelf | None = None) -> Self:
        """A new table from what `export` gave, under the name that it had or another."""
        from overpen.table import exports

        export = exports.read(data)
        with transaction(database_path(), write=True) as connection:
            ledger = Ledger.create(connection, export.name if name is None else name)
            ledger.restore(export.state(), [*export.log, *export.undone], len(export.log), export.revision)
        return cls(ledger.name, shelf)

    @contextmanager
    def _ledger(self, *, write: bool = False, revision: int | None = None) -> Iterator[Ledger]:
        with transaction(self._path, write=write) as connection:
            ledger = Ledger(connection, self.name)
            ledger.expect(revision)
            yield ledger

    def _edit(self, revision: int | None, edit: Callable[[Fight], Told]) -> Logged:
        with self._ledger(write=True, revision=revision) as ledger:
            entry = _write(ledger, self._shelf, edit)
        return Logged(ledger.revision, (entry,))

    def fight(self, revision: int | None = None) -> Fight:
        """The fight as it stands, in memory. Nothing that is done with it changes the table."""
        with self._ledger(revision=revision) as ledger:
            state = ledger.state()
        return fight_of(state, self._shelf)

    def revision(self) -> int:
        """A number that rises with every write, undo and redo. It is cheap to poll."""
        with self._ledger() as ledger:
            return ledger.revision

    def view(self, last: int | None = 10) -> View:
        """The table now, with its `last` few entries, or with all of them for None."""
        with self._ledger() as ledger:
            return view_of(ledger, self._shelf, _page(ledger, last, None))

    def piece(self, name: str) -> PieceView:
        fight = self.fight()
        return piece_view(fight, fight.called(name))

    def log(self, last: int | None = None, before: int | None = None) -> list[Entry]:
        """The `last` entries with numbers under `before`, oldest first."""
        with self._ledger() as ledger:
            return _page(ledger, last, before)

    def to_redo(self) -> Entry | None:
        """The entry that was undone last, if it can still be redone."""
        with self._ledger() as ledger:
            return next(iter(ledger.entries(ledger.head + 1, min(ledger.head + 1, ledger.last()))), None)

    def markdown(self, last: int | None = None) -> str:
        return wording.markdown(self.name, self.log(last))

    def export(self) -> str:
        from overpen.table import exports

        with self._ledger() as ledger:
            return exports.write(ledger)

    def use(self) -> None:
        """Make this the current table."""
        with self._ledger(write=True) as ledger:
            ledger.use()

    def delete(self, *, revision: int | None = None) -> None:
        """Delete the table and its log. This alone cannot be undone."""
        with self._ledger(write=True, revision=revision) as ledger:
            ledger.delete()

    def add(
        self,
        kind: str,
        name: str,
        values: Values | None = None,
        *,
        count: int | None = None,
        revision: int | None = None,
    ) -> Logged:
        """Add a piece; or a `count` of them, with numbers after the name."""
        return self.add_all([NewPiece(kind, name, dict(values or {}), count)], revision=revision)

    def add_all(self, pieces: Iterable[NewPiece], *, revision: int | None = None) -> Logged:
        """Add several pieces as one entry: all of them, or none."""
        return self._edit(revision, lambda fight: entries.added(fight, pieces, self._shelf))

    def set(
        self, piece: str, values: Values, *, whole: bool | Container[str] = False, revision: int | None = None
    ) -> Logged:
        """Set values of a piece by hand. None puts one back to its default.

        A table of values, such as skills, keeps the rows that are left out, unless it is given `whole`.
        """
        names = whole if not isinstance(whole, bool) else values if whole else ()
        return self._edit(
            revision, lambda fight: entries.set_by_hand(fight, piece, values, self._shelf, names)
        )

    def remove(self, piece: str, *, revision: int | None = None) -> Logged:
        return self._edit(revision, lambda fight: entries.removed(fight, piece))

    def keep_rules(self, game: str, values: Values, *, revision: int | None = None) -> Logged:
        """Play a game by these `rules` and switches from now on. None puts one back to its default."""
        return self._keep_rules({game: values}, revision, always=True)

    def keep_all_rules(self, games: Mapping[str, Values], *, revision: int | None = None) -> Logged:
        """As `keep_rules`, for several games in one entry; or in none, if nothing would change."""
        return self._keep_rules(games, revision, always=False)

    def _keep_rules(self, games: Mapping[str, Values], revision: int | None, *, always: bool) -> Logged:
        with self._ledger(write=True, revision=revision) as ledger:
            state = ledger.state()
            kept, changed = state["rules"], []
            for game, values in games.items():
                before, kept = kept, house_rules.keep(kept, game, values, self._shelf)
                changed += [game] if always or kept != before else []
            headline = " ".join(line for game in changed for line in house_rules.sentences(kept, game))
            entry = Entry(move=EntryKind.RULES, headline=headline)
            fight = fight_of(state, self._shelf)
            after = with_group_rules(fight, house_rules.group_rules(kept, self._shelf))
            remade = state_after(state | {"rules": kept}, fight, after)
            logged = [log_entry(ledger, entry, state, remade)] if changed else []
        return Logged(ledger.revision, tuple(logged))

    def next_turn(
        self,
        game: str | None = None,
        *,
        rolls: Values | None = None,
        seed: int | None = None,
        ask: bool = False,
        revision: int | None = None,
    ) -> Logged:
        """Pass the turn on. `rolls` go by piece; with `ask`, a missing one raises RollNeeded."""
        return self._edit(revision, lambda fight: entries.turn_passed(fight, game, rolls or {}, seed, ask))

    def set_turn(self, values: Values, game: str | None = None, *, revision: int | None = None) -> Logged:
        return self._edit(revision, lambda fight: entries.turn_set(fight, game, values))

    def undo(self, steps: int = 1, *, revision: int | None = None) -> Logged:
        with self._ledger(write=True, revision=revision) as ledger:
            undone = ledger.undo(steps)
        return Logged(ledger.revision, tuple(undone))

    def redo(self, steps: int = 1, *, revision: int | None = None) -> Logged:
        with self._ledger(write=True, revision=revision) as ledger:
            redone = ledger.redo(steps)
        return Logged(ledger.revision, tuple(redone))

    def play(
        self,
        action: Action[Any, Out],
        roles: Roles,
        given: Values,
        *,
        rolls: Values | None = None,
        seed: int | None = None,
        ask: bool = False,
        revision: int | None = None,
    ) -> Played[Out]:
        """Make a move and keep its result, or take a look. RollNeeded leaves the table as it was."""
        is_a_move = play_of(action).settle is not None
        with self._ledger(write=is_a_move, revision=revision) as ledger:
            state = ledger.state()
            fight = fight_of(state, self._shelf)
            move = declare(fight, action, roles, given, self._shelf)
            answer, (after, entry) = entries.move_made(fight, move, rolls or {}, seed, ask)
            if is_a_move:
                entry = log_entry(ledger, entry, state, state_after(state, fight, after))
        return entries.played(answer, entry, ledger.name, ledger.revision)


def _write(ledger: Ledger, shelf: Shelf, edit: Callable[[Fight], Told]) -> Entry:
    state = ledger.state()
    fight = fight_of(state, shelf)
    after, entry = edit(fight)
    return log_entry(ledger, entry, state, state_after(state, fight, after))


def log_entry(ledger: Ledger, entry: Entry, before: State, after: State) -> Entry:
    # A piece from an older release lacks the newer values. To spell out their defaults is no change.
    older = {
        name: piece_record(read_piece(record)) | record
        for name, record in before["pieces"].items()
        if after["pieces"].get(name, {}).keys() - record.keys()
    }
    before = before | {"pieces": before["pieces"] | older}
    return ledger.append(replace(entry, changes=tuple(differences(before, after))))


def _page(ledger: Ledger, last: int | None, before: int | None) -> list[Entry]:
    end = ledger.head if before is None else max(min(before - 1, ledger.head), 0)
    return ledger.entries(1 if last is None else max(end - max(last, 0) + 1, 1), end)
