"""Aimed fire and suppressive fire, each in the order in which it is played."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.dice import Dice, Stage
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.damage import WOUNDS
from overpen.games.shadowrun.inputs import (
    AimedConditions,
    AimedGun,
    AimingShooter,
    Area,
    Conditions,
    Gun,
    Shooter,
    Target,
    given_or,
)
from overpen.games.shadowrun.resistance import Defence, defence_of, take_hit
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.suppression import Barrage, face_barrage, lay_down
from overpen.games.shadowrun.to_hit import Attack, dodge_of, pull_trigger, roll_attack, roll_dodge, take_aim
from overpen.games.shadowrun.wounds import Aftermath, Knockdown, mark_wound, wound_modifier


class Shot(Struct, frozen=True, kw_only=True):
    shooter: AimingShooter
    weapon: AimedGun
    conditions: AimedConditions
    target: Target
    rules: Rules


class ShotResult(Aftermath, frozen=True, kw_only=True):
    min_tn: int
    max_tn: int
    rounds_fired: int


def fire(dice: Dice, shot: Shot) -> Stage[ShotResult]:
    """A single shot, a burst or full auto."""
    shooter, gun, conditions, target, rules = (
        shot.shooter,
        shot.weapon,
        shot.conditions,
        shot.target,
        shot.rules,
    )
    firing = pull_trigger(dice, gun, conditions, shooter.initiative, shooter.called_shot, rules)
    attack = take_aim(dice, shooter, gun, conditions, firing, rules)
    defence = defence_of(dice, target, rules)
    dodge = dodge_of(dice, target, firing, rules)
    return (
        Stage(roll_attack, attack, dodge is not None, rules)
        .then(roll_dodge, dodge, rules)
        .then(take_hit, firing.volley, defence, rules)
        .adding(Aftermath, mark_wound, target, rules, firing.volley.round.effects.gel)
        .adding(ShotResult, shot_result, attack, firing.rounds + gun.searching)
    )


def shot_result(dice: Dice, done: Aftermath, attack: Attack, rounds: int) -> ShotResult:
    return ShotResult(**asdict(done), min_tn=attack.min_tn, max_tn=attack.max_tn, rounds_fired=rounds)


class Suppression(Struct, frozen=True, kw_only=True):
    shooter: Shooter
    weapon: Gun
    area: Area
    conditions: Conditions
    target: Target
    rules: Rules


class SuppressionResult(Aftermath, frozen=True, kw_only=True):
    """Over several squares, hits and potential hits are totals, and the wound's figures are the worst's."""

    potential_hits: int = 0
    tn: int | None = None
    rounds_fired: int = 0


class Crossing(SuppressionResult, frozen=True, kw_only=True):
    """What the squares so far have done, and the pool dice that the target has left."""

    dodge: int = 0
    resist_pool: int = 0


# No roll and no other field depends on these, so crossings that differ only in them can be counted as one.
_ONLY_REPORTED = (
    *("hits", "potential_hits", "tn", "damage", "location"),
    *("armor_faced", "resist_tn", "resist_dice", "holes", "pool_spent"),
    *("knockdown_tn", "knockdown_needed"),
)


def suppress(dice: Dice, fire: Suppression) -> Stage[SuppressionResult]:
    """The shooter fills some squares with fire, and the target takes one test in each that it enters."""
    target, area, rules = fire.target, fire.area, fire.rules
    barrage = lay_down(dice, fire.shooter, fire.weapon, area, fire.conditions, rules)
    defence = defence_of(dice, target, rules)
    start = Crossing(
        boxes=target.boxes,
        stun=target.stun,
        overflow=target.overflow,
        dodge=target.dodge,
        resist_pool=target.resist_pool,
        behind=barrage.volley.behind,
    )
    way = Stage(enter_square, start, 1, barrage, target, defence, area, rules)
    for square in range(2, area.crosses + 1):
        way = way.then(enter_square, square, barrage, target, defence, area, rules)
    return way.then(suppression_result)


def enter_square(
    dice: Dice,
    so_far: Crossing,
    square: int,
    barrage: Barrage,
    target: Target,
    defence: Defence,
    area: Area,
    rules: Rules,
) -> Crossing:
    """Potential hits are not used up, but the target's pool is. A target that has fallen goes no further."""
    if so_far.knockdown is Knockdown.PRONE or so_far.destroyed:
        return so_far
    if area.crosses > 1:
        dice.house("Square {}: the target has {:die|dice} left to dodge with.", square, so_far.dodge)
    target = replace(target, boxes=so_far.boxes, stun=so_far.stun, overflow=so_far.overflow)
    defence = replace(defence, pool=target.can_spend(so_far.resist_pool))
    dodge = target.can_spend(min(so_far.dodge, given_or(area.dodge_each, so_far.dodge)))
    volley = replace(barrage.volley, behind=so_far.behind)

    exposure = face_barrage(dice, barrage, dodge, wound_modifier(target.boxes, target.stun, rules), rules)
    harm = dice.run(take_hit, exposure.hit, volley, defence, rules)
    here = Crossing(
        **asdict(mark_wound(dice, harm, target, rules, volley.round.effects.gel)),
        potential_hits=exposure.potential_hits,
        tn=exposure.tn,
        rounds_fired=barrage.rounds,
        dodge=so_far.dodge - exposure.hit.dodge_dice,
        resist_pool=so_far.resist_pool if harm.resist_tn is None else 0,
    )
    if area.crosses > 1:
        dice.trace(suppression_result(dice, here))
    return replace(added_up(so_far, here), **dice.run(unasked))


def unasked(dice: Dice) -> FrozenMap[str, object]:
    """A blank for each figure that is only reported, and that nobody asks about."""
    return FrozenMap({name: getattr(Crossing(), name) for name in _ONLY_REPORTED if not dice.wants(name)})


def added_up(before: Crossing, here: Crossing) -> Crossing:
    worst = max(here, before, key=lambda square: WOUNDS.index(square.wound))
    of_the_wound = ("wound", "tn", "damage", "location", "armor_faced", "resist_tn", "resist_dice")
    footing = before if here.knockdown is Knockdown.NONE else here
    return replace(
        here,
        **{name: getattr(worst, name) for name in of_the_wound},
        hits=before.hits + here.hits,
        potential_hits=before.potential_hits + here.potential_hits,
        pool_spent=before.pool_spent + here.pool_spent,
        holes=before.holes + here.holes,
        **{name: getattr(footing, name) for name in ("knockdown", "knockdown_tn", "knockdown_needed")},
    )


def suppression_result(dice: Dice, crossing: Crossing) -> SuppressionResult:
    return SuppressionResult(
        **{name: getattr(crossing, name) for name in SuppressionResult.__struct_fields__}
    )
