"""A fight in memory: its legal moves, playing one, its exact outcomes, and the next turn.

Tables, odds and comparisons all come through here, so that none allows what another refuses.
"""

from overpen.core.fight import Fight, Roles
from overpen.fight.moves import Move, apply, declare, moves, outcomes
from overpen.fight.turns import next_turn

__all__ = ["Fight", "Move", "Roles", "apply", "declare", "moves", "next_turn", "outcomes"]
