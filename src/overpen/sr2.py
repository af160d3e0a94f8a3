"""Shadowrun 2 barriers."""

from overpen.api import Rule
from overpen.games.shadowrun.actions.barrier import ATTACKS, BARRIER

__all__ = ["attacks", "barrier"]

barrier = Rule(BARRIER)
attacks = Rule(ATTACKS)
