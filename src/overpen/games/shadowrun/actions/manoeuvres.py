"""The moves that roll nothing: aiming, reloading, readying a weapon, standing, dropping prone and moving."""

from collections.abc import Iterator
from math import copysign
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.dice import NO_DICE, Dice
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.limits import DICE_IN_A_POOL, MAGAZINE, NUMBER, PLACE, RATING
from overpen.core.names import unknown
from overpen.core.report import Report
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.gear import Device, Weapon
from overpen.games.shadowrun.initiative import passes
from overpen.games.shadowrun.rules import RULEBOOK, MeleeWeapon, Rules
from overpen.games.shadowrun.table import guns, phase, scene
from overpen.games.shadowrun.table.carrying import carried
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.phase import Cost
from overpen.games.shadowrun.table.targets import FIGHTERS
from overpen.games.shadowrun.table.turn import TURNS, Combatant, combatant, combatants
from overpen.games.shadowrun.terms import Movement

_ANYTHING = (*FIGHTERS, "barrier")


def _actor(fight: Fight, roles: Roles) -> Combatant:
    if roles.actor is None:
        raise InputError("Name whoever makes this move as the shooter.", "shooter")
    return combatant(fight, roles.actor)


def _character(fight: Fight, roles: Roles) -> Character:
    actor = _actor(fight, roles)
    assert isinstance(actor, Character)
    return actor


def _if_it_fits(fight: Fight, roles: Roles, cost: Cost, *choices: Values) -> tuple[Values, ...]:
    return choices if phase.fits(fight, roles.actor, cost) else ()


class Aiming(Struct, frozen=True, kw_only=True):
    skill: Annotated[int | None, Input("The skill with the weapon.", 0, DICE_IN_A_POOL, usual=True)] = None
    aim: Annotated[int, Input("Simple actions already spent aiming.", 0, RATING - 1, usual=True)] = 0
    rules: Rules


class Aim(Struct, frozen=True):
    aim: int
    modifier: int


def aim(dice: Dice, aiming: Aiming) -> Aim:
    each, actions = aiming.rules.modifiers, aiming.aim + 1
    if aiming.skill is not None and actions > aiming.skill // each.skill_per_aim:
        actions = aiming.skill // each.skill_per_aim
        dice.warn("A skill of {} can aim for at most {:action|actions}.", aiming.skill, actions)
    dice.book("Each action of aiming is {:+}. Any other action, or spending pool dice, loses it.", each.aim)
    return Aim(actions, actions * each.aim)


def _draw_aim(fight: Fight, roles: Roles, _: Values) -> Values:
    actor = _actor(fight, roles)
    same_target = roles.target is None or actor.phase.aiming_at in (None, roles.target)
    return {"skill": actor.skill_with(actor.weapon), "aim": actor.phase.aim * same_target}


def _settle_aim(fight: Fight, roles: Roles, _: Aiming, done: Aim) -> Fight:
    target = roles.target or _actor(fight, roles).phase.aiming_at
    fight = phase.spend(fight, Roles(roles.actor), Cost.SIMPLE)
    return fight.change(
        roles.actor, phase=replace(_actor(fight, roles).phase, aim=done.aim, aiming_at=target)
    )


def _ways_to_aim(fight: Fight, roles: Roles) -> tuple[Values, ...]:
    actor, drawn = _actor(fight, roles), _draw_aim(fight, roles, {})
    most = (drawn["skill"] or 0) // fight.rules("sr3", RULEBOOK).modifiers.skill_per_aim
    helps = (actor.weapon or actor.damage) and drawn["aim"] < most and roles.target in combatants(fight)
    return _if_it_fits(fight, roles, Cost.SIMPLE, {}) if helps else ()


