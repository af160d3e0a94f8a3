import pytest

from overpen.core.dice.rolled import RolledDice, RollNeeded, read_rolls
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
        ([1], "wants 2 dice, not 1"),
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
