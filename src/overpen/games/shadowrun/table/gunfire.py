"""Aimed and suppressive fire as moves in a fight."""

from collections.abc import Iterator, Sequence

from overpen.core.dice import NO_DICE, Dice
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.limits import ROUNDS
from overpen.core.pieces import free_name
from overpen.games.shadowrun.actions import fire as actions
from overpen.games.shadowrun.fire import Shot, ShotResult, Suppression, SuppressionResult
from overpen.games.shadowrun.gear import Mode, Weapon
from overpen.games.shadowrun.inputs import Gun, Shooter, Target
from overpen.games.shadowrun.rate_of_fire import most_by_the_book
from overpen.games.shadowrun.table import guns, phase, scene, targets, zones
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.phase import Cost
from overpen.games.shadowrun.table.targets import COVERS, FIGHTERS
from overpen.games.shadowrun.table.turn import Zone, combatant, combatants, zone_of
from overpen.games.shadowrun.target_number import dice_with_pool, range_band
from overpen.games.shadowrun.to_hit import rounds_fired
from overpen.games.shadowrun.weapon import load, mode_and_rounds
from overpen.games.shadowrun.wounds import Aftermath

_FROM_THE_SCENE = (
    *("distance", "visibility", "cover", "target_movement", "shooter_cover", "movement", "device"),
    *("aim", "earlier_targets", "fired"),
)


def _draw_target(fight: Fight, roles: Roles, given: Values) -> dict[str, object]:
    if roles.actor and not roles.target and "body" not in given:
        raise InputError("Name a target, or give a body. To suppress empty ground, add a zone.", "target")
    return targets.draw_target(fight, roles, given, actions.SUPPRESS.form.fields)


def _draw_scene(fight: Fight, roles: Roles, given: Values, drawn: Values, wanted: Sequence[str]) -> Values:
    """A distance means nothing to a gun that has no ranges."""
    weapon, supplied = (
        given.get("weapon", drawn.get("weapon")),
        scene.supplied(scene.facts(fight, roles, given, wanted)),
    )
    has_ranges = "weapon_class" in given or (weapon and (weapon.ranges or weapon.weapon_class))
    return {**drawn, **supplied, **({} if has_ranges else {"distance": None})}


def _tell_scene(dice: Dice, found: dict[str, scene.Fact], attack: Shot | Suppression) -> None:
    scene.tell(dice, found)
    if "distance" in found and attack.conditions.distance is None:
        dice.assumed("The gun has no class and no ranges, so that is taken as short range.")


def _check_pools(fight: Fight, roles: Roles, shooter: str | None, gunner: Shooter, target: Target) -> None:
    targets.check_pool(fight, shooter, gunner.pool, "pool")
    targets.check_pool(fight, roles.target, target.dodge + target.resist_pool, "dodge")


def _unspent_pool(fight: Fight, name: str | None, shooter: Shooter, gun: Gun) -> Iterator[str]:
    if character := fight.piece(name, Character):
        yield from targets.unspent_pool(name, shooter.dice, character.skill_with(gun.weapon))


def _struck(fight: Fight, roles: Roles, attack: Shot | Suppression, done: Aftermath) -> Fight:
    return targets.struck(fight, roles, [(roles.target, attack.conditions.behind, done)])


def _draw_fire(fight: Fight, roles: Roles, given: Values) -> Values:
    drawn = guns.draw_shooter(fight, roles.actor, given) | _draw_target(fight, roles, given)
    weapon = drawn.get("weapon")
    if (
        isinstance(weapon, Weapon)
        and weapon.modes
        and Mode.SINGLE not in weapon.modes
        and "mode" not in given
    ):
        drawn["rounds"] = given["rules"].bursts.rounds
    return _draw_scene(fight, roles, given, drawn, _FROM_THE_SCENE)


def _costs(shot: Shot) -> tuple[Cost, ...]:
    mode, _ = mode_and_rounds(NO_DICE, shot.weapon, load(NO_DICE, shot.weapon, shot.rules).weapon, shot.rules)
    return Cost.COMPLEX if mode is Mode.AUTO else Cost.SIMPLE, *[Cost.FREE] * shot.shooter.called_shot


def _check_fire(fight: Fight, roles: Roles, shot: Shot) -> list[str]:
    _check_pools(fight, roles, roles.actor, shot.shooter, shot.target)
    if roles.actor is None:
        return []
    # A shooter who cannot fire at all hears that first, and not of the rate of fire.
    guns.check_shooter(fight, roles.actor, None, 0)
    shooter, gun = shot.shooter, shot.weapon
    loaded = load(NO_DICE, gun, shot.rules)
    _, rounds = rounds_fired(NO_DICE, gun, loaded, shooter.initiative, shooter.called_shot, shot.rules)
    warnings = guns.check_shooter(fight, roles.actor, gun.weapon, rounds + gun.searching, *_costs(shot))
    range_band(NO_DICE, shot.conditions, loaded)
    dice_with_pool(shooter.dice, shooter.skill, shooter.pool, "shooter")
    return [*warnings, *_unspent_pool(fight, roles.actor, shooter, gun), *scene.misplaced_cover(fight, roles)]


def _explain_fire(dice: Dice, fight: Fight, roles: Roles, given: Values, shot: Shot) -> None:
    if roles.actor:
        phase.tell_cost(dice, fight, roles.actor, *_costs(shot))
    _tell_scene(dice, scene.facts(fight, roles, given, (*_FROM_THE_SCENE, "behind")), shot)


