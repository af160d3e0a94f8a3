"""'Mechs at a table: the piece, its card, how each action is played on it, and the turn."""

from overpen.games.battletech.table.edits import MECH
from overpen.games.battletech.table.hits import EXPLODE, HEAT, HIT, UNIT
from overpen.games.battletech.table.piece import MechPiece

__all__ = ["EXPLODE", "HEAT", "HIT", "MECH", "UNIT", "MechPiece"]
