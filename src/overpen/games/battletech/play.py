"""Working through the queue of steps."""

from collections.abc import Callable
from typing import Any

from overpen.core.dice import Dice, Stage
from overpen.games.battletech import blast, criticals, overheating, pilot, steps, weapon_fire
from overpen.games.battletech.aftermath import outcome
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.forgetting import forget
from overpen.games.battletech.state import Outcome, State
from overpen.games.battletech.steps import Progress, Steps

_RULES: dict[type[steps.Step], Callable[[Dice, Fight, State, Any], Progress]] = {
    steps.Volley: weapon_fire.volley,
    steps.Hit: weapon_fire.hit,
    steps.Strike: weapon_fire.strike,
    steps.Overheat: overheating.overheat,
    steps.Explosion: blast.explosion,
    steps.Surge: blast.surge,
    steps.Check: criticals.check,
    steps.Critical: criticals.critical,
    steps.StayAwake: pilot.stay_awake,
}


def start(dice: Dice, fight: Fight, *first: steps.Step) -> Stage[Outcome]:
    """The whole of an action that begins with these steps. The pilot's rolls come last."""
    last = (steps.StayAwake(),) if "conscious" in fight.focus.fields else ()
    return Stage(play, fight, pilot.fate(dice, fight, fight.start, 0), first + last)


def play(dice: Dice, fight: Fight, state: State, pending: Steps) -> Outcome | Stage[Outcome]:
    """Take steps up to the next roll. What a step sets off is resolved before the steps that were waiting."""
    while pending:
        step = pending[0]
        state, following = _RULES[type(step)](dice, fight, state, step)
        state = pilot.fate(dice, fight, state, step.depth + 1)
        pending = following + pending[1:]
        if pending and _will_roll(fight, pending[0]):
            return Stage(play, fight, *forget(fight, state, pending))
    return outcome(fight, state)


def _will_roll(fight: Fight, step: steps.Step) -> bool:
    return step.rolls and (fight.rules.crits or type(step) is not steps.Check)
