import pytest

from overpen.core.dice import NO_DICE, Stage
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
