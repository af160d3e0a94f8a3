"""The figures of the turn, as tables of the rule set."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from overpen.games.battletech.firing.rules import Scale
from overpen.games.battletech.mech.equipment import Count
from overpen.games.battletech.mech.weapons import Modifier

Divisor = Annotated[int, Meta(ge=1, le=1000)]
ByHits = Annotated[tuple[Modifier, ...], Meta(min_length=1, max_length=12)]
Place = Literal["HD", "CT", "RT", "LT", "RA", "LA", "RL", "LL"]
OneDie = Annotated[tuple[Place, ...], Meta(min_length=6, max_length=6)]


class _Table(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    pass


class Movement(_Table, frozen=True):
    run_percent: Annotated[int, Meta(ge=100, le=1000)]
    hip_halves: bool
    least_after_actuators: Count
    walk_on_one_leg: Count
    run_on_one_leg: Count
    lost_to_heat: Scale
    to_stand: Divisor
    hardened_run: Modifier
    myomer_heat: Count
    myomer_walk: Modifier


class MovingHeat(_Table, frozen=True):
    none: Count
    walked: Count
    ran: Count
    hex_jumped: Count
    least_jump: Count


class HeatPhase(_Table, frozen=True):
    moving: MovingHeat
    moving_xxl: MovingHeat
    standing_up: Count
    engine_hit: Count
    stealth: Count
    most_from_outside: Count
    shutdown_avoided_on: Scale
    shutdown_forced_at: Divisor
    life_support_hits: Scale

    def __post_init__(self) -> None:
        if any(hits < 0 for _, hits in self.life_support_hits):
            raise ValueError("life_support_hits gives 0 or more hits at each heat.")


class Piloting(_Table, frozen=True):
    heavy_damage_from: Divisor
    heavy_damage: Modifier
    shutting_down: Modifier
    standing_up: Modifier
    heavy_gauss: Scale
    leg_actuator: Modifier
    foot: Modifier
    hip: Modifier
    hip_replaces_others: bool
    one_roll_for_each_leg: bool
    leg_lost: Modifier
    moving_on_one_leg_rolls: bool
    gyro: ByHits
    heavy_gyro: ByHits
    heavy_gyro_rolls: bool
    heavy_gyro_first_hit: Modifier
    gyro_destroyed: Modifier
    cramped_cockpit: Modifier
    hardened_armor: Modifier
    four_legs: Modifier
    clearing_a_jam: Modifier


class Falling(_Table, frozen=True):
    lands_on: Annotated[
        tuple[Literal["front", "left", "right", "rear"], ...], Meta(min_length=6, max_length=6)
    ]
    turns: bool
    tons_for_a_point: Divisor
    group: Divisor
    damage_hinders_pilot: bool


class Blow(_Table, frozen=True):
    to_hit: Modifier
    tons_for_a_point: Divisor
    extra_damage: Count = 0


class Physical(_Table, frozen=True):
    punch: Blow
    kick: Blow
    hatchet: Blow
    sword: Blow
    limb_actuator: Modifier
    hand_or_foot: Modifier


class BlowLocations(_Table, frozen=True):
    front: OneDie
    rear: OneDie
    left: OneDie
    right: OneDie


class Crippled(_Table, frozen=True):
    engine_hits: Count
    engine_and_gyro: bool
    sensor_hits: Count
    pilot_hits: Count
    limbs_holed: Count
    torsos_holed: Count
    limbs_lost: Count
    immobilized: bool
    least_damage: Count
    least_range: Count
    torso_can_be_resisted: bool
