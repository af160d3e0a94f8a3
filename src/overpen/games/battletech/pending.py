"""What is still to happen to a 'Mech. An action is a queue of these, and each can put more at its front."""

from typing import ClassVar

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.games.battletech.mech.armor import DamageKind
from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.target import Target


class Pending(Struct, frozen=True):
    rolls: ClassVar[bool] = False
    indents: ClassVar[bool] = True
    """The working of what it sets off is indented under its own."""

    @property
    def most_damage(self) -> int:
        """The most that it could still bring against the armor from outside."""
        return 0

    def resolve(self, dice: Dice, target: Target, state: State) -> "Progress":
        """What it does, if it is not damage and so has no rule in `sequence.py`."""
        return state, ()


Queue = tuple[Pending, ...]
Progress = tuple[State, Queue]
"""The 'Mech afterwards, and what has been set off."""


class Salvo(Pending, frozen=True):
    """A weapon has hit, and it is not yet known with how many missiles."""

    rolls: ClassVar[bool] = True
    indents: ClassVar[bool] = False
    damage: int
    cluster: int
    group: int
    modifier: int | None
    """To the cluster roll; None if every missile hits."""
    side: str
    location: str | None
    kind: DamageKind | None = None

    @property
    def most_damage(self) -> int:
        return self.damage * self.cluster


class LocationRoll(Pending, frozen=True):
    """One group of a weapon's damage, whose location is to be rolled."""

    rolls: ClassVar[bool] = True
    damage: int
    side: str
    kind: DamageKind | None = None
    heat: int = 0
    """That comes with it, if the armor there could turn some away."""

    @property
    def most_damage(self) -> int:
        return max(self.damage, 1)


class WeaponDamage(Pending, frozen=True):
    """A weapon's damage arrives at a location."""

    location: str
    damage: int
    rear: bool
    through_armor: bool = False
    came_from: str | None = None
    kind: DamageKind | None = None

    @property
    def most_damage(self) -> int:
        return self.damage


class HeatRoll(Pending, frozen=True):
    """The roll to avoid an explosion of one of these inferno bins, or of any bin if none is named."""

    rolls: ClassVar[bool] = True
    indents: ClassVar[bool] = False
    heat: int
    inferno: tuple[Slot, ...] = ()


class Explosion(Pending, frozen=True):
    """A slot goes off, or a bare amount of damage."""

    location: str
    damage: int
    slot: Slot | None = None


class Blast(Pending, frozen=True):
    """An explosion's damage arrives at a location's structure."""

    location: str
    damage: int
    number: int
    """Which of the action's explosions it comes from."""
    came_from: str | None = None
    strips: bool = False
    """It was capped on the way, and so strips the armor where it ends."""
    checked: bool = True
    """The locations that it damages have critical checks."""


class CriticalCheck(Pending, frozen=True):
    rolls: ClassVar[bool] = True
    location: str
    ignored_on: int = 0
    """CASE II ignores each of its hits on this roll or better."""
    rear: bool = False


class CriticalHit(Pending, frozen=True):
    rolls: ClassVar[bool] = True
    indents: ClassVar[bool] = False
    location: str
    ignored_on: int = 0
    rerolls: int = 0


class ConsciousnessRolls(Pending, frozen=True):
    rolls: ClassVar[bool] = True
