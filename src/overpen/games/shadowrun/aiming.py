"""The attack's dice and its target number, one modifier at a time."""

from overpen.core.dice import Dice
from overpen.core.dice.working import Source
from overpen.core.errors import InputError
from overpen.games.shadowrun.gear import Device
from overpen.games.shadowrun.loadout import Loadout
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.scene import Conditions, Ground, Gun, Gunner, Shooter, given
from overpen.games.shadowrun.terms import BANDS, TRACK, Cover, Movement, Visibility, Vision
from overpen.games.shadowrun.wounds import wound_modifier

HOUSE, BOOK, ASSUMED = Source.HOUSE, Source.BOOK, Source.ASSUMED

RANGE_TN = (4, 5, 6, 9)
BLIND_FIRE = 8
LASER_REACH = 50

_COVER = {None: 0, Cover.LIGHT: 25, Cover.PARTIAL: 50, Cover.HEAVY: 75, Cover.FULL: 100}
_TARGET_MOVEMENT = {Movement.STATIONARY: -1, Movement.WALKING: 0, Movement.RUNNING: 2}
_MOVEMENT = {Movement.STATIONARY: 0, Movement.WALKING: 1, Movement.RUNNING: 4}
_MOVEMENT_ON_BAD_GROUND = {Movement.STATIONARY: 0, Movement.WALKING: 2, Movement.RUNNING: 6}
_DEVICES = {Device.NONE: 0, Device.LASER: -1, Device.GOGGLES: -1, Device.SMARTLINK: -2}

# One figure for each kind of vision, in the order of `Vision`.
_EYES = tuple(Vision)
_LIGHT = {
    Visibility.CLEAR: (0, 0, 0, 0, 0),
    Visibility.FULL_DARKNESS: (8, 8, 8, 4, 2),
    Visibility.MINIMAL_LIGHT: (6, 4, 2, 4, 2),
    Visibility.PARTIAL_LIGHT: (2, 1, 0, 2, 1),
    Visibility.GLARE: (2, 4, 2, 4, 2),
}
_WEATHER = {
    Visibility.MIST: (2, 2, 0, 0, 0),
    **dict.fromkeys((Visibility.LIGHT_SMOKE, Visibility.LIGHT_FOG, Visibility.LIGHT_RAIN), (4, 4, 2, 0, 0)),
    **dict.fromkeys((Visibility.HEAVY_SMOKE, Visibility.HEAVY_FOG, Visibility.HEAVY_RAIN), (6, 6, 4, 1, 0)),
    Visibility.THERMAL_SMOKE: (4, 4, 4, 8, 6),
}
_VISIBILITY = _LIGHT | _WEATHER


def itemised(dice: Dice, source: Source, reason: str, modifier: int) -> int:
    """A modifier, which is listed in the working unless it is 0."""
    if modifier:
        dice.note(source, "{}: {:+}", reason, modifier, depth=1)
    return modifier


def attack_dice(dice: Dice, gunner: Gunner, with_pool: bool = True) -> int:
    """Skill, and at most as many pool dice again."""
    if gunner.dice is not None:
        if gunner.pool:
            dice.warn("dice is the whole roll, so pool is not added to it. Give skill to add a pool.")
        return gunner.dice
    if gunner.skill is None:
        raise InputError("Say what the shooter rolls: give dice, or skill and pool.", "dice")
    if gunner.pool > gunner.skill:
        raise InputError(f"pool may be at most the skill of {gunner.skill}, not {gunner.pool}.", "pool")
    if gunner.pool and not with_pool:
        dice.book("This attack takes no pool dice.")
    return gunner.skill + (gunner.pool if with_pool else 0)


def base_tn(dice: Dice, band: int, loadout: Loadout, rules: Rules) -> int:
    if loadout.fires_shot and not rules.use_choke:
        dice.house("Shot starts at target number {} at any range.", RANGE_TN[0])
        return RANGE_TN[0]
    dice.book("At {} range the target number starts at {}.", BANDS[band], RANGE_TN[band])
    return RANGE_TN[band]


def posture_and_wounds(dice: Dice, gunner: Gunner, band: int, rules: Rules) -> int:
    if TRACK in (gunner.shooter_boxes, gunner.shooter_stun):
        dice.warn("With a full track, the shooter is unconscious.")
    posture = rules.postures[gunner.posture].modifiers[band] if rules.use_posture else 0
    wounds = wound_modifier(gunner.shooter_boxes, gunner.shooter_stun)
    posture = itemised(dice, HOUSE, f"Firing {gunner.posture}", posture)
    return posture + itemised(dice, BOOK, "Shooter's wounds", wounds)


def cover_percent(ground: Ground) -> int:
    return given(ground.cover, _COVER[ground.in_cover])


