"""The actions of a turn, apart from weapon fire, with their outcomes in words."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.dice.working import words
from overpen.core.report import Report, Sheet
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.mech.locations import NAMES
from overpen.games.battletech.mech.state import CARRIES, LASTING
from overpen.games.battletech.report import aftermath_report, assumptions
from overpen.games.battletech.rules import RULEBOOK, SWITCHES
from overpen.games.battletech.sequence import DAMAGE_ROLLS
from overpen.games.battletech.table import attacks, moves
from overpen.games.battletech.target import contradictions
from overpen.games.battletech.turn import moving
from overpen.games.battletech.turn.moving import FallInputs, MoveInputs, Movement, StandInputs
from overpen.games.battletech.turn.physical import Attack, PhysicalInputs, Struck, strike
from overpen.games.battletech.turn.piloting import FALL_ROLLS, Footing

_damaging: Callable[..., Action[Any, Any]] = partial(
    Action, carries=CARRIES, lasting=LASTING, rulebook=RULEBOOK, switches=SWITCHES, assumes=assumptions
)


def _move_report(given: MoveInputs, result: Movement, _: Sequence[object]) -> Report:
    how = {Moved.WALKED: "walks", Moved.RAN: "runs", Moved.JUMPED: "jumps"}.get(result.moved)
    far = words("{} {:hex|hexes}", (how, result.hexes)) if how else "stays where it is"
    facts = (("Piloting roll due", f"for {reason}") for reason in result.rolls_due)
    return Report(f"{given.unit.name} {far}, for {result.heat_made} heat.", tuple(facts))


MOVE = Action(
    name="bt.move",
    summary="Declare how a 'Mech moves, within the MP that damage and heat have left it.",
    rule=moving.move,
    inputs=MoveInputs,
    result=Movement,
    question="heat_made",
    example={"unit": "Tinderbox TBX-2", "moved": "ran", "hexes": 5},
    rulebook=RULEBOOK,
    play=moves.MOVE,
    report=_move_report,
    warns=lambda given: contradictions(given.target),
)


def _footing_report(upright: str, given: StandInputs | FallInputs, result: Footing, _: object) -> Report:
    if result.fell:
        return aftermath_report(given.target, result, f"It falls, for {result.damage} damage.")
    return Report(f"{given.unit.name} {upright}.")


_footing = partial(
    _damaging,
    result=Footing,
    question="fell",
    rolls=("piloting", *FALL_ROLLS, *DAMAGE_ROLLS),
    report=partial(_footing_report, "keeps its feet"),
    warns=lambda given: contradictions(given.target),
)
STAND: Action[StandInputs, Footing] = _footing(
    name="bt.stand",
    title="Stand up",
    summary="Try to stand a fallen 'Mech up. A failure is another fall.",
    rule=moving.stand,
    inputs=StandInputs,
    example={"unit": "Tinderbox TBX-2", "slots_hit": "CT4"},
    play=moves.STAND,
    report=partial(_footing_report, "stands up"),
    repeat_leaves_out="Every attempt is the first of its turn.",
)
PILOTING: Action[FallInputs, Footing] = _footing(
    name="bt.piloting",
    title="Piloting roll",
    summary="Make a piloting roll that the ground calls for, with the fall if it fails.",
    rule=moving.piloting_roll,
    inputs=FallInputs,
    example={"unit": "Tinderbox TBX-2", "modifier": 2},
    play=moves.FOOTING,
    repeat_leaves_out="The 'Mech is on its feet at every attempt.",
)
FALL: Action[FallInputs, Footing] = _footing(
    name="bt.fall",
    summary="Resolve a 'Mech's fall, and its pilot's roll to escape harm.",
    rule=moving.fall,
    inputs=FallInputs,
    question="destroyed",
    example={"unit": "Tinderbox TBX-2", "levels": 1},
    rolls=(*FALL_ROLLS, *DAMAGE_ROLLS),
    play=moves.FOOTING,
)


def _blow_report(attack: Attack, given: PhysicalInputs, result: Struck, _: Sequence[object]) -> Report:
    if result.hit:
        report = aftermath_report(given, result, f"The {attack} does {result.damage} damage.")
    else:
        report = Report("Both punches miss." if result.swings[1:] else f"The {attack} misses.")
    rows = tuple(
        (NAMES[it.limb].capitalize(), it.tn, it.damage if it.hit else "miss") for it in result.swings
    )
    sheets = (Sheet("Punches", ("Arm", "Needs", "Damage"), rows),) if result.swings[1:] else ()
    kicked = result.hit and not (given.target_prone or result.destroyed)
    due = "the target's, for being kicked" if kicked else "" if result.hit else "the attacker's, for missing"
    facts = (("Piloting roll due", due),) if due and attack == "kick" else ()
    return replace(report, facts=(*facts, *report.facts), sheets=(*sheets, *report.sheets))


def _physical(attack: Attack, summary: str, attacker: str) -> Action[PhysicalInputs, Struck]:
    return _damaging(
        name=f"bt.{attack}",
        summary=summary,
        rule=partial(strike, attack),
        inputs=PhysicalInputs,
        result=Struck,
        question="damage",
        example={"attacker": attacker, "unit": "Tinderbox TBX-2"},
        rolls=("to_hit", *DAMAGE_ROLLS),
        play=attacks.physical(attack),
        report=partial(_blow_report, attack),
        warns=contradictions,
        repeat_leaves_out="Nobody moves, falls or wakes up between attempts.",
    )


KICK = _physical("kick", "Kick an adjacent 'Mech.", "Strongroom SRG-8")
PUNCH = _physical("punch", "Punch an adjacent 'Mech, with one arm or both.", "Mars")
HATCHET = _physical("hatchet", "Strike an adjacent 'Mech with a hatchet.", "Coppicer CPC-3")
SWORD = _physical("sword", "Strike an adjacent 'Mech with a sword.", "Coppicer CPC-3")
