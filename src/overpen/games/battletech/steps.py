"""What is still to be done to a 'Mech. An action is a queue of these, and each can put more at its front."""

from typing import ClassVar

from msgspec import Struct

from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.mech.state import State


class Step(Struct, frozen=True, kw_only=True):
    rolls: ClassVar[bool] = False
    depth: int = 0
    """How far its working is indented."""


Steps = tuple[Step, ...]
Progress = tuple[State, Steps]
"""The 'Mech after a step, and the steps that come of it."""


class Volley(Step, frozen=True):
    """A weapon has hit, and it is not yet known with how many missiles."""

    rolls: ClassVar[bool] = True
    damage: int
    cluster: int
    group: int
    modifier: int | None
    """To the cluster roll; None if every missile hits."""
    side: str
    location: str | None


class Hit(Step, frozen=True):
    """One group of a weapon's damage, whose location is to be rolled."""

    rolls: ClassVar[bool] = True
    damage: int
    side: str


class Strike(Step, frozen=True):
    """A weapon's damage arrives at a location."""

    location: str
    damage: int
    rear: bool
    through_armor: bool = False
    came_from: str | None = None


class Overheat(Step, frozen=True):
    """A roll to avoid an explosion of one of these bins, or of any if none is named."""

    rolls: ClassVar[bool] = True
    heat: int
    inferno: tuple[Slot, ...] = ()


class Explosion(Step, frozen=True):
    location: str
    damage: int
    slot: Slot | None = None


class Surge(Step, frozen=True):
    """A blast reaches a location's structure."""

    location: str
    damage: int
    blast: int
    came_from: str | None = None
    strips: bool = False
    """It was capped on the way, and so strips the armor where it ends."""
    checked: bool = True
    """The locations that it damages have critical checks."""


class Check(Step, frozen=True):
    """A critical check. CASE II ignores the hits of one that a blast has caused on this roll or better."""

    rolls: ClassVar[bool] = True
    location: str
    ignored_on: int = 0


class Critical(Step, frozen=True):
    rolls: ClassVar[bool] = True
    location: str
    ignored_on: int = 0


class StayAwake(Step, frozen=True):
    rolls: ClassVar[bool] = True
