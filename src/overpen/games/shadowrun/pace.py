"""The combat turn: initiative, passes, and the rate of fire that they share."""

from collections.abc import Sequence
from math import ceil
from typing import Annotated

from msgspec import Struct

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.core.fields import Input
from overpen.core.report import Report
from overpen.games.shadowrun.terms import TRACK
from overpen.games.shadowrun.wounds import wound_modifier

TURNS_IN_A_MINUTE = 20
PASS = 10
"""What each pass takes off an initiative score."""


def passes(initiative: int) -> int:
    """A character acts once for each 10 points of initiative, or part of 10."""
    return max(ceil(initiative / PASS), 0)


def rate_of_fire(rpm: int) -> int:
    """Rounds in a combat turn."""
    return rpm // TURNS_IN_A_MINUTE


def rounds_per_pass(rpm: int, initiative: int) -> int:
    """The rate of fire is shared among the shooter's passes."""
    return rate_of_fire(rpm) // passes(initiative) if initiative > 0 else 0


class Trigger(Struct, frozen=True, kw_only=True):
    rpm: Annotated[int, Input("The weapon's rounds per minute.", 1, TURNS_IN_A_MINUTE * limits.ROUNDS)]
    initiative: Annotated[int, Input("The shooter's initiative score this turn.", 1, limits.RATING)]


class Rate(Struct, frozen=True):
    rate: int
    passes: int
    per_pass: int
    left_over: int


def rate(dice: Dice, trigger: Trigger) -> Rate:
    rounds, acts = rate_of_fire(trigger.rpm), passes(trigger.initiative)
    each = rounds_per_pass(trigger.rpm, trigger.initiative)
    dice.house(
        "{} rounds a minute over {} turns is a rate of fire of {}.", trigger.rpm, TURNS_IN_A_MINUTE, rounds
    )
    dice.book("Initiative {} gives {:pass|passes}.", trigger.initiative, acts)
    dice.house("Shared among them, that is {:round|rounds} a pass.", each)
    if left_over := rounds - each * acts:
        dice.assumed("Rounding down leaves {:round|rounds} over.", left_over)
    return Rate(rounds, acts, each, left_over)


def rate_report(_: Trigger, shared: Rate, __: Sequence[object]) -> Report:
    headline = words("{:round|rounds} a pass, for {:pass|passes}.", (shared.per_pass, shared.passes))
    return Report(headline, (("Rate of fire", shared.rate), ("Left over", shared.left_over)))


RATE = Action(
    name="sr3.rate",
    summary="Share a weapon's rate of fire among the shooter's passes.",
    rule=rate,
    inputs=Trigger,
    result=Rate,
    question="per_pass",
    example={"rpm": 850, "initiative": 62},
    report=rate_report,
)


class Reflexes(Struct, frozen=True, kw_only=True):
    reaction: Annotated[int, Input("The character's Reaction.", 0, limits.RATING)]
    dice: Annotated[int, Input("Initiative dice.", 0, limits.DICE_IN_A_POOL, usual=True)] = 1
    boxes: Annotated[int, Input("Physical damage, in boxes.", 0, TRACK)] = 0
    stun: Annotated[int, Input("Stun damage, in boxes.", 0, TRACK)] = 0


class Initiative(Struct, frozen=True):
    initiative: int
    passes: int


def initiative(dice: Dice, runner: Reflexes) -> Initiative:
    """Reaction plus dice that do not explode, less the wound modifier."""
    score = runner.reaction + dice.total("initiative", runner.dice)
    dice.book("Reaction {} plus the roll of {} is {}.", runner.reaction, dice.last_roll, score)
    if wounds := wound_modifier(runner.boxes, runner.stun):
        score -= wounds
        dice.book("Wounds take off {}, which leaves {}.", wounds, score)
    if TRACK in (runner.boxes, runner.stun):
        dice.book("With a full track, the character is unconscious and does not act.")
        return Initiative(score, 0)
    dice.book("Each pass takes {} off the score, so the character has {:pass|passes}.", PASS, passes(score))
    return Initiative(score, passes(score))


def initiative_report(_: Reflexes, rolled: Initiative, __: Sequence[object]) -> Report:
    return Report(words("Initiative {}: {:pass|passes}.", (rolled.initiative, rolled.passes)))


INITIATIVE = Action(
    name="sr3.initiative",
    summary="Roll initiative, and count the passes.",
    rule=initiative,
    inputs=Reflexes,
    result=Initiative,
    question="passes",
    example={"reaction": 9, "dice": 3},
    rolls=("initiative",),
    report=initiative_report,
)
