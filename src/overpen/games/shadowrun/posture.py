"""What a stance does to movement, target numbers and recoil."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.core.fields import Input
from overpen.core.report import Report, Sheet
from overpen.games.shadowrun.rules import RULEBOOK, Rules
from overpen.games.shadowrun.terms import BANDS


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


def posture_report(_: Stance, moves: Mobility, __: Sequence[object]) -> Report:
    template = "Moves {} m a turn and {} run. Turning more than 90 degrees is a {} action."
    headline = words(template, (moves.speed, "can" if moves.can_run else "cannot", moves.turning))
    sheet = Sheet("Target number", tuple(band.capitalize() for band in BANDS), (moves.modifiers,))
    return Report(headline, (("Recoil compensation", moves.recoil_comp),), (sheet,))


POSTURE = Action(
    name="sr3.posture",
    summary="Give a posture's speed, turning, target numbers and recoil compensation.",
    rule=posture,
    inputs=Stance,
    result=Mobility,
    question="speed",
    example={"posture": "prone", "walk": 6},
    rulebook=RULEBOOK,
    switches=("use_posture",),
    report=posture_report,
)
