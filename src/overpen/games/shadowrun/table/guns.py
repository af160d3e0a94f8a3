"""A character as the shooter: what is drawn from the piece, what it must have, and what it spends."""

from msgspec.structs import replace

from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.pieces import Scene, Values
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.gear import Weapon
from overpen.games.shadowrun.table.characters import Character, weapon_for
from overpen.games.shadowrun.table.turn import TURNS, zone_of


def read_weapon(scene: Scene, given: Values) -> Values:
    """A weapon that is named is the shooter's own, if the shooter carries it."""
    shooter = scene.piece(scene.shooter, Character)
    if shooter is None or "weapon" not in given:
        return given
    return {**given, "weapon": weapon_for(given["weapon"], shooter, scene)}


def draw_shooter(scene: Scene, name: str | None, given: Values) -> dict[str, object]:
    if (shooter := scene.piece(name, Character)) is None:
        return {}
    weapon = given.get("weapon", shooter.weapon)
    in_turn = scene.turn(TURNS).turn and (shooter.initiative or 0) > 0
    return {
        "skill": shooter.skill_with(weapon),
        "weapon": weapon,
        "damage": None if "weapon" in given or "calibre" in given else shooter.damage,
        "ammo": shooter.ammo.get(weapon.name) if weapon else None,
        "posture": shooter.posture,
        "vision": shooter.vision,
        "shooter_boxes": shooter.boxes,
        "shooter_stun": shooter.stun,
        "initiative": shooter.initiative if in_turn else None,
        "fired": shooter.fired,
    }


def ready(scene: Scene, name: str, weapon: Weapon | None, rounds: int) -> Scene:
    """Refuse a shooter who is down, tied up or short of rounds, and warn of one who is out of turn."""
    shooter = scene.every(Character)[name]
    if shooter.condition.down:
        raise InputError(f"{name} is down, and cannot fire. Set boxes or stun to overrule that.", "shooter")
    if zone := zone_of(scene, name):
        raise InputError(f"{name} is still suppressing {zone}. Remove that to stop early.", "shooter")
    if weapon and (left := shooter.loaded.get(weapon.name, rounds)) < rounds:
        template = "{}'s {} has {:round|rounds} left, not {}. To reload, set loaded to full."
        raise InputError(words(template, (name, weapon, left, rounds)), "rounds")
    acting = scene.turn(TURNS).acting
    return scene if acting in (None, name) else scene.warned(f"{name} fires out of turn: {acting} acts now.")


def fired(scene: Scene, name: str, weapon: Weapon | None, rounds: int) -> Scene:
    """Rounds leave the magazine. Once initiative is rolled, they also count against this pass."""
    shooter = scene.every(Character)[name]
    if weapon and weapon.name in shooter.loaded:
        left = {weapon.name: max(shooter.loaded[weapon.name] - rounds, 0)}
        shooter = replace(shooter, loaded=FrozenMap(shooter.loaded | left))
    return scene.put(
        name, replace(shooter, fired=shooter.fired + rounds) if scene.turn(TURNS).turn else shooter
    )


def check_pool(scene: Scene, name: str | None, dice: int, field: str) -> None:
    character = scene.piece(name, Character)
    if character and dice > character.pool_left:
        template = (
            "{} has {:die|dice} of Combat Pool left, not {}. Set combat_pool or pool_spent to overrule that."
        )
        raise InputError(words(template, (name, character.pool_left, dice)), field)


def spend_pool(scene: Scene, name: str | None, dice: int) -> Scene:
    character = scene.piece(name, Character)
    return scene.change(name, pool_spent=character.pool_spent + dice) if character else scene
