"""Aimed and suppressive fire as actions, and as moves in a fight."""

from collections.abc import Iterator

from overpen.core.action import Action, Carry
from overpen.core.dice import NO_DICE
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.limits import ROUNDS
from overpen.core.pieces import free_name
from overpen.games.scenery import Barrier, Vehicle
from overpen.games.shadowrun import barriers, report
from overpen.games.shadowrun.actions.barrier import worn_down
from overpen.games.shadowrun.fire import Shot, ShotResult, Suppression, SuppressionResult, fire, suppress
from overpen.games.shadowrun.gear import Grade, Mode, Weapon
from overpen.games.shadowrun.inputs import Shooter, Target
from overpen.games.shadowrun.rules import RULEBOOK
from overpen.games.shadowrun.table import guns, zones
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.turn import Zone, zone_of
from overpen.games.shadowrun.to_hit import rounds_fired
from overpen.games.shadowrun.weapon import load
from overpen.games.shadowrun.wounds import Aftermath, Knockdown

_SWITCHES = (
    *("falloff", "stack_shot_falloff", "use_choke", "book_ammo", "use_posture", "use_rate_of_fire"),
    *("use_penetration", "use_hard_armor", "hardened_stops", "burst_against_grade", "past_deadly"),
    *("hit_locations", "coverage", "knockdown"),
    *barriers.SWITCHES,
)
_CARRIES = (
    Carry("boxes", "boxes"),
    Carry("stun", "stun"),
    Carry("overflow", "overflow", only_for=("dead",)),
    Carry("behind", "behind"),
)
_REPEAT_LEAVES_OUT = "Repeating ignores recoil from earlier attempts, the magazine, and spent pool dice."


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


def _check_pools(fight: Fight, roles: Roles, shooter: str | None, gunner: Shooter, target: Target) -> None:
    guns.check_pool(fight, shooter, gunner.pool, "pool")
    guns.check_pool(fight, roles.target, target.dodge + target.resist_pool, "dodge")


def _struck(fight: Fight, roles: Roles, done: Aftermath) -> Fight:
    if target := fight.piece(roles.target, Character):
        posture = "prone" if done.knockdown is Knockdown.PRONE else target.posture
        fight = guns.spend_pool(fight, roles.target, done.pool_spent)
        tracks = {"boxes": done.boxes, "stun": done.stun, "overflow": done.overflow}
        fight = fight.change(roles.target, **tracks, posture=posture)
    else:
        fight = fight.change(roles.target, boxes=done.boxes)
    return worn_down(fight, roles.cover, done.behind, done.holes)


def _draw_fire(fight: Fight, roles: Roles, given: Values) -> Values:
    drawn = guns.draw_shooter(fight, roles.actor, given) | _draw_target(fight, roles, given)
    weapon = drawn.get("weapon")
    bursts_at_least = isinstance(weapon, Weapon) and weapon.modes and Mode.SINGLE not in weapon.modes
    return (
        drawn | {"rounds": given["rules"].bursts.rounds} if bursts_at_least and "mode" not in given else drawn
    )


def _check_fire(fight: Fight, roles: Roles, shot: Shot) -> list[str]:
    _check_pools(fight, roles, roles.actor, shot.shooter, shot.target)
    if roles.actor is None:
        return []
    # A shooter who cannot fire at all hears that first, and not of the rate of fire.
    guns.ready(fight, roles.actor, None, 0)
    shooter, gun = shot.shooter, shot.weapon
    loaded = load(NO_DICE, gun, shot.rules)
    _, rounds = rounds_fired(NO_DICE, gun, loaded, shooter.initiative, shooter.called_shot, shot.rules)
    return guns.ready(fight, roles.actor, gun.weapon, rounds + gun.searching)


def _settle_fire(fight: Fight, roles: Roles, shot: Shot, outcome: ShotResult) -> Fight:
    if roles.actor:
        fight = guns.fired(fight, roles.actor, shot.weapon.weapon, outcome.rounds_fired)
    return _struck(guns.spend_pool(fight, roles.actor, shot.shooter.pool), roles, outcome)


