"""What the game master does by hand. Each edit gives the new fight, and any warnings."""

from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import count, islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.fields import signed
from overpen.core.fight import Clock, Fight, GroupRules, Kind
from overpen.core.form import Values
from overpen.core.names import quoted
from overpen.core.pieces import Piece, checked_name, name_key
from overpen.core.report import shown
from overpen.core.shelf import NO_SHELF, Shelf
from overpen.core.values import FrozenMap
from overpen.games import find_kind

Edit = tuple[Fight, list[str]]
FROM = "from"


class NewPiece(Struct, frozen=True, forbid_unknown_fields=True):
    """A piece to add, or a `count` of them. Its values may name a piece to start `from`."""

    kind: str
    name: str
    values: dict[str, Any] = {}
    count: int | None = None


def add(fight: Fight, pieces: Iterable[NewPiece], shelf: Shelf = NO_SHELF) -> Edit:
    warnings: list[str] = []
    for new in pieces:
        kind, names, values = find_kind(new.kind), _names(new, fight), dict(new.values)
        pattern = _pattern(kind, values.pop(FROM, None), fight, shelf)
        piece, doubts = _made(kind, values, pattern, fight, shelf)
        warnings += doubts
        for name in names:
            fight, notes = kind.placed(fight.put(name, piece), name)
            warnings += notes
    return fight, warnings


def table_is_full() -> InputError:
    return InputError(f"A table holds at most {limits.PIECES:,} pieces. Remove one first.", "piece")


def _names(new: NewPiece, fight: Fight) -> list[str]:
    """Several pieces are numbered, with the lowest numbers that are free."""
    name, taken = checked_name(new.name, "piece"), set(map(name_key, fight.pieces))
    if new.count is not None and new.count < 1:
        raise InputError(f"count must be 1 or more, not {new.count}.", "count")
    if len(fight.pieces) + (new.count or 1) > limits.PIECES:
        raise table_is_full()
    if new.count:
        numbered = (checked_name(f"{name} {number}", "piece") for number in count(1))
        return list(islice((each for each in numbered if name_key(each) not in taken), new.count))
    if name_key(name) in taken:
        raise InputError(f"There is already a piece {quoted(name)}. Give another name.", "piece")
    return [name]


def _pattern(kind: Kind[Any], given: object, fight: Fight, shelf: Shelf) -> Piece | None:
    """The piece that a new one starts from: one in the fight, one that the user keeps, or one at hand."""
    if isinstance(given, str):
        if name_key(given) not in map(name_key, fight.pieces) and shelf.names(kind.name):
            given = shelf.find(kind.name, given)
        elif isinstance(given := fight.pieces[fight.called(given, FROM)], kind.type):
            given = kind.fresh(given)
    if given is None or (isinstance(given, Piece) and given.kind == kind.name):
        return given
    raise InputError(f"{FROM} must name another {kind.name}.", FROM)


def change(
    fight: Fight, name: str, values: Values, shelf: Shelf = NO_SHELF, *, whole: Container[str] = ()
) -> Edit:
    """Change only what is named. A table of values that is given `whole` loses the rows that are left out."""
    name = fight.called(name)
    kind = find_kind(fight.pieces[name].kind)
    require_some(values, kind.form.fields)
    piece, warnings = _made(kind, values, fight.pieces[name], fight, shelf, whole)
    return fight.put(name, piece), [*_of_plus_signs(kind, values, fight.pieces[name]), *warnings]


def with_group_rules(fight: Fight, rules: Mapping[str, GroupRules]) -> Fight:
    """What a piece took from the rule tables, such as a material's rating, follows the rules."""
    after = replace(fight, group_rules=FrozenMap(rules))
    pieces = {name: find_kind(piece.kind).remade(piece, fight, after) for name, piece in fight.pieces.items()}
    return replace(after, pieces=FrozenMap(pieces))


def _of_plus_signs(kind: Kind[Any], typed: Values, before: Piece) -> Iterator[str]:
    """`+2` adds to a tally such as boxes, and someone may well expect it to add to a rating too."""
    for name, raw in typed.items():
        number, was = signed(raw) or 0, kind.form.get(before, name)
        if number > 0 and was and isinstance(was, int | float) and not kind.form.field(name).about.tally:
            yield f"+{number} sets {name} to {number}. To add it, give {shown(was + number)}."


def _made(
    kind: Kind[Any],
    typed: Values,
    piece: Piece | None,
    fight: Fight,
    shelf: Shelf,
    whole: Container[str] = (),
) -> tuple[Piece, list[str]]:
    fields = {name: kind.form.field(name) for name in typed}
    before = kind.form.values(piece) if piece else {}
    before |= {name: {} for name in typed if name in whole and isinstance(before.get(name), dict)}
    values = kind.form.read(kind.read(typed, piece, fight, shelf), shelf, over=before)
    made = kind.completed(kind.form.build(values), fight)
    warnings = [
        f"{name} is {shown(kept)}, and not {shown(values[name])}, to agree with the piece's other values."
        for name, field in fields.items()
        if field.kind in (int, bool) and (kept := kind.form.get(made, name)) != values.get(name, kept)
    ]
    return replace(made, team=_team(made.team, fight, piece)), [*warnings, *kind.warns(made, typed)]


def _team(typed: str | None, fight: Fight, edited: Piece | None) -> str | None:
    """A team keeps the spelling that its other pieces have."""
    if not typed:
        return None
    teams = (piece.team for piece in fight.pieces.values() if piece.team and piece is not edited)
    return next((team for team in teams if name_key(team) == name_key(typed)), checked_name(typed, "team"))


def change_turn(fight: Fight, clock: Clock[Any], typed: Values) -> Fight:
    require_some(typed, clock.form.fields)
    values = clock.form.read(typed, NO_SHELF, over=clock.form.values(fight.turn(clock)))
    for name in values.keys() & typed.keys() & set(clock.names):
        named = values[name]
        is_one = isinstance(named, str)
        values[name] = (
            fight.called(named, name) if is_one else tuple(fight.called(one, name) for one in named)
        )
    return clock.edited(fight, fight.with_turn(clock, clock.form.build(values)))


def require_some(values: Values, names: Iterable[str]) -> None:
    if not values:
        raise InputError(f"Give a value to set: any of {', '.join(names)}.", "values")
