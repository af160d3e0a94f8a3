from fractions import Fraction
from itertools import count
from operator import attrgetter

import pytest
from msgspec import Struct

from overpen.core.dice import NO_DICE, Dice, Stage
from overpen.core.dice.budget import Budget, Meter
from overpen.core.dice.exact import ExactDice
from overpen.core.errors import InputError, RuleError


def exact(fields=(), view=lambda outcome: outcome):
    return ExactDice(fields, view, Meter(Budget()))


def coin(dice):
    return dice.total("coin", 1, 2)


def grumble(dice, number):
    if number == 2:
        dice.warn("{} is a lot.", number)
    return number


def nested(dice, number):
    return dice.run(grumble, number)


@pytest.mark.parametrize(
    "rule",
    [
        lambda dice, _: dice.run(nested, 2),
        lambda dice, _: Stage(nested, 2),
        lambda dice, _: Stage(coin).then(nested),
        lambda dice, _: Stage(coin).then(nested).then(grumble),
    ],
)
def test_a_remembered_stage_warns_each_time_that_it_is_reached(rule):
    dice = exact()
    for cell in range(3):
        dice.weigh(rule, cell)
        assert dice.warnings() == ("2 is a lot.",)
    dice.weigh(nested, 1)
    assert dice.warnings() == ()


def test_a_refused_question_leaves_no_warning_for_the_next():
    def refuse(dice):
        grumble(dice, 2)
        raise InputError("No.")

    dice = exact()
    with pytest.raises(InputError):
        dice.weigh(refuse)
    dice.weigh(coin)
    assert dice.warnings() == ()


def test_no_dice_run_a_rule_and_refuse_a_roll():
    assert NO_DICE.run(nested, 2) == 2
    with pytest.raises(RuleError, match="coin roll"):
        NO_DICE.run(coin)


class Toss(Struct, frozen=True):
    face: int


class Doubled(Toss, frozen=True):
    double: int


@pytest.mark.parametrize(("field", "values", "doublings"), [("face", [1, 2], 0), ("double", [2, 4], 2)])
def test_a_stage_that_only_adds_fields_is_left_out_unless_they_are_asked_about(field, values, doublings):
    doubled = set()

    def double(_, toss):
        doubled.add(toss)
        return Doubled(toss.face, 2 * toss.face)

    def toss(dice):
        return Toss(coin(dice))

    weights = exact([field], attrgetter(field)).weigh(lambda _: Stage(toss).adding(Doubled, double))
    assert (weights, len(doubled)) == ((dict.fromkeys(values, 1), 2), doublings)


@pytest.mark.parametrize(("pool", "weights"), [(3, ({0: 1 + 3, 1: 3 + 1}, 8)), (0, ({0: 1}, 1))])
def test_a_stage_may_be_a_bare_roll(pool, weights):
    def pairs(_, successes):
        return successes // 2

    def rule(_, pool):
        return Stage(Dice.successes, "test", pool, 4).then(pairs)

    assert exact().weigh(rule, pool) == weights
    with pytest.raises(InputError, match="more than"):
        exact().weigh(rule, 10**6)


def test_an_impure_stage_in_a_chain_is_caught():
    calls = count()

    def varies(*_):
        return next(calls)

    with pytest.raises(RuleError, match="different things"):
        exact().weigh(lambda _: Stage(coin).then(varies))


def test_outcomes_that_come_together_again_are_mixed_with_their_new_weights():
    def reaches(dice, tn):
        return dice.reaches("first", 1, tn)

    def sequel(dice, reached):
        return coin(dice) if reached else dice.total("more", 1, 3)

    dice = exact()
    for tn in range(2, 7):
        weights, total = dice.weigh(lambda _, tn: Stage(reaches, tn).then(sequel), tn)
        assert Fraction(weights[3], total) == Fraction(tn - 1, 6) / 3
        assert sum(weights.values()) == total
