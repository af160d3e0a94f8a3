"""A character or a vehicle as the shooter: what is drawn from it, what it must have, and what it spends."""

from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.shelf import Shelf
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.gear import Device, Weapon
from overpen.games.shadowrun.table import phase
from overpen.games.shadowrun.table.carrying import weapon_for
from overpen.games.shadowrun.table.phase import Cost
from overpen.games.shadowrun.table.turn import TURNS, Combatant, combatant, combatants, zone_of


def read_weapon(fight: Fight, roles: Roles, given: Values, shelf: Shelf) -> Values:
    """A weapon that is named is the shooter's own, if the shooter carries it."""
    shooter = combatants(fight).get(roles.actor or "")
    if shooter is None or "weapon" not in given:
        return given
    return {**given, "weapon": weapon_for(given["weapon"], shooter.weapons, shelf)}


def draw_gunner(fight: Fight, name: str | None, given: Values) -> dict[str, object]:
    """What aimed and suppressive fire both draw."""
    if (shooter := combatants(fight).get(name or "")) is None:
        return {}
    weapon = given.get("weapon", shooter.weapon)
    return {
        "skill": None if "dice" in given else shooter.skill_with(weapon),
        "weapon": weapon,
        "damage": None if "weapon" in given or "calibre" in given else shooter.damage,
        "ammo": shooter.ammo.get(weapon.name) if weapon else None,
        "posture": shooter.posture,
        "shooter_boxes": shooter.boxes,
        "shooter_stun": shooter.stun,
    }


def device_without_link(shooter: Combatant, weapon: Weapon | None) -> Device | None:
    """A smartgun is no use to someone who cannot link to it."""
    return Device.NONE if weapon and weapon.device is Device.SMARTLINK and not shooter.smartlink else None


def draw_shooter(fight: Fight, name: str | None, given: Values) -> dict[str, object]:
    if name is None:
        return {}
    shooter = combatant(fight, name)
    in_turn = fight.turn(TURNS).turn and (shooter.initiative or 0) > 0
    return draw_gunner(fight, name, given) | {
        "vision": shooter.vision,
        "device": device_without_link(shooter, given.get("weapon", shooter.weapon)),
        "initiative": shooter.initiative if in_turn else None,
        "fired": shooter.fired,
    }


def check_shooter(fight: Fight, name: str, weapon: Weapon | None, rounds: int, *costs: Cost) -> list[str]:
    """Refuse a shooter who is down, tied up or short of rounds, and warn of one out of turn or of actions."""
    shooter, warnings = combatant(fight, name), phase.check_action(fight, name, "fire", *costs)
    if zone := zone_of(fight, name):
        raise InputError(f"{name} is still suppressing {zone}. Remove that to stop early.", "shooter")
    if weapon and (left := shooter.loaded.get(weapon.name, rounds)) < rounds:
        template = "{}'s {} has {:round|rounds} left, not {}. Reload it first."
        raise InputError(words(template, (name, weapon, left, rounds)), "rounds")
    if weapon and weapon.name not in (each.name for each in shooter.weapons):
        warnings.append(f"{name} does not carry the {weapon}, so no rounds are crossed off.")
    if has_had_its_shot(shooter, weapon):
        warnings.append(f"The {weapon} is a single-shot weapon, and {name} has already fired in this phase.")
    return warnings


def has_had_its_shot(shooter: Combatant, weapon: Weapon | None) -> bool:
    return bool(weapon and weapon.single_shot and shooter.fired)


def after_firing(fight: Fight, roles: Roles, weapon: Weapon | None, rounds: int, *costs: Cost) -> Fight:
    """Rounds leave the magazine. Once initiative is rolled, they also count against this pass."""
    if roles.actor is None:
        return fight
    shooter = combatant(fight, roles.actor)
    loaded = shooter.loaded
    if weapon and weapon.name in loaded:
        loaded = FrozenMap(loaded | {weapon.name: max(loaded[weapon.name] - rounds, 0)})
    counted = rounds if fight.turn(TURNS).turn else 0
    return phase.spend(fight.change(roles.actor, loaded=loaded, fired=shooter.fired + counted), roles, *costs)
