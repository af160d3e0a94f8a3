"""An attack on a barrier or a vehicle."""

from typing import Annotated

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.games.chromatic.pool import roll_against, worn
from overpen.games.chromatic.rules import HIGHEST_RATING, Rules


class Attack(Struct, frozen=True, kw_only=True):
    pool: Annotated[int, Input("The attacker's dice, before the barrier takes any.", 0, 500)]
    dv: Annotated[int, Input("The weapon's damage value.", 0, 200)]
    rating: Annotated[int | None, Input("The barrier's rating now.", 0, HIGHEST_RATING + 1, usual=True)] = (
        None
    )
    material: Annotated[
        str | None,
        Input(
            "What it is, in place of a rating.",
            usual=True,
            table="materials",
            stands_for=("rating", "vehicle_body"),
        ),
    ] = None
    vehicle_body: Annotated[
        int | None,
        Input(
            "A vehicle's Body; add a rating if it is worn.",
            0,
            HIGHEST_RATING,
            stands_for=("rating", "material"),
        ),
    ] = None
    behind: Annotated[int, Input("The rating of another barrier, in front of it.", 0, HIGHEST_RATING + 1)] = 0
    behind_vehicle: Annotated[bool, Input("What is in front of it is a vehicle.")] = False
    ap: Annotated[int, Input("The weapon's armor piercing.", 0, 200, usual=True)] = 0
    rules: Rules


class Outcome(Struct, frozen=True):
    rolled: int
    successes: int
    sixes: int
    success: bool
    rating: int
    behind: int


def attack(dice: Dice, shot: Attack) -> Outcome:
    rating, rules = starting_rating(shot), shot.rules
    if shot.rating is None and shot.vehicle_body is not None:
        told = "A vehicle's rating is its Body of {} plus {}: {}."
        dice.house(told, shot.vehicle_body, rules.vehicle_bonus, rating)
    elif shot.rating is None:
        dice.house("The table rates {} at {}.", shot.material, rating)
    if shot.behind:
        told = "Cover of {} stands in front of that {}. One roll faces both, and its sixes wear both."
        dice.assumed(told, shot.behind, rating)
    faced = max(shot.behind + rating - shot.ap, 0)
    if shot.ap:
        dice.house("Armor piercing of {} leaves {} of the rating to face.", shot.ap, faced)

    if shot.behind and not passes_gate(dice, shot, shot.behind, shot.ap, shot.behind_vehicle):
        return Outcome(0, 0, 0, False, rating, shot.behind)
    if not passes_gate(dice, shot, rating, max(shot.ap - shot.behind, 0), is_vehicle(shot)):
        return Outcome(0, 0, 0, False, rating, shot.behind)
    test = roll_against(dice, "attack", shot.pool, faced, rules)
    behind = shot.behind and worn(dice, "cover", shot.behind, test, rules)
    left = worn(dice, "rating", rating, test, rules)
    return Outcome(test.rolled, test.successes, test.sixes, test.success, left, behind)


def starting_rating(shot: Attack) -> int:
    if shot.rating is not None:
        return shot.rating
    if shot.vehicle_body is not None:
        return shot.vehicle_body + shot.rules.vehicle_bonus
    if shot.material is not None:
        return shot.rules.materials[shot.material].rating
    raise InputError("Say what is attacked: give a rating, a material or a vehicle_body.", "rating")


def is_vehicle(shot: Attack) -> bool:
    return shot.vehicle_body is not None or bool(
        shot.material and shot.rules.materials[shot.material].vehicle
    )


def passes_gate(dice: Dice, shot: Attack, rating: int, ap: int, vehicle: bool) -> bool:
    """A weapon's DV must reach a barrier's rating before any dice are rolled."""
    if vehicle and not shot.rules.vehicle_gate:
        dice.assumed("Any DV can harm a vehicle.")
        return True
    lowers = shot.rules.ap_lowers_gate
    if ap:
        dice.assumed("Armor piercing {} the DV that is needed.", "lowers" if lowers else "leaves")
    gate = max(rating - ap, 0) if lowers else rating
    if shot.dv < gate:
        dice.house("DV {} is under the rating of {}: nothing is rolled.", shot.dv, gate)
        dice.warn("DV {} can never harm a rating of {}.", shot.dv, gate)
        return False
    dice.house("DV {} reaches the rating of {}.", shot.dv, gate)
    return True
