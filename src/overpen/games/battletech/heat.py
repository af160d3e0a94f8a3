"""`bt heat`: the roll to avoid an ammunition explosion."""

from collections.abc import Sequence
from typing import Annotated

from overpen.core.action import Action
from overpen.core.dice import Dice, Stage
from overpen.core.fields import Input
from overpen.core.report import Report
from overpen.games.battletech import play
from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.mech.state import CARRIES, Outcome
from overpen.games.battletech.reports import aftermath_report, assumptions
from overpen.games.battletech.rules import RULEBOOK, SWITCHES
from overpen.games.battletech.steps import Overheat
from overpen.games.battletech.target import Target, begin, contradictions, slot_on, store_at


class Heat(Target, frozen=True, kw_only=True):
    heat: Annotated[int, Input("The 'Mech's heat at the end of the turn.", 0, 1000)]
    inferno: Annotated[tuple[Slot, ...], Input("Bins loaded with infernos, such as LT11.")] = ()


def heat(dice: Dice, turn: Heat) -> Stage[Outcome]:
    fight = begin(dice, turn)
    loaded = [store_at(fight.mech, slot_on(turn.unit, slot, "inferno"), "inferno") for slot in turn.inferno]
    loaded += [part for part in fight.mech.stores if any(bin_.munition.inferno for bin_ in part.gear.bins)]
    inferno = [Overheat(turn.heat, tuple(part.slot for part in loaded))] if loaded else []
    return play.start(dice, fight, *inferno, Overheat(turn.heat))


def report(turn: Heat, result: Outcome, _: Sequence[object]) -> Report:
    if not result.explosions:
        return Report(f"Nothing explodes at {turn.heat} heat.")
    return aftermath_report(turn, result, f"The heat sets off a bin, for {result.damage} damage.")


HEAT = Action(
    name="bt.heat",
    summary="Roll to avoid an ammunition explosion from heat.",
    rule=heat,
    inputs=Heat,
    result=Outcome,
    question="destroyed",
    example={"unit": "Tinderbox TBX-2", "heat": 23},
    rolls=("inferno", "avoid", "critical", "case2", "slot", "consciousness"),
    carries=CARRIES,
    rulebook=RULEBOOK,
    switches=SWITCHES,
    report=report,
    assumes=lambda turn: assumptions(turn.rules),
    warns=contradictions,
    repeat_leaves_out="The heat is the same at every attempt: none is shed, and burning infernos add none.",
)
