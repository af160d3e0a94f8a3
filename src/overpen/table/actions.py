"""An action at a table: seating the pieces, drawing inputs from them, and what it leaves behind."""

from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.action import Action
from overpen.core.answer import Answer, resolve
from overpen.core.errors import InputError
from overpen.core.names import either
from overpen.core.pieces import Play, Scene, Values
from overpen.core.values import to_json
from overpen.games.tabletop import KINDS, PLAYS, find_play
from overpen.table import house_rules
from overpen.table.edits import Edit, merged
from overpen.table.records import Change, Entry, Move
from overpen.table.scenes import kind_of
from overpen.table.wording import changes_by_piece

Out = TypeVar("Out", bound=Struct)


class Seats(Struct, frozen=True):
    """The pieces that an action names."""

    shooter: str | None = None
    target: str | None = None
    cover: str | None = None


class Played(Answer[Out], Generic[Out], frozen=True, kw_only=True):
    """An answer that is in a table's log, with what it changed there."""

    table: str
    revision: int
    changes: tuple[Change, ...]

    def to_json(self) -> dict[str, Any]:
        kept = {"table": self.table, "revision": self.revision, "changes": to_json(self.changes)}
        return super().to_json() | kept


def play_for(action: Action[Any, Any]) -> Play:
    """How an action uses pieces. One that does not say keeps on its target whatever it carries."""
    if play := find_play(action.name):
        return play

    def carries(scene: Scene) -> dict[str, str]:
        fields = kind_of(scene.pieces[scene.target]).form.fields if scene.target else {}
        return {carry.input: carry.result for carry in action.carries if carry.input in fields}

    def draw(scene: Scene, _: Values) -> Values:
        return {name: getattr(scene.pieces[scene.target or ""], name) for name in carries(scene)}

    def settle(scene: Scene, _: object, result: Struct) -> Scene:
        return scene.change(
            scene.target, **{name: getattr(result, at) for name, at in carries(scene).items()}
        )

    return Play(draw=draw, settle=settle, shooters=(*KINDS,), targets=(*KINDS,), covers=(*KINDS,))


def seated(scene: Scene, action: Action[Any, Any], seats: Seats) -> Scene:
    """The scene with each named piece in its seat, if it is of a kind that can sit there."""
    names = _found(scene, seats)
    for seat, name in names.items():
        kind, kinds = kind_of(scene.pieces[name]).name, play_for(action).takers[seat]
        if not kinds:
            raise InputError(f"{action.name} takes no {seat}.", seat)
        if kind not in kinds:
            problem = f"{name} is a {kind}, and the {seat} of {action.name} must be a {either(kinds)}."
            others = suited(scene, seats)
            raise InputError(problem + (f" Try {either(others)}." if others else ""), seat)
    return replace(scene, **names)


def _found(scene: Scene, seats: Seats) -> dict[str, str]:
    names: dict[str, str] = {}
    for seat, given in asdict(seats).items():
        if given is not None:
            name = scene.called(given, seat)
            if name in names.values():
                raise InputError(f"{name} is named twice. Give another piece as the {seat}.", seat)
            names[seat] = name
    return names


def suited(scene: Scene, seats: Seats) -> list[str]:
    """The actions that these pieces can take, the likeliest first."""
    kinds = {seat: kind_of(scene.pieces[name]).name for seat, name in _found(scene, seats).items()}
    present = {kind_of(piece).name for piece in scene.pieces.values()}
    plays = {name: play for name in PLAYS if (play := find_play(name))}
    fitting = [
        name for name, play in plays.items() if all(kind in play.takers[seat] for seat, kind in kinds.items())
    ]
    return sorted(fitting, key=lambda name: present.isdisjoint(plays[name].shooters))


def drawn(
    scene: Scene, action: Action[Any, Any], given: Values, varied: Iterable[str] = ()
) -> dict[str, object]:
    """The group's rules, then what the pieces supply, then what is given outright or will be varied."""
    outright = {name: value for name, value in given.items() if value is not None}
    for name in outright:
        action.form.field(name)
    play, usual = play_for(action), house_rules.inputs_for(scene, action)
    read = play.read(scene, outright)
    supplied = {
        name: value
        for name, value in play.draw(scene, {**usual, **dict.fromkeys(varied), **read}).items()
        if name in action.form.fields
    }
    return merged(action.form, usual | supplied, read, scene.shelf)


def resolved(
    scene: Scene, action: Action[Any, Out], given: Values, rolls: Values | None, seed: int | None, ask: bool
) -> tuple[Answer[Out], Edit]:
    """The answer, and the scene that it leaves with the entry to log."""
    play, given = play_for(action), drawn(scene, action, given)
    inputs = action.form.fill(given, scene.shelf)
    scene = play.check(scene, inputs)
    answer = resolve(action, given, scene.shelf, rolls=rolls, seed=seed, ask=ask)
    return answer, (play.settle(scene, inputs, answer.result), _entry(scene, answer))


def _entry(scene: Scene, answer: Answer[Any]) -> Entry:
    shape: Mapping[str, Any] = answer.to_json()
    return Entry(
        move=Move.ACTION,
        headline=answer.report.headline,
        action=answer.action,
        shooter=scene.shooter,
        target=scene.target,
        cover=scene.cover,
        input=shape["input"],
        seed=answer.seed,
        rolls=shape["rolls"],
        result=shape["result"],
        steps=answer.steps,
        warnings=answer.warnings,
    )


def played(answer: Answer[Out], entry: Entry, table: str, revision: int) -> Played[Out]:
    kept = ((f"Kept for {piece}", words) for piece, words in changes_by_piece(entry).items())
    report = replace(answer.report, facts=(*answer.report.facts, *kept))
    told: dict[str, Any] = asdict(answer) | {"report": report, "warnings": entry.warnings}
    return Played(**told, table=table, revision=revision, changes=entry.changes)
