"""Chromatic Shadows barriers and ICE."""

from overpen.api import Rule
from overpen.games.chromatic.attack import ATTACK
from overpen.games.chromatic.hack import HACK

__all__ = ["attack", "hack"]

attack = Rule(ATTACK)
hack = Rule(HACK)
