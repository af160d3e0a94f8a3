"""Passing the turn, by whichever game's pieces are on the table."""

from typing import Any

from overpen.core.dice.rolled import new_seed, read_rolls
from overpen.core.errors import InputError
from overpen.core.names import either, quoted
from overpen.core.pieces import Clock, Scene, TurnDice, Values
from overpen.games.tabletop import CLOCKS, find_clock
from overpen.table.edits import Edit, overlaid, require_some
from overpen.table.records import Entry, Move
from overpen.table.scenes import kind_of, values_of


def clocks_running(scene: Scene) -> list[Clock[Any]]:
    games = {kind_of(piece).clock for piece in scene.pieces.values()}
    return [find_clock(game) for game in CLOCKS if game in games]


def _clock(scene: Scene, game: str | None) -> Clock[Any]:
    if game is not None:
        return find_clock(game)
    clocks = clocks_running(scene)
    if not clocks:
        raise InputError("Nothing on this table takes turns.", "game")
    if clocks[1:]:
        games = either(clock.game for clock in clocks)
        raise InputError(f"This table has more than one game. Say whose turn passes: {games}.", "game")
    return clocks[0]


def advance(scene: Scene, game: str | None, rolls: Values, seed: int | None, ask: bool) -> Edit:
    """Move on one step. Typed rolls go by the name of the piece that makes them."""
    clock = _clock(scene, game)
    typed = {scene.called(name, "rolls"): faces for name, faces in rolls.items()}
    seed = new_seed() if seed is None else seed
    if not -(2**63) <= seed < 2**63:
        raise InputError(f"seed must fit in 64 bits, and {quoted(seed)} does not.", "seed")
    dice = TurnDice(seed, read_rolls(typed, list(scene.pieces)), ask)
    after = clock.advance(dice, scene)
    for name in dice.unused():
        dice.warn("Typed dice for {} were not needed.", name)
    return after, Entry(
        move=Move.TURN,
        headline=clock.describe(after),
        seed=seed if dice.rolls else None,
        rolls={roll.name: list(roll.faces) for roll in dice.rolls} or None,
        steps=tuple(dice.steps),
        warnings=tuple(dice.warnings),
    )


def change(scene: Scene, game: str | None, values: Values) -> Edit:
    clock = _clock(scene, game)
    require_some(values, clock.form.fields)
    values = {name: _read(scene, clock, name, raw) for name, raw in values.items()}
    turn = clock.form.fill(overlaid(values_of(clock.form, scene.turn(clock)), values), scene.shelf)
    after = scene.at(clock, turn)
    return after, Entry(move=Move.SET, headline=f"Set the turn by hand. {clock.describe(after)}")


def _read(scene: Scene, clock: Clock[Any], name: str, raw: object) -> object:
    field = clock.form.field(name)
    if raw is None or name not in clock.names:
        return raw
    typed = field.read(raw, None, scene.shelf)
    return (
        [scene.called(one, name) for one in typed] if isinstance(typed, tuple) else scene.called(typed, name)
    )
