"""The attack's dice and its target number, one modifier at a time."""

from bisect import bisect_left
from collections.abc import Sequence

from overpen.core.dice import Dice
from overpen.core.dice.working import Source, words
from overpen.core.errors import InputError
from overpen.games.shadowrun.gear import Device
from overpen.games.shadowrun.inputs import (
    AimedConditions,
    AimedGun,
    AimingShooter,
    Conditions,
    Shooter,
    given_or,
)
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.terms import BANDS, Movement, Visibility, Vision, is_down
from overpen.games.shadowrun.weapon import LoadedWeapon
from overpen.games.shadowrun.wounds import wound_modifier

HOUSE, BOOK, ASSUMED = Source.HOUSE, Source.BOOK, Source.ASSUMED
_EYES = tuple(Vision)


def itemised(dice: Dice, source: Source, reason: str, modifier: int) -> int:
    """A modifier, which is listed in the working unless it is 0."""
    if modifier:
        dice.note(source, "{}: {:+}", reason, modifier, depth=1)
    return modifier


def dice_with_pool(whole: int | None, skill: int | None, pool: int, who: str) -> int:
    """The whole roll if it is given; or skill, and at most as many pool dice again."""
    if whole is not None:
        return whole
    if skill is None:
        raise InputError(f"Say what the {who} rolls: give dice, or skill and pool.", "dice")
    if pool > skill:
        raise InputError(f"pool may be at most the skill of {skill}, not {pool}.", "pool")
    return skill + pool


def attack_dice(dice: Dice, shooter: Shooter, with_pool: bool = True) -> int:
    count = dice_with_pool(shooter.dice, shooter.skill, shooter.pool, "shooter")
    if with_pool or shooter.dice is not None or not shooter.pool:
        return count
    dice.book("This attack takes no pool dice.")
    return count - shooter.pool


def range_band(dice: Dice, conditions: Conditions, loaded: LoadedWeapon) -> int:
    """How many bands the target lies beyond short range."""
    distance, ranges = conditions.distance, loaded.ranges
    if conditions.range or distance is None:
        return BANDS.index(conditions.range) if conditions.range else 0
    if ranges is None:
        raise InputError(
            "A distance needs a weapon_class, or a weapon that has ranges; or give a range.", "distance"
        )
    return band_at(dice, distance, loaded.figures.closest if loaded.figures else 0, ranges)


def band_at(dice: Dice, distance: float, closest: int, ranges: Sequence[int]) -> int:
    if not closest <= distance <= ranges[-1]:
        template = "This weapon's distance is from {} to {} m, not {}."
        raise InputError(words(template, (closest, ranges[-1], distance)), "distance")
    band = bisect_left(ranges, distance)
    dice.book("{} m is {} range, which ends at {} m.", distance, BANDS[band], ranges[band])
    return band


def base_tn(dice: Dice, band: int, loaded: LoadedWeapon, rules: Rules) -> int:
    if loaded.fires_shot and not rules.use_choke:
        dice.house("Shot starts at target number {} at any range.", rules.shot.tn)
        return rules.shot.tn
    dice.book("At {} range the target number starts at {}.", BANDS[band], rules.range_tn[band])
    return rules.range_tn[band]


def posture_and_wounds(dice: Dice, shooter: Shooter, band: int, rules: Rules) -> int:
    if is_down(shooter.shooter_boxes, shooter.shooter_stun):
        dice.warn("With a full track, the shooter is unconscious.")
    posture = rules.postures[shooter.posture].modifiers[band] if rules.use_posture else 0
    wounds = wound_modifier(shooter.shooter_boxes, shooter.shooter_stun, rules)
    posture = itemised(dice, HOUSE, f"Firing {shooter.posture}", posture)
    return posture + itemised(dice, BOOK, "Shooter's wounds", wounds)


def cover_percent(conditions: Conditions, rules: Rules) -> int:
    return given_or(conditions.cover, rules.cover[conditions.in_cover] if conditions.in_cover else 0)


