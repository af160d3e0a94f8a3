"""How Shadowrun's actions draw on pieces, and what they leave on them."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from overpen.core.dice import NO_DICE
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.limits import ROUNDS
from overpen.core.pieces import free_name
from overpen.games.scenery import Barrier, Vehicle
from overpen.games.shadowrun import fire, pace, sr2, suppress
from overpen.games.shadowrun.firing import BURST, firing_of
from overpen.games.shadowrun.gear import Grade, Mode, Weapon
from overpen.games.shadowrun.harm import Harm
from overpen.games.shadowrun.loadout import ammo_of, code_of, rpm_of
from overpen.games.shadowrun.rules import RULEBOOK
from overpen.games.shadowrun.scene import Firearm, Gunner, Target
from overpen.games.shadowrun.table import guns, zones
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.turn import Zone, zone_of
from overpen.games.shadowrun.wounds import Knockdown


def _worn(fight: Fight, name: str | None, rating: int, holes: tuple[float, ...]) -> Fight:
    wall = fight.piece(name, Barrier)
    return fight.change(name, rating=rating, holes=wall.holes + holes) if wall else fight


def _draw_wall(fight: Fight, roles: Roles, given: Values) -> dict[str, object]:
    wall = fight.piece(roles.target, Barrier)
    return {"rating": wall.rating} if wall and "material" not in given else {}


def _own_round(fight: Fight, roles: Roles) -> Values:
    """The code and attack type of what the shooter has in hand, as the barrier rules take them."""
    shooter = fight.piece(roles.actor, Character)
    if shooter is None or (weapon := shooter.weapon) is None:
        return {"damage": shooter.damage} if shooter else {}
    rules = fight.rules("sr2", RULEBOOK)
    ammo = shooter.ammo.get(weapon.name) or ammo_of(weapon.calibre, rules)
    code = code_of(NO_DICE, Firearm(damage=shooter.damage, weapon=weapon), ammo)
    return {"damage": code, "attack": "flechette" if ammo == "shot" else ammo}


def _gun_used(fight: Fight, roles: Roles, attack: sr2.Attack) -> Weapon | None:
    """The weapon in hand, unless the code is not its own and so is that of a grenade, a spell or a boot."""
    shooter = fight.piece(roles.actor, Character)
    return shooter.weapon if shooter and attack.damage == _own_round(fight, roles)["damage"] else None


def _draw_breaking(fight: Fight, roles: Roles, given: Values) -> Values:
    return {**_draw_wall(fight, roles, given), **({} if "damage" in given else _own_round(fight, roles))}


def _check_breaking(fight: Fight, roles: Roles, attack: sr2.Attack) -> list[str]:
    return (
        guns.ready(fight, roles.actor, _gun_used(fight, roles, attack), attack.rounds) if roles.actor else []
    )


def _settle_breaking(fight: Fight, roles: Roles, attack: sr2.Attack, outcome: sr2.Outcome) -> Fight:
    if roles.actor and (weapon := _gun_used(fight, roles, attack)):
        fight = guns.fired(fight, roles.actor, weapon, attack.rounds)
    return _worn(fight, roles.target, outcome.rating, outcome.holes)


def _draw_target(fight: Fight, roles: Roles, given: Values) -> dict[str, object]:
    if roles.actor and not roles.target and "body" not in given:
        raise InputError("Name a target, or give a body. To suppress empty ground, add a zone.", "target")
    drawn: dict[str, object] = {}
    if target := fight.piece(roles.target, Character):
        own = ("body", "dermal", "boxes", "stun", "overflow")
        worn = () if "wearing" in given else ("wearing", "armor", "armor_grade")
        drawn = {name: getattr(target, name) for name in (*own, *worn)}
    elif vehicle := fight.piece(roles.target, Vehicle):
        grade = Grade.HARDENED if vehicle.armor else None
        drawn = {"body": vehicle.body, "armor": vehicle.armor, "armor_grade": grade, "boxes": vehicle.boxes}
    if (wall := fight.piece(roles.cover, Barrier)) and "material" not in given:
        drawn |= {"behind": wall.rating, "transparent": wall.transparent}
    return drawn


def _check_pools(fight: Fight, roles: Roles, shooter: str | None, gunner: Gunner, target: Target) -> None:
    guns.check_pool(fight, shooter, gunner.pool, "pool")
    guns.check_pool(fight, roles.target, target.dodge + target.resist_pool, "dodge")


def _struck(fight: Fight, roles: Roles, done: Harm) -> Fight:
    if target := fight.piece(roles.target, Character):
        posture = "prone" if done.knockdown is Knockdown.PRONE else target.posture
        fight = guns.spend_pool(fight, roles.target, done.pool_spent)
        tracks = {"boxes": done.boxes, "stun": done.stun, "overflow": done.overflow}
        fight = fight.change(roles.target, **tracks, posture=posture)
    else:
        fight = fight.change(roles.target, boxes=done.boxes)
    return _worn(fight, roles.cover, done.behind, done.holes)


def _draw_fire(fight: Fight, roles: Roles, given: Values) -> Values:
    drawn = guns.draw_shooter(fight, roles.actor, given) | _draw_target(fight, roles, given)
    weapon = drawn.get("weapon")
    bursts_at_least = isinstance(weapon, Weapon) and weapon.modes and Mode.SINGLE not in weapon.modes
    return drawn | {"rounds": BURST} if bursts_at_least and "mode" not in given else drawn


def _check_fire(fight: Fight, roles: Roles, shot: fire.Shot) -> list[str]:
    _check_pools(fight, roles, roles.actor, shot.shooter, shot.target)
    if roles.actor is None:
        return []
    # A shooter who cannot fire at all hears that first, and not of the rate of fire.
    guns.ready(fight, roles.actor, None, 0)
    shooter, gun = shot.shooter, shot.weapon
    firing = firing_of(NO_DICE, gun, shot.conditions, shooter.initiative, shooter.called_shot, shot.rules)
    return guns.ready(fight, roles.actor, gun.weapon, firing.rounds + gun.searching)


def _settle_fire(fight: Fight, roles: Roles, shot: fire.Shot, outcome: fire.Outcome) -> Fight:
    if roles.actor:
        fight = guns.fired(fight, roles.actor, shot.weapon.weapon, outcome.rounds_fired)
    return _struck(guns.spend_pool(fight, roles.actor, shot.shooter.pool), roles, outcome)


def _zone(fight: Fight, roles: Roles) -> Zone | None:
    """The zone that is named as the shooter, or the one that the shooter is already suppressing."""
    return fight.piece(roles.actor, Zone) or fight.piece(zone_of(fight, roles.actor), Zone)


def _gunner(fight: Fight, roles: Roles) -> str | None:
    return zone.shooter if (zone := _zone(fight, roles)) else roles.actor


def _draw_suppress(fight: Fight, roles: Roles, given: Values) -> Values:
    drawn = _draw_target(fight, roles, given)
    if zone := _zone(fight, roles):
        return {**zones.draw_zone(fight, zone, given), **drawn}
    return {**zones.draw_new_zone(fight, roles.actor, given), **drawn} if roles.actor else drawn


def _check_suppress(fight: Fight, roles: Roles, fire: suppress.Suppression) -> list[str]:
    _check_pools(fight, roles, _gunner(fight, roles), fire.shooter, fire.target)
    if _zone(fight, roles):
        gunner = fight.piece(_gunner(fight, roles), Character)
        if gunner is None or gunner.condition.down:
            raise InputError(
                f"{_gunner(fight, roles)} is out of the fight, so that fire has stopped.", "shooter"
            )
    elif roles.actor:
        zone = zones.declared(fight, roles.actor, fire)
        return guns.ready(fight, roles.actor, zone.weapon, zone.rounds or 0)
    return []


def _settle_suppress(
    fight: Fight, roles: Roles, fire: suppress.Suppression, outcome: suppress.Outcome
) -> Fight:
    if roles.actor and not _zone(fight, roles):
        name = free_name(f"{roles.actor}-zone", fight.pieces)
        fight = zones.opened(fight, name, zones.declared(fight, roles.actor, fire))
    # The book's suppression takes no pool dice.
    pool = fire.shooter.pool if fire.rules.house_suppression and outcome.tn is not None else 0
    return _struck(guns.spend_pool(fight, _gunner(fight, roles), pool), roles, outcome)


def _draw_reflexes(fight: Fight, roles: Roles, _: Values) -> Values:
    if (runner := fight.piece(roles.actor, Character)) is None:
        return {}
    return asdict(runner.reflexes)


def _settle_initiative(fight: Fight, roles: Roles, _: pace.Reflexes, rolled: pace.Initiative) -> Fight:
    return fight.change(roles.actor, initiative=rolled.initiative)


def _draw_rate(fight: Fight, roles: Roles, _: Values) -> Values:
    if (runner := fight.piece(roles.actor, Character)) is None:
        return {}
    rpm = rpm_of(runner.weapon, fight.rules("sr3", RULEBOOK)) if runner.weapon else None
    return {"rpm": rpm, "initiative": runner.initiative}


def _draw_posture(fight: Fight, roles: Roles, _: Values) -> Values:
    runner = fight.piece(roles.actor, Character)
    return {"posture": runner.posture, "walk": runner.quickness} if runner else {}


def _ways_to_fire(fight: Fight, roles: Roles) -> Iterator[Values]:
    """The gun in hand, with each number of rounds that one of its modes fires."""
    shooter = fight.every(Character)[roles.actor or ""]
    modes = shooter.weapon.modes if shooter.weapon else ()
    if Mode.SINGLE in modes or not modes:
        yield {"rounds": 1}
    if Mode.BURST in modes:
        yield {"rounds": BURST}
    if shooter.weapon and Mode.AUTO in modes:
        most = min(shooter.loaded.get(shooter.weapon.name, ROUNDS), ROUNDS)
        yield from ({"mode": Mode.AUTO, "rounds": rounds} for rounds in range(BURST, most + 1))


BARRIER = Play(
    actors=("character",),
    targets=("barrier",),
    draw=_draw_breaking,
    check=_check_breaking,
    settle=_settle_breaking,
)
FIRE = Play(
    actors=("character",),
    targets=("character", "vehicle"),
    covers=("barrier",),
    read=guns.read_weapon,
    draw=_draw_fire,
    check=_check_fire,
    settle=_settle_fire,
    choices=_ways_to_fire,
)
SUPPRESS = Play(
    actors=("character", "zone"),
    targets=("character", "vehicle"),
    covers=("barrier",),
    read=lambda fight, roles, given, shelf: guns.read_weapon(
        fight, Roles(_gunner(fight, roles)), given, shelf
    ),
    draw=_draw_suppress,
    check=_check_suppress,
    settle=_settle_suppress,
)
INITIATIVE = Play(
    actors=("character",), draw=_draw_reflexes, settle=_settle_initiative, choices=lambda *_: ()
)
RATE: Play[Any, Any] = Play(actors=("character",), draw=_draw_rate)
POSTURE: Play[Any, Any] = Play(actors=("character",), draw=_draw_posture)
ATTACKS: Play[Any, Any] = Play(targets=("barrier",), draw=_draw_wall)
