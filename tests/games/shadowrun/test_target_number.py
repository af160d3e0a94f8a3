import pytest

from overpen.core.errors import InputError
from tests.games.shadowrun.firing import fire, said, shot

RANGES = ("short", "medium", "long", "extreme")


def by_range(**inputs):
    return [shot(range=band, **inputs).min_tn for band in RANGES]


def test_range_and_posture():
    assert (
        by_range()
        == by_range(posture="unsupported")
        == by_range(posture="prone", rules="book")
        == [4, 5, 6, 9]
    )
    assert by_range(posture="crouching") == [4, 5, 5, 8]
    assert by_range(posture="prone") == [4, 4, 5, 7]


@pytest.mark.parametrize(
    ("inputs", "modifier"),
    [
        ({"modifier": -9}, -2),
        ({"visibility": "heavy rain"}, 6),
        ({"visibility": "minimal-light", "vision": "low-light"}, 4),
        ({"visibility": "minimal-light", "vision": "natural-low-light"}, 2),
        ({"visibility": "thermal-smoke", "vision": "natural-thermo"}, 6),
        ({"visibility": "full-darkness", "scope": "thermo"}, 4),
        ({"visibility": "glare", "scope": "thermo"}, 2),
        ({"cover": 24}, 0),
        ({"cover": 25}, 2),
        ({"in_cover": "partial"}, 4),
        ({"cover": 99}, 6),
        ({"shooter_cover": 50}, 2),
        ({"target_movement": "running"}, 2),
        ({"target_movement": "stationary"}, -1),
        ({"movement": "walking"}, 1),
        ({"movement": "running", "bad_ground": True}, 6),
        ({"movement": "running", "gyro": 3}, 1),
        ({"shooter_boxes": 3, "shooter_stun": 1}, 3),
        ({"melee": 2, "earlier_targets": 1}, 6),
        ({"called_shot": True}, 4),
        ({"two_guns": True, "device": "smartlink"}, 2),
        ({"device": "smartlink"}, -2),
        ({"device": "goggles"}, -1),
        ({"device": "laser"}, -1),
        ({"aim": 2}, -2),
    ],
)
def test_each_named_modifier(inputs, modifier):
    assert shot(**inputs).min_tn == 4 + modifier


def test_blind_fire_is_counted_once():
    assert shot(behind=2).min_tn == shot(cover=100).min_tn == shot(blind=True).min_tn == 12
    assert shot(behind=2, cover=100, visibility="full-darkness").min_tn == 12
    assert shot(behind=2, transparent=True).min_tn == shot(material="glass").min_tn == 4


def test_unsighted_fire_has_an_assumed_penalty_that_a_device_waives():
    assert by_range(sighted=False) == [5, 7, 9, 13]
    assert by_range(sighted=False, unsighted_penalty="2,2,2,2") == [6, 7, 8, 11]
    assert by_range(sighted=False, device="goggles") == [3, 4, 5, 8]
    assert by_range(sighted=False, rules="book") == [4, 5, 6, 9]
    assert "Unsighted" in said(fire(sighted=False), "assumed")


def test_aiming_magnification_and_scopes_need_sighting():
    aids = {
        "aim": 1,
        "magnification": 2,
        "scope": "thermo",
        "visibility": "mist",
        "range": "long",
        "device": "laser",
    }
    assert shot(**aids).min_tn == 2
    assert shot(**aids, sighted=False).min_tn == 6 + 2 - 1


def test_magnification_changes_the_target_number_and_not_the_falloff():
    result = shot(range="extreme", magnification=2)
    assert (result.min_tn, result.damage) == (5, "6M")
    assert by_range(magnification=1, device="smartlink") == [2, 3, 4, 6]


def test_aiming_is_held_to_half_the_skill():
    answer = fire([9, 9, 9], dice=None, skill=3, aim=3)
    assert answer.result.min_tn == 3
    assert "at most 1 action" in answer.warnings[0]


@pytest.mark.parametrize(
    ("conditions", "house", "book"),
    [
        ({"distance": 50}, 3, 3),
        ({"distance": 51}, 4, 5),
        ({"range": "medium"}, 4, 5),
        ({"visibility": "mist"}, 5, 6),
    ],
)
def test_only_the_book_limits_a_laser(conditions, house, book):
    rifle = {"device": "laser", "weapon_class": "assault-rifle", **conditions}
    assert (shot(**rifle).min_tn, shot(**rifle, rules="book").min_tn) == (house, book)


