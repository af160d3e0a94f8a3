"""The moves that change where a character is: standing, dropping prone, walking and running."""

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
from overpen.core.limits import NUMBER, PLACE, RATING
from overpen.core.report import Report
from overpen.games.shadowrun.initiative import passes
from overpen.games.shadowrun.rules import RULEBOOK, Rules
from overpen.games.shadowrun.table import phase, scene
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.phase import Cost
from overpen.games.shadowrun.table.targets import FIGHTERS
from overpen.games.shadowrun.table.turn import TURNS
from overpen.games.shadowrun.terms import Movement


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
    note("This change of posture takes {}.", _cost_of(stance).value)
    return Stood(stance.posture)


def _check_posture(fight: Fight, roles: Roles, stance: Standing) -> Iterator[str]:
    if phase.character_of(fight, roles).posture == stance.posture:
        yield f"{roles.actor} is {stance.posture} already."
    yield from phase.check_action(fight, roles.actor, "move", _cost_of(stance))


def _explain_posture(dice: Dice, fight: Fight, roles: Roles, _: Values, stance: Standing) -> None:
    phase.tell_cost(dice, fight, roles.actor, _cost_of(stance))
    if (
        scene.phase_of(fight, roles.actor).pace is Movement.RUNNING
        and stance.rules.postures[stance.posture].speed < 1
    ):
        dice.assumed("{} stops running, and counts as walking for the rest of the turn.", roles.actor)


def _posture_action(name: str, title: str, summary: str, inputs: type[Standing]) -> Action[Standing, Stood]:
    def choices(fight: Fight, roles: Roles) -> tuple[Values, ...]:
        stance = inputs(rules=rules_of(fight))
        changes = phase.character_of(fight, roles).posture != stance.posture
        return phase.if_it_fits(fight, roles, _cost_of(stance), {}) if changes else ()

    def settle(fight: Fight, roles: Roles, stance: Standing, done: Stood) -> Fight:
        fight = phase.spend(fight, roles, _cost_of(stance))
        so_far = phase.character_of(fight, roles).phase
        slowed = stance.rules.postures[done.posture].speed < 1
        return fight.change(
            roles.actor, posture=done.posture, phase=so_far.off_its_feet() if slowed else so_far
        )

    return Action(
        name=name,
        title=title,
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
            explain=_explain_posture,
            settle=settle,
            choices=choices,
        ),
    )


STAND = _posture_action("sr3.stand", "Stand up", "Stand up, or crouch.", Standing)
DROP = _posture_action("sr3.drop", "Drop prone", "Drop prone.", Dropping)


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
    runner, rules = phase.character_of(fight, roles), given["rules"]
    start, there = given.get("start", scene.place_of(fight, roles.actor)), scene.place_of(fight, roles.target)
    for name, place in ((roles.actor, start), (roles.target, there)):
        if name and place is None:
            raise InputError(f"{name} has no place. Set where it is at first.", "shooter")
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
    runner = phase.character_of(fight, roles)
    so_far = runner.phase.without_aim()
    if fight.turn(TURNS).turn:
        pace = Movement.RUNNING if so_far.pace is Movement.RUNNING else done.movement
        so_far = replace(so_far, moved=moving.moved + done.metres, pace=pace)
    position = replace(runner.position, cover=0, behind=None, inside=None)
    return fight.change(roles.actor, at=done.at, phase=so_far, position=position)


def _ways_to_move(fight: Fight, roles: Roles) -> tuple[Values, ...]:
    """Towards a target that is out of reach, once in a pass: at a walk, or at a run if a walk falls short."""
    runner, metres = phase.character_of(fight, roles), scene.distance(fight, roles)
    rules = rules_of(fight)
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
        targets=(*FIGHTERS, "barrier"),
        draw=_draw_move,
        check=lambda fight, roles, _: phase.check_action(fight, roles.actor, "move", Cost.MOVEMENT),
        settle=_settle_move,
        choices=_ways_to_move,
    ),
)
