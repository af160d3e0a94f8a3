"""Shadowrun 3 firearms."""

from overpen.api import Rule
from overpen.games.shadowrun.cyberware import CYBERWARE
from overpen.games.shadowrun.fire import FIRE
from overpen.games.shadowrun.pace import INITIATIVE, RATE
from overpen.games.shadowrun.posture import POSTURE
from overpen.games.shadowrun.suppress import SUPPRESS

__all__ = ["cyberware", "fire", "initiative", "posture", "rate", "suppress"]

fire = Rule(FIRE)
suppress = Rule(SUPPRESS)
rate = Rule(RATE)
initiative = Rule(INITIATIVE)
posture = Rule(POSTURE)
cyberware = Rule(CYBERWARE)
