"""A hacker's test against ICE, and the ICE's return at the end of the round."""

from typing import Annotated

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.step import step
from overpen.games.chromatic.pool import Points, roll_against, worn
from overpen.games.chromatic.rules import HIGHEST_RATING, Rules


class Hack(Struct, frozen=True, kw_only=True):
    pool: Annotated[int, Input("The Program Action's dice, before the ICE takes any.", 0, 500)]
    ice: Annotated[int, Input("The node's ICE now.", 0, HIGHEST_RATING)]
    max_ice: Annotated[
        int | None, Input("The node's first rating, if the ICE is worn.", 0, HIGHEST_RATING)
    ] = None
    breakers: Annotated[int, Input("ICE Breaker daemons slotted.", 0, 200, usual=True)] = 0
    hardening: Annotated[int, Input("The deck's Hardening.", 0, 200, usual=True)] = 0
    jammer: Annotated[bool, Input("An ICE Jammer daemon is slotted.", usual=True)] = False
    stun: Annotated[int, Input("Stun that the hacker has taken so far.", 0, tally=True)] = 0
    round: Annotated[int, Input("The round in this node.", 1)] = 1
    end_round: Annotated[bool, Input("This is the round's last action, so the ICE may respawn.")] = True
    rules: Rules


class Outcome(Struct, frozen=True):
    success: bool
    ice: int
    max_ice: int
    stun: int
    round: int
    rolled: int
    successes: int


def hack(dice: Dice, run: Hack) -> Outcome:
    max_ice = run.ice if run.max_ice is None else run.max_ice
    if run.ice > max_ice and run.rules.respawn_cap:
        raise InputError(f"max_ice is the node's first rating, so it is at least ice ({run.ice}).", "max_ice")
    faced = max(run.ice - run.breakers * run.rules.ice_per_breaker, 0)
    if run.breakers:
        dice.house("With {:Breaker|Breakers}, ICE {} counts as {}.", run.breakers, run.ice, faced)
    test = roll_against(dice, "test", run.pool, faced, run.rules)
    stun = run.stun + (0 if test.success else stun_taken(dice, faced, run.hardening, run.rules))
    ice = worn(dice, "ICE", run.ice, test, run.rules)
    if run.end_round:
        ice = dice.run(respawn, ice, max_ice, run.round, run.jammer, run.rules)
    return Outcome(test.success, ice, max_ice, stun, run.round + run.end_round, test.rolled, test.successes)


@step("cs.stun")
def stun_taken(dice: Dice, ice: int, hardening: int, rules: Rules) -> Points:
    """The stun from a failed test: the ICE that it faced after Breakers, less the deck's Hardening.

    From the changes to ICE and hacking.
    """
    stun = max(ice - hardening, 0)
    dice.house("ICE {} less Hardening {} deals {} stun.", ice, hardening, stun)
    return stun


def respawn(dice: Dice, ice: int, max_ice: int, round: int, jammer: bool, rules: Rules) -> int:
    """At the end of a round, a node regains a point of ICE on a six."""
    if jammer and round % rules.jammer_rounds:
        dice.house("The Jammer lets the node roll only every {} rounds.", rules.jammer_rounds)
        return ice
    if not dice.reaches("respawn", 1, rules.respawn_on):
        dice.house("The node rolls {}: no ICE respawns.", dice.last_roll)
        return ice
    regained = ice + rules.respawn_points
    if rules.respawn_cap and regained > max_ice:
        dice.assumed(
            "The node rolls {}, but its ICE does not pass its first rating of {}.", dice.last_roll, max_ice
        )
        return max(ice, max_ice)
    dice.house("The node rolls {}: its ICE respawns to {}.", dice.last_roll, regained)
    return regained
