"""A steady 'Mech: it stands its ground, and fires all that its orders on heat allow."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from math import inf
from typing import Any

from msgspec.structs import astuple

from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.fight import Move, declare
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.piece import MechPiece, Order, rules_of
from overpen.games.battletech.table.turn import done_by, mech_in
from overpen.games.battletech.target import REMEMBERED
from overpen.games.battletech.turn.actions import MOVE
from overpen.tactics.battletech.weapons import Way, Ways, chance, heat_left, to_hit, ways_to_fire
from overpen.tactics.playout import Playout

MAX_HEAT = 12


def target(playout: Playout, fight: Fight, name: str, enemies: Sequence[str]) -> str:
    return playout.focus(name, enemies, lambda enemy: _points_left(mech_in(fight, enemy), rules_of(fight)))


def _points_left(mech: MechPiece, rules: Rules) -> int:
    """What is on a limb that has come off protects nothing."""
    state = mech.target(rules).start
    return sum(
        sum(astuple(points)) for location, points in state.locations.items() if not state.gone(location)
    )


def as_set(fight: Fight, name: str, set_to: MechPiece) -> Move[Any, Any] | None:
    """The move that was set on the piece, as far as damage and heat allow. Its place stays the same."""
    mech = mech_in(fight, name)
    if not set_to.moved or mech.prone or not (points := mech.movement_points(rules_of(fight))):
        return None
    hexes = min(set_to.hexes, max(points.of(set_to.moved) - done_by(fight, name).spent, 0))
    with suppress(InputError):
        return declare(fight, MOVE, Roles(name), {"moved": set_to.moved.value, "hexes": hexes})
    return None


def volley(mech: MechPiece, rules: Rules, moved: Moved, enemy: MechPiece) -> Ways:
    spare = mech.orders.get(Order.MAX_HEAT, MAX_HEAT) - heat_left(mech, rules, moved)
    fired = []
    for way in _in_order(ways_to_fire(mech, rules, enemy), to_hit(mech, rules, moved, enemy)):
        if (spare := spare - way.aim.heat) < 0:
            break
        fired.append(way)
    return tuple(fired)


@lru_cache(maxsize=REMEMBERED)
def _in_order(weapons: tuple[Ways, ...], modifier: int) -> list[Way]:
    """Those that can hit, the most damage for the heat first; then the coolest, then as on the sheet."""
    able = (
        [way for way in ways if way.aim.rate == 1 and chance((way.aim.tn or 0) + modifier)]
        for ways in weapons
    )
    return sorted((min(ways, key=_is_cluster_shot) for ways in able if ways), key=_heat_for_damage)


def _is_cluster_shot(way: Way) -> bool:
    return way.aim.weapon.cluster != 1 and way.aim.mount.weapon.cluster == 1


def _heat_for_damage(way: Way) -> tuple[float, int]:
    damage, heat = way.aim.weapon.damage_at(way.aim.at), way.aim.heat
    return heat / damage if damage else inf, heat
