"""The figures of a weapon attack."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta

from overpen.core.rule_sets import Figures
from overpen.games.battletech.mech.design import Amount
from overpen.games.battletech.mech.weapons import Modifier

Scale = Annotated[tuple[tuple[Amount, Modifier], ...], Meta(max_length=100)]
Hits = Annotated[int, Meta(ge=1, le=12)]


@lru_cache(maxsize=1024)
def on_scale(scale: Scale, value: int) -> int:
    """The modifier of the highest threshold that is reached."""
    return max((step for step in scale if value >= step[0]), default=(0, 0))[1]


class ByPace(Figures, frozen=True):
    walked: Modifier
    ran: Modifier
    jumped: Modifier


class Guidance(Figures, frozen=True):
    """What a fire control system does for its launcher."""

    to_hit: Modifier = 0
    cluster: Modifier = 0
    cluster_without: Modifier = 0
    """For a launcher that could have it, and does not."""
    needs_its_ammo: bool = False


class AntiMissile(Figures, frozen=True):
    cluster: Modifier
    streak_rolls: Annotated[int, Meta(ge=2, le=12)]
    salvos: Hits
    """That each system meets in a turn."""
    can_stop_all: bool


class FireRules(Figures, frozen=True):
    moved: ByPace
    attacker_prone: Modifier
    arms_to_fire_prone: Annotated[int, Meta(ge=1, le=2)]
    heat: Scale
    sensor_hit: Modifier
    sensor_hits_to_blind: Hits
    shoulder_hit: Modifier
    upper_arm_hit: Modifier
    lower_arm_hit: Modifier
    target_hexes: Scale
    target_jumped: Modifier
    target_prone_adjacent: Modifier
    target_prone: Modifier
    target_immobile: Modifier
    secondary_in_front: Modifier
    secondary: Modifier
    range: tuple[Modifier, Modifier, Modifier]
    stealth: tuple[Modifier, Modifier, Modifier]
    targeting_computer: Modifier
    aes: Modifier
    shield: Modifier
    pulse_module: Modifier
    pulse_module_heat: Amount
    hits_to_stop_an_autocannon: Hits
    flamers_do_both: bool
    inferno_heat: Amount
    artemis_iv: Guidance
    artemis_v: Guidance
    apollo: Guidance
    ams: AntiMissile


class GearRules(Figures, frozen=True):
    """What equipment changes in a 'Mech's movement and in the heat that it sheds."""

    wing_sheds: Amount
    wing_jump: Scale
    """By tons."""
    modular_armor_slows: Amount
    shield_slows: Amount
