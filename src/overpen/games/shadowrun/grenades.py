"""Grenades: the throw, the scatter, and the blast that reaches each target and barrier."""

from enum import StrEnum
from math import floor, hypot
from typing import Annotated, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.dice import Dice, Stage
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.limits import DICE_IN_A_POOL, RATING
from overpen.core.values import FrozenMap
from overpen.games.shadowrun import barriers, target_number
from overpen.games.shadowrun.ammunition import Round
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.gear import Rating
from overpen.games.shadowrun.inputs import (
    AimedConditions,
    AimingShooter,
    CoverPercent,
    Light,
    Part,
    TargetMovement,
    Victim,
    given_or,
    row_named,
)
from overpen.games.shadowrun.resistance import Hit
from overpen.games.shadowrun.rules import Grenade, GrenadeKind, Rules
from overpen.games.shadowrun.terms import BANDS, TRACK, Against, Movement, Range, Visibility, Vision
from overpen.games.shadowrun.victims import (
    Casualties,
    Caught,
    Crowd,
    Offset,
    Shelter,
    as_round,
    asked_about,
    beyond_guns,
    caught,
    everyone,
    hurt,
    in_turn,
    unhurt,
)
from overpen.games.shadowrun.wounds import Aftermath

S = TypeVar("S", bound=Part)


class Direction(StrEnum):
    LONG = "long"
    SHORT = "short"
    SIDEWAYS = "sideways"


_DIRECTIONS = (Direction.LONG, *[Direction.SIDEWAYS] * 2, Direction.SHORT, *[Direction.SIDEWAYS] * 2)


class Charge(Part, frozen=True, kw_only=True):
    damage: Annotated[DamageCode | None, Input("Its code where it goes off, such as 10S.", usual=True)] = None
    grenade: Annotated[
        str | None,
        Input(
            "A grenade by name, in place of its figures.", usual=True, stands_for=("damage", "loss", "kind")
        ),
    ] = None
    loss: Annotated[float | None, Input("Power lost with each metre; 1 if not given.", 0, RATING)] = None
    kind: Annotated[
        str | None, Input("How it flies; standard if not given.", usual=True, table="grenade_kinds")
    ] = None


class Thrower(Part, frozen=True, kw_only=True):
    dice: Annotated[
        int | None, Input("All of the throw's dice: skill plus pool.", 0, DICE_IN_A_POOL, usual=True)
    ] = None
    skill: Annotated[
        int | None, Input("The thrower's skill, in place of dice.", 0, DICE_IN_A_POOL, stands_for=("dice",))
    ] = None
    pool: Annotated[int, Input("Combat Pool dice added to the skill.", 0, DICE_IN_A_POOL, usual=True)] = 0
    strength: Annotated[int | None, Input("The thrower's Strength, which sets the ranges.", 0, RATING)] = None
    shooter_boxes: Annotated[int, Input("The thrower's physical damage, in boxes.", 0, TRACK)] = 0
    shooter_stun: Annotated[int, Input("The thrower's stun damage, in boxes.", 0, TRACK)] = 0
    aim: Annotated[int, Input("Simple actions spent aiming.", 0, RATING)] = 0
    vision: Annotated[Vision, Input("The thrower's eyes.")] = Vision.NORMAL
    movement: Annotated[Movement, Input("How the thrower is moving.")] = Movement.STATIONARY
    earlier_targets: Annotated[int, Input("Other targets already attacked in this phase.", 0, RATING)] = 0


class ThrowConditions(Part, frozen=True, kw_only=True):
    range: Annotated[Range | None, Input("The range band; short if not given.", usual=True)] = None
    distance: Annotated[
        float | None, Input("Metres to the aiming point.", 0, 100_000, stands_for=("range",))
    ] = None
    aim_at: Annotated[float | None, Input("At a table, a place to aim at in place of a target.")] = None
    modifier: Annotated[int, Input("Any other change to the target number.", -RATING, RATING, usual=True)] = 0
    cover: CoverPercent = None
    visibility: Light = Visibility.CLEAR
    blind: Annotated[bool, Input("The thrower cannot see the aiming point.")] = False
    target_movement: TargetMovement = Movement.WALKING


