"""Shadowrun 3 firearms."""

from overpen.api import Rule
from overpen.games.shadowrun.actions.character import INITIATIVE, POSTURE, RATE
from overpen.games.shadowrun.actions.fire import FIRE, SUPPRESS
from overpen.games.shadowrun.cyberware import CYBERWARE

__all__ = ["cyberware", "fire", "initiative", "posture", "rate", "suppress"]

fire = Rule(FIRE)
suppress = Rule(SUPPRESS)
rate = Rule(RATE)
initiative = Rule(INITIATIVE)
posture = Rule(POSTURE)
cyberware = Rule(CYBERWARE)
