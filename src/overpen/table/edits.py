"""What the game master does by hand. Each edit gives the new scene and the entry to log."""

from collections.abc import Iterable
from typing import Any, get_origin

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.form import Form
from overpen.core.names import quoted
from overpen.core.pieces import Kind, Scene, Values, name_key
from overpen.core.shelf import Shelf
from overpen.core.values import FrozenMap
from overpen.games.tabletop import find_kind
from overpen.table.naming import checked_name
from overpen.table.records import Entry, Move
from overpen.table.scenes import kind_of, plain, values_of

Edit = tuple[Scene, Entry]
FROM = "from"


class NewPiece(Struct, frozen=True, forbid_unknown_fields=True):
    """A piece to add. Its values are inputs of its kind, and perhaps a piece to start `from`."""

    kind: str
    name: str
    values: dict[str, Any] = {}


def add(scene: Scene, pieces: list[NewPiece]) -> Edit:
    if not pieces:
        raise InputError("There are no pieces to add.", "piece")
    added = []
    for piece in pieces:
        kind, name = find_kind(piece.kind), checked_name(piece.name, "piece")
        if name_key(name) in map(name_key, scene.pieces):
            raise InputError(f"There is already a piece {quoted(name)}. Give another name.", "piece")
        values = dict(piece.values)
        pattern = _pattern(kind, values.pop(FROM, None), scene)
        scene = scene.put(name, _made(kind, values, pattern, scene))
        scene = kind.placed(scene, name) if kind.placed else scene
        added.append(f"{name} ({kind.name})")
    return scene, Entry(move=Move.ADD, headline=f"Added {', '.join(added)}.")


def _pattern(kind: Kind[Any], given: object, scene: Scene) -> Struct | None:
    """The piece that a new one starts from: one on the table, one that the user keeps, or one at hand."""
    if isinstance(given, str):
        on_table = name_key(given) in map(name_key, scene.pieces)
        kept = not on_table and scene.shelf.names(kind.name)
        given = scene.shelf.find(kind.name, given) if kept else scene.pieces[scene.called(given, FROM)]
    if given is None or isinstance(given, kind.type):
        return given
    raise InputError(f"{FROM} must name another {kind.name}.", FROM)


def change(scene: Scene, name: str, values: Values, whole: bool) -> Edit:
    name = scene.called(name)
    piece = scene.pieces[name]
    kind = kind_of(piece)
    require_some(values, kind.form.fields)
    changed = _made(kind, values, piece, scene, whole)
    return scene.put(name, changed), Entry(move=Move.SET, headline=f"Set {name} by hand.")


def remove(scene: Scene, name: str) -> Edit:
    name = scene.called(name)
    return scene.without(name), Entry(move=Move.REMOVE, headline=f"Removed {name}.")


def _made(kind: Kind[Any], values: Values, piece: Struct | None, scene: Scene, whole: bool = False) -> Struct:
    for name in values:
        kind.form.field(name)
    if kind.read:
        values = kind.read(values, piece, scene)
    stored = values_of(kind.form, piece) if piece else {}
    given = overlaid(stored, values) if whole else merged(kind.form, stored, values, scene.shelf)
    made: Struct = kind.form.fill(given, scene.shelf)
    return kind.completed(made, scene) if kind.completed else made


def require_some(values: Values, names: Iterable[str]) -> None:
    if not values:
        raise InputError(f"Give a value to set: any of {', '.join(names)}.", "values")


def overlaid(values: Values, changes: Values) -> dict[str, Any]:
    """Values with some replaced. None puts one back to its default."""
    return {name: value for name, value in {**values, **changes}.items() if value is not None}


def merged(form: Form[Any], values: Values, changes: Values, shelf: Shelf) -> dict[str, Any]:
    """As `overlaid`, but a table of values keeps the rows that a change leaves out."""
    deep = {
        name: _deeply(plain(values[name]), plain(form.fields[name].read(raw, None, shelf)))
        for name, raw in changes.items()
        if raw is not None and values.get(name) and get_origin(form.fields[name].kind) is FrozenMap
    }
    return overlaid(values, {**changes, **deep})


def _deeply(old: object, new: object) -> object:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _deeply(old.get(key), value) for key, value in new.items()}
    return new
