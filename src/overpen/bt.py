"""BattleTech attacks, movement, falls, heat and ammunition explosions."""

from overpen.api import Rule
from overpen.games.battletech.actions import EXPLODE, HEAT, HIT
from overpen.games.battletech.firing.action import FIRE
from overpen.games.battletech.turn.actions import FALL, HATCHET, KICK, MOVE, PILOTING, PUNCH, STAND, SWORD
from overpen.games.battletech.unit import UNIT

__all__ = [
    "explode",
    "fall",
    "fire",
    "hatchet",
    "heat",
    "hit",
    "kick",
    "move",
    "piloting",
    "punch",
    "stand",
    "sword",
    "unit",
]

unit = Rule(UNIT)
explode = Rule(EXPLODE)
hit = Rule(HIT)
heat = Rule(HEAT)
fire = Rule(FIRE)
kick = Rule(KICK)
punch = Rule(PUNCH)
hatchet = Rule(HATCHET)
sword = Rule(SWORD)
move = Rule(MOVE)
stand = Rule(STAND)
piloting = Rule(PILOTING)
fall = Rule(FALL)
