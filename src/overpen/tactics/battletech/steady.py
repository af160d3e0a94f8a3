"""A steady 'Mech: it stands its ground, and fires all that its orders on heat allow."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import Any

from msgspec.structs import astuple

from overpen.core.fight import Fight, Roles
from overpen.fight import Move
from overpen.fight.moves import if_legal
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.piece import MechPiece, Order, rules_of
from overpen.games.battletech.table.turn import done_by, mech_in
from overpen.games.battletech.target import REMEMBERED
from overpen.games.battletech.turn.actions import MOVE
from overpen.tactics.battletech.weapons import FireMode, FireModes, chance, fire_modes, heat_left, to_hit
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


def ordered_move(fight: Fight, name: str, set_to: MechPiece) -> Move[Any, Any] | None:
    """The move that was set on the piece, as far as damage and heat allow. Its place stays the same."""
    mech = mech_in(fight, name)
    if not set_to.moved or mech.prone or not (points := mech.movement_points(rules_of(fight))):
        return None
    hexes = min(set_to.hexes, max(points.of(set_to.moved) - done_by(fight, name).spent, 0))
    return if_legal(fight, MOVE, Roles(name), {"moved": set_to.moved.value, "hexes": hexes})


def volley(mech: MechPiece, rules: Rules, moved: Moved, enemy: MechPiece) -> FireModes:
    spare = mech.orders.get(Order.MAX_HEAT, MAX_HEAT) - heat_left(mech, rules, moved)
    fired = []
    for mode in _in_order(fire_modes(mech, rules, enemy), to_hit(mech, rules, moved, enemy)):
        if (spare := spare - mode.aim.heat) < 0:
            break
        fired.append(mode)
    return tuple(fired)


@lru_cache(maxsize=REMEMBERED)
def _in_order(weapons: tuple[FireModes, ...], modifier: int) -> list[FireMode]:
    """The weapons that can hit: by damage for the heat, then the coolest, then as on the sheet."""
    able = (
        [mode for mode in modes if mode.aim.rate == 1 and chance((mode.aim.tn or 0) + modifier)]
        for modes in weapons
    )
    return sorted((min(modes, key=_is_cluster_shot) for modes in able if modes), key=_heat_for_damage)


def _is_cluster_shot(mode: FireMode) -> bool:
    return mode.aim.weapon.cluster != 1 and mode.aim.mount.weapon.cluster == 1


def _heat_for_damage(mode: FireMode) -> tuple[float, int]:
    damage, heat = mode.aim.weapon.damage_at(mode.aim.at), mode.aim.heat
    return heat / damage if damage else inf, heat
