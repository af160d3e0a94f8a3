"""The shape and bounds of each table of figures in a rule set. The figures themselves are in TOML."""

from typing import Annotated

from msgspec import Meta

from overpen.core import limits
from overpen.core.rule_sets import Figures
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.gear import Change, Rating
from overpen.games.shadowrun.terms import TRACK, Movement

Positive = Annotated[int, Meta(ge=1, le=limits.RATING)]
Factor = Annotated[float, Meta(gt=0, le=limits.RATING)]
Percent = Annotated[int, Meta(ge=0, le=100)]
ByRange = tuple[Change, Change, Change, Change]
ByVision = tuple[Change, Change, Change, Change, Change]


class UpToSerious(Figures, frozen=True):
    L: Rating
    M: Rating
    S: Rating


class ByWound(UpToSerious, frozen=True):
    D: Rating


class Modifiers(Figures, frozen=True):
    blind_fire: Change
    percent_per_cover_step: Annotated[int, Meta(ge=1, le=100)]
    cover_step: Change
    shooter_cover_step: Change
    most_shooter_cover_steps: Rating
    melee: Change
    earlier_target: Change
    two_guns: Change
    called_shot: Change
    aim: Change
    skill_per_aim: Positive
    tracer: Change
    laser_reach: Rating
    movement: FrozenMap[Movement, Rating]
    bad_ground: FrozenMap[Movement, Rating]
    target_movement: FrozenMap[Movement, Change]


class RangeFalloff(Figures, frozen=True):
    power: Change
    penetration: Change


class ShotFigures(Figures, frozen=True):
    tn: Rating
    smartlink: Change
    power: ByRange
    levels: ByRange
    dodge: ByRange
    choke_power: Change
    choke_tn: Change
    choke_dodge: Change


class RecoilFigures(Figures, frozen=True):
    per_round: Positive
    heavy_per_round: Positive
    sighting_comp: Rating


class BurstFigures(Figures, frozen=True):
    rounds: Annotated[int, Meta(ge=2, le=limits.ROUNDS)]
    power_per_round: Rating
    rounds_per_level: Positive
    rounds_per_tracer: Positive


class DodgeFigures(Figures, frozen=True):
    tn: Rating
    rounds_per_point: Positive


class ArmorFigures(Figures, frozen=True):
    hard_under: Rating
    hard_dice: Rating
    second_layer_percent: Percent
    apds_percent: Percent
    flechette_impact_times: Rating


class WoundFigures(Figures, frozen=True):
    successes_per_level: Positive
    called_shot_levels: Rating
    flechette_levels: Rating
    boxes: ByWound
    modifiers: Annotated[tuple[Rating, ...], Meta(min_length=TRACK, max_length=TRACK)]


class KnockdownFigures(Figures, frozen=True):
    power_percent: Rating
    gel_power_percent: Rating
    successes: UpToSerious


class SuppressionFigures(Figures, frozen=True):
    fewest_squares: tuple[Positive, Positive, Positive, Positive]
    dodge_tn: Rating
    dodge_removes: Rating
    dodge_removes_percent: Percent
    hits_per_point: Positive
    first_rounds: Positive
    hits_per_round: Positive
    book_modifier: Change


class TurnFigures(Figures, frozen=True):
    initiative_sides: Annotated[int, Meta(ge=2, le=20)]
    initiative_per_pass: Positive
    turns_per_minute: Positive
    book_rounds: Positive


class PhaseFigures(Figures, frozen=True):
    simple_actions: Positive
    free_actions: Rating
    run_times: Positive


class VehicleFigures(Figures, frozen=True):
    power_percent: Percent
    levels_lost: Rating
    anti_vehicle_armor_percent: Percent


class MeleeFigures(Figures, frozen=True):
    tn: Rating
    friend: Change
    most_friends: Rating
    reach: Change
    superior_position: Change
    opponent_prone: Change
    visibility_percent: Percent
    power_past_deadly: Rating
    distance: Rating


class MagicFigures(Figures, frozen=True):
    elemental_tn: Rating
    half_impact_percent: Percent
    drain_force_percent: Percent
    drain_past_deadly: Rating
    attributes_per_pool_die: Positive


class BarrierFigures(Figures, frozen=True):
    wear_from_percent: Percent
    wear: Rating
    excess_times: Factor
    hole_per_point: Annotated[float, Meta(ge=0, le=limits.RATING)]
    acid_over_times: Factor
    acid_wear: Rating


class Discount(Figures, frozen=True):
    essence: Annotated[float, Meta(ge=0, le=100)] = 0
    nuyen: Percent = 0
    touch: Change = 0


class CyberwareFigures(Figures, frozen=True):
    bone_lacing: Discount
    obvious_limb: Discount
    synthetic_limb: Discount
    synthskin_limb: Discount
    mp_per_essence: Annotated[int, Meta(ge=1, le=limits.NUMBER)]
    book_mp_per_essence: Annotated[int, Meta(ge=1, le=limits.NUMBER)]
    nuyen_per_mp: Annotated[int, Meta(ge=0, le=limits.NUMBER)]
