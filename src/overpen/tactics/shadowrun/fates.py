"""Whether a Shadowrun piece has fled, is down or is dead, and the rounds that a move has used."""

from typing import Any

from overpen.core.pieces import Piece
from overpen.fight import Move
from overpen.games.scenery import Barrier
from overpen.games.shadowrun.actions.barrier import BARRIER
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.turn import Combatant


def flees(piece: Piece) -> bool:
    if not isinstance(piece, Combatant) or piece.flee_at is None:
        return False
    return max(piece.boxes, piece.stun) >= piece.flee_at and not piece.condition.down


def is_down(piece: Piece) -> bool:
    if isinstance(piece, Combatant):
        return piece.condition.down or flees(piece)
    return isinstance(piece, Barrier) and not piece.rating


def is_dead(piece: Piece) -> bool:
    """A vehicle is dead once it is wrecked."""
    if isinstance(piece, Character):
        return piece.condition.kills(piece.body)
    return isinstance(piece, Combatant) and piece.condition.down


def rounds_fired(move: Move[Any, Any], result: Any) -> int:
    rounds: int = (
        result.rounds_fired if move.action is FIRE else move.inputs.rounds if move.action is BARRIER else 0
    )
    return rounds
