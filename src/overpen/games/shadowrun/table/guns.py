"""A character as the shooter: what is drawn from the piece, what it must have, and what it spends."""

from msgspec.structs import replace

from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.shelf import Shelf
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.gear import Device, Weapon
from overpen.games.shadowrun.table.characters import Character, weapon_for
from overpen.games.shadowrun.table.turn import TURNS, zone_of


def read_weapon(fight: Fight, roles: Roles, given: Values, shelf: Shelf) -> Values:
    """A weapon that is named is the shooter's own, if the shooter carries it."""
    shooter = fight.piece(roles.actor, Character)
    if shooter is None or "weapon" not in given:
        return given
    return {**given, "weapon": weapon_for(given["weapon"], shooter, shelf)}


def draw_gunner(fight: Fight, name: str | None, given: Values) -> dict[str, object]:
    """What aimed and suppressive fire both draw."""
    if (shooter := fight.piece(name, Character)) is None:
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


def draw_shooter(fight: Fight, name: str | None, given: Values) -> dict[str, object]:
    if (shooter := fight.piece(name, Character)) is None:
        return {}
    weapon = given.get("weapon", shooter.weapon)
    unlinked = weapon and weapon.device is Device.SMARTLINK and not shooter.smartlink
    in_turn = fight.turn(TURNS).turn and (shooter.initiative or 0) > 0
    return draw_gunner(fight, name, given) | {
        "vision": shooter.vision,
        "device": Device.NONE if unlinked else None,
        "initiative": shooter.initiative if in_turn else None,
        "fired": shooter.fired,
    }


def ready(fight: Fight, name: str, weapon: Weapon | None, rounds: int) -> list[str]:
    """Refuse a shooter who is down, tied up or short of rounds, and warn of one who is out of turn."""
    shooter = fight.every(Character)[name]
    if shooter.condition.down:
        raise InputError(f"{name} is down, and cannot fire. Set boxes or stun to overrule that.", "shooter")
    if zone := zone_of(fight, name):
        raise InputError(f"{name} is still suppressing {zone}. Remove that to stop early.", "shooter")
    if weapon and (left := shooter.loaded.get(weapon.name, rounds)) < rounds:
        template = "{}'s {} has {:round|rounds} left, not {}. To reload, set loaded to full."
        raise InputError(words(template, (name, weapon, left, rounds)), "rounds")
    acting = fight.turn(TURNS).acting
    return [] if acting in (None, name) else [f"{name} fires out of turn: {acting} acts now."]


def fired(fight: Fight, name: str, weapon: Weapon | None, rounds: int) -> Fight:
    """Rounds leave the magazine. Once initiative is rolled, they also count against this pass."""
    shooter = fight.every(Character)[name]
    if weapon and weapon.name in shooter.loaded:
        left = {weapon.name: max(shooter.loaded[weapon.name] - rounds, 0)}
        shooter = replace(shooter, loaded=FrozenMap(shooter.loaded | left))
    return fight.put(
        name, replace(shooter, fired=shooter.fired + rounds) if fight.turn(TURNS).turn else shooter
    )


def check_pool(fight: Fight, name: str | None, dice: int, field: str) -> None:
    character = fight.piece(name, Character)
    if character and dice > character.pool_left:
        template = (
            "{} has {:die|dice} of Combat Pool left, not {}. Set combat_pool or pool_spent to overrule that."
        )
        raise InputError(words(template, (name, character.pool_left, dice)), field)


def spend_pool(fight: Fight, name: str | None, dice: int) -> Fight:
    character = fight.piece(name, Character)
    return fight.change(name, pool_spent=character.pool_spent + dice) if character else fight
