"""`bt explode`: a bin, a piece of equipment or a bare amount of damage goes off."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.dice import Dice, Stage
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.report import Report
from overpen.core.values import FrozenMap
from overpen.games.battletech import play
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.mech.locations import NAMES, Location, Slot
from overpen.games.battletech.mech.parts import Mech, Part, mech_for
from overpen.games.battletech.mech.state import CARRIES, Outcome
from overpen.games.battletech.reports import aftermath_report, assumptions
from overpen.games.battletech.rules import RULEBOOK, SWITCHES
from overpen.games.battletech.steps import Explosion
from overpen.games.battletech.target import (
    Target,
    begin,
    checked_shots,
    contradictions,
    place,
    slot_on,
    store_at,
    what_explodes,
)


class Blast(Target, frozen=True, kw_only=True):
    location: Annotated[Location | None, Input("Where it explodes, such as LT.", usual=True)] = None
    slot: Annotated[int | None, Input("The slot of the bin or equipment, from 1.", 1, 12, usual=True)] = None
    shots: Annotated[int | None, Input("Shots left in it, if it is not full.", 0, 1000, usual=True)] = None
    damage: Annotated[int | None, Input("A bare amount of damage, in place of a slot.", 0, 100_000)] = None


def explode(dice: Dice, blast: Blast) -> Stage[Outcome]:
    fight = begin(dice, blast)
    if blast.damage is not None:
        explosion = Explosion(_bare_location(blast), blast.damage)
        return play.start(dice, fight, explosion) if blast.damage else play.start(dice, fight)
    part = _named_part(fight.mech, blast)
    if blast.shots is not None:
        shots = dict.fromkeys(fight.mech.item(part), checked_shots(part, blast.shots, "shots"))
        if blast.shots != fight.shots[part.slot]:
            told = "{} is given {:shot|shots}, in place of its {}."
            dice.book(told, part.slot, blast.shots, fight.shots[part.slot])
        fight = replace(fight, shots=FrozenMap(fight.shots | shots))
    elif blast.condition.load != 100 and part.gear.loadable:
        named = part.slot in (slot_on(blast.unit, slot, "shots_left") for slot in blast.condition.shots_left)
        told = "{0} has its own count of shots, in place of a {1}% load." if named else "{0} has a {1}% load."
        dice.book(told, part.slot, blast.condition.load)
    return _set_off(dice, fight, part)


def _contradictions(blast: Blast) -> Iterator[str]:
    yield from contradictions(blast)
    if blast.shots is not None and blast.damage is None:
        slot = _named_part(mech_for(blast.unit, blast.rules), blast).slot
        for named, left in blast.condition.shots_left.items():
            if slot_on(blast.unit, named, "shots_left") == slot and left != blast.shots:
                yield f"shots overrides shots_left: {slot} explodes with {blast.shots}, not {left}."


def _set_off(dice: Dice, fight: Fight, part: Part) -> Stage[Outcome]:
    """A slot explodes for the shots left in it, times the damage of each."""
    damage, shots = fight.charge(fight.start, part), fight.shots[part.slot]
    if not damage or fight.start.gone(part.location):
        dice.book("{} in {} {}, so nothing explodes.", part.gear.name, part.slot, _why_harmless(fight, part))
        return play.start(dice, fight)
    if part.gear.loadable and damage == shots * part.gear.bins[0].per_shot:
        dice.book("The bin holds {:shot|shots} of {} damage.", shots, part.gear.bins[0].per_shot)
    return play.start(dice, fight, Explosion(part.location, damage, part.slot))


def _why_harmless(fight: Fight, part: Part) -> str:
    if fight.start.gone(part.location):
        return f"was lost with the {NAMES[part.location]}"
    if not fight.start.slots_hit.isdisjoint(fight.mech.item(part)):
        return "has already been hit"
    if part.slot in fight.mech.other_half and fight.shots[part.slot]:
        return f"was wrecked with the {NAMES[fight.mech.other_half[part.slot]]}"
    if not part.gear.known:
        return "is of an unknown kind"
    return "is inert" if fight.shots[part.slot] else "is empty"


def _bare_location(blast: Blast) -> str:
    if blast.slot is not None or blast.shots is not None:
        raise InputError("Give either a slot, with its shots, or a bare damage; not both.", "damage")
    if blast.location is None:
        raise InputError("A bare damage needs the location where it explodes, such as LT.", "location")
    return place(blast.unit, blast.location, "location")


def _named_part(mech: Mech, blast: Blast) -> Part:
    """The slot that is named, or the only one that could be meant."""
    location = blast.location and place(blast.unit, blast.location, "location")
    if location and blast.slot:
        return store_at(mech, Slot.at(location, blast.slot), "slot")
    meant = [
        part
        for part in mech.volatile()
        if location in (None, part.location) and blast.slot in (None, part.slot.number)
    ]
    if len(meant) != 1:
        problem = "Say what explodes, with a location and a slot." if meant else "Nothing there explodes."
        raise InputError(f"{problem} {what_explodes(mech)}", "slot" if location else "location")
    return meant[0]


def report(blast: Blast, result: Outcome, _: Sequence[object]) -> Report:
    opening = f"The explosion does {result.damage} damage." if result.damage else "Nothing explodes."
    return aftermath_report(blast, result, opening)


EXPLODE = Action(
    name="bt.explode",
    summary="Explode a bin, a piece of equipment or a bare amount of damage inside a 'Mech.",
    rule=explode,
    inputs=Blast,
    result=Outcome,
    question="destroyed",
    example={"unit": "Tinderbox TBX-2", "location": "LT", "slot": 4, "shots": 6},
    rolls=("critical", "case2", "slot", "consciousness"),
    carries=CARRIES,
    rulebook=RULEBOOK,
    switches=SWITCHES,
    report=report,
    assumes=lambda blast: assumptions(blast.rules),
    warns=_contradictions,
)
