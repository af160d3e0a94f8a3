"""An attacker and a target, stripped of all that makes no difference to an attack.

Pieces that differ only in their names, teams or spent pools then give equal pairs, and share cached odds.
"""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from msgspec.structs import replace

from overpen.core.fight import Fight, Roles
from overpen.core.pieces import Piece
from overpen.core.values import FrozenMap
from overpen.games.scenery import Barrier
from overpen.games.shadowrun.initiative import passes
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import Phase
from overpen.games.shadowrun.table.scene import Scene
from overpen.games.shadowrun.table.turn import TURNS, Combatant, Turn
from overpen.games.shadowrun.table.vehicles import Vehicle

# No piece can have these names, which start with a space.
ATTACKER, TARGET = " attacker", " target"
PAIR = Roles(ATTACKER, (TARGET,))

Scenery = FrozenMap[str, Piece]
H = TypeVar("H", bound=Hashable)
MOST_KEPT = 10_000
_NOTHING: FrozenMap[str, Any] = FrozenMap()


class Pair(NamedTuple):
    """All that an attack depends on, with each piece as `as_attacker` or `as_target` gives it."""

    attacker: Combatant
    target: Combatant
    scenery: Scenery


def scenery_of(fight: Fight) -> Scenery:
    """The light, the barriers, and any vehicle that is someone's cover. Holes in a wall change nothing."""
    scenery: dict[str, Piece] = {}
    for name, piece in fight.pieces.items():
        if isinstance(piece, Combatant):
            for shelter in (piece.position.inside, piece.position.behind):
                if shelter and (vehicle := fight.piece(shelter, Vehicle)):
                    scenery[shelter] = as_target(vehicle)
        elif isinstance(piece, (Barrier, Scene)):
            scenery[name] = replace(piece, holes=()) if getattr(piece, "holes", ()) else piece
    return _interned(FrozenMap(scenery))


def _interned(value: H) -> H:
    """The same object for equal values, which makes them quick to find in a cache."""
    return cast("H", _first_seen(value))


_first_seen = lru_cache(maxsize=MOST_KEPT)(lambda value: value)


def fight_between(start: Fight, attacker: Piece, target: Piece, scenery: Scenery) -> Fight:
    """A fight of just these two, by the rules of `start`, in which it is the attacker's phase."""
    pieces = FrozenMap({ATTACKER: attacker, TARGET: target, **scenery})
    return replace(start, pieces=pieces, turns=FrozenMap({TURNS.game: Turn(turn=1, acting=ATTACKER)}))


def earlier_targets(count: int) -> tuple[str, ...]:
    """Stand-ins for those already attacked in this phase, since only their number matters."""
    return tuple(f" earlier {number}" for number in range(count))


def equivalent_initiative(score: int | None, rules: Rules) -> int:
    """Once a piece acts, only the number of its passes matters."""
    return max(passes(score or 0, rules), 1) * rules.turn.initiative_per_pass


@lru_cache(maxsize=256)
def _equivalent_boxes(boxes: int, rules: Rules) -> int:
    """The fewest boxes that hinder an attacker as much."""
    modifiers = rules.wounds.modifiers
    return modifiers.index(modifiers[boxes - 1]) + 1 if boxes else 0


@lru_cache(maxsize=MOST_KEPT)
def as_target(piece: Combatant) -> Combatant:
    """Unwounded and with a full pool, since neither changes the wound that a shot deals."""
    blank: dict[str, object] = {"team": None, "initiative": None, "fired": 0, "loaded": _NOTHING, "boxes": 0}
    if isinstance(piece, Character):
        blank |= {"stun": 0, "overflow": 0, "pool_spent": 0, "spell_pool_spent": 0, "grenades": ()}
    return _interned(replace(piece, **blank, phase=Phase(pace=piece.phase.pace)))


def as_defender(piece: Combatant, rules: Rules) -> Combatant:
    """In melee, wounds hinder the target too."""
    return _interned(replace(as_target(piece), **_equivalent_tracks(piece, rules)))


def as_attacker(piece: Combatant, target: str, rules: Rules) -> Combatant:
    """With a full magazine and pool, and only so much of its phase as bears on an attack."""
    so_far = piece.phase
    aim = so_far.aim if so_far.aiming_at in (None, target) else 0
    return _as_attacker(piece, aim, len(so_far.attacked) - (target in so_far.attacked), rules)


@lru_cache(maxsize=MOST_KEPT)
def _as_attacker(piece: Combatant, aim: int, earlier: int, rules: Rules) -> Combatant:
    phase = Phase(
        actions=piece.phase.actions, attacked=earlier_targets(earlier), pace=piece.phase.pace, aim=aim
    )
    blank = {"team": None, "loaded": _NOTHING, "initiative": equivalent_initiative(piece.initiative, rules)}
    if isinstance(piece, Character):
        blank |= {"pool_spent": 0, "spell_pool_spent": 0}
    return _interned(replace(piece, **blank, **_equivalent_tracks(piece, rules), phase=phase))


@lru_cache(maxsize=MOST_KEPT)
def as_unwounded_attacker(piece: Combatant) -> Combatant:
    """For a quick estimate: with no wounds, no recoil and no aim, and one of each of its grenades."""
    stock = {}
    if isinstance(piece, Character):
        stock["grenades"] = tuple(replace(each, count=1) for each in piece.grenades if each.count)
    return _interned(replace(as_target(piece), **stock, phase=Phase(actions=piece.phase.actions)))


def _equivalent_tracks(piece: Combatant, rules: Rules) -> dict[str, int]:
    tracks = ("boxes", "stun") if isinstance(piece, Character) else ("boxes",)
    return {track: _equivalent_boxes(getattr(piece, track), rules) for track in tracks}
