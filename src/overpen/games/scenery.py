"""The pieces that more than one game shoots at: barriers and vehicles."""

from typing import Annotated, ClassVar

from msgspec import Meta

from overpen.core import limits
from overpen.core.fields import Input
from overpen.core.pieces import Actor, Piece

Metres = Annotated[float, Meta(ge=0, le=limits.NUMBER)]
VEHICLE_BOXES = 10


class Barrier(Piece, frozen=True, kw_only=True):
    kind: ClassVar[str] = "barrier"
    rating: Annotated[int, Input("Its rating now.", 0, limits.RATING, usual=True)] = 0
    material: Annotated[str | None, Input("What it is made of, in place of a rating.", usual=True)] = None
    transparent: Annotated[bool, Input("A shooter can see through it.", usual=True)] = False
    full_rating: Annotated[int | None, Input("Its rating when new.", 0, limits.RATING)] = None
    holes: Annotated[tuple[Metres, ...], Input("The widths of its holes in metres, such as 0.5,1.")] = ()


class Vehicle(Actor, frozen=True, kw_only=True):
    kind: ClassVar[str] = "vehicle"
    body: Annotated[int, Input("Its Body.", 0, limits.RATING)]
    armor: Annotated[int, Input("Its armor, in Shadowrun.", 0, limits.RATING, usual=True)] = 0
    boxes: Annotated[int, Input("Boxes of damage, in Shadowrun.", 0, VEHICLE_BOXES, tally=True)] = 0
    rating: Annotated[
        int | None, Input("Its barrier rating in Chromatic Shadows, once worn.", 0, limits.RATING)
    ] = None
    pool: Annotated[int | None, Input("Dice for its attack, in Chromatic Shadows.", 0, 500)] = None
    dv: Annotated[int | None, Input("Its weapon's damage value, in Chromatic Shadows.", 0, 200)] = None
    ap: Annotated[int, Input("That weapon's armor piercing.", 0, 200)] = 0