def cover(dice: Dice, conditions: Conditions, rules: Rules) -> int:
    percent, modifiers = cover_percent(conditions, rules), rules.modifiers
    steps = percent // modifiers.percent_per_cover_step
    return itemised(dice, BOOK, f"{percent}% cover", steps * modifiers.cover_step)


def view(
    dice: Dice,
    shooter: AimingShooter,
    scope: Vision | None,
    conditions: AimedConditions,
    walled: bool,
    rules: Rules,
) -> int:
    """Cover and visibility; or blind fire, counted once, if the target cannot be seen."""
    hidden = cover_percent(conditions, rules)
    if walled or conditions.blind or hidden == 100:
        if conditions.visibility is not Visibility.CLEAR or 0 < hidden < 100:
            dice.assumed("Blind fire stands in for cover and visibility.", depth=1)
        reason = "Blind fire, since the barrier is not transparent" if walled else "Blind fire"
        return itemised(dice, BOOK, reason, rules.modifiers.blind_fire)
    light, vision = conditions.visibility, shooter.vision
    if scope:
        vision = min(vision, scope, key=lambda eyes: visibility_modifier(light, eyes, rules))
    reason, modifier = f"{light.label}, with {vision} vision", visibility_modifier(light, vision, rules)
    return cover(dice, conditions, rules) + itemised(dice, BOOK, reason, modifier)


def visibility_modifier(light: Visibility, vision: Vision, rules: Rules) -> int:
    return rules.visibility[light][_EYES.index(vision)]


def has_sights(dice: Dice, shooter: AimingShooter, what: str, rules: Rules) -> bool:
    """Aiming, magnification and scopes need the weapon to be sighted."""
    if shooter.sighted or not rules.use_sighting:
        return True
    dice.house("{} does nothing unless the weapon is sighted.", what, depth=1)
    return False


def can_use(dice: Dice, optic: str, shooter: AimingShooter, loaded: LoadedWeapon, rules: Rules) -> bool:
    """Scopes and magnification also do nothing for shot."""
    if loaded.fires_shot and not rules.use_choke:
        dice.house("{} does nothing for shot.", optic, depth=1)
        return False
    return has_sights(dice, shooter, optic, rules)