def cover(dice: Dice, ground: Ground) -> int:
    """Each full quarter of the target that is hidden adds 2."""
    return itemised(dice, BOOK, f"{cover_percent(ground)}% cover", 2 * (cover_percent(ground) // 25))


def view(
    dice: Dice, shooter: Shooter, scope: Vision | None, conditions: Conditions, walled: bool, rules: Rules
) -> int:
    """Cover and visibility; or blind fire, counted once, if the target cannot be seen."""
    if walled or conditions.blind or cover_percent(conditions) == 100:
        if conditions.visibility is not Visibility.CLEAR or 0 < cover_percent(conditions) < 100:
            dice.assumed("Blind fire stands in for cover and visibility.", depth=1)
        reason = "Blind fire, since the barrier is not transparent" if walled else "Blind fire"
        return itemised(dice, BOOK, reason, BLIND_FIRE)
    row = _VISIBILITY[conditions.visibility]
    vision = shooter.vision
    if scope:
        vision = min(vision, scope, key=lambda eyes: row[_EYES.index(eyes)])
    reason = f"{conditions.visibility.capitalize().replace('-', ' ')}, with {vision} vision"
    return cover(dice, conditions) + itemised(dice, BOOK, reason, row[_EYES.index(vision)])


def has_sights(dice: Dice, shooter: Shooter, what: str, rules: Rules) -> bool:
    """Aiming, magnification and scopes need the weapon to be sighted."""
    if shooter.sighted or not rules.use_sighting:
        return True
    dice.house("{} does nothing unless the weapon is sighted.", what, depth=1)
    return False


def can_use(dice: Dice, optic: str, shooter: Shooter, loadout: Loadout, rules: Rules) -> bool:
    """Scopes and magnification also do nothing for shot."""
    if loadout.fires_shot and not rules.use_choke:
        dice.house("{} does nothing for shot.", optic, depth=1)
        return False
    return has_sights(dice, shooter, optic, rules)


def sighting(dice: Dice, shooter: Shooter, device: Device, band: int, rules: Rules) -> int:
    """The penalty for unsighted fire, which any aiming device waives, or the bonus for aiming."""
    aim = shooter.aim if shooter.aim and has_sights(dice, shooter, "Aiming", rules) else 0
    if shooter.skill is not None and aim > shooter.skill // 2:
        aim = shooter.skill // 2
        dice.warn("A skill of {} can aim for at most {:action|actions}.", shooter.skill, aim)
    unsighted = rules.use_sighting and not shooter.sighted and device is Device.NONE
    penalty = rules.unsighted_penalty[band] if unsighted else 0
    return itemised(dice, ASSUMED, "Unsighted fire", penalty) + itemised(dice, BOOK, "Aiming", -aim)


def optics(
    dice: Dice, shooter: Shooter, gun: Gun, conditions: Conditions, loadout: Loadout, band: int, rules: Rules
) -> int:
    """The aiming device and magnification. Of a smartlink and magnification, only the better counts."""
    device = gun.device or loadout.weapon.device
    bonus = device_bonus(dice, device, shooter, conditions, loadout, band, rules)
    rating = given(gun.magnification, loadout.weapon.magnification)
    closer = 0
    if rating and can_use(dice, "Magnification", shooter, loadout, rules):
        closer = RANGE_TN[max(band - rating, 0)] - RANGE_TN[band]
    if device is Device.SMARTLINK and closer and bonus:
        dice.assumed("A smartlink and magnification do not add up, so the better counts.", depth=1)
        bonus, closer = (bonus, 0) if bonus <= closer else (0, closer)
    return itemised(dice, BOOK, device.capitalize(), bonus) + itemised(dice, BOOK, "Magnification", closer)


def device_bonus(
    dice: Dice,
    device: Device,
    shooter: Shooter,
    conditions: Conditions,
    loadout: Loadout,
    band: int,
    rules: Rules,
) -> int:
    if device is Device.NONE:
        return 0
    if shooter.two_guns:
        dice.book("With two guns, an aiming device gives nothing.", depth=1)
        return 0
    if loadout.fires_shot:
        dice.note(BOOK if rules.use_choke else HOUSE, "With shot, only a smartlink helps, and by 1.", depth=1)
        return -1 if device is Device.SMARTLINK else 0
    if device is Device.LASER and rules.laser_limits and not laser_shows(conditions, loadout, band):
        dice.book("A laser fails past {} m, and in mist, smoke, fog or rain.", LASER_REACH, depth=1)
        return 0
    return _DEVICES[device]


def laser_shows(conditions: Conditions, loadout: Loadout, band: int) -> bool:
    if conditions.visibility in _WEATHER:
        return False
    if conditions.distance is not None:
        return conditions.distance <= LASER_REACH
    return not (band and loadout.ranges and loadout.ranges[band - 1] >= LASER_REACH)


def own_movement(shooter: Shooter) -> int:
    return (_MOVEMENT_ON_BAD_GROUND if shooter.bad_ground else _MOVEMENT)[shooter.movement]


def movement(dice: Dice, shooter: Shooter, gun: Gun, conditions: Conditions, rules: Rules) -> int:
    """Both sides' movement. A gyro mount cancels the shooter's."""
    slowed = rules.use_posture and rules.postures[shooter.posture].speed < 1
    if slowed and shooter.movement is Movement.RUNNING:
        dice.warn("A {} shooter cannot run.", shooter.posture)
    own, theirs = own_movement(shooter), conditions.target_movement
    return (
        itemised(dice, BOOK, f"Shooter {shooter.movement}", own)
        + itemised(dice, BOOK, "Gyro mount", -min(gun.gyro, own))
        + itemised(dice, BOOK, f"Target {theirs}", _TARGET_MOVEMENT[theirs])
    )


def distractions(dice: Dice, shooter: Shooter) -> int:
    return (
        itemised(dice, BOOK, "Firing out of cover", min(shooter.shooter_cover // 25, 3))
        + itemised(dice, BOOK, "In melee", 2 * shooter.melee)
        + itemised(dice, BOOK, "Earlier targets", 2 * shooter.earlier_targets)
        + itemised(dice, BOOK, "A gun in each hand", 2 * shooter.two_guns)
        + itemised(dice, BOOK, "Called shot", 4 * shooter.called_shot)
    )
