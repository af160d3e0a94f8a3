"""How Shadowrun's actions draw on pieces, and what they leave on them."""

from msgspec.structs import asdict, replace

from overpen.core.dice.rolled import RolledDice
from overpen.core.errors import InputError
from overpen.core.pieces import Play, Scene, Values, free_name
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


def _worn(scene: Scene, name: str | None, rating: int, holes: tuple[float, ...]) -> Scene:
    wall = scene.piece(name, Barrier)
    return scene.change(name, rating=rating, holes=wall.holes + holes) if wall else scene


def _draw_wall(scene: Scene, given: Values) -> dict[str, object]:
    wall = scene.piece(scene.target, Barrier)
    return {"rating": wall.rating} if wall and "material" not in given else {}


def _own_round(scene: Scene) -> Values:
    """The code and attack type of what the shooter has in hand, as the barrier rules take them."""
    shooter = scene.piece(scene.shooter, Character)
    if shooter is None or (weapon := shooter.weapon) is None:
        return {"damage": shooter.damage} if shooter else {}
    rules = scene.rules("sr2", RULEBOOK)
    ammo = shooter.ammo.get(weapon.name) or ammo_of(weapon.calibre, rules)
    code = code_of(RolledDice(0, {}), Firearm(damage=shooter.damage, weapon=weapon), ammo)
    return {"damage": code, "attack": "flechette" if ammo == "shot" else ammo}


def _gun_used(scene: Scene, attack: sr2.Attack) -> Weapon | None:
    """The weapon in hand, unless the code is not its own and so is that of a grenade, a spell or a boot."""
    shooter = scene.piece(scene.shooter, Character)
    return shooter.weapon if shooter and attack.damage == _own_round(scene)["damage"] else None


def _draw_breaking(scene: Scene, given: Values) -> Values:
    return {**_draw_wall(scene, given), **({} if "damage" in given else _own_round(scene))}


def _check_breaking(scene: Scene, attack: sr2.Attack) -> Scene:
    return (
        guns.ready(scene, scene.shooter, _gun_used(scene, attack), attack.rounds) if scene.shooter else scene
    )


def _settle_breaking(scene: Scene, attack: sr2.Attack, outcome: sr2.Outcome) -> Scene:
    if scene.shooter and (weapon := _gun_used(scene, attack)):
        scene = guns.fired(scene, scene.shooter, weapon, attack.rounds)
    return _worn(scene, scene.target, outcome.rating, outcome.holes)


def _draw_target(scene: Scene, given: Values) -> dict[str, object]:
    if scene.shooter and not scene.target and "body" not in given:
        raise InputError("Name a target, or give a body. To suppress empty ground, add a zone.", "target")
    drawn: dict[str, object] = {}
    if target := scene.piece(scene.target, Character):
        own = ("body", "dermal", "boxes", "stun", "overflow")
        worn = () if "wearing" in given else ("wearing", "armor", "armor_grade")
        drawn = {name: getattr(target, name) for name in (*own, *worn)}
    elif vehicle := scene.piece(scene.target, Vehicle):
        grade = Grade.HARDENED if vehicle.armor else None
        drawn = {"body": vehicle.body, "armor": vehicle.armor, "armor_grade": grade, "boxes": vehicle.boxes}
    if (wall := scene.piece(scene.cover, Barrier)) and "material" not in given:
        drawn |= {"behind": wall.rating, "transparent": wall.transparent}
    return drawn


def _check_pools(scene: Scene, shooter: str | None, gunner: Gunner, target: Target) -> None:
    guns.check_pool(scene, shooter, gunner.pool, "pool")
    guns.check_pool(scene, scene.target, target.dodge + target.resist_pool, "dodge")


def _struck(scene: Scene, done: Harm) -> Scene:
    if target := scene.piece(scene.target, Character):
        posture = "prone" if done.knockdown is Knockdown.PRONE else target.posture
        scene = guns.spend_pool(scene, scene.target, done.pool_spent)
        tracks = {"boxes": done.boxes, "stun": done.stun, "overflow": done.overflow}
        scene = scene.change(scene.target, **tracks, posture=posture)
    else:
        scene = scene.change(scene.target, boxes=done.boxes)
    return _worn(scene, scene.cover, done.behind, done.holes)


def _draw_fire(scene: Scene, given: Values) -> Values:
    drawn = guns.draw_shooter(scene, scene.shooter, given) | _draw_target(scene, given)
    weapon = drawn.get("weapon")
    bursts_at_least = isinstance(weapon, Weapon) and weapon.modes and Mode.SINGLE not in weapon.modes
    return drawn | {"rounds": BURST} if bursts_at_least and "mode" not in given else drawn


