"""What happened, in order, as data that a diagram can be drawn from."""

from typing import Literal

from msgspec import Struct

Layer = Literal["structure", "armor", "rear"]


class Burst(Struct, frozen=True, tag="explosion", tag_field="event"):
    """An explosion begins. `blast` counts them from 1; a bare amount of damage has no slot."""

    blast: int
    location: str
    slot: str | None
    damage: int


class Blow(Struct, frozen=True, kw_only=True, tag="damage", tag_field="event"):
    """Damage arrives at one layer of a location. It is `taken`, or `lost`, or `passed` on to later blows.

    Shares round up, so `passed` can be a little more than was left. `points` comes off the sheet, and
    is not `taken` for composite or reinforced structure, or where a capped blast strips the armor.
    """

    blast: int
    """0 for a weapon's damage."""
    came_from: str | None
    location: str
    layer: Layer
    damage: int
    taken: int
    points: int
    lost: int = 0
    passed: int = 0


class SlotHit(Struct, frozen=True, tag="critical", tag_field="event"):
    slot: str
    name: str
