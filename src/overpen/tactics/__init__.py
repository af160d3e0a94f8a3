"""Playing by machine: advice on one move, and whole fights played to their end through `fight/`."""

from overpen.tactics.game import Advice, Figure
from overpen.tactics.playtester import USUAL_TURNS, Playtester, advise, games_in

__all__ = ["USUAL_TURNS", "Advice", "Figure", "Playtester", "advise", "games_in"]
