"""Playing by machine: advice on one move, and whole fights played to their end through `fight/`."""

from overpen.tactics.game import Advice, Figure
from overpen.tactics.playtester import Playtester, advise

__all__ = ["Advice", "Figure", "Playtester", "advise"]