class Obstacle(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A barrier with a place. It stands between the blast and whatever is beyond it, or that it `shields`."""

    name: str
    rating: Rating
    offset: Offset = 0
    shields: tuple[str, ...] = ()
    leaves_out: tuple[str, ...] = ()
    """Those that it does not shield, wherever they are."""


class Throw(Struct, frozen=True, kw_only=True):
    grenade: Charge
    thrower: Thrower
    conditions: ThrowConditions
    target: Victim
    barrier: Shelter
    others: Crowd
    barriers: Annotated[
        tuple[Obstacle, ...], Input("Barriers near the blast, as JSON: each has a name, rating and offset.")
    ] = ()
    rules: Rules


class Landing(Struct, frozen=True):
    successes: int
    scatter: int
    direction: Direction | None

    @property
    def along(self) -> int:
        """Its offset on the line."""
        return {Direction.LONG: self.scatter, Direction.SHORT: -self.scatter}.get(self.direction, 0)  # type: ignore[arg-type]

    def metres_from(self, offset: float) -> int:
        aside = self.scatter if self.direction is Direction.SIDEWAYS else 0
        # Places may be decimals, whose difference can fall a hair short of a whole metre.
        return floor(round(hypot(offset - self.along, aside), 6))


class Worn(Struct, frozen=True):
    rating: int
    holes: tuple[float, ...]


class GrenadeResult(Casualties, frozen=True, kw_only=True):
    tn: int
    successes: int
    scatter: int
    direction: Direction | None
    barriers: FrozenMap[str, Worn]


class Blast(Struct, frozen=True, cache_hash=True):
    round: Round
    loss: float
    obstacles: tuple[Obstacle, ...]


def grenade(dice: Dice, throw: Throw) -> Stage[GrenadeResult]:
    rules, charge, thrower = throw.rules, charge_of(throw.grenade, throw.rules), throw.thrower
    kind = rules.grenade_kinds[charge.kind]
    dice.book("{} does {}, less {} Power a metre.", charge.name, charge.damage, charge.loss)
    targets = targets_of(throw)
    pool = target_number.dice_with_pool(thrower.dice, thrower.skill, thrower.pool, "thrower")
    tn = throwing_tn(dice, thrower, throw.conditions, kind, rules)
    blast = Blast(as_round(charge.damage, "blast", Against.IMPACT, rules), charge.loss, throw.barriers)
    return Stage(scatter, pool, tn, kind, rules).then(explode, blast, targets, tn, rules)


def targets_of(throw: Throw) -> tuple[Caught, ...]:
    return everyone(caught(throw.target, throw.barrier), throw.others)


def charge_of(charge: Charge, rules: Rules) -> Grenade:
    """The figures that were given outright, and else the named grenade's."""
    named = charge.grenade and row_named(
        rules.grenades, charge.grenade, "grenade", has_figures=bool(charge.damage)
    )
    if not named:
        if charge.damage is None:
            raise InputError("Say what is thrown: give a damage code, such as 10S, or a grenade.", "damage")
        named = Grenade(damage=charge.damage)
    outright = {
        name: value for name, value in asdict(charge).items() if value is not None and name != "grenade"
    }
    return replace(named, **outright, name=named.name or charge.grenade or "The grenade")


def throwing_tn(
    dice: Dice, thrower: Thrower, conditions: ThrowConditions, kind: GrenadeKind, rules: Rules
) -> int:
    band = range_band(dice, thrower.strength, conditions, kind)
    dice.book("At {} range the target number starts at {}.", BANDS[band], kind.tn[band])
    as_a_shot = _as_a(AimingShooter, thrower), _as_a(AimedConditions, conditions)
    tn = max(kind.tn[band] + target_number.usual_modifiers(dice, *as_a_shot, rules), rules.lowest_tn)
    dice.book("The target number is {}.", tn)
    return tn


def _as_a(kind: type[S], part: Struct) -> S:
    """A shot's part, from the inputs that a throw's part shares with it."""
    return kind(**{name: value for name, value in asdict(part).items() if name in kind.__struct_fields__})


def range_band(dice: Dice, strength: int | None, conditions: ThrowConditions, kind: GrenadeKind) -> int:
    if conditions.range or conditions.distance is None:
        return BANDS.index(given_or(conditions.range, Range.SHORT))
    if not kind.launched and strength is None:
        raise InputError("A distance needs the thrower's strength; or give a range.", "strength")
    times = 1 if kind.launched else strength or 0
    return target_number.band_at(
        dice, conditions.distance, kind.closest, [top * times for top in kind.ranges]
    )


def scatter(dice: Dice, pool: int, tn: int, kind: GrenadeKind, rules: Rules) -> Landing:
    successes = dice.successes("attack", pool, tn, rules.die)
    dice.book("The throw rolls {}: {:success|successes}.", dice.last_roll, successes)
    rolled = dice.total("scatter", kind.scatter_dice)
    metres = max(rolled - successes * kind.correction, 0)
    template = "The scatter roll of {} is {} m, less {} for each success: {} m."
    dice.book(template, dice.last_roll, rolled, kind.correction, metres)
    direction = dice.band("direction", 1, _DIRECTIONS) if metres else None
    if direction:
        dice.book("The direction roll of {} sends it {}.", dice.last_roll, direction)
    dice.assumed("It goes off at once.")
    return Landing(successes, metres, direction)


def explode(
    dice: Dice, landing: Landing, blast: Blast, targets: tuple[Caught, ...], tn: int, rules: Rules
) -> GrenadeResult:
    def suffer(target: Caught) -> Aftermath:
        if target.nobody and not target.behind:
            return unhurt(dice, target, rules)
        power = power_at(dice, target.name or "The target", target.offset, landing, blast)
        if power <= 0:
            return unhurt(dice, target, rules)
        round = replace(blast.round, power=power)
        return hurt(dice, target, Hit(1, landing.successes), round, beyond_guns(rules, target.vehicle))

    worn = {}
    for obstacle in blast.obstacles if dice.wants("barriers") else ():
        if (power := power_at(dice, obstacle.name, obstacle.offset, landing, blast)) > 0:
            met = barriers.blow_on(dice, obstacle.rating, power, blast.round.attack, rules, depth=1)
            worn[obstacle.name] = Worn(met.rating_after, met.holes)
    done = in_turn(dice, asked_about(dice, targets), suffer)
    return GrenadeResult(**asdict(done), **asdict(landing), tn=tn, barriers=FrozenMap(worn))


def power_at(dice: Dice, name: str, offset: float, landing: Landing, blast: Blast) -> int:
    """What is left of the blast at a place, once it has passed the barriers between."""
    metres = landing.metres_from(offset)
    power = max(floor(round(blast.round.power - metres * blast.loss, 6)), 0)
    dice.assumed("{} is {} m from the blast, where its Power is {}.", name, metres, power)
    near, far = sorted((landing.along, offset))
    between = [each for each in blast.obstacles if near < each.offset < far or name in each.shields]
    for obstacle in sorted(between, key=lambda each: abs(each.offset - landing.along)):
        if power and obstacle.rating and name not in obstacle.leaves_out:
            dice.house("{} is in the way.", obstacle.name, depth=1)
            power = floor(barriers.penetrate(dice, obstacle.rating, power, blast.round.attack, depth=1) or 0)
    return power
