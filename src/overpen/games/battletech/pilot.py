"""The MechWarrior: hits, ejection, death and consciousness."""

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.statistics import Band
from overpen.core.dice.working import Source
from overpen.core.step import step
from overpen.games.battletech.mech.state import MOST_PILOT_HITS, State
from overpen.games.battletech.pending import ConsciousnessRolls, Progress
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.target import Target


def _impossible_hits(hits: int, *_: object) -> str | None:
    return None if 0 <= hits <= MOST_PILOT_HITS else f"A pilot takes 0 to {MOST_PILOT_HITS} hits."


@step("bt.pilot_hits", _impossible_hits)
def pilot_hits(dice: Dice, damage: int, protection: str, rules: Rules) -> int:
    """The hits that the pilot takes from an explosion, in a location with "none", "case" or "case2".

    "The Problem" leaves the book's rule on pilot damage as it is: two hits, whatever the size of the blast.
    """
    return rules.pilot_hits_per_explosion


def in_an_explosion(dice: Dice, target: Target, state: State, location: str, damage: int) -> State:
    """The hits come first, and then a pilot who is still alive may eject."""
    if not state.pilot_aboard:
        return state
    state = hurt(dice, target, state, pilot_hits(dice, damage, target.protection(location), target.rules))
    if not target.eject or cause_of_death(target, state):
        return state
    if target.mech.cockpit == "HD":
        dice.book("The pilot ejects before the blast spreads.", depth=1)
    else:
        dice.assumed("The pilot ejects from the torso before the blast spreads.", depth=1)
        dice.warn("This cockpit is torso-mounted. If your rules allow no ejection from one, leave eject off.")
    return replace(_land(dice, target, state), ejected=True)


def _land(dice: Dice, target: Target, state: State) -> State:
    """A piloting roll, which hurts by how far it fails."""
    if target.piloting is None:
        dice.book("The roll to land is left to you: give target_piloting to have it made.", depth=1)
        return state
    table = target.rules.landing
    head_lost = target.mech.fresh["HD"].structure - state.locations["HD"].structure
    modifier = table.automatic + table.clear_ground + table.per_head_structure_lost * head_lost
    needed = (
        target.piloting + modifier + table.prone * target.prone + table.unconscious * (not state.conscious)
    )
    by_total = tuple(max(needed - total, 0) // table.margin_per_hit for total in range(2, 13))
    hits = dice.roll("landing", Band(2, by_total, needed))
    told = "To land on clear ground, the pilot needs {} and rolls {}" + ("." if hits else ": unhurt.")
    dice.book(told, needed, dice.last_roll, depth=1)
    if not hits:
        return state
    state = hurt(dice, target, state, hits)
    return fate(dice, target, state, depth=1)


def hurt(dice: Dice, target: Target, state: State, hits: int) -> State:
    if not state.pilot_aboard:
        return state
    in_all = min(state.pilot_hits + hits, target.rules.pilot_hits_to_kill)
    dice.book("The pilot takes {:hit|hits}, making {}.", hits, in_all, depth=1)
    return replace(state, pilot_hits=in_all)


def cockpit_lost(target: Target, state: State) -> bool:
    return state.wrecked(target.mech.cockpit) or not state.slots_hit.isdisjoint(target.mech.cockpit_slots)


def cause_of_death(target: Target, state: State) -> str | None:
    if state.pilot_hits >= target.rules.pilot_hits_to_kill:
        return f"A pilot dies at {target.rules.pilot_hits_to_kill} hits."
    if cockpit_lost(target, state):
        return "The cockpit is destroyed, and the pilot with it."
    if target.rules.center_torso_kills and "CT" in state.blasted:
        return "An explosion that destroys the center torso kills the pilot."
    return None


def fate(dice: Dice, target: Target, state: State, depth: int = 0) -> State:
    """The state with the pilot dead, if what has just happened kills."""
    if not state.pilot_aboard or not (cause := cause_of_death(target, state)):
        return state
    dice.book(cause, depth=depth)
    return replace(state, pilot_dead=True)


def stay_awake(dice: Dice, target: Target, state: State, _: ConsciousnessRolls) -> Progress:
    """A roll for each new hit until one fails, or a single roll for the worst of them."""
    rules = target.rules
    if state.pilot_aboard and "CT" in state.blasted - target.start.blasted:
        source = Source.ASSUMED if rules.source is Source.HOUSE else Source.BOOK
        dice.note(source, "Losing the center torso does not in itself kill the pilot (center_torso_kills).")
    if not (state.pilot_aboard and state.conscious):
        return state, ()
    new_hits = range(target.start.pilot_hits + 1, state.pilot_hits + 1)
    for hit in new_hits[-1:] if rules.one_consciousness_roll else new_hits:
        needed = rules.stays_awake_on[:hit][-1]
        awake = dice.reaches("consciousness", 2, needed)
        told = "For hit {}, the pilot needs {} and rolls {}: {}."
        dice.book(told, hit, needed, dice.last_roll, "awake" if awake else "unconscious")
        if not awake:
            return replace(state, conscious=False), ()
    return state, ()
