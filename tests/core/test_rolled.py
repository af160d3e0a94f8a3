import pytest

from overpen.core.dice.rolled import RolledDice, RollNeeded, read_rolls
from overpen.core.dice.statistics import D6, ExplodingDie
from overpen.core.errors import InputError


def typed(faces, ask=False):
    return RolledDice(1, read_rolls({"attack": faces}, ["attack"]), ask)


@pytest.mark.parametrize("faces", [[9, 4, 1], "9,4,1", "6+3 4 1", " 6 + 3; 4, 1 ", [[9, 4, 1]]])
def test_faces_are_read_as_people_type_them(faces):
    dice = typed(faces)
    assert dice.successes("attack", 3, 4) == 2
    assert str(dice.rolls[0]) == "6+3 4 1"


@pytest.mark.parametrize(("face", "tn"), [(6, 5), (6, 6), (6, 7), (12, 13)])
def test_an_unfinished_six_is_accepted_where_it_cannot_matter(face, tn):
    assert typed([face]).successes("attack", 1, tn) == 1


def test_an_unfinished_six_is_refused_where_it_matters():
    assert typed([6, 15]).best("attack", 2, 4, 15) == 15
    with pytest.raises(InputError, match="unfinished six"):
        typed([6, 14]).best("attack", 2, 4, 15)
    with pytest.raises(InputError, match="unfinished six"):
        typed([6]).successes("attack", 1, 8)


@pytest.mark.parametrize(
    ("faces", "message"),
    [
        ([1], "wants 2 dice, or their total from 2 to 12, not 1"),
        ([], "wants 2 dice"),
        ([1, 7], "1 to 6"),
        ([0, 1], "1 to 6"),
        ("a,b", "whole"),
        ([1, True], "whole"),
    ],
)
def test_bad_faces_say_what_would_do(faces, message):
    with pytest.raises(InputError, match=message):
        typed(faces).total("attack", 2)


def test_a_roll_made_again_takes_the_next_faces_and_then_asks():
    dice = typed([[1, 2], None, [3, 4]], ask=True)
    first, _, third = (dice.total("attack", 2) for _ in range(3))
    assert (first, third, [roll.typed for roll in dice.rolls]) == (3, 7, [True, False, True])
    with pytest.raises(RollNeeded) as needed:
        dice.successes("attack", 4, 5)
    assert needed.value.prompt == "4 dice, target 5"


D8, LESS_ONE = ExplodingDie(8), ExplodingDie(6, -1)


@pytest.mark.parametrize(
    ("die", "faces", "best", "shown"),
    [(D8, "8+8+3 6", 19, "8+8+3 6"), (LESS_ONE, "6+6+3 6+1", 13, "13 6"), (LESS_ONE, "6 11", 11, "6 11")],
)
def test_another_die_is_typed_as_throws_or_as_totals(die, faces, best, shown):
    dice = typed(faces)
    assert (dice.best("attack", 2, 2, 99, die), str(dice.rolls[0])) == (best, shown)


@pytest.mark.parametrize(
    ("die", "faces", "message"),
    [
        (D8, "8", "unfinished 8"),
        (D8, "6+3", "shows 8"),
        (LESS_ONE, "6+6", "unfinished six"),
        (D6, "3+4", "not 3"),
    ],
)
def test_throws_that_a_die_cannot_make_are_refused(die, faces, message):
    with pytest.raises(InputError, match=message):
        typed(faces).successes("attack", 1, 12, die)


@pytest.mark.parametrize(
    ("die", "prompt", "how"),
    [(D8, "2d8, target 5", "each 8 again"), (LESS_ONE, "re-rolls at -1", "6+3, which counts as 8")],
)
def test_asking_for_another_die_describes_it(die, prompt, how):
    with pytest.raises(RollNeeded) as needed:
        RolledDice(1, {}, ask=True).successes("attack", 2, 5, die)
    assert (list(needed.value.faces), needed.value.explodes) == (list(range(1, die.sides + 1)), True)
    assert prompt in needed.value.prompt
    assert how in needed.value.how_to_reroll


def test_a_total_stands_for_two_dice_that_are_only_added():
    def typed(total):
        return RolledDice(0, {"roll": [[total]]})

    assert [typed(total).reaches("roll", 2, 8) for total in (2, 7, 8, 12)] == [False, False, True, True]
    for total, count in ((1, 2), (13, 2), (9, 3)):
        with pytest.raises(InputError, match=f"wants {count} dice"):
            typed(total).total("roll", count)
    with pytest.raises(InputError, match="wants 2 dice"):
        typed(5).hand("roll", 2)
