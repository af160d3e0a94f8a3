"""An attack on a barrier or a vehicle."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from overpen.core.action import Action, Carry
from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.report import Report
from overpen.games.chromatic.pool import SWITCHES, Test, roll_against, success_rule, worn
from overpen.games.chromatic.rules import HIGHEST_RATING, RULEBOOK, Rules


class Attack(Struct, frozen=True, kw_only=True):
    pool: Annotated[int, Input("The attacker's dice, before the barrier takes any.", 0, 500)]
    dv: Annotated[int, Input("The weapon's damage value.", 0, 200)]
    rating: Annotated[int | None, Input("The barrier's rating now.", 0, HIGHEST_RATING + 1, usual=True)] = (
        None
    )
    material: Annotated[
        str | None, Input("What it is, in place of a rating.", usual=True, table="materials")
    ] = None
    vehicle_body: Annotated[
        int | None, Input("A vehicle's Body; add a rating if it is worn.", 0, HIGHEST_RATING)
    ] = None
    ap: Annotated[int, Input("The weapon's armor piercing.", 0, 200, usual=True)] = 0
    rules: Rules


class Outcome(Struct, frozen=True):
    rolled: int
    successes: int
    sixes: int
    success: bool
    rating: int


def attack(dice: Dice, shot: Attack) -> Outcome:
    rating = starting_rating(shot)
    if shot.rating is None and shot.vehicle_body is not None:
        dice.house("A vehicle's rating is its Body of {} plus 1: {}.", shot.vehicle_body, rating)
    elif shot.rating is None:
        dice.house("The table rates {} at {}.", shot.material, rating)
    faced = max(rating - shot.ap, 0)
    if shot.ap:
        dice.house("Armor piercing of {} leaves {} of the rating to face.", shot.ap, faced)
    passes = passes_gate(dice, shot, faced if shot.rules.ap_lowers_gate else rating)
    test = roll_against(dice, "attack", shot.pool, faced, shot.rules) if passes else Test()
    return Outcome(
        test.rolled, test.successes, test.sixes, test.success, worn(dice, "rating", rating, test.sixes)
    )


def starting_rating(shot: Attack) -> int:
    if shot.rating is not None:
        return shot.rating
    if shot.vehicle_body is not None:
        return shot.vehicle_body + 1
    if shot.material is not None:
        return shot.rules.materials[shot.material].rating
    raise InputError("Say what is attacked: give a rating, a material or a vehicle_body.", "rating")


def is_vehicle(shot: Attack) -> bool:
    return shot.vehicle_body is not None or bool(
        shot.material and shot.rules.materials[shot.material].vehicle
    )


def passes_gate(dice: Dice, shot: Attack, gate: int) -> bool:
    """A weapon's DV must reach the barrier's rating before any dice are rolled."""
    if is_vehicle(shot) and not shot.rules.vehicle_gate:
        dice.assumed("Any DV can harm a vehicle.")
        return True
    if shot.ap:
        dice.assumed(
            "Armor piercing {} the DV that is needed.", "lowers" if shot.rules.ap_lowers_gate else "leaves"
        )
    if shot.dv < gate:
        dice.house("DV {} is under the rating of {}: nothing is rolled.", shot.dv, gate)
        dice.warn("DV {} can never harm a rating of {}.", shot.dv, gate)
        return False
    dice.house("DV {} reaches the rating of {}.", shot.dv, gate)
    return True


def report(shot: Attack, outcome: Outcome, _: Sequence[object]) -> Report:
    what = "vehicle's rating" if is_vehicle(shot) else "barrier"
    before = starting_rating(shot)
    wear = f"drops from {before} to {outcome.rating}" if outcome.rating < before else f"stays at {before}"
    return Report(f"The attack {'gets through' if outcome.success else 'is stopped'}. The {what} {wear}.")


ATTACK = Action(
    name="cs.attack",
    summary="Attack through a barrier, or attack a vehicle.",
    rule=attack,
    inputs=Attack,
    result=Outcome,
    question="rating",
    example={"pool": 9, "dv": 5, "material": "brick-wall"},
    rolls=("attack",),
    carries=(Carry("rating", "rating"),),
    rulebook=RULEBOOK,
    switches=(*SWITCHES, "ap_lowers_gate", "vehicle_gate"),
    report=report,
    assumes=lambda shot: [success_rule(shot.rules)],
)