def test_a_users_posture_takes_full_effect():
    rules = {"shadowrun": {"postures": {"braced": {"modifiers": [-1, -1, -2, -2], "recoil_comp": 4}}}}
    result = shot(posture="braced", rounds=8, rules=rules)
    assert (result.min_tn, result.max_tn) == (3, 6)


@pytest.mark.parametrize(
    ("inputs", "field"),
    [
        ({"dice": None}, "dice"),
        ({"dice": None, "skill": 2, "pool": 3}, "pool"),
        ({"called_shot": True, "rounds": 6}, "called_shot"),
    ],
)
def test_a_roll_that_cannot_be_made_is_refused(inputs, field):
    with pytest.raises(InputError) as error:
        fire(**inputs)
    assert error.value.field == field


def test_an_imaging_scope_does_nothing_for_shot_under_the_house_rules():
    dark = {"ammo": "shot", "visibility": "full-darkness", "scope": "thermo"}
    assert shot(**dark).min_tn == 4 + 8
    assert shot(**dark, rules="book").min_tn == 4 + 4


@pytest.mark.parametrize(
    ("conditions", "row"),
    [
        (["clear"], [0, 0, 0, 0, 0]),
        (["full-darkness"], [8, 8, 8, 4, 2]),
        (["minimal-light"], [6, 4, 2, 4, 2]),
        (["partial-light"], [2, 1, 0, 2, 1]),
        (["glare"], [2, 4, 2, 4, 2]),
        (["mist"], [2, 2, 0, 0, 0]),
        (["light-smoke", "light-fog", "light-rain"], [4, 4, 2, 0, 0]),
        (["heavy-smoke", "heavy-fog", "heavy-rain"], [6, 6, 4, 1, 0]),
        (["thermal-smoke"], [4, 4, 4, 8, 6]),
    ],
)
def test_the_books_visibility_table(conditions, row):
    eyes = ("normal", "low-light", "natural-low-light", "thermo", "natural-thermo")
    for visibility in conditions:
        assert [shot(visibility=visibility, vision=vision).min_tn - 4 for vision in eyes] == row


@pytest.mark.parametrize(
    ("classes", "tops"),
    [
        (["hold-out-pistol", "light-pistol", "machine-pistol"], [5, 15, 30, 50]),
        (["heavy-pistol"], [5, 20, 40, 60]),
        (["smg"], [10, 40, 80, 150]),
        (["taser"], [5, 10, 12, 15]),
        (["shotgun"], [10, 20, 50, 100]),
        (["sporting-rifle"], [100, 250, 500, 750]),
        (["sniper-rifle"], [150, 300, 700, 1000]),
        (["assault-rifle"], [50, 150, 350, 550]),
        (["lmg", "minigun"], [75, 200, 400, 800]),
        (["mmg"], [80, 250, 750, 1200]),
        (["hmg"], [80, 250, 800, 1500]),
        (["assault-cannon"], [100, 300, 900, 2400]),
        (["grenade-launcher"], [50, 100, 150, 300]),
        (["missile-launcher"], [150, 450, 1200, 3000]),
    ],
)
def test_the_books_range_table(classes, tops):
    for kind in classes:
        assert [shot(weapon_class=kind, distance=top).min_tn for top in tops] == [4, 5, 6, 9]
        assert [shot(weapon_class=kind, distance=top + 1).min_tn for top in tops[:3]] == [5, 6, 9]
        with pytest.raises(InputError, match=f"to {tops[3]} m"):
            fire(weapon_class=kind, distance=tops[3] + 1)


def test_each_track_has_a_wound_modifier():
    modifiers = [0, 1, 1, 2, 2, 2, 3, 3, 3, 3]
    assert [shot(shooter_boxes=boxes).min_tn - 4 for boxes in range(10)] == modifiers
    assert [shot(shooter_stun=boxes).min_tn - 4 for boxes in range(10)] == modifiers


def test_cover_by_name():
    assert [shot(in_cover=name).min_tn for name in ("light", "partial", "heavy", "full")] == [6, 8, 10, 12]


def test_magnification_does_not_change_what_posture_gives():
    assert shot(range="extreme", magnification=1, posture="prone").min_tn == 6 - 2
