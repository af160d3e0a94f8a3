import pytest

from overpen.games.shadowrun.armor import layered
from overpen.games.shadowrun.gear import Armor
from tests.games.shadowrun.firing import fire, said, shot


def test_spazzamonis_hard_suit():
    result = shot(damage="6M", armor=6, armor_grade="hard", body=3)
    assert (result.resist_tn, result.resist_dice) == (2, 5)


@pytest.mark.parametrize(
    ("damage", "armor", "faced"), [("7M-2", 3, 1), ("8M5", 3, 8), ("7M-9", 3, 0), ("8M5", 0, 0)]
)
def test_penetration_as_against_brunos_guard(damage, armor, faced):
    assert shot(damage=damage, armor=armor).armor_faced == faced
    assert shot(damage=damage, armor=armor, rules="book").armor_faced == armor


def resist_dice(grade, **inputs):
    return [
        shot(damage="6M", armor=armor, armor_grade=grade, body=3, **inputs).resist_dice
        for armor in (4, 5, 6, 7)
    ]


def test_the_three_grades():
    assert resist_dice("soft") == resist_dice("hard", rules="book") == [3, 3, 3, 3]
    assert resist_dice("hard") == [3, 4, 5, 6]
    assert resist_dice("hardened") == [3, 0, 0, 0]
    assert resist_dice("hardened", rules="book") == [3, 3, 0, 0]


def test_whether_the_burst_bonus_counts_against_a_grade():
    assert resist_dice("hard", rounds=3) == resist_dice("hardened", rounds=3) == [3, 3, 3, 3]
    assert resist_dice("hard", rounds=3, burst_against_grade=False) == [3, 4, 5, 6]
    assert resist_dice("hardened", rounds=3, rules="book") == [3, 3, 0, 0]


def test_penetrated_armor_keeps_its_grade_and_no_armor_has_none():
    assert shot(damage="1M-5", armor=3, armor_grade="hardened").wound == "none"
    assert shot(damage="1M", armor=0, armor_grade="hardened").wound == "M"


def test_layers_are_the_best_piece_half_the_second_and_a_helmet():
    pieces = [
        Armor(name="Vest", ballistic=3, impact=4),
        Armor(name="Jacket", ballistic=5, impact=3, grade="hard"),
        Armor(name="Shirt", ballistic=2),
        Armor(name="Helmet", ballistic=1, impact=2, adds=True),
    ]
    outfit = layered(pieces)
    assert (outfit.ballistic, outfit.impact, outfit.grade) == (7, 7, "hard")
    assert shot(wearing=outfit).armor_faced == 7


def test_named_armor_gives_way_to_figures_given_outright():
    assert shot(damage="6M", wearing="riot suit").resist_dice == 2
    assert shot(damage="6M", wearing="riot suit", armor=7).resist_dice == 3
    assert shot(damage="6M", wearing="riot suit", armor_grade="soft").resist_dice == 0


@pytest.mark.parametrize(
    ("name", "grade"), [("Vest with Plates", "hard"), ("Military Armor", "hardened"), ("Coat", "soft")]
)
def test_a_missing_grade_is_assumed_from_the_name(name, grade):
    assert f"it is {grade}." in said(fire(wearing={"name": name, "ballistic": 4}), "assumed")


@pytest.mark.parametrize(
    ("armor", "location", "faced"),
    [
        ({"wearing": "plate carrier"}, "torso", 5),
        ({"wearing": "plate carrier"}, "arm", 0),
        ({"wearing": "riot suit"}, "leg", 4),
        ({"armor": 5}, "leg", 2),
        ({"armor": 5}, "head", 0),
        (
            {
                "wearing": layered(
                    [
                        Armor(name="Plate carrier", ballistic=5),
                        Armor(name="Patrol helmet", ballistic=1, adds=True),
                    ]
                )
            },
            "head",
            4,
        ),
    ],
)
def test_coverage_decides_what_is_worn_where_a_round_lands(armor, location, faced):
    assert shot(**armor, hit_locations="example", coverage="example", location=location).armor_faced == faced


def test_a_hit_that_hardened_armor_stops_is_not_said_to_be_resisted():
    assert "resists" not in said(fire(armor=8, armor_grade="hardened"), "book")
