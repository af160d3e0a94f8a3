"""Tests that stand alone: any dice against a number, any damage against armor, and knockdown."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict

from overpen.core.dice import Dice
from overpen.core.fields import Input
from overpen.core.limits import DICE_IN_A_POOL, RATING, TARGET_NUMBER
from overpen.games.shadowrun import wounds
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.inputs import Target
from overpen.games.shadowrun.resistance import Hit
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.target_number import BOOK, itemised
from overpen.games.shadowrun.terms import TRACK, Against
from overpen.games.shadowrun.victims import (
    Casualties,
    Caught,
    Crowd,
    Shelter,
    as_round,
    asked_about,
    caught,
    everyone,
    hurt,
    in_turn,
    without_locations,
)
from overpen.games.shadowrun.wounds import Aftermath, Knockdown


class SuccessTest(Struct, frozen=True, kw_only=True):
    dice: Annotated[int, Input("The dice to roll.", 0, DICE_IN_A_POOL)]
    tn: Annotated[int, Input("The target number.", -RATING, TARGET_NUMBER)]
    pool: Annotated[int, Input("Combat Pool dice added to those.", 0, DICE_IN_A_POOL)] = 0
    skill: Annotated[
        str | None, Input("At a table, a skill or attribute by name, which brings its dice and the wounds.")
    ] = None
    boxes: Annotated[int, Input("Physical damage that counts against the test, in boxes.", 0, TRACK)] = 0
    stun: Annotated[int, Input("Stun damage that counts against the test, in boxes.", 0, TRACK)] = 0
    rules: Rules


class SuccessResult(Struct, frozen=True):
    successes: int
    all_ones: bool


def success_test(dice: Dice, test: SuccessTest) -> SuccessResult:
    rules = test.rules
    dice.book("The target number starts at {}.", test.tn)
    tn = test.tn + itemised(dice, BOOK, "Wounds", wounds.wound_modifier(test.boxes, test.stun, rules))
    tn = max(tn, rules.lowest_tn)
    successes, all_ones = dice.successes_and_all_ones("test", test.dice + test.pool, tn, rules.die)
    dice.book("The test rolls {} at target {}: {:success|successes}.", dice.last_roll, tn, successes)
    if all_ones:
        dice.book("Every die shows 1, which is a disaster of the game master's choosing.")
    return SuccessResult(successes, all_ones)


class Resistance(Struct, frozen=True, kw_only=True):
    damage: Annotated[DamageCode, Input("The code that arrives, such as 6S or 8M Stun.")]
    successes: Annotated[int, Input("The attacker's successes.", 0, DICE_IN_A_POOL, usual=True)] = 0
    against: Annotated[Against, Input("The armor that it meets.", usual=True)] = Against.BALLISTIC
    attack: Annotated[str, Input("Its attack type, against a barrier or a vehicle.", table="attacks")] = (
        "regular"
    )
    target: Target
    barrier: Shelter
    others: Crowd
    rules: Rules


class Resisted(Casualties, frozen=True, kw_only=True):
    """As a shot's result, though there is no attack to have a target number."""

    min_tn: int | None = None
    max_tn: int | None = None


def resistance(dice: Dice, damage: Resistance) -> Resisted:
    """No hit location is rolled, though one that is given counts."""
    rules, hit = damage.rules, Hit(1, damage.successes)
    targets = asked_about(dice, targets_of(damage))
    round = as_round(damage.damage, damage.attack, damage.against, rules)

    def suffer(target: Caught) -> Aftermath:
        template = "{} faces {}, with {:success|successes} behind it."
        dice.book(template, target.name or "The target", damage.damage, damage.successes)
        return hurt(dice, target, hit, round, rules if target.location else without_locations(rules))

    return Resisted(**asdict(in_turn(dice, targets, suffer)))


def targets_of(damage: Resistance) -> tuple[Caught, ...]:
    return everyone(caught(damage.target, damage.barrier), damage.others)


class KnockdownTest(Struct, frozen=True, kw_only=True):
    body: Annotated[int, Input("The Body of whoever was wounded.", 0, DICE_IN_A_POOL)]
    tn: Annotated[int, Input("The target number: half the attack's Power.", 1, TARGET_NUMBER)]
    needed: Annotated[int, Input("Successes to stay put: 2, 3 or 4 for a wound of L, M or S.", 1, RATING)]
    rules: Rules


class KnockdownResult(Struct, frozen=True):
    knockdown: Knockdown


def knockdown_test(dice: Dice, test: KnockdownTest) -> KnockdownResult:
    tn = max(test.tn, test.rules.lowest_tn)
    return KnockdownResult(wounds.roll_knockdown(dice, test.body, tn, test.needed, test.rules))
