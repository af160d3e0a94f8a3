"""The MechWarrior: hits, ejection, death and consciousness."""

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.working import Source
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.mech.state import HITS_THAT_KILL, State
from overpen.games.battletech.steps import Progress, StayAwake

# The roll that keeps a pilot awake after so many hits.
_STAYS_AWAKE_ON = {1: 3, 2: 5, 3: 7, 4: 10, 5: 11}


def in_an_explosion(dice: Dice, fight: Fight, state: State, depth: int) -> State:
    state = fate(dice, fight, hurt(dice, state, fight.rules.pilot_hits_per_explosion, depth), depth)
    if not (fight.eject and state.pilot_aboard):
        return state
    if fight.mech.cockpit == "HD":
        dice.book("The pilot ejects before the blast spreads.", depth=depth)
    else:
        dice.assumed("The pilot ejects from the torso before the blast spreads.", depth=depth)
        dice.warn("This cockpit is torso-mounted. If your rules allow no ejection from one, leave eject off.")
    return replace(state, ejected=True)


def hurt(dice: Dice, state: State, hits: int, depth: int) -> State:
    if not state.pilot_aboard:
        return state
    in_all = min(state.pilot_hits + hits, HITS_THAT_KILL)
    dice.book("The pilot takes {:hit|hits}, making {}.", hits, in_all, depth=depth)
    return replace(state, pilot_hits=in_all)


def cockpit_lost(fight: Fight, state: State) -> bool:
    return state.wrecked(fight.mech.cockpit) or not state.slots_hit.isdisjoint(fight.mech.cockpit_slots)


def cause_of_death(fight: Fight, state: State) -> str | None:
    if state.pilot_hits >= HITS_THAT_KILL:
        return "Six hits kill the pilot."
    if cockpit_lost(fight, state):
        return "The cockpit is destroyed, and the pilot with it."
    if fight.rules.center_torso_kills and "CT" in state.blasted:
        return "An explosion that destroys the center torso kills the pilot."
    return None


def fate(dice: Dice, fight: Fight, state: State, depth: int) -> State:
    """The state with the pilot dead, if what has just happened kills."""
    if not state.pilot_aboard or not (cause := cause_of_death(fight, state)):
        return state
    dice.book(cause, depth=depth)
    return replace(state, pilot_dead=True)


def stay_awake(dice: Dice, fight: Fight, state: State, _: StayAwake) -> Progress:
    """A roll for each new hit until one fails, or a single roll for the worst of them."""
    if state.pilot_aboard and "CT" in state.blasted - fight.start.blasted:
        source = Source.ASSUMED if fight.rules.source is Source.HOUSE else Source.BOOK
        dice.note(source, "Losing the center torso does not in itself kill the pilot (center_torso_kills).")
    new_hits = range(fight.start.pilot_hits + 1, state.pilot_hits + 1)
    if not (state.pilot_aboard and state.conscious):
        return state, ()
    for hit in new_hits[-1:] if fight.rules.one_consciousness_roll else new_hits:
        awake = dice.reaches("consciousness", 2, _STAYS_AWAKE_ON[hit])
        told = "For hit {}, the pilot needs {} and rolls {}: {}."
        dice.book(told, hit, _STAYS_AWAKE_ON[hit], dice.last_roll, "awake" if awake else "unconscious")
        if not awake:
            return replace(state, conscious=False), ()
    return state, ()
