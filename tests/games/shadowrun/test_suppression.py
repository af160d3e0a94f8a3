import pytest

from overpen import sr3
from overpen.core.errors import InputError

JOE = {
    "damage": "7S",
    "dice": 1,
    "rpm": 1200,
    "squares": 2,
    "weapon_class": "lmg",
    "distance": 100,
    "body": 0,
}
SIX_OF_TEN = [7] * 6 + [1] * 4


def suppress(rolls=None, **inputs):
    return sr3.suppress(rolls={"attack": [99]} | (rolls or {}), seed=1, **JOE | inputs)


def fire_met(rolls=None, **inputs):
    result = suppress(rolls, **inputs).result
    return result.potential_hits, result.tn, result.hits


def test_bobs_first_square():
    assert fire_met({"dodge": SIX_OF_TEN}, dodge=10) == (12, 2, 3)


def test_bobs_second_square_which_the_text_prints_as_4():
    assert fire_met() == (30, 2, 7)
    assert fire_met(burst_cap=4) == (30, 2, 4)


def test_bob_crosses_both_on_one_pool():
    rolls = {"dodge": SIX_OF_TEN, "attack": [[3], [3]], "resist": [[9] * 8, [1] * 8]}
    answer = suppress(rolls, dodge=10, crosses=2, body=8, armor=5)
    assert answer.report.sheets[0].rows == ((1, 12, 2, 3, "9D", "none"), (2, 30, 2, 7, "13D+", "D"))
    result = answer.result
    assert (result.potential_hits, result.hits, result.wound, result.boxes, result.pool_spent) == (
        42,
        10,
        "D",
        10,
        10,
    )


def test_a_pool_can_be_shared_out_and_spent_dice_stay_spent():
    answer = suppress(
        {"attack": [[9], [9], [9]], "dodge": [[1, 1, 1], [1, 1]]},
        damage="1L",
        rounds=20,
        dodge=5,
        dodge_each=3,
        resist_pool=4,
        body=40,
        crosses=3,
        armor=9,
    )
    sizes = {
        name: [len(roll.faces) for roll in answer.rolls if roll.name == name] for name in ("dodge", "resist")
    }
    assert sizes == {"dodge": [3, 2], "resist": [44, 40, 40]}


def test_a_target_that_falls_goes_no_further():
    assert fire_met(crosses=5) == (30, 2, 7)


def test_cover_comes_first_and_a_success_takes_a_fifth_of_what_it_leaves():
    assert fire_met(cover=75) == (7, 3, 2)
    two = {"rolls": {"dodge": [7, 7]}, "dodge": 2}
    assert fire_met(**two, cover=75) == (4, 4, 1)
    assert fire_met(**two, cover=50) == (9, 2, 2)
    assert fire_met({"dodge": [7] * 5}, dodge=5, cover=50) == (0, None, 0)
    assert fire_met({"dodge": [7] * 5}, dodge=5, cover=50, compound_dodge=True) == (4, 4, 1)


def test_under_one_potential_hit_rolls_nothing():
    assert suppress(rounds=3, squares=4, dodge=5).rolls == ()


def test_the_target_number_takes_range_posture_and_wounds():
    assert fire_met(rounds=8, posture="prone", shooter_boxes=6, modifier=1, behind=3) == (
        4,
        5 - 1 + 3 + 1 - 1,
        1,
    )


def test_one_round_is_a_plain_shot_and_successes_stage_nothing():
    result = suppress({"attack": [9] * 6}, dice=6, rounds=4).result
    assert (result.damage, result.wound) == ("6S", "S")


def test_a_vehicle_meets_the_fire_of_every_square_that_it_fills():
    assert fire_met(squares=6, occupies=3) == (30, 2, 7)


def test_by_the_book():
    book = {"rules": "book", "rounds": 6, "dodge": 3}
    assert fire_met({"dodge": [4, 4, 4]}, **book) == (0, None, 0)
    result = suppress(
        {"dodge": [4, 4, 1], "attack": [11, 11]}, **book, dice=None, skill=2, pool=2, cover=50
    ).result
    assert (result.tn, result.hits, result.damage, result.wound) == (5 + 2 + 4, 1, "7S", "D")


@pytest.mark.parametrize(
    ("inputs", "field"),
    [
        ({"rounds": 61}, "rounds"),
        ({"squares": 1}, "squares"),
        ({"occupies": 3}, "occupies"),
        ({"rpm": None, "weapon_class": None, "distance": None}, "rounds"),
    ],
)
def test_fire_that_cannot_be_laid_is_refused(inputs, field):
    with pytest.raises(InputError) as error:
        suppress(**inputs)
    assert error.value.field == field


def test_an_attack_without_a_success_hits_with_nothing():
    answer = suppress({"attack": [1]})
    assert (answer.result.hits, answer.result.wound, answer.report.headline) == (
        0,
        "none",
        "The fire misses.",
    )


def test_a_weapon_fires_its_magazine_if_that_is_under_its_rate():
    assert suppress(weapon="hornet smg", rpm=None).result.rounds_fired == 32
    assert suppress(weapon="bison lmg", rpm=None).result.rounds_fired == 60


def test_one_square_crossed_or_filled_is_the_default():
    assert fire_met(occupies=1, crosses=1) == fire_met()
