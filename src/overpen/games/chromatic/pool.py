"""The one test that walls, vehicles and ICE share: the rating comes off the pool, and sixes wear it."""

from typing import Annotated

from msgspec import Meta, Struct

from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.core.step import step
from overpen.games.chromatic.rules import Rules

SWITCHES = ("hit_on", "needed", "one_die_at_least")
Points = Annotated[int, Meta(ge=0)]


class Test(Struct, frozen=True):
    rolled: int = 0
    successes: int = 0
    sixes: int = 0
    success: bool = False


def roll_against(dice: Dice, name: str, pool: int, faced: int, rules: Rules) -> Test:
    """Roll what is left of the pool once the rating faced is taken off."""
    rolled = max(pool - faced, 0)
    dice.house("A pool of {} less the rating of {} leaves {:die|dice}.", pool, faced, rolled)
    if rolled == 0 and rules.one_die_at_least:
        dice.assumed("One die is always rolled.")
        rolled = 1
    if rolled == 0:
        dice.assumed("With no dice, the test fails without a roll.")
        dice.warn("A pool of {} rolls no dice against {}, so it can never wear it down.", pool, faced)
        return Test()
    successes, sixes = dice.success_test(name, rolled, rules.hit_on, rules.needed)
    success = successes >= rules.needed
    dice.assumed(
        "The roll of {} has {:success|successes} on {} or more, and needs {}: it {}.",
        dice.last_roll,
        successes,
        rules.hit_on,
        rules.needed,
        "succeeds" if success else "fails",
    )
    return Test(rolled, successes, sixes, success)


@step("cs.wear")
def wear(dice: Dice, rating: int, sixes: int, rules: Rules) -> Points:
    """The points that a barrier, a vehicle or ICE loses: one for each six that was rolled.

    From the revised barrier rules, and the changes to ICE.
    """
    return sixes * rules.wear_per_six


def worn(dice: Dice, what: str, rating: int, test: Test, rules: Rules) -> int:
    """Sixes wear the true rating, whatever part of it the pool faced."""
    left = max(rating - wear(dice, rating, test.sixes, rules), 0) if test.rolled else rating
    if left < rating:
        dice.house("With {:six|sixes}, the {} drops from {} to {}.", test.sixes, what, rating, left)
    else:
        dice.house("The {} stays at {}.", what, rating)
    return left


def success_rule(rules: Rules) -> str:
    template = "A test succeeds with {:die|dice} showing {} or more. The text does not say what a success is."
    return words(template, (rules.needed, rules.hit_on))
