"""A weapon's figures: those given outright, then those of named gear, then what its class suggests."""

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.gear import Calibre, Device, Mode, Weapon, WeaponClass
from overpen.games.shadowrun.inputs import AimedGun, Gun, given_or, overridden
from overpen.games.shadowrun.rules import ClassFigures, Rules

_PELLETS = ("shot", "flechette")
_OVERRIDDEN = (
    "weapon_class",
    "calibre",
    "rpm",
    "silenced",
    "recoil_comp",
    "device",
    "magnification",
    "heavy",
)


class LoadedWeapon(Struct, frozen=True, kw_only=True, cache_hash=True):
    """`weapon` has the figures that were given outright in place of its own."""

    weapon: Weapon
    figures: ClassFigures | None
    damage: DamageCode
    penetration: int
    ammo: str

    @property
    def rpm(self) -> int | None:
        return self.weapon.rpm or (self.figures.rpm if self.figures else None)

    @property
    def ranges(self) -> tuple[int, int, int, int] | None:
        return self.weapon.ranges or (self.figures.ranges if self.figures else None)

    @property
    def shotgun(self) -> bool:
        return self.ammo == "shot" or self.weapon.weapon_class is WeaponClass.SHOTGUN

    @property
    def fires_shot(self) -> bool:
        return is_shot(self.ammo, self.weapon)


def is_shot(ammo: str, weapon: Weapon) -> bool:
    """The shot rules are for shot, and for flechette from a shotgun."""
    return ammo == "shot" or (ammo == "flechette" and weapon.weapon_class is WeaponClass.SHOTGUN)


def rpm_of(weapon: Weapon, rules: Rules) -> int | None:
    """A weapon's own rounds per minute, or its class's."""
    return weapon.rpm or (rules.weapon_classes[weapon.weapon_class].rpm if weapon.weapon_class else None)


def load(dice: Dice, gun: Gun, rules: Rules) -> LoadedWeapon:
    calibre = gun.calibre or (gun.weapon.calibre if gun.weapon else None)
    ammo = gun.ammo or ammo_of(calibre, rules)
    damage = code_of(dice, gun, ammo)
    if gun.ammo and calibre and calibre.ammo:
        overridden(dice, calibre, "ammunition", ammo_of(calibre, rules), gun.ammo)
    ammo = ammo or ammo_marked(damage)
    weapon = gun.weapon or Weapon(name="The weapon", damage=damage)
    for name in _OVERRIDDEN:
        if (figure := getattr(gun, name, None)) is not None:
            own = None if getattr(weapon, name) is Device.NONE else getattr(weapon, name)
            weapon = replace(weapon, **{name: overridden(dice, gun.weapon, name, own, figure)})
    if weapon.silenced and not (calibre and calibre.velocity_controlled):
        dice.warn("The weapon is silenced, and is not loaded with a velocity-controlled calibre.")
    figures = rules.weapon_classes[weapon.weapon_class] if weapon.weapon_class else None
    if not rules.use_penetration:
        penetration = 0
    elif gun.weapon and not gun.calibre and swaps_shot(weapon, ammo, rules):
        dice.assumed("Shot and slugs differ, so the penetration of its usual load does not count.")
        code = DamageCode.of(damage.power, damage.level) if damage == weapon.damage else damage
        penetration = penetration_of(dice, gun, code, None, figures)
    else:
        penetration = penetration_of(dice, gun, damage, calibre, figures)
    return LoadedWeapon(weapon=weapon, figures=figures, damage=damage, penetration=penetration, ammo=ammo)


def ammo_of(calibre: Calibre | None, rules: Rules) -> str | None:
    if calibre is None or not calibre.ammo:
        return None
    return rules.loads.key_for(calibre.ammo, "kind of ammunition", "calibre")


def ammo_marked(code: DamageCode) -> str:
    return "flechette" if code.flechette else "regular"


def swaps_shot(weapon: Weapon, ammo: str, rules: Rules) -> bool:
    """Whether a weapon that is listed with slugs is loaded with shot, or the other way round."""
    usual = ammo_of(weapon.calibre, rules) or ammo_marked(weapon.damage)
    return is_shot(ammo, weapon) != is_shot(usual, weapon)


def code_of(dice: Dice, gun: Gun, ammo: str | None) -> DamageCode:
    if gun.calibre and gun.calibre.damage:
        dice.house("{} does {}.", gun.calibre, gun.calibre.damage)
        return overridden(dice, gun.calibre, "damage", gun.calibre.damage, gun.damage)
    if gun.weapon:
        code = (gun.weapon.shot_damage if ammo in _PELLETS else None) or gun.weapon.damage
        dice.book("{} does {}.", gun.weapon, code)
        return overridden(dice, gun.weapon, "damage", code, gun.damage)
    if gun.damage is None:
        raise InputError("Say what is fired: give a damage code, such as 9M, or a weapon by name.", "damage")
    return gun.damage


def penetration_of(
    dice: Dice, gun: Gun, code: DamageCode, calibre: Calibre | None, figures: ClassFigures | None
) -> int:
    listed = None
    if calibre:
        listed = given_or(calibre.penetration, calibre.damage.penetration if calibre.damage else None)
    if (outright := given_or(gun.penetration, gun.damage.penetration if gun.damage else None)) is not None:
        own = listed if gun.calibre or gun.damage else given_or(code.penetration, listed)
        overridden(dice, gun.calibre or gun.weapon, "penetration", own, outright)
        return outright
    if gun.calibre and listed is not None:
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


def mode_and_rounds(dice: Dice, gun: AimedGun, weapon: Weapon, rules: Rules) -> tuple[Mode, int]:
    """Each follows from the other, if only one is given."""
    burst = rules.bursts.rounds
    rounds = gun.rounds or (burst if gun.mode is Mode.BURST else 1)
    mode = gun.mode or suggested_mode(rounds, burst, weapon)
    most = burst if mode is Mode.BURST else 1
    if mode is not Mode.AUTO and rounds > most:
        template = "Mode {} fires at most {:round|rounds}, not {}: for more, use mode auto."
        raise InputError(words(template, (mode, most, rounds)), "rounds")
    if mode is Mode.AUTO and not gun.rounds:
        dice.warn("Full auto fires just 1 round unless you give its rounds.")
    if weapon.modes and mode not in weapon.modes:
        dice.warn("{} has no {} mode.", weapon, mode)
    if weapon.magazine and rounds + gun.searching > weapon.magazine:
        dice.warn("{} holds only {:round|rounds}.", weapon, weapon.magazine)
    return mode, rounds


def suggested_mode(rounds: int, burst: int, weapon: Weapon) -> Mode:
    if rounds == 1:
        return Mode.SINGLE
    auto_only = Mode.AUTO in weapon.modes and Mode.BURST not in weapon.modes
    return Mode.AUTO if rounds > burst or auto_only else Mode.BURST