def _check_fire(scene: Scene, shot: fire.Shot) -> Scene:
    _check_pools(scene, scene.shooter, shot.shooter, shot.target)
    if scene.shooter is None:
        return scene
    # A shooter who cannot fire at all hears that first, and not of the rate of fire.
    guns.ready(scene, scene.shooter, None, 0)
    shooter, gun = shot.shooter, shot.weapon
    firing = firing_of(
        RolledDice(0, {}), gun, shot.conditions, shooter.initiative, shooter.called_shot, shot.rules
    )
    return guns.ready(scene, scene.shooter, gun.weapon, firing.rounds + gun.searching)


def _settle_fire(scene: Scene, shot: fire.Shot, outcome: fire.Outcome) -> Scene:
    if scene.shooter:
        scene = guns.fired(scene, scene.shooter, shot.weapon.weapon, outcome.rounds_fired)
    return _struck(guns.spend_pool(scene, scene.shooter, shot.shooter.pool), outcome)


def _zone(scene: Scene) -> Zone | None:
    """The zone that is named as the shooter, or the one that the shooter is already suppressing."""
    return scene.piece(scene.shooter, Zone) or scene.piece(zone_of(scene, scene.shooter), Zone)


def _gunner(scene: Scene) -> str | None:
    return zone.shooter if (zone := _zone(scene)) else scene.shooter


def _draw_suppress(scene: Scene, given: Values) -> Values:
    drawn = _draw_target(scene, given)
    if zone := _zone(scene):
        return {**zones.draw_zone(scene, zone, given), **drawn}
    return {**zones.draw_new_zone(scene, scene.shooter, given), **drawn} if scene.shooter else drawn


def _check_suppress(scene: Scene, fire: suppress.Suppression) -> Scene:
    _check_pools(scene, _gunner(scene), fire.shooter, fire.target)
    if _zone(scene):
        gunner = scene.piece(_gunner(scene), Character)
        if gunner is None or gunner.condition.down:
            raise InputError(f"{_gunner(scene)} is out of the fight, so that fire has stopped.", "shooter")
    elif scene.shooter:
        zone = zones.declared(scene, scene.shooter, fire)
        return guns.ready(scene, scene.shooter, zone.weapon, zone.rounds or 0)
    return scene


def _settle_suppress(scene: Scene, fire: suppress.Suppression, outcome: suppress.Outcome) -> Scene:
    if scene.shooter and not _zone(scene):
        name = free_name(f"{scene.shooter}-zone", scene.pieces)
        scene = zones.opened(scene, name, zones.declared(scene, scene.shooter, fire))
    # The book's suppression takes no pool dice.
    pool = fire.shooter.pool if fire.rules.house_suppression and outcome.tn is not None else 0
    return _struck(guns.spend_pool(scene, _gunner(scene), pool), outcome)


def _draw_reflexes(scene: Scene, _: Values) -> Values:
    if (runner := scene.piece(scene.shooter, Character)) is None:
        return {}
    return asdict(runner.reflexes)


def _settle_initiative(scene: Scene, _: pace.Reflexes, rolled: pace.Initiative) -> Scene:
    return scene.change(scene.shooter, initiative=rolled.initiative)


def _draw_rate(scene: Scene, _: Values) -> Values:
    if (runner := scene.piece(scene.shooter, Character)) is None:
        return {}
    rpm = rpm_of(runner.weapon, scene.rules("sr3", RULEBOOK)) if runner.weapon else None
    return {"rpm": rpm, "initiative": runner.initiative}


BREAKING = Play(
    draw=_draw_breaking,
    check=_check_breaking,
    settle=_settle_breaking,
    shooters=("character",),
    targets=("barrier",),
)
FIRING = Play(
    read=guns.read_weapon,
    draw=_draw_fire,
    check=_check_fire,
    settle=_settle_fire,
    shooters=("character",),
    targets=("character", "vehicle"),
    covers=("barrier",),
)
SUPPRESSING = Play(
    read=lambda scene, given: guns.read_weapon(replace(scene, shooter=_gunner(scene)), given),
    draw=_draw_suppress,
    check=_check_suppress,
    settle=_settle_suppress,
    shooters=("character", "zone"),
    targets=("character", "vehicle"),
    covers=("barrier",),
)
ROLLING_INITIATIVE = Play(draw=_draw_reflexes, settle=_settle_initiative, shooters=("character",))
RATING_FIRE = Play(draw=_draw_rate, shooters=("character",))
SIZING_UP = Play(draw=_draw_wall, targets=("barrier",))
