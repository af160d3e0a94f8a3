"""Working through the queue of steps."""

from collections.abc import Callable
from typing import Any

from overpen.core.dice import Dice, Stage
from overpen.games.battletech import blast, criticals, overheating, pilot, steps, weapon_fire
from overpen.games.battletech.aftermath import outcome
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.forgetting import forget
from overpen.games.battletech.mech.state import Outcome, State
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
    """Take steps up to the next roll, where exact dice can merge the states that are alike."""
    while pending:
        state, pending = take_step(dice, fight, state, pending)
        if pending and pending[0].rolls:
            return Stage(play, fight, *forget(fight, state, pending))
    if fight.focus.carried:
        state, _ = forget(fight, state, ())
    return outcome(fight, state)


def take_step(dice: Dice, fight: Fight, before: State, pending: Steps) -> Progress:
    """What a step sets off is resolved before the steps that were waiting."""
    step = pending[0]
    state, following = _RULES[type(step)](dice, fight, before, step)
    if state is not before:
        state = pilot.fate(dice, fight, state, step.depth + 1)
    return state, following + pending[1:]
