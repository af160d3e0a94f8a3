import pytest

from overpen.core.errors import InputError
from tests.games.shadowrun.firing import dodge_roll, fire, said, shot

BRUNO = {
    "attack": [1, 3, 4, 4, 4, 5, 7, 11, 13, 19],
    "dice": None,
    "skill": 6,
    "pool": 4,
    "rounds": 15,
    "range": "medium",
    "visibility": "heavy-rain",
    "target_movement": "stationary",
    "device": "laser",
    "sighted": False,
    "recoil_comp": 3,
}


@pytest.mark.parametrize(
    ("inputs", "damage"),
    [({"damage": "7M", "falloff": False}, "20D++"), ({"damage": "8M"}, "20D++"), ({"damage": "7M"}, "19D++")],
)
def test_brunos_fifteen_rounds_which_the_text_prints_without_falloff(inputs, damage):
    result = shot(**BRUNO, **inputs)
    assert (result.min_tn, result.max_tn, result.hits, result.damage) == (9, 21, 13, damage)


def test_full_auto_between_its_minimum_and_maximum():
    assert [shot([best], rounds=6, recoil_comp=1).hits for best in (3, 4, 5, 7, 8, 20)] == [0, 2, 3, 5, 6, 6]


def test_without_compensation_the_minimum_hits_with_nothing_and_one_hit_adds_1():
    bare = {"rounds": 6, "sighted": False, "device": "laser"}
    assert shot([3], **bare).hits == 0
    assert shot([4], **bare).damage == "10M"


def test_hits_count_from_the_minimum_before_it_is_raised_to_2():
    result = shot([2], rounds=10, modifier=-5)
    assert (result.min_tn, result.max_tn, result.hits) == (2, 8, 4)
    assert shot([1], rounds=10, modifier=-5).hits == 0


def test_compensation_from_gear_posture_and_sighting_adds_up():
    assert shot(rounds=10, recoil_comp=2, posture="prone").max_tn == 4 + 4
    assert shot(rounds=10, gyro=6, movement="running").max_tn == 4 + 7


def test_heavy_weapons_double_what_is_left_after_compensation():
    assert shot(rounds=10, recoil_comp=6, weapon_class="lmg", rules="book").min_tn == 4 + 8
    assert shot(rounds=3, weapon_class="shotgun", rules="book").min_tn == 4 + 6
    assert shot(rounds=10, recoil_comp=5, heavy=True).max_tn == 4 + 4
    doubled = shot([9], rounds=10, recoil_comp=5, heavy=True, double_heavy_recoil=True)
    assert (doubled.max_tn, doubled.hits) == (4 + 8, 8)


@pytest.mark.parametrize(
    ("inputs", "tn", "damage"),
    [
        ({}, 4, "5M"),
        ({"fired": 1}, 5, "5M"),
        ({"rounds": 2}, 6, "7M"),
        ({"mode": "burst"}, 7, "8S"),
        ({"mode": "BF", "fired": 3}, 10, "8S"),
        ({"rounds": 4}, 8, "9S"),
        ({"rounds": 10}, 14, "15D"),
        ({"rounds": 15}, 14, "15D"),
        ({"rounds": 20, "weapon_class": "minigun", "heavy": False}, 19, "20D"),
    ],
)
def test_the_books_modes(inputs, tn, damage):
    result = shot(damage="5M", rules="book", **inputs)
    assert (result.min_tn, result.max_tn, result.damage) == (tn, tn, damage)


def test_the_books_limit_is_announced():
    assert fire(rounds=15, rules="book").warnings == ("By the book, full auto stops at 10 rounds.",)


def test_searching_rounds_cost_ammunition_and_recoil_and_never_hit():
    result = shot([4], rounds=6, recoil_comp=4, searching=3, searching_modifier=-1)
    assert (result.min_tn, result.max_tn, result.hits, result.rounds_fired) == (3, 7, 3, 9)
    assert shot(rounds=6, searching=3).hits == 6


@pytest.mark.parametrize(
    ("allowed", "inputs"),
    [
        (42, {"rpm": 850}),
        (6, {"rpm": 850, "initiative": 62}),
        (4, {"rpm": 850, "initiative": 62, "searching": 2}),
        (40, {"weapon_class": "smg"}),
    ],
)
def test_the_rate_of_fire_is_enforced(allowed, inputs):
    assert shot(rounds=allowed, **inputs).hits == allowed
    with pytest.raises(InputError, match="rate of fire") as error:
        fire(rounds=allowed + 1, **inputs)
    assert error.value.field == "rounds"


@pytest.mark.parametrize(("mode", "rounds"), [("single", 2), ("burst", 4)])
def test_a_mode_is_held_to_its_rounds(mode, rounds):
    with pytest.raises(InputError, match="mode auto"):
        fire(mode=mode, rounds=rounds)


def test_by_the_book_a_burst_of_shot_doubles_recoil_though_no_shotgun_is_named():
    assert shot(ammo="shot", rounds=3, recoil_comp=1, rules="book").min_tn == 4 + 2 * 2


def test_each_modifier_of_a_dodge_is_itemised_under_its_source():
    answer = fire(ammo="shot", range="long", rounds=7, boxes=3, dodge=1)
    assert "Rounds fired: +2 Target's wounds: +2" in said(answer, "book")
    assert "Dodging shot: +3" in said(answer, "house")
    assert "at target 11:" in dodge_roll(answer)


def test_each_step_of_the_books_choke_adds_one_to_a_dodge():
    assert "at target 6:" in dodge_roll(
        fire(ammo="shot", choke=3, distance=9, weapon_class="shotgun", dodge=1, rules="book")
    )


def test_a_shotguns_single_shot_does_not_double_recoil():
    assert shot(weapon_class="shotgun", fired=1, rules="book").min_tn == 4 + 1
    assert shot(weapon_class="shotgun", rounds=2, rules="book").min_tn == 4 + 2 * 2


def test_tracers_help_only_beyond_short_range_in_full_auto_without_a_smartgun():
    def tn(**inputs):
        return shot(**{"ammo": "tracer", "rounds": 6, "recoil_comp": 6, "rules": "book"} | inputs).min_tn

    assert (tn(), tn(range="medium"), tn(range="medium", rounds=3)) == (4, 5 - 2, 5)
    assert [tn(range="long", device=device) for device in ("laser", "goggles", "smartlink")] == [3, 5, 4]


def test_rounds_fired_earlier_use_the_compensation_first():
    assert [shot([7], rounds=6, recoil_comp=2, fired=fired).hits for fired in (0, 2, 5, 6)] == [6, 4, 1, 0]


def test_earlier_rounds_count_against_the_books_limit():
    assert shot(rounds=9, fired=4, rules="book").rounds_fired == 6
    assert not fire(rounds=6, fired=4, rules="book").warnings
    with pytest.raises(InputError, match="spent already"):
        fire(rounds=4, fired=10, rules="book")


@pytest.mark.parametrize(
    ("words", "said_of", "not_of"),
    [
        ("Tracers change nothing", {"ammo": "tracer", "rules": "book"}, {"rules": "book"}),
        ("the lowest there is", {"modifier": -3}, {}),
        ("past Deadly", {"rounds": 9}, {"rounds": 6}),
    ],
)
def test_the_working_mentions_only_what_applies(words, said_of, not_of):
    assert any(words in step.text for step in fire(**said_of).steps)
    assert not any(words in step.text for step in fire(**not_of).steps)
