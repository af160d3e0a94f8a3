"""The actions that concern one character alone: initiative, rate of fire and posture."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.core.fields import Input
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.report import Report, Sheet
from overpen.games.shadowrun.initiative import Initiative, Reflexes, initiative
from overpen.games.shadowrun.rate_of_fire import Rate, Trigger, rate
from overpen.games.shadowrun.rules import RULEBOOK, Rules
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.terms import BANDS
from overpen.games.shadowrun.weapon import rpm_of


def _draw_reflexes(fight: Fight, roles: Roles, _: Values) -> Values:
    if (runner := fight.piece(roles.actor, Character)) is None:
        return {}
    return {
        "reaction": runner.full_reaction,
        "dice": runner.initiative_dice,
        "boxes": runner.boxes,
        "stun": runner.stun,
    }


def _settle_initiative(fight: Fight, roles: Roles, _: Reflexes, rolled: Initiative) -> Fight:
    return fight.change(roles.actor, initiative=rolled.initiative)


def _initiative_report(_: Reflexes, rolled: Initiative, __: Sequence[object]) -> Report:
    return Report(words("Initiative {}: {:pass|passes}.", (rolled.initiative, rolled.passes)))


INITIATIVE = Action(
    name="sr3.initiative",
    title="Roll initiative",
    summary="Roll initiative, and count the passes.",
    rule=initiative,
    inputs=Reflexes,
    result=Initiative,
    question="passes",
    example={"reaction": 9, "dice": 3},
    rolls=("initiative",),
    rulebook=RULEBOOK,
    report=_initiative_report,
    play=Play(actors=("character",), draw=_draw_reflexes, settle=_settle_initiative, choices=lambda *_: ()),
)


def _draw_rate(fight: Fight, roles: Roles, _: Values) -> Values:
    if (runner := fight.piece(roles.actor, Character)) is None:
        return {}
    rpm = rpm_of(runner.weapon, rules_of(fight)) if runner.weapon else None
    return {"rpm": rpm, "initiative": runner.initiative}


def _rate_report(_: Trigger, shared: Rate, __: Sequence[object]) -> Report:
    headline = words("{:round|rounds} a pass, for {:pass|passes}.", (shared.per_pass, shared.passes))
    return Report(headline, (("Rate of fire", shared.rate), ("Left over", shared.left_over)))


RATE = Action(
    name="sr3.rate",
    title="Rate of fire",
    summary="Share a weapon's rate of fire among the shooter's passes.",
    rule=rate,
    inputs=Trigger,
    result=Rate,
    question="per_pass",
    example={"rpm": 850, "initiative": 62},
    rulebook=RULEBOOK,
    report=_rate_report,
    play=Play(actors=("character",), draw=_draw_rate),
)


class Stance(Struct, frozen=True, kw_only=True):
    posture: Annotated[str, Input("The stance.", table="postures")]
    walk: Annotated[float, Input("The character's walking speed, in metres a turn.", 0, limits.RATING)]
    rules: Rules


class Mobility(Struct, frozen=True):
    speed: float
    can_run: bool
    turning: str
    recoil_comp: int
    modifiers: tuple[int, ...]


def posture(dice: Dice, stance: Stance) -> Mobility:
    row = stance.rules.postures[stance.posture]
    if not stance.rules.use_posture:
        dice.book("These rules ignore posture.")
        return Mobility(stance.walk, True, "free", 0, (0,) * len(BANDS))
    speed = stance.walk * row.speed
    dice.house(
        "A {} character moves at {} of a walk of {} m: {} m.", stance.posture, row.speed, stance.walk, speed
    )
    dice.house("Turning more than 90 degrees in a phase is a {} action.", row.turning)
    return Mobility(speed, row.speed == 1, row.turning, row.recoil_comp, row.modifiers)


def _posture_report(_: Stance, moves: Mobility, __: Sequence[object]) -> Report:
    template = "Moves {} m a turn and {} run. Turning more than 90 degrees is a {} action."
    headline = words(template, (moves.speed, "can" if moves.can_run else "cannot", moves.turning))
    sheet = Sheet("Target number", tuple(band.capitalize() for band in BANDS), (moves.modifiers,))
    return Report(headline, (("Recoil compensation", moves.recoil_comp),), (sheet,))


def _draw_posture(fight: Fight, roles: Roles, _: Values) -> Values:
    runner = fight.piece(roles.actor, Character)
    return {"posture": runner.posture, "walk": runner.quickness} if runner else {}


POSTURE = Action(
    name="sr3.posture",
    title="Speed by posture",
    summary="Give a posture's speed, turning, target numbers and recoil compensation.",
    rule=posture,
    inputs=Stance,
    result=Mobility,
    question="speed",
    example={"posture": "prone", "walk": 6},
    rulebook=RULEBOOK,
    switches=("use_posture",),
    report=_posture_report,
    play=Play(actors=("character",), draw=_draw_posture),
)
