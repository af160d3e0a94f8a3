"""The moves that prepare an attack: aiming, reloading and readying a weapon."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.limits import DICE_IN_A_POOL, MAGAZINE, NUMBER, RATING
from overpen.core.names import unknown
from overpen.core.report import Report
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.gear import Device, Weapon
from overpen.games.shadowrun.rules import RULEBOOK, MeleeWeapon, Rules
from overpen.games.shadowrun.table import guns, phase
from overpen.games.shadowrun.table.carrying import carried
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.phase import Cost
from overpen.games.shadowrun.table.targets import FIGHTERS
from overpen.games.shadowrun.table.turn import combatants
from overpen.games.shadowrun.target_number import aim_allowed


class Aiming(Struct, frozen=True, kw_only=True):
    skill: Annotated[int | None, Input("The skill with the weapon.", 0, DICE_IN_A_POOL, usual=True)] = None
    aim: Annotated[int, Input("Simple actions already spent aiming.", 0, RATING - 1, usual=True)] = 0
    rules: Rules


class Aim(Struct, frozen=True):
    aim: int
    modifier: int


def aim(dice: Dice, aiming: Aiming) -> Aim:
    each, actions = aiming.rules.modifiers, aim_allowed(dice, aiming.aim + 1, aiming.skill, aiming.rules)
    dice.book(
        "Each action of aiming is {:+}. Any other action, or pool dice spent before the shot, loses it.",
        each.aim,
    )
    return Aim(actions, actions * each.aim)


def _draw_aim(fight: Fight, roles: Roles, _: Values) -> Values:
    actor = phase.actor_of(fight, roles)
    same_target = roles.target is None or actor.phase.aiming_at in (None, roles.target)
    return {"skill": actor.skill_with(actor.weapon), "aim": actor.phase.aim * same_target}


def _settle_aim(fight: Fight, roles: Roles, _: Aiming, done: Aim) -> Fight:
    target = roles.target or phase.actor_of(fight, roles).phase.aiming_at
    fight = phase.spend(fight, Roles(roles.actor), Cost.SIMPLE)
    return fight.change(
        roles.actor, phase=replace(phase.actor_of(fight, roles).phase, aim=done.aim, aiming_at=target)
    )


def _ways_to_aim(fight: Fight, roles: Roles) -> tuple[Values, ...]:
    actor, drawn = phase.actor_of(fight, roles), _draw_aim(fight, roles, {})
    most = (drawn["skill"] or 0) // rules_of(fight).modifiers.skill_per_aim
    helps = (actor.weapon or actor.damage) and drawn["aim"] < most and roles.target in combatants(fight)
    return phase.if_it_fits(fight, roles, Cost.SIMPLE, {}) if helps else ()


AIM = Action(
    name="sr3.aim",
    title="Take aim",
    summary="Take aim, which the next shot counts.",
    rule=aim,
    inputs=Aiming,
    result=Aim,
    question="modifier",
    example={"skill": 6, "aim": 1},
    rulebook=RULEBOOK,
    report=lambda _, done, __: Report(words("Aimed for {:action|actions}: {:+}.", (done.aim, done.modifier))),
    play=Play(
        actors=FIGHTERS,
        targets=(*FIGHTERS, "barrier"),
        draw=_draw_aim,
        check=lambda fight, roles, _: phase.check_action(fight, roles.actor, "aim", Cost.SIMPLE),
        explain=lambda dice, fight, roles, *_: phase.tell_cost(dice, fight, roles.actor, Cost.SIMPLE),
        settle=_settle_aim,
        choices=_ways_to_aim,
    ),
)


class Reloading(Struct, frozen=True, kw_only=True):
    weapon: Annotated[
        Weapon | None, Input("The gun, if not the one in hand.", usual=True, shelf="weapon")
    ] = None
    rounds: Annotated[int | None, Input("The rounds that it then holds; full if not given.", 1, MAGAZINE)] = (
        None
    )
    ammo: Annotated[str | None, Input("The kind of round, if that changes.", usual=True, table="loads")] = (
        None
    )
    device: Annotated[Device | None, Input("The aiming device, if not the weapon's own.")] = None
    rules: Rules

    @property
    def cost(self) -> Cost:
        device = self.device or (self.weapon.device if self.weapon else None)
        return Cost.SIMPLE if device is Device.SMARTLINK else Cost.COMPLEX


class Reloaded(Struct, frozen=True):
    loaded: int | None
    """None for a gun whose rounds are not counted."""
    actions: int


def reload(dice: Dice, reloading: Reloading) -> Reloaded:
    magazine = reloading.weapon.magazine if reloading.weapon else None
    if magazine and (reloading.rounds or 0) > magazine:
        dice.warn("{} holds only {:round|rounds}.", reloading.weapon, magazine)
    dice.assumed("Reloading is a complex action; a smartlink makes it a simple one.")
    actions = 1 if reloading.cost is Cost.SIMPLE else reloading.rules.phase.simple_actions
    return Reloaded(reloading.rounds or magazine, actions)


def _draw_reload(fight: Fight, roles: Roles, given: Values) -> Values:
    actor = phase.actor_of(fight, roles)
    if (weapon := given.get("weapon", actor.weapon)) is None:
        raise InputError(f"{roles.actor} has no gun to reload. A bare damage code needs no rounds.", "weapon")
    if weapon.name not in (each.name for each in actor.weapons):
        raise unknown("carried weapon", weapon.name, map(str, actor.weapons), "weapon")
    return {"weapon": weapon, "device": actor.position.device or guns.device_without_link(actor, weapon)}


def _settle_reload(fight: Fight, roles: Roles, reloading: Reloading, done: Reloaded) -> Fight:
    actor, name = phase.actor_of(fight, roles), str(reloading.weapon)
    loaded = actor.loaded | ({name: done.loaded} if done.loaded else {})
    if done.loaded is None:
        loaded.pop(name, None)
    ammo = actor.ammo | ({name: reloading.ammo} if reloading.ammo else {})
    fight = fight.change(roles.actor, loaded=FrozenMap(loaded), ammo=FrozenMap(ammo))
    return phase.spend(fight, roles, reloading.cost)


def _ways_to_reload(fight: Fight, roles: Roles) -> tuple[Values, ...]:
    actor = phase.actor_of(fight, roles)
    if actor.weapon is None or actor.loaded.get(actor.weapon.name, NUMBER) >= (actor.weapon.magazine or 1):
        return ()
    reloading = Reloading(**_draw_reload(fight, roles, {}), rules=rules_of(fight))
    return phase.if_it_fits(fight, roles, reloading.cost, {})


def _reload_report(reloading: Reloading, done: Reloaded, _: object) -> Report:
    rounds = words(" with {:round|rounds}", (done.loaded,)) if done.loaded else ""
    return Report(
        f"{reloading.weapon or 'The gun'} is reloaded{rounds}.", (("Simple actions", done.actions),)
    )


RELOAD = Action(
    name="sr3.reload",
    summary="Reload a gun, with the same kind of round or another.",
    rule=reload,
    inputs=Reloading,
    result=Reloaded,
    question="actions",
    example={"weapon": "Hornet SMG"},
    rulebook=RULEBOOK,
    report=_reload_report,
    play=Play(
        actors=FIGHTERS,
        read=guns.read_weapon,
        draw=_draw_reload,
        check=lambda fight, roles, it: phase.check_action(fight, roles.actor, "reload", it.cost),
        explain=lambda dice, fight, roles, _, it: phase.tell_cost(dice, fight, roles.actor, it.cost),
        settle=_settle_reload,
        choices=_ways_to_reload,
    ),
)


class Readying(Struct, frozen=True, kw_only=True):
    weapon: Annotated[str, Input("A gun or a melee weapon that is carried, by name.")]


class Readied(Struct, frozen=True):
    weapon: str


def ready(dice: Dice, readying: Readying) -> Readied:
    dice.book("Readying a weapon takes a simple action.")
    return Readied(readying.weapon)


def _read_ready(fight: Fight, roles: Roles, typed: Values, _: object) -> Values:
    actor = phase.actor_of(fight, roles)
    blades = actor.melee_weapons if isinstance(actor, Character) else ()
    weapons: list[Weapon | MeleeWeapon] = [*actor.weapons, *blades]
    if "weapon" not in typed:
        return typed
    if (weapon := carried(weapons, str(typed["weapon"]))) is None:
        raise unknown("carried weapon", typed["weapon"], (each.name for each in weapons), "weapon")
    return {**typed, "weapon": weapon.name}


def _settle_ready(fight: Fight, roles: Roles, _: Readying, done: Readied) -> Fight:
    fight = phase.spend(fight, roles, Cost.SIMPLE)
    if guns_named := [gun for gun in phase.actor_of(fight, roles).weapons if gun.name == done.weapon]:
        return fight.change(roles.actor, weapon=guns_named[0], damage=None)
    blades = sorted(phase.character_of(fight, roles).melee_weapons, key=lambda each: each.name != done.weapon)
    return fight.change(roles.actor, melee_weapons=tuple(blades))


def _ways_to_ready(fight: Fight, roles: Roles) -> tuple[Values, ...]:
    actor = phase.actor_of(fight, roles)
    names = [gun.name for gun in actor.weapons if gun != actor.weapon]
    names += [each.name for each in actor.melee_weapons[1:]] if isinstance(actor, Character) else []
    return phase.if_it_fits(fight, roles, Cost.SIMPLE, *({"weapon": name} for name in names))


READY = Action(
    name="sr3.ready",
    title="Ready a weapon",
    summary="Take another gun or melee weapon in hand.",
    rule=ready,
    inputs=Readying,
    result=Readied,
    question="weapon",
    example={"weapon": "Mastiff heavy pistol"},
    report=lambda _, done, __: Report(f"{done.weapon} is ready."),
    play=Play(
        actors=FIGHTERS,
        read=_read_ready,
        draw=lambda *_: {},
        check=lambda fight, roles, _: phase.check_action(fight, roles.actor, "ready a weapon", Cost.SIMPLE),
        explain=lambda dice, fight, roles, *_: phase.tell_cost(dice, fight, roles.actor, Cost.SIMPLE),
        settle=_settle_ready,
        choices=_ways_to_ready,
    ),
)
