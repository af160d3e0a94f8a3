from itertools import count

import pytest

from overpen.core.dice import end_with_roll
from overpen.core.dice.budget import Budget, Meter
from overpen.core.dice.exact import ExactDice
from overpen.core.dice.rolled import RolledDice
from overpen.core.dice.statistics import Successes
from overpen.core.errors import InputError, RuleError


def weigh(pool, read):
    exact = ExactDice([], lambda outcome: outcome, Meter(Budget()))
    return exact.weigh(lambda _: end_with_roll("test", Successes(pool, 4), read))


def pairs(_, successes):
    return successes // 2


def test_each_answer_is_read_and_equal_readings_merge():
    assert weigh(3, pairs) == ({0: 1 + 3, 1: 3 + 1}, 8)
    assert weigh(0, pairs) == ({0: 1}, 1)
    typed = RolledDice(0, {"test": [[4, 5, 1]]})
    assert typed.run(lambda _: end_with_roll("test", Successes(3, 4), pairs)) == 1


def test_the_limits_on_a_roll_hold():
    with pytest.raises(InputError, match="more than"):
        weigh(10**6, pairs)


def test_a_reading_that_rolls_or_varies_is_caught():
    with pytest.raises(RuleError, match="may not roll again"):
        weigh(2, lambda dice, _: dice.total("more", 1))
    calls = count()
    with pytest.raises(RuleError, match="different things"):
        weigh(2, lambda *_: next(calls))
