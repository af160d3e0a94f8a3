"""What damage has left of a 'Mech's limbs and systems."""

from functools import lru_cache

from overpen.core.names import fold
from overpen.games.battletech.aftermath import hits_on
from overpen.games.battletech.mech.fittings import Fitting
from overpen.games.battletech.mech.parts import Mech
from overpen.games.battletech.target import Target

ARMS = ("RA", "LA")
LEG_ACTUATORS: tuple[Fitting, ...] = ("upper_leg", "lower_leg", "foot")


@lru_cache(maxsize=64)
def legs(mech: Mech) -> list[str]:
    return [location for location in mech.design.locations if location.endswith("L")]


def legs_lost(target: Target) -> list[str]:
    return [leg for leg in legs(target.mech) if target.start.gone(leg)]


def on_four_legs(target: Target) -> bool:
    return target.mech.design.layout == "quad" and not legs_lost(target)


def gyro_hits(target: Target) -> int:
    return hits_on("gyro", target, target.start)


def gyro_destroyed(target: Target) -> bool:
    return gyro_hits(target) >= target.gyro_hits_to_destroy


def myomer_active(target: Target, heat: int) -> bool:
    """Triple-strength myomer works only while the 'Mech is hot."""
    return heat >= target.rules.movement.myomer_heat and bool(target.mech.fitted("tsm"))


@lru_cache(maxsize=64)
def equipment_named(mech: Mech, *endings: str) -> list[str]:
    """Gear that these rules do not play, and so can only point out."""
    names = dict.fromkeys(name for section in mech.design.locations.values() for name in section.slots)
    return [name for name in names if fold(name.partition("(")[0]).endswith(endings)]