def aim_allowed(dice: Dice, actions: int, skill: int | None, rules: Rules) -> int:
    """How many of some actions of aiming count, which goes by the skill if that is known."""
    if skill is None or actions <= (most := skill // rules.modifiers.skill_per_aim):
        return actions
    dice.warn("A skill of {} can aim for at most {:action|actions}.", skill, most)
    return most


def sighting(dice: Dice, shooter: AimingShooter, device: Device, band: int, rules: Rules) -> int:
    """The penalty for unsighted fire, which any aiming device waives, or the bonus for aiming."""
    aims = shooter.aim and has_sights(dice, shooter, "Aiming", rules)
    aim = aim_allowed(dice, shooter.aim, shooter.skill, rules) if aims else 0
    unsighted = rules.use_sighting and not shooter.sighted and device is Device.NONE
    penalty = itemised(dice, ASSUMED, "Unsighted fire", rules.unsighted_penalty[band] if unsighted else 0)
    return penalty + itemised(dice, BOOK, "Aiming", aim * rules.modifiers.aim)


def optics(
    dice: Dice,
    shooter: AimingShooter,
    conditions: AimedConditions,
    loaded: LoadedWeapon,
    band: int,
    rules: Rules,
) -> int:
    """The aiming device and magnification. Of a smartlink and magnification, only the better counts."""
    device, rating = loaded.weapon.device, loaded.weapon.magnification
    bonus, closer = device_bonus(dice, shooter, conditions, loaded, band, rules), 0
    if rating and can_use(dice, "Magnification", shooter, loaded, rules):
        closer = rules.range_tn[max(band - rating, 0)] - rules.range_tn[band]
    if device is Device.SMARTLINK and closer and bonus:
        dice.assumed("A smartlink and magnification do not add up, so the better counts.", depth=1)
        bonus, closer = (bonus, 0) if bonus <= closer else (0, closer)
    return itemised(dice, BOOK, device.capitalize(), bonus) + itemised(dice, BOOK, "Magnification", closer)


def device_bonus(
    dice: Dice,
    shooter: AimingShooter,
    conditions: AimedConditions,
    loaded: LoadedWeapon,
    band: int,
    rules: Rules,
) -> int:
    device, reach = loaded.weapon.device, rules.modifiers.laser_reach
    if device is Device.NONE:
        return rules.devices[device]
    if shooter.two_guns:
        dice.book("With two guns, an aiming device gives nothing.", depth=1)
        return 0
    if loaded.fires_shot:
        dice.note(BOOK if rules.use_choke else HOUSE, "With shot, only a smartlink helps.", depth=1)
        return rules.shot.smartlink if device is Device.SMARTLINK else 0
    if device is Device.LASER and rules.laser_limits and not laser_shows(conditions, loaded, band, reach):
        dice.book("A laser fails past {} m, and in mist, smoke, fog or rain.", reach, depth=1)
        return 0
    return rules.devices[device]


def laser_shows(conditions: AimedConditions, loaded: LoadedWeapon, band: int, reach: int) -> bool:
    if conditions.visibility.is_weather:
        return False
    if conditions.distance is not None:
        return conditions.distance <= reach
    return not (band and loaded.ranges and loaded.ranges[band - 1] >= reach)


def own_movement(shooter: AimingShooter, rules: Rules) -> int:
    return (rules.modifiers.bad_ground if shooter.bad_ground else rules.modifiers.movement)[shooter.movement]


def movement(
    dice: Dice, shooter: AimingShooter, gun: AimedGun, conditions: AimedConditions, rules: Rules
) -> int:
    """Both sides' movement. A gyro mount cancels the shooter's."""
    slowed = rules.use_posture and rules.postures[shooter.posture].speed < 1
    if slowed and shooter.movement is Movement.RUNNING:
        dice.warn("A {} shooter cannot run.", shooter.posture)
    own, theirs = own_movement(shooter, rules), conditions.target_movement
    return (
        itemised(dice, BOOK, f"Shooter {shooter.movement}", own)
        + itemised(dice, BOOK, "Gyro mount", -min(gun.gyro, own))
        + itemised(dice, BOOK, f"Target {theirs}", rules.modifiers.target_movement[theirs])
    )


def distractions(dice: Dice, shooter: AimingShooter, rules: Rules) -> int:
    each = rules.modifiers
    cover_steps = min(shooter.shooter_cover // each.percent_per_cover_step, each.most_shooter_cover_steps)
    return (
        itemised(dice, BOOK, "Firing out of cover", each.shooter_cover_step * cover_steps)
        + itemised(dice, BOOK, "In melee", each.melee * shooter.melee)
        + itemised(dice, BOOK, "Earlier targets", each.earlier_target * shooter.earlier_targets)
        + itemised(dice, BOOK, "A gun in each hand", each.two_guns * shooter.two_guns)
        + itemised(dice, BOOK, "Called shot", each.called_shot * shooter.called_shot)
    )


def usual_modifiers(dice: Dice, shooter: AimingShooter, conditions: AimedConditions, rules: Rules) -> int:
    """The book's modifiers for an attack at a distance, without those that belong to a gun."""
    wounds = wound_modifier(shooter.shooter_boxes, shooter.shooter_stun, rules)
    own, theirs = shooter.movement, conditions.target_movement
    return (
        view(dice, shooter, None, conditions, False, rules)
        + itemised(dice, BOOK, f"Attacker {own}", own_movement(shooter, rules))
        + itemised(dice, BOOK, f"Target {theirs}", rules.modifiers.target_movement[theirs])
        + itemised(dice, BOOK, "Wounds", wounds)
        + sighting(dice, shooter, Device.NONE, 0, rules)
        + distractions(dice, shooter, rules)
        + itemised(dice, BOOK, "Other modifiers", conditions.modifier)
    )
