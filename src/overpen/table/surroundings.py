"""Range, cover and light: what the pieces say of them, and how to keep what one shot was given."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from overpen.core.action import Action
from overpen.core.dice import NO_DICE
from overpen.core.dice.working import words
from overpen.core.pieces import free_name
from overpen.core.report import shown
from overpen.fight import Fight, Move, Roles
from overpen.fight.roles import play_of
from overpen.games.battletech.table.piece import MechPiece, distance_between
from overpen.games.shadowrun.fire import Shot
from overpen.games.shadowrun.table.scene import Scene, cover_of, metres_between, place_of, position_of
from overpen.games.shadowrun.terms import BANDS
from overpen.games.shadowrun.weapon import load

_KEPT = ("range", "distance", "cover", "in_cover", "visibility")
COVER_PIECE = "cover piece"
"""The `input` of a `Keep` for the piece that the target is behind, which is a role and not an input."""


class Keep(Struct, frozen=True):
    """The `values` to set on each piece so that later shots need not be given `input`.

    A piece that is not on the table yet is the scene, to be added.
    """

    input: str
    words: str
    values: dict[str, dict[str, object]]


def range_in_words(fight: Fight, actor: str, target: str) -> str:
    """Such as `12 m` or `3 hexes`, as an attack would count it. It is blank unless both have places."""
    if mech := fight.piece(actor, MechPiece):
        apart: float | None = distance_between(mech, fight.pieces[target])
    else:
        apart = metres_between(place_of(fight, actor), place_of(fight, target))
    return "" if apart is None else _in_units(fight, actor, round(apart, 2))


def _in_units(fight: Fight, actor: str, distance: float) -> str:
    return words("{:hex|hexes}", [distance]) if fight.piece(actor, MechPiece) else f"{shown(distance)} m"


def cover_in_the_way(fight: Fight, action: Action[Any, Any], roles: Roles) -> str | None:
    """The piece that is named as cover; or, for a Shadowrun 3 attack, the one that its target is behind."""
    play = play_of(action)
    is_shielded = action.game == "sr3" and play.covers and not play.befalls and roles.target
    return cover_of(fight, roles, roles.target) if is_shielded else roles.cover


def keeps(fight: Fight, move: Move[Any, Any]) -> Iterator[Keep]:
    """Each thing that was given to the move and could be kept."""
    actor, target = move.roles.actor, move.roles.target
    if actor is None or target is None:
        return
    given = {name: move.action.form.get(move.inputs, name) for name in move.given if name in _KEPT}
    mover, moved = _carrier(fight, actor), _carrier(fight, target)
    if mover != moved and (placed := _distance(move, given)):
        name, distance = placed
        away = _in_units(fight, actor, distance)
        yield Keep(name, f"{target} {away} from {actor}", _places(fight, mover, moved, distance))
    if hasattr(fight.pieces[target], "position"):
        if "cover" in given:
            yield Keep("cover", f"{target} in {given['cover']}% cover", {target: {"cover": given["cover"]}})
        elif cover := given.get("in_cover"):
            yield Keep("in_cover", f"{target} in {cover} cover", {target: {"cover": cover.value}})
        if (wall := move.roles.cover) and wall != position_of(fight, target).behind:
            yield Keep(COVER_PIECE, f"{target} behind {wall}", {target: {"behind": wall}})
    if light := given.get("visibility"):
        scene = next(iter(fight.every(Scene)), free_name("scene", fight.pieces))
        yield Keep("visibility", f"{light.label.lower()} for everyone", {scene: {"light": light.value}})


def _carrier(fight: Fight, name: str) -> str:
    """The piece whose place counts: a rider is wherever its vehicle is."""
    ride = position_of(fight, name).inside
    return ride if ride and ride in fight.pieces else name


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
    if here is None and there is not None:
        return {actor: {"at": there - distance}}
    if here is None:
        return {actor: {"at": 0}, target: {"at": distance}}
    return {target: {"at": here - distance if there is not None and there < here else here + distance}}
