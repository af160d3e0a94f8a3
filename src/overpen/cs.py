"""Chromatic Shadows barriers and ICE."""

from overpen.api import Rule
from overpen.games.chromatic.actions import ATTACK, HACK

__all__ = ["attack", "hack"]

attack = Rule(ATTACK)
hack = Rule(HACK)
