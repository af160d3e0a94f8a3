"""A weapon's figures: those given outright, then those of named gear, then what its class suggests."""

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.gear import Calibre, Weapon, WeaponClass
from overpen.games.shadowrun.rules import ClassFigures, Rules
from overpen.games.shadowrun.scene import Firearm, given, overridden

_PELLETS = ("shot", "flechette")


class Loadout(Struct, frozen=True, kw_only=True, cache_hash=True):
    """A loaded weapon. With none named, `weapon` has a code and nothing else."""

    weapon: Weapon
    weapon_class: WeaponClass | None
    figures: ClassFigures | None
    damage: DamageCode
    penetration: int
    ammo: str
    rpm: int | None
    rpm_assumed: bool

    @property
    def ranges(self) -> tuple[int, int, int, int] | None:
        return self.weapon.ranges or (self.figures.ranges if self.figures else None)

    @property
    def shotgun(self) -> bool:
        return self.ammo == "shot" or self.weapon_class is WeaponClass.SHOTGUN

    @property
    def fires_shot(self) -> bool:
        """The shot rules are for shot, and for flechette from a shotgun."""
        return self.shotgun and self.ammo in _PELLETS


def rpm_of(weapon: Weapon, rules: Rules) -> int | None:
    """A weapon's own rounds per minute, or its class's."""
    return weapon.rpm or (rules.weapon_classes[weapon.weapon_class].rpm if weapon.weapon_class else None)


def load(dice: Dice, gun: Firearm, rules: Rules) -> Loadout:
    calibre = gun.calibre or (gun.weapon.calibre if gun.weapon else None)
    ammo = gun.ammo or ammo_of(calibre, rules)
    damage = code_of(dice, gun, ammo)
    weapon = gun.weapon or Weapon(name="The weapon", damage=damage)
    weapon_class = gun.weapon_class or weapon.weapon_class
    figures = rules.weapon_classes[weapon_class] if weapon_class else None
    note_overrides(dice, gun, calibre, rules)
    ammo = ammo or ("flechette" if damage.flechette else "regular")
    if gun.weapon and not gun.calibre and swaps_shot(gun.weapon, weapon_class, ammo, rules):
        dice.assumed("Shot and slugs do not share a penetration, so its usual load's does not count.")
        own = damage.penetration if gun.damage or damage == weapon.shot_damage else None
        penetrating: tuple[Calibre | None, DamageCode] = None, DamageCode.of(damage.power, damage.level, own)
    else:
        penetrating = calibre, damage
    if given(gun.silenced, weapon.silenced) and not (calibre and calibre.velocity_controlled):
        dice.warn("The weapon is silenced, and is not loaded with a velocity-controlled calibre.")
    rpm = gun.rpm or weapon.rpm
    return Loadout(
        weapon=weapon,
        weapon_class=weapon_class,
        figures=figures,
        damage=damage,
        penetration=penetration_of(dice, gun, penetrating[1], penetrating[0], figures)
        if rules.use_penetration
        else 0,
        ammo=ammo,
        rpm=rpm or (figures.rpm if figures else None),
        rpm_assumed=rpm is None,
    )


def swaps_shot(weapon: Weapon, weapon_class: WeaponClass | None, ammo: str, rules: Rules) -> bool:
    """Whether a weapon that is listed with slugs is loaded with shot, or the other way round."""
    usual = ammo_of(weapon.calibre, rules) or ("flechette" if weapon.damage.flechette else "regular")
    pellets = _PELLETS if weapon_class is WeaponClass.SHOTGUN else ("shot",)
    return (ammo in pellets) != (usual in pellets)


def note_overrides(dice: Dice, gun: Firearm, calibre: Calibre | None, rules: Rules) -> None:
    if calibre:
        overridden(dice, calibre, "ammunition", ammo_of(calibre, rules), gun.ammo)
        overridden(dice, calibre, "penetration", calibre.penetration, gun.penetration)
    if source := gun.calibre or gun.weapon:
        overridden(dice, source, "damage", source.damage, gun.damage)
    shared = ("calibre", "weapon_class", "rpm", "silenced", "recoil_comp", "device", "magnification", "heavy")
    for name in shared if gun.weapon else ():
        overridden(dice, gun.weapon, name, getattr(gun.weapon, name), getattr(gun, name, None))


def ammo_of(calibre: Calibre | None, rules: Rules) -> str | None:
    if calibre is None or not calibre.ammo:
        return None
    return rules.loads.key_for(calibre.ammo, "kind of ammunition", "calibre")


def code_of(dice: Dice, gun: Firearm, ammo: str | None) -> DamageCode:
    if gun.damage:
        return gun.damage
    if gun.calibre and gun.calibre.damage:
        dice.house("{} does {}.", gun.calibre, gun.calibre.damage)
        return gun.calibre.damage
    if gun.weapon is None:
        raise InputError("Say what is fired: give a damage code, such as 9M, or a weapon by name.", "damage")
    code = (gun.weapon.shot_damage if ammo in _PELLETS else None) or gun.weapon.damage
    dice.book("{} does {}.", gun.weapon, code)
    return code


def penetration_of(
    dice: Dice, gun: Firearm, code: DamageCode, calibre: Calibre | None, figures: ClassFigures | None
) -> int:
    if gun.penetration is not None:
        return gun.penetration
    listed = None
    if calibre:
        listed = given(calibre.penetration, calibre.damage.penetration if calibre.damage else None)
    if gun.calibre and listed is not None and (gun.damage is None or code.penetration is None):
        dice.house("{} has penetration {:+}.", calibre, listed)
        return listed
    if code.penetration is not None or gun.weapon is None:
        return code.penetration or 0
    if listed is not None:
        dice.assumed("Its penetration of {:+} is that of its calibre, {}.", listed, calibre)
        return listed
    usual = figures.penetration if figures else 0
    dice.assumed("No penetration is listed for it, so it has the {:+} that is usual for its class.", usual)
    return usual
