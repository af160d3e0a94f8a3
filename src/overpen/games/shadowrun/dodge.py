"""The book's dodge against aimed fire."""

from msgspec import Struct

from overpen.core.dice import Dice, Stage, end_with_roll
from overpen.core.dice.statistics import Successes
from overpen.games.shadowrun.aiming import BOOK, HOUSE, itemised
from overpen.games.shadowrun.damage import ROUNDS_IN_A_LEVEL
from overpen.games.shadowrun.firing import Firing
from overpen.games.shadowrun.scene import Target
from overpen.games.shadowrun.strike import Hit
from overpen.games.shadowrun.terms import DODGE_TN
from overpen.games.shadowrun.wounds import wound_modifier


class Dodge(Struct, frozen=True, cache_hash=True):
    """The dice, and what raises their target number: the rounds fired, shot's spread, and wounds."""

    pool: int = 0
    burst: int = 0
    shot: int = 0
    choke: int = 0
    wounds: int = 0


def dodge_of(target: Target, firing: Firing) -> Dodge:
    pool, round = target.can_spend(target.dodge), firing.volley.round
    if not pool:
        return Dodge()
    wounds = wound_modifier(target.boxes, target.stun)
    return Dodge(pool, firing.rounds // ROUNDS_IN_A_LEVEL, round.dodge_modifier, round.spread, wounds)


def evade(dice: Dice, hit: Hit, dodge: Dodge, stages: bool) -> Hit | Stage[Hit]:
    if not hit.rounds:
        return hit
    tn = dice.run(target_number, dodge)
    return end_with_roll("dodge", Successes(dodge.pool, tn), dodged, hit, dodge.pool, tn, stages)


def target_number(dice: Dice, dodge: Dodge) -> int:
    dice.book("The dodge's target number starts at {}.", DODGE_TN)
    return (
        DODGE_TN
        + itemised(dice, BOOK, "Each three rounds fired", dodge.burst)
        + itemised(dice, HOUSE, "Dodging shot", dodge.shot)
        + itemised(dice, BOOK, "Spread of shot", dodge.choke)
        + itemised(dice, BOOK, "Target's wounds", dodge.wounds)
    )


def dodged(dice: Dice, successes: int, hit: Hit, pool: int, tn: int, stages: bool) -> Hit:
    """More successes than the shooter's is a miss. Fewer, or as many, count with the resistance test's."""
    template = "The dodge rolls {} at target {}: {:success|successes} to the shooter's {}, so it {}."
    missed = successes > hit.net
    dice.book(template, dice.last_roll, tn, successes, hit.net, "works" if missed else "fails")
    if missed:
        return Hit(spent=pool)
    if stages:
        return Hit(hit.rounds, hit.net - successes, pool)
    dice.assumed("In full auto the shooter's successes stage nothing and cancel none of the dodge's.")
    return Hit(hit.rounds, -successes, pool)
