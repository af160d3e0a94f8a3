"""The figures of the turn, as tables of the rule set."""

from typing import Annotated, Literal

from msgspec import Meta

from overpen.core.rule_sets import Figures
from overpen.games.battletech.firing.rules import Scale
from overpen.games.battletech.mech.design import Amount
from overpen.games.battletech.mech.weapons import Modifier

Divisor = Annotated[int, Meta(ge=1, le=1000)]
ByHits = Annotated[tuple[Modifier, ...], Meta(min_length=1, max_length=12)]
Place = Literal["HD", "CT", "RT", "LT", "RA", "LA", "RL", "LL"]
OneDie = Annotated[tuple[Place, ...], Meta(min_length=6, max_length=6)]


class MovementFigures(Figures, frozen=True):
    run_percent: Annotated[int, Meta(ge=100, le=1000)]
    hip_halves: bool
    least_after_actuators: Amount
    walk_on_one_leg: Amount
    run_on_one_leg: Amount
    lost_to_heat: Scale
    to_stand: Divisor
    hardened_run: Modifier
    myomer_heat: Amount
    myomer_walk: Modifier


class MovingHeat(Figures, frozen=True):
    none: Amount
    walked: Amount
    ran: Amount
    hex_jumped: Amount
    least_jump: Amount


class HeatPhase(Figures, frozen=True):
    moving: MovingHeat
    moving_xxl: MovingHeat
    standing_up: Amount
    engine_hit: Amount
    stealth: Amount
    most_from_outside: Amount
    shutdown_avoided_on: Scale
    shutdown_forced_at: Divisor
    life_support_hits: Scale

    def __post_init__(self) -> None:
        if any(hits < 0 for _, hits in self.life_support_hits):
            raise ValueError("life_support_hits gives 0 or more hits at each heat.")


class Piloting(Figures, frozen=True):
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


class Falling(Figures, frozen=True):
    lands_on: Annotated[
        tuple[Literal["front", "left", "right", "rear"], ...], Meta(min_length=6, max_length=6)
    ]
    turns: bool
    tons_for_a_point: Divisor
    group: Divisor
    damage_hinders_pilot: bool


class Blow(Figures, frozen=True):
    to_hit: Modifier
    tons_for_a_point: Divisor
    extra_damage: Amount = 0


class Physical(Figures, frozen=True):
    punch: Blow
    kick: Blow
    hatchet: Blow
    sword: Blow
    limb_actuator: Modifier
    hand_or_foot: Modifier


class BlowLocations(Figures, frozen=True):
    front: OneDie
    rear: OneDie
    left: OneDie
    right: OneDie


class Crippled(Figures, frozen=True):
    engine_hits: Amount
    engine_and_gyro: bool
    sensor_hits: Amount
    pilot_hits: Amount
    limbs_holed: Amount
    torsos_holed: Amount
    limbs_lost: Amount
    immobilized: bool
    least_damage: Amount
    least_range: Amount
    torso_can_be_resisted: bool
