from collections import Counter
from itertools import islice, product

import pytest

from overpen.core.dice.statistics import D6, Hand, Successes, Total
from overpen.tactics.dice import NUMBERS, PlaytestDice, answer_to, luck
from overpen.tactics.outcome_tree import OutcomeTree


@pytest.mark.parametrize("roll", [Total(3), Successes(3, D6, 5), Hand(3)])
def test_each_answer_has_its_share_of_the_numbers(roll):
    thrown = Counter(roll.read(faces) for faces in product(range(1, 7), repeat=3))
    assert Counter(answer_to(roll, (2 * step + 1) * NUMBERS // 432) for step in range(216)) == thrown


def test_numbers_do_not_run_out_or_come_round():
    assert len(set(islice(luck("a"), 200)) | set(islice(luck("b"), 200))) == 400


def uneven(dice, _):
    """A second roll whose size follows from the first, and a third with too many answers to list."""
    first = dice.total("first", 1)
    second = dice.successes("second", first - 1, 4)
    return (first, second, dice.hand("third", 30), dice.total("last", 1)) if second == 2 else (first, second)


def test_replays_give_what_the_rule_gives_when_rolled_plainly():
    replays = OutcomeTree(uneven, None, {})
    for number in range(300):
        dice = PlaytestDice(str(number))
        plain = dice.for_move("A").run(uneven, None)
        ending = replays.ending(PlaytestDice(str(number)).luck_of("A"))
        assert (replays.results[ending.result], ending.rolls, ending.dice) == (
            plain,
            dice.roll_count,
            dice.dice_count,
        )
