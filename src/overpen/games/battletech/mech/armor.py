"""Kinds of damage, and what each kind of armor makes of them."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from overpen.core.names import fold
from overpen.core.values import FrozenMap, Named
from overpen.games.battletech.mech.design import Amount

Share = tuple[Amount, Annotated[int, Meta(ge=1, le=1000)]]
"""A fraction, as its top and its bottom."""
Factor = Annotated[int, Meta(ge=1, le=10)]


class DamageKind(StrEnum):
    ENERGY = "energy"
    BALLISTIC = "ballistic"
    MISSILE = "missile"
    PHYSICAL = "physical"
    FALL = "fall"
    PIERCING = "piercing"
    """A re-engineered laser's, which every armor takes as standard armor does."""


class Armor(Struct, frozen=True, forbid_unknown_fields=True):
    """What a kind of armor changes, for as long as a location has any of it."""

    lets_in: Share = (1, 1)
    """Of any hit, rounded down."""
    lets_in_of: FrozenMap[DamageKind, Share] = FrozenMap()
    least: Amount = 1
    costs: FrozenMap[DamageKind, Factor] = FrozenMap()
    """The points of armor that one of damage takes off."""
    point_stops_two: bool = False
    critical: Annotated[int, Meta(ge=-12, le=12)] = 0
    stops_through_armor: bool = False
    checked_over: Amount = 0
    """A hit of more than this adds a critical check."""
    blows_on: Amount = 0
    """A critical hit on one of its slots blows it off on this roll or less."""
    left_to_you: str = ""

    def reduced(self, damage: int, kind: DamageKind | None) -> int:
        if kind is DamageKind.PIERCING:
            return damage
        top, bottom = self.lets_in_of.get(kind, self.lets_in) if kind else self.lets_in
        return max(damage * top // bottom, min(damage, self.least))


STANDARD = Armor()
_UNKNOWN = Armor(left_to_you="whatever it changes, since no rule set describes it")
_TAKES_DAMAGE_AS_STANDARD = re.compile("standard|ferrofibrous|industrial|primitive|stealth")


@lru_cache(maxsize=256)
def armor_named(name: str, table: Named[Armor]) -> Armor:
    """The row whose key is in this name, as `Reactive` is in `IS Reactive`."""
    otherwise = STANDARD if _TAKES_DAMAGE_AS_STANDARD.search(fold(name)) else _UNKNOWN
    return next((row for key, row in table.items() if fold(key) in fold(name)), otherwise)
