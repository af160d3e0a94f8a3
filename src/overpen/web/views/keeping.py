"""What a shot's form offers to leave on the table, so that the next shot need not be told it."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from overpen.core.dice import NO_DICE
from overpen.core.pieces import free_name
from overpen.core.report import shown
from overpen.fight import Fight, Move
from overpen.games.shadowrun.fire import Shot
from overpen.games.shadowrun.table.scene import Scene, position_of
from overpen.games.shadowrun.terms import BANDS
from overpen.games.shadowrun.weapon import load

_KEPT = ("range", "distance", "cover", "in_cover", "visibility")


class Keep(Struct, frozen=True):
    """The `input` goes from the form once the pieces have their `values`. The scene may have to be added."""

    input: str
    words: str
    values: dict[str, dict[str, object]]


def keeps(fight: Fight, move: Move[Any, Any]) -> Iterator[Keep]:
    actor, target = move.roles.actor, move.roles.target
    if actor is None or target is None:
        return
    given = {name: move.action.form.get(move.inputs, name) for name in move.given if name in _KEPT}
    if placed := _distance(move, given):
        name, distance = placed
        away = f"{shown(distance)} {'hexes' if move.action.game == 'bt' else 'm'}"
        yield Keep(name, f"{target} {away} from {actor}", _places(fight, actor, target, distance))
    if hasattr(fight.pieces[target], "position"):
        if "cover" in given:
            yield Keep("cover", f"{target} in {given['cover']}% cover", {target: {"cover": given["cover"]}})
        elif cover := given.get("in_cover"):
            yield Keep("in_cover", f"{target} in {cover} cover", {target: {"cover": cover.value}})
        if (wall := move.roles.cover) and wall != position_of(fight, target).behind:
            yield Keep("_cover", f"{target} behind {wall}", {target: {"behind": wall}})
    if light := given.get("visibility"):
        scene = next(iter(fight.every(Scene)), free_name("scene", fight.pieces))
        yield Keep("visibility", f"{light.label.lower()} for everyone", {scene: {"light": light.value}})


def _distance(move: Move[Any, Any], given: dict[str, Any]) -> tuple[str, float] | None:
    """A table keeps places and not bands, so a band is kept as its far end for this gun."""
    shot = move.inputs
    if "range" not in given:
        return ("distance", given["distance"]) if "distance" in given else None
    ranges = load(NO_DICE, shot.weapon, shot.rules).ranges if isinstance(shot, Shot) else None
    return ("range", ranges[BANDS.index(given["range"])]) if ranges else None


def _places(fight: Fight, actor: str, target: str, distance: float) -> dict[str, dict[str, object]]:
    """A piece that has no place is given one. If both have, it is the target that is moved."""
    here, there = fight.pieces[actor].at, fight.pieces[target].at
    if here is None:
        return (
            {actor: {"at": 0}, target: {"at": distance}}
            if there is None
            else {actor: {"at": there - distance}}
        )
    return {target: {"at": here - distance if there is not None and there < here else here + distance}}
