"""What happens in a fight, told as an entry for its log."""

import re
from collections.abc import Container, Iterable
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.answer import Answer, answered, dice_for, faces_by_name
from overpen.core.dice.rolled import LEAST_SEED, MOST_SEED, Typed, new_seed, read_rolls
from overpen.core.errors import InputError
from overpen.core.fight import Clock, Fight
from overpen.core.form import Values
from overpen.core.names import quoted, unknown
from overpen.core.pieces import name_key, name_order
from overpen.core.shelf import Shelf
from overpen.core.values import to_json
from overpen.fight import Move, apply, edits, next_turn
from overpen.fight.edits import NewPiece
from overpen.fight.roles import play_of
from overpen.fight.turns import RolledTurnDice, clock_for, why_over
from overpen.table.records import Change, Entry, EntryKind, as_record
from overpen.table.wording import changes_by_piece

Out = TypeVar("Out", bound=Struct)
Told = tuple[Fight, Entry]
"""The fight afterwards, and the entry to log."""


class Played(Answer[Out], Generic[Out], frozen=True, kw_only=True):
    """An answer at a table, with what it changed there."""

    table: str
    revision: int
    changes: tuple[Change, ...]

    def to_json(self) -> dict[str, Any]:
        kept = {"table": self.table, "revision": self.revision, "changes": to_json(self.changes)}
        return super().to_json() | kept


def added(fight: Fight, pieces: Iterable[NewPiece], shelf: Shelf) -> Told:
    after, warnings = edits.add(fight, pieces, shelf)
    if not (names := sorted(after.pieces.keys() - fight.pieces.keys(), key=name_order)):
        raise InputError("There are no pieces to add.", "piece")
    listed = ", ".join(f"{name} ({after.pieces[name].kind})" for name in names)
    return after, Entry(move=EntryKind.ADD, headline=f"Added {listed}.", warnings=tuple(warnings))


def set_by_hand(fight: Fight, name: str, values: Values, shelf: Shelf, whole: Container[str]) -> Told:
    after, warnings = edits.change(fight, name, values, shelf, whole=whole)
    headline = f"Set {fight.called(name)} by hand." + " Nothing changed." * (after == fight)
    return after, Entry(move=EntryKind.SET, headline=headline, warnings=tuple(warnings))


def removed(fight: Fight, name: str) -> Told:
    name = fight.called(name)
    return fight.without(name), Entry(move=EntryKind.REMOVE, headline=f"Removed {name}.")


def turn_set(fight: Fight, game: str | None, values: Values) -> Told:
    clock = clock_for(fight, game)
    after = edits.change_turn(fight, clock, values)
    return after, Entry(move=EntryKind.SET, headline=f"Set the turn by hand. {clock.describe(after)}")


def turn_passed(fight: Fight, game: str | None, rolls: Values, seed: int | None, ask: bool) -> Told:
    """Typed rolls go by the name of the piece or team that makes them."""
    clock = clock_for(fight, game)
    typed: Typed = {}
    for given, faces in rolls.items():
        name = _roll_called(fight, clock, given)
        typed.setdefault(name, []).extend(read_rolls({name: faces}, [name])[name])
    seed = new_seed() if seed is None else seed
    if not LEAST_SEED <= seed <= MOST_SEED:
        raise InputError(f"seed must fit in 64 bits, and {quoted(seed)} does not.", "seed")
    dice = RolledTurnDice(seed, typed, ask)
    after = next_turn(fight, dice, game)
    for name in dice.unused():
        dice.warn("Typed dice for {} were not needed.", name)
    if over := why_over(after):
        dice.warn("{}", over)
    return after, Entry(
        move=EntryKind.TURN,
        headline=clock.describe(after),
        seed=seed if dice.rolls else None,
        rolls=faces_by_name(dice.rolls) or None,
        steps=tuple(dice.steps),
        warnings=tuple(dice.warnings),
    )


def _roll_called(fight: Fight, clock: Clock[Any], typed: str) -> str:
    """`Ember`, for whatever that piece rolls next; or one kind of roll, as in `Ember shutdown`."""
    if not clock.rolls:
        return fight.called(typed, "rolls")
    names = (*(piece.team for piece in fight.pieces.values() if piece.team), *fight.pieces)
    roller, _, roll = typed.rpartition(" ")
    if typed in names or (roller in names and roll in clock.rolls):
        return typed  # Team wolf may have a 'Mech called Wolf, which only the spelling tells from it.
    known = {name_key(name): name for name in names}
    if name_key(typed) in known:
        return known[name_key(typed)]
    parts = re.fullmatch(r"(.+)[ .](\w+)", name_key(typed))
    if not parts or not (who := known.get(parts[1].rstrip())):
        raise unknown("piece or team", typed, known.values(), "rolls")
    # A step of the group's own may make rolls that the turn knows nothing of.
    kept = fight.group_rules.get(clock.game)
    if parts[2] not in clock.rolls and not (kept and kept.rule_set.step_file):
        raise unknown("roll", parts[2], clock.rolls, "rolls")
    return f"{who} {parts[2]}"


def move_made(
    fight: Fight, move: Move[Any, Out], rolls: Values, seed: int | None, ask: bool
) -> tuple[Answer[Out], Told]:
    dice, seed = dice_for(move.action, move.inputs, rolls, seed, ask)
    after, result = apply(fight, move, dice)
    if (over := why_over(after)) and over != why_over(fight):
        dice.warn("{}", over)
    named = move.action.form.changed(move.inputs, play_of(move.action).for_report(move.roles, move.inputs))
    answer = answered(move.action, move.echo, named, dice, seed, result)
    shape, roles = as_record(answer.to_json()), move.roles
    entry = Entry(
        move=EntryKind.ACTION,
        headline=answer.report.headline,
        action=answer.action,
        shooter=roles.actor,
        target=roles.target,
        targets=roles.targets if roles.targets[1:] else (),
        cover=roles.cover,
        input=shape["input"],
        given=tuple(move.given),
        seed=answer.seed,
        rolls=shape["rolls"],
        result=shape["result"],
        steps=answer.steps,
        warnings=answer.warnings,
    )
    return answer, (after, entry)


def played(answer: Answer[Out], entry: Entry, table: str, revision: int) -> Played[Out]:
    kept = ((f"Kept for {piece}", words) for piece, words in changes_by_piece(entry).items())
    report = replace(answer.report, facts=(*answer.report.facts, *kept))
    told: dict[str, Any] = asdict(answer) | {"report": report}
    return Played(**told, table=table, revision=revision, changes=entry.changes)