def _settle_fire(fight: Fight, roles: Roles, shot: Shot, outcome: ShotResult) -> Fight:
    fight = guns.after_firing(fight, roles, shot.weapon.weapon, outcome.rounds_fired, *_costs(shot))
    return _struck(targets.spend_pool(fight, roles.actor, shot.shooter.pool), roles, shot, outcome)


def _ways_to_fire(fight: Fight, roles: Roles) -> Iterator[Values]:
    """The gun in hand, with each number of rounds that one of its modes fires."""
    shooter, rules = combatant(fight, roles.actor or ""), rules_of(fight)
    weapon, burst = shooter.weapon, rules.bursts.rounds
    modes = weapon.modes if weapon else ()
    if phase.fits(fight, roles.actor, Cost.SIMPLE) and not guns.has_had_its_shot(shooter, weapon):
        if Mode.SINGLE in modes or not modes:
            yield {"rounds": 1}
        if Mode.BURST in modes:
            yield {"rounds": burst}
    if weapon and Mode.AUTO in modes and phase.fits(fight, roles.actor, Cost.COMPLEX):
        most = min(shooter.loaded.get(weapon.name, ROUNDS), ROUNDS)
        if not rules.use_rate_of_fire:
            most = min(most, most_by_the_book(load(NO_DICE, Gun(weapon=weapon), rules), rules))
        yield from ({"mode": Mode.AUTO, "rounds": rounds} for rounds in range(burst, most + 1))


FIRE: Play[Shot, ShotResult] = Play(
    actors=FIGHTERS,
    targets=FIGHTERS,
    covers=COVERS,
    read=guns.read_weapon,
    draw=_draw_fire,
    check=_check_fire,
    explain=_explain_fire,
    settle=_settle_fire,
    choices=_ways_to_fire,
)


def _zone(fight: Fight, roles: Roles) -> Zone | None:
    """The zone that is named as the shooter, or the one that the shooter is already suppressing."""
    return fight.piece(roles.actor, Zone) or fight.piece(zone_of(fight, roles.actor), Zone)


def _gunner(fight: Fight, roles: Roles) -> str | None:
    return zone.shooter if (zone := _zone(fight, roles)) else roles.actor


def _of_the_scene(fight: Fight, roles: Roles) -> tuple[str, ...]:
    """A zone keeps the range that it was opened at."""
    return ("cover",) if _zone(fight, roles) else ("cover", "distance")


def _draw_suppress(fight: Fight, roles: Roles, given: Values) -> Values:
    drawn = _draw_target(fight, roles, given)
    if zone := _zone(fight, roles):
        drawn = {**zones.draw_zone(fight, zone, given), **drawn}
    elif roles.actor:
        drawn = {**zones.draw_new_zone(fight, roles.actor, given), **drawn}
    return _draw_scene(fight, roles, given, drawn, _of_the_scene(fight, roles))


def _explain_suppress(dice: Dice, fight: Fight, roles: Roles, given: Values, fire: Suppression) -> None:
    if not _zone(fight, roles):
        phase.tell_cost(dice, fight, roles.actor, Cost.EXCLUSIVE)
    _tell_scene(dice, scene.facts(fight, roles, given, (*_of_the_scene(fight, roles), "behind")), fire)


def _ways_to_suppress(fight: Fight, roles: Roles) -> list[Values]:
    """Entering a zone is the target's doing, and no move of its shooter's."""
    shooter = combatants(fight).get(roles.actor or "")
    automatic = shooter and shooter.weapon and Mode.AUTO in shooter.weapon.modes
    return [{}] if automatic and phase.fits(fight, roles.actor, Cost.EXCLUSIVE) else []


def _check_suppress(fight: Fight, roles: Roles, fire: Suppression) -> list[str]:
    _check_pools(fight, roles, _gunner(fight, roles), fire.shooter, fire.target)
    warnings = list(_unspent_pool(fight, _gunner(fight, roles), fire.shooter, fire.weapon))
    if _zone(fight, roles):
        gunner = combatants(fight).get(_gunner(fight, roles) or "")
        if gunner is None or gunner.condition.down:
            raise InputError(
                f"{_gunner(fight, roles)} is out of the fight, so that fire has stopped.", "shooter"
            )
    elif roles.actor:
        zone = zones.declared(fight, roles.actor, fire.weapon, fire.area, fire.conditions, fire.rules)
        warnings += guns.check_shooter(fight, roles.actor, zone.weapon, zone.rounds or 0, Cost.EXCLUSIVE)
    return warnings


def _settle_suppress(fight: Fight, roles: Roles, fire: Suppression, outcome: SuppressionResult) -> Fight:
    if roles.actor and not _zone(fight, roles):
        name = free_name(f"{roles.actor}-zone", fight.pieces)
        zone = zones.declared(fight, roles.actor, fire.weapon, fire.area, fire.conditions, fire.rules)
        fight = zones.opened(fight, name, zone)
    # The book's suppression takes no pool dice.
    pool = fire.shooter.pool if fire.rules.house_suppression and outcome.tn is not None else 0
    return _struck(targets.spend_pool(fight, _gunner(fight, roles), pool), roles, fire, outcome)


SUPPRESS: Play[Suppression, SuppressionResult] = Play(
    actors=(*FIGHTERS, "zone"),
    targets=FIGHTERS,
    covers=COVERS,
    read=lambda fight, roles, given, shelf: guns.read_weapon(
        fight, Roles(_gunner(fight, roles)), given, shelf
    ),
    draw=_draw_suppress,
    check=_check_suppress,
    explain=_explain_suppress,
    settle=_settle_suppress,
    choices=_ways_to_suppress,
)
