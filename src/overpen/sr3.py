"""Shadowrun 3: firearms, and the rest of a fight."""

from overpen.api import Rule
from overpen.games.shadowrun.actions.character import INITIATIVE, POSTURE, RATE
from overpen.games.shadowrun.actions.fire import FIRE, SUPPRESS
from overpen.games.shadowrun.actions.grenade import GRENADE
from overpen.games.shadowrun.actions.melee import MELEE
from overpen.games.shadowrun.actions.movement import DROP, MOVE, STAND
from overpen.games.shadowrun.actions.simple_tests import KNOCKDOWN, RESIST, TEST
from overpen.games.shadowrun.actions.spell import SPELL
from overpen.games.shadowrun.actions.weapons import AIM, READY, RELOAD
from overpen.games.shadowrun.cyberware import CYBERWARE

__all__ = [
    "aim",
    "cyberware",
    "drop",
    "fire",
    "grenade",
    "initiative",
    "knockdown",
    "melee",
    "move",
    "posture",
    "rate",
    "ready",
    "reload",
    "resist",
    "spell",
    "stand",
    "suppress",
    "test",
]

fire = Rule(FIRE)
suppress = Rule(SUPPRESS)
melee = Rule(MELEE)
grenade = Rule(GRENADE)
spell = Rule(SPELL)
resist = Rule(RESIST)
test = Rule(TEST)
knockdown = Rule(KNOCKDOWN)
aim = Rule(AIM)
reload = Rule(RELOAD)
ready = Rule(READY)
stand = Rule(STAND)
drop = Rule(DROP)
move = Rule(MOVE)
rate = Rule(RATE)
initiative = Rule(INITIATIVE)
posture = Rule(POSTURE)
cyberware = Rule(CYBERWARE)
