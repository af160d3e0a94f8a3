"""Damage to internal structure, whether from a weapon or a blast."""

from math import ceil

from msgspec import Struct

from overpen.games.battletech.design import Design


class Harm(Struct, frozen=True):
    points: int
    """The structure that is marked off."""
    taken: int
    """The damage that this uses up."""


def harm(design: Design, structure: int, damage: int) -> Harm:
    """Composite structure takes double damage, and reinforced half, rounded up."""
    if design.structure == "composite":
        return Harm(min(structure, 2 * damage), min(damage, ceil(structure / 2)))
    if design.structure == "reinforced":
        return Harm(min(structure, ceil(damage / 2)), min(damage, 2 * structure))
    return Harm(min(structure, damage), min(structure, damage))


def structure_name(design: Design) -> str:
    return f"{design.structure} structure" if design.structure in ("composite", "reinforced") else "structure"
