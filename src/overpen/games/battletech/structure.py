"""Damage to internal structure, whether from a weapon or a blast."""

from math import ceil

from msgspec import Struct

from overpen.games.battletech.mech.design import Structure
from overpen.games.battletech.mech.locations import HANGS_ON, ROLES
from overpen.games.battletech.mech.state import State


class Harm(Struct, frozen=True):
    points: int
    """The structure that is marked off."""
    taken: int
    """The damage that this uses up."""


def harm(built: Structure, structure: int, damage: int) -> Harm:
    """Composite structure takes double damage, and reinforced half, rounded up."""
    if built == "composite":
        return Harm(min(structure, 2 * damage), min(damage, ceil(structure / 2)))
    if built == "reinforced":
        return Harm(min(structure, ceil(damage / 2)), min(damage, 2 * structure))
    return Harm(min(structure, damage), min(structure, damage))


def arm_on(location: str, state: State) -> str | None:
    """The arm that is still on this location, and would fall off with it."""
    limbs = (limb for limb in state.locations if ROLES[limb] == "arm" and HANGS_ON[limb] == location)
    return next((limb for limb in limbs if not state.wrecked(limb)), None)


def wording(built: Structure, left: int) -> str:
    """The working for it, to be filled with the location, the damage, and the structure before and after."""
    kind = f"{built} " if built in ("composite", "reinforced") else ""
    ending = "." if left else ", and it is destroyed."
    return "The {} takes {}: its " + kind + "structure drops from {} to {}" + ending
