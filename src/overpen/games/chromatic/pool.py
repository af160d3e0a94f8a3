"""The one test that walls, vehicles and ICE share: the rating comes off the pool, and sixes wear it."""

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.games.chromatic.rules import Rules

SWITCHES = ("hit_on", "needed", "one_die_at_least")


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
    successes, sixes = dice.successes_and_sixes(name, rolled, rules.hit_on)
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


def worn(dice: Dice, what: str, rating: int, sixes: int) -> int:
    """Each six takes a point off the true rating."""
    left = max(rating - sixes, 0)
    if left < rating:
        dice.house("With {:six|sixes}, the {} drops from {} to {}.", sixes, what, rating, left)
    else:
        dice.house("The {} stays at {}.", what, rating)
    return left


def success_rule(rules: Rules) -> str:
    template = "A test succeeds with {:die|dice} showing {} or more. The text does not say what a success is."
    return words(template, (rules.needed, rules.hit_on))
