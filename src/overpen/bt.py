"""BattleTech hits, heat and ammunition explosions."""

from overpen.api import Rule
from overpen.games.battletech.actions import EXPLODE, HEAT, HIT
from overpen.games.battletech.unit import UNIT

__all__ = ["explode", "heat", "hit", "unit"]

unit = Rule(UNIT)
explode = Rule(EXPLODE)
hit = Rule(HIT)
heat = Rule(HEAT)
