"""Initiative, and the passes that it gives."""

from math import ceil
from typing import Annotated

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice import Dice
from overpen.core.fields import Input
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.terms import TRACK, is_down
from overpen.games.shadowrun.wounds import wound_modifier


class Reflexes(Struct, frozen=True, kw_only=True):
    reaction: Annotated[int, Input("The character's Reaction.", 0, limits.RATING)]
    dice: Annotated[int, Input("Initiative dice.", 0, limits.DICE_IN_A_POOL, usual=True)] = 1
    boxes: Annotated[int, Input("Physical damage, in boxes.", 0, TRACK)] = 0
    stun: Annotated[int, Input("Stun damage, in boxes.", 0, TRACK)] = 0
    rules: Rules


class Initiative(Struct, frozen=True):
    initiative: int
    passes: int


def passes(initiative: int, rules: Rules) -> int:
    """A character acts in each pass that leaves the score over 0."""
    return max(ceil(initiative / rules.turn.initiative_per_pass), 0)


def score_of(runner: Reflexes, rolled: int) -> int:
    """Reaction plus dice that do not explode, less the wound modifier."""
    return runner.reaction + rolled - wound_modifier(runner.boxes, runner.stun, runner.rules)


def initiative(dice: Dice, runner: Reflexes) -> Initiative:
    rules, rolled = runner.rules, dice.total("initiative", runner.dice, runner.rules.turn.initiative_sides)
    score, unhurt = score_of(runner, rolled), runner.reaction + rolled
    dice.book("Reaction {} plus the roll of {} is {}.", runner.reaction, dice.last_roll, unhurt)
    if score != unhurt:
        dice.book("Wounds take off {}, which leaves {}.", unhurt - score, score)
    if is_down(runner.boxes, runner.stun):
        dice.book("With a full track, the character is unconscious and does not act.")
        return Initiative(score, 0)
    template = "Each pass takes {} off the score, so the character has {:pass|passes}."
    dice.book(template, rules.turn.initiative_per_pass, passes(score, rules))
    return Initiative(score, passes(score, rules))