def _ways_to_fire(fight: Fight, roles: Roles) -> Iterator[Values]:
    """The gun in hand, with each number of rounds that one of its modes fires."""
    shooter = fight.every(Character)[roles.actor or ""]
    modes, burst = shooter.weapon.modes if shooter.weapon else (), fight.rules("sr3", RULEBOOK).bursts.rounds
    if Mode.SINGLE in modes or not modes:
        yield {"rounds": 1}
    if Mode.BURST in modes:
        yield {"rounds": burst}
    if shooter.weapon and Mode.AUTO in modes:
        most = min(shooter.loaded.get(shooter.weapon.name, ROUNDS), ROUNDS)
        yield from ({"mode": Mode.AUTO, "rounds": rounds} for rounds in range(burst, most + 1))


FIRE = Action(
    name="sr3.fire",
    summary="Fire a single shot, a burst or full auto, through to the wound.",
    rule=fire,
    inputs=Shot,
    result=ShotResult,
    question="wound",
    example={"damage": "9M", "dice": 10, "armor": 4, "body": 5},
    rolls=("attack", "dodge", "location", "resist", "knockdown"),
    carries=_CARRIES,
    lasting=("dead",),
    rulebook=RULEBOOK,
    switches=(
        *_SWITCHES,
        "use_sighting",
        "unsighted_penalty",
        "laser_limits",
        "partial_auto",
        "double_heavy_recoil",
    ),
    play=Play(
        actors=("character",),
        targets=("character", "vehicle"),
        covers=("barrier",),
        read=guns.read_weapon,
        draw=_draw_fire,
        check=_check_fire,
        settle=_settle_fire,
        choices=_ways_to_fire,
    ),
    report=report.of_shot,
    assumes=report.assumptions,
    warns=report.contradictions,
    repeat_leaves_out=_REPEAT_LEAVES_OUT,
)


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


def _check_suppress(fight: Fight, roles: Roles, fire: Suppression) -> list[str]:
    _check_pools(fight, roles, _gunner(fight, roles), fire.shooter, fire.target)
    if _zone(fight, roles):
        gunner = fight.piece(_gunner(fight, roles), Character)
        if gunner is None or gunner.condition.down:
            raise InputError(
                f"{_gunner(fight, roles)} is out of the fight, so that fire has stopped.", "shooter"
            )
    elif roles.actor:
        zone = zones.declared(fight, roles.actor, fire.weapon, fire.area, fire.conditions, fire.rules)
        return guns.ready(fight, roles.actor, zone.weapon, zone.rounds or 0)
    return []


def _settle_suppress(fight: Fight, roles: Roles, fire: Suppression, outcome: SuppressionResult) -> Fight:
    if roles.actor and not _zone(fight, roles):
        name = free_name(f"{roles.actor}-zone", fight.pieces)
        zone = zones.declared(fight, roles.actor, fire.weapon, fire.area, fire.conditions, fire.rules)
        fight = zones.opened(fight, name, zone)
    # The book's suppression takes no pool dice.
    pool = fire.shooter.pool if fire.rules.house_suppression and outcome.tn is not None else 0
    return _struck(guns.spend_pool(fight, _gunner(fight, roles), pool), roles, outcome)


SUPPRESS = Action(
    name="sr3.suppress",
    summary="Lay down suppressive fire, and send a target through it.",
    rule=suppress,
    inputs=Suppression,
    result=SuppressionResult,
    question="wound",
    example={
        "damage": "7S",
        "dice": 6,
        "rounds": 60,
        "squares": 2,
        "range": "medium",
        "body": 6,
        "dodge": 10,
    },
    rolls=("dodge", "attack", "location", "resist", "knockdown"),
    carries=_CARRIES,
    lasting=("dead",),
    rulebook=RULEBOOK,
    switches=(*_SWITCHES, "house_suppression", "compound_dodge", "burst_cap"),
    play=Play(
        actors=("character", "zone"),
        targets=("character", "vehicle"),
        covers=("barrier",),
        read=lambda fight, roles, given, shelf: guns.read_weapon(
            fight, Roles(_gunner(fight, roles)), given, shelf
        ),
        draw=_draw_suppress,
        check=_check_suppress,
        settle=_settle_suppress,
    ),
    report=report.of_suppression,
    assumes=report.assumptions,
    warns=report.contradictions,
    repeat_leaves_out=_REPEAT_LEAVES_OUT,
)