AIM = Action(
    name="sr3.aim",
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
        targets=_ANYTHING,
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
    dice.assumed("A reload takes the whole phase, or one simple action with a smartlink.")
    actions = 1 if reloading.cost is Cost.SIMPLE else reloading.rules.phase.simple_actions
    return Reloaded(reloading.rounds or magazine, actions)


def _draw_reload(fight: Fight, roles: Roles, given: Values) -> Values:
    actor = _actor(fight, roles)
    if (weapon := given.get("weapon", actor.weapon)) is None:
        raise InputError(f"{roles.actor} has no gun to reload. A bare damage code needs no rounds.", "weapon")
    if weapon.name not in (each.name for each in actor.weapons):
        raise unknown("carried weapon", weapon.name, map(str, actor.weapons), "weapon")
    return {"weapon": weapon, "device": actor.position.device or guns.device_without_link(actor, weapon)}


def _settle_reload(fight: Fight, roles: Roles, reloading: Reloading, done: Reloaded) -> Fight:
    actor, name = _actor(fight, roles), str(reloading.weapon)
    loaded = actor.loaded | ({name: done.loaded} if done.loaded else {})
    if done.loaded is None:
        loaded.pop(name, None)
    ammo = actor.ammo | ({name: reloading.ammo} if reloading.ammo else {})
    fight = fight.change(roles.actor, loaded=FrozenMap(loaded), ammo=FrozenMap(ammo))
    return phase.spend(fight, roles, reloading.cost)


def _ways_to_reload(fight: Fight, roles: Roles) -> tuple[Values, ...]:
    actor = _actor(fight, roles)
    if actor.weapon is None or actor.loaded.get(actor.weapon.name, NUMBER) >= (actor.weapon.magazine or 1):
        return ()
    reloading = Reloading(**_draw_reload(fight, roles, {}), rules=fight.rules("sr3", RULEBOOK))
    return _if_it_fits(fight, roles, reloading.cost, {})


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
    actor = _actor(fight, roles)
    blades = actor.melee_weapons if isinstance(actor, Character) else ()
    weapons: list[Weapon | MeleeWeapon] = [*actor.weapons, *blades]
    if "weapon" not in typed:
        return typed
    if (weapon := carried(weapons, str(typed["weapon"]))) is None:
        raise unknown("carried weapon", typed["weapon"], (each.name for each in weapons), "weapon")
    return {**typed, "weapon": weapon.name}


def _settle_ready(fight: Fight, roles: Roles, _: Readying, done: Readied) -> Fight:
    fight = phase.spend(fight, roles, Cost.SIMPLE)
    if guns_named := [gun for gun in _actor(fight, roles).weapons if gun.name == done.weapon]:
        return fight.change(roles.actor, weapon=guns_named[0], damage=None)
    blades = sorted(_character(fight, roles).melee_weapons, key=lambda each: each.name != done.weapon)
    return fight.change(roles.actor, melee_weapons=tuple(blades))


def _ways_to_ready(fight: Fight, roles: Roles) -> tuple[Values, ...]:
    actor = _actor(fight, roles)
    names = [gun.name for gun in actor.weapons if gun != actor.weapon]
    names += [each.name for each in actor.melee_weapons[1:]] if isinstance(actor, Character) else []
    return _if_it_fits(fight, roles, Cost.SIMPLE, *({"weapon": name} for name in names))


READY = Action(
    name="sr3.ready",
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


class Standing(Struct, frozen=True, kw_only=True):
    posture: Annotated[str, Input("The stance to take.", usual=True, table="postures")] = "standing"
    rules: Rules


class Dropping(Standing, frozen=True, kw_only=True):
    posture: Annotated[str, Input("The stance to take.", usual=True, table="postures")] = "prone"


class Stood(Struct, frozen=True):
    posture: str


def _cost_of(stance: Standing) -> Cost:
    return Cost.FREE if stance.posture == "prone" else Cost.SIMPLE


def change_posture(dice: Dice, stance: Standing) -> Stood:
    note = dice.book if stance.posture in ("prone", "standing") else dice.assumed
    note("Going to {} takes {}.", stance.posture, _cost_of(stance).value)
    return Stood(stance.posture)


def _check_posture(fight: Fight, roles: Roles, stance: Standing) -> Iterator[str]:
    if _character(fight, roles).posture == stance.posture:
        yield f"{roles.actor} is {stance.posture} already."
    yield from phase.check_action(fight, roles.actor, "move", _cost_of(stance))


def _posture_action(name: str, summary: str, inputs: type[Standing]) -> Action[Standing, Stood]:
    def choices(fight: Fight, roles: Roles) -> tuple[Values, ...]:
        stance = inputs(rules=fight.rules("sr3", RULEBOOK))
        changes = _character(fight, roles).posture != stance.posture
        return _if_it_fits(fight, roles, _cost_of(stance), {}) if changes else ()

    def settle(fight: Fight, roles: Roles, stance: Standing, done: Stood) -> Fight:
        fight = phase.spend(fight, roles, _cost_of(stance))
        so_far = _character(fight, roles).phase
        slowed = stance.rules.postures[done.posture].speed < 1
        return fight.change(
            roles.actor, posture=done.posture, phase=so_far.off_its_feet() if slowed else so_far
        )

    return Action(
        name=name,
        summary=summary,
        rule=change_posture,
        inputs=inputs,
        result=Stood,
        question="posture",
        example={},
        rulebook=RULEBOOK,
        report=lambda _, done, __: Report(f"The character is {done.posture}."),
        play=Play(
            actors=("character",),
            draw=lambda *_: {},
            check=_check_posture,
            explain=lambda dice, fight, roles, _, it: phase.tell_cost(dice, fight, roles.actor, _cost_of(it)),
            settle=settle,
            choices=choices,
        ),
    )


STAND = _posture_action("sr3.stand", "Stand up, or crouch.", Standing)
DROP = _posture_action("sr3.drop", "Drop prone.", Dropping)


class Moving(Struct, frozen=True, kw_only=True):
    start: Annotated[float, Input("The place that the character starts from.", -PLACE, PLACE)]
    to: Annotated[float, Input("The place to go to; at a table, next to the target.", -PLACE, PLACE)]
    quickness: Annotated[int, Input("The character's Quickness.", 0, RATING)]
    run: Annotated[bool | None, Input("Run; if not given, only when a walk falls short.", usual=True)] = None
    passes: Annotated[int, Input("The passes that the turn's movement is shared among.", 1, RATING)] = 1
    moved: Annotated[float, Input("Metres already moved in this pass.", 0, NUMBER)] = 0
    posture: Annotated[str, Input("The character's stance.", table="postures")] = "standing"
    rules: Rules


class Moved(Struct, frozen=True):
    at: float
    metres: float
    movement: Movement


def move(dice: Dice, moving: Moving) -> Moved:
    """The character goes as far as the pass allows."""
    rules, wanted = moving.rules, abs(moving.to - moving.start)
    speed = rules.postures[moving.posture].speed if rules.use_posture else 1
    walk = moving.quickness * speed / moving.passes
    if speed < 1:
        dice.house("A {} character moves at {} of a walk, and cannot run.", moving.posture, speed)
    runs = speed == 1 and (wanted > walk - moving.moved if moving.run is None else moving.run)
    allowed, movement = (walk * rules.phase.run_times, Movement.RUNNING) if runs else (walk, Movement.WALKING)
    template = "With Quickness {} over {:pass|passes}, {} covers {} m in each."
    dice.assumed(template, moving.quickness, moving.passes, movement, allowed)
    if moving.moved:
        dice.assumed("Of that, {} m is used already.", moving.moved)
    metres = round(min(wanted, max(allowed - moving.moved, 0)), 2)
    at = (
        moving.to
        if metres >= round(wanted, 2)
        else round(moving.start + copysign(metres, moving.to - moving.start), 2)
    )
    return Moved(at, metres, movement)


def _draw_move(fight: Fight, roles: Roles, given: Values) -> Values:
    runner, rules = _character(fight, roles), given["rules"]
    start, there = given.get("start", scene.place_of(fight, roles.actor)), scene.place_of(fight, roles.target)
    for name, place in ((roles.actor, start), (roles.target, there)):
        if name and place is None:
            raise InputError(f"{name} has no place. Give it one with table set, as in --at 10.", "shooter")
    if there is not None and abs(there - start) > rules.melee.distance:
        there -= copysign(rules.melee.distance, there - start)
    elif there is not None:
        there = start
    in_turn = fight.turn(TURNS).turn > 0
    return {
        "start": start,
        "to": there,
        "quickness": runner.quickness,
        "passes": max(passes(runner.initiative or 0, rules), 1) if in_turn else 1,
        "moved": runner.phase.moved,
        "posture": runner.posture,
    }


def _settle_move(fight: Fight, roles: Roles, moving: Moving, done: Moved) -> Fight:
    if not done.metres:
        return fight
    runner = _character(fight, roles)
    so_far = replace(runner.phase, aim=0, aiming_at=None)
    if fight.turn(TURNS).turn:
        pace = Movement.RUNNING if so_far.pace is Movement.RUNNING else done.movement
        so_far = replace(so_far, moved=moving.moved + done.metres, pace=pace)
    position = replace(runner.position, cover=0, behind=None, inside=None)
    return fight.change(roles.actor, at=done.at, phase=so_far, position=position)


def _ways_to_move(fight: Fight, roles: Roles) -> tuple[Values, ...]:
    """Towards a target that is out of reach, once in a pass: at a walk, or at a run if a walk falls short."""
    runner, metres = _character(fight, roles), scene.distance(fight, roles)
    rules = fight.rules("sr3", RULEBOOK)
    if metres is None or metres <= rules.melee.distance or runner.phase.moved:
        return ()
    moving = Moving(**_draw_move(fight, roles, {"rules": rules}), rules=rules)
    done = move(NO_DICE, moving)
    if not (done.metres and phase.fits(fight, roles.actor, Cost.MOVEMENT)):
        return ()
    return ({"run": False}, {"run": True}) if done.movement is Movement.RUNNING else ({"run": False},)


def _move_report(moving: Moving, done: Moved, _: object) -> Report:
    short = round(abs(moving.to - done.at), 2)
    line = words(
        "{} {} m, to {}", ("Runs" if done.movement is Movement.RUNNING else "Walks", done.metres, done.at)
    )
    return Report(line + (words(", which is {} m short.", (short,)) if short else "."))


MOVE = Action(
    name="sr3.move",
    summary="Walk or run to a place, or up to a target, as far as the pass allows.",
    rule=move,
    inputs=Moving,
    result=Moved,
    question="at",
    example={"start": 0, "to": 12, "quickness": 6, "passes": 2},
    rulebook=RULEBOOK,
    switches=("use_posture",),
    report=_move_report,
    play=Play(
        actors=("character",),
        targets=_ANYTHING,
        draw=_draw_move,
        check=lambda fight, roles, _: phase.check_action(fight, roles.actor, "move", Cost.MOVEMENT),
        settle=_settle_move,
        choices=_ways_to_move,
    ),
)
