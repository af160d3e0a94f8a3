"""What is said when inputs override, contradict, or change nothing."""

import pytest

from overpen import sr2, sr3
from tests.games.shadowrun.firing import fire, said, shot

JACKAL = {"weapon": "jackal assault rifle", "damage": None}


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        (
            {"wearing": "street coat", "armor": 7},
            "Street coat: its Ballistic rating is overridden, from 4 to 7.",
        ),
        ({"wearing": "street coat", "impact": 0}, "Impact rating is overridden, from 3 to 0."),
        ({"wearing": "street coat", "armor_grade": "hard"}, "grade is overridden, from soft to hard."),
        (JACKAL | {"damage": "6L"}, "Jackal assault rifle: its damage is overridden, from 8M to 6L."),
        (JACKAL | {"recoil_comp": 0}, "recoil comp is overridden, from 2 to 0."),
        (JACKAL | {"penetration": 1}, "penetration is overridden, from -2 to 1."),
        (JACKAL | {"damage": "8M3"}, "penetration is overridden, from -2 to 3."),
        (JACKAL | {"weapon_class": "smg"}, "from assault-rifle to smg."),
        (JACKAL | {"calibre": "example 9mm"}, "from Example 5.5mm to Example 9mm."),
        ({"calibre": "example 9mm"}, "Example 9mm: its damage is overridden, from 6M to 9M."),
        ({"calibre": "example 5.5mm ap", "ammo": "regular"}, "from armor-piercing to regular."),
        ({"material": "glass", "behind": 5}, "Standard-glass: its rating is overridden, from 2 to 5."),
        ({"material": "glass", "transparent": False}, "transparency is overridden, from yes to no."),
    ],
)
def test_the_working_says_what_was_overridden(inputs, words):
    assert words in said(fire(**inputs), "assumed")


def test_a_named_thing_is_first_given_as_it_is():
    assert "Street coat is 4/3 soft armor." in said(fire(wearing="street coat", armor=7), "book")
    assert "rating is overridden, from 2 to 5" in said(
        sr2.barrier(material="glass", rating=5, damage="9M"), "assumed"
    )
    assert "nuyen is overridden, from 20000 to 9" in said(
        sr3.cyberware(item="obvious hand", nuyen=9), "assumed"
    )


@pytest.mark.parametrize(
    ("inputs", "warning"),
    [
        ({"range": "long", "distance": 12, "weapon_class": "smg"}, "range is used, and not distance"),
        ({"range": "long", "distance": 12}, "range is used, and not distance"),
        ({"cover": 10, "in_cover": "heavy"}, "cover is used, and not the 75%"),
        ({"behind": 9, "material": "tires"}, "behind is used, and not the 3"),
        ({"transparent": True}, "transparent is not used"),
        ({"skill": 4}, "not skill and pool"),
        ({"pool": 4}, "pool is not added"),
        ({"damage": "9M-1", "penetration": 2}, "penetration is used, and not the -1"),
        ({"calibre": "example 12 gauge slug", "ammo": "shot"}, "not marked as shot"),
        ({"choke": 4}, "use_choke"),
        ({"overflow": 1, "boxes": 9}, "track is not full"),
    ],
)
@pytest.mark.parametrize("action", [sr3.fire, sr3.suppress], ids=["fire", "suppress"])
def test_inputs_that_disagree_are_warned_of_in_rolls_and_odds(action, inputs, warning):
    inputs = {"damage": "9M", "dice": 1, "body": 1, "rounds": 3} | inputs
    (given,) = action(**inputs).warnings
    assert warning in given
    assert action.odds(**inputs).warnings == (given,)


def test_inputs_that_agree_get_no_word():
    place = {"range": "medium", "distance": 150, "cover": 25, "in_cover": "light"}
    wall = {"behind": 2, "material": "glass", "transparent": True}
    target = {"wearing": "street coat", "armor": 4, "boxes": 10, "overflow": 1}
    answer = fire([9, 9, 9], skill=2, pool=1, recoil_comp=2, **JACKAL, **place, **wall, **target)
    assert answer.warnings == ()
    assert "overridden" not in said(answer, "assumed")
    assert sr2.barrier(material="glass", rating=2, damage="9M").warnings == ()
    assert sr3.cyberware(item="memory 50", mp=60).warnings == ()


@pytest.mark.parametrize(
    ("answer", "warning"),
    [
        (lambda: sr2.barrier(material="glass", rating=5, damage="9M"), "rating is used, and not the 2"),
        (lambda: sr2.attacks(material="glass", rating=5), "rating is used, and not the 2"),
        (lambda: sr3.cyberware(mp=50, essence=2), "mp is used"),
        (lambda: sr3.cyberware(item="memory 50", essence=2), "mp is used"),
        (lambda: sr3.cyberware(item="obvious arm", mp=50), "mp is not used"),
        (lambda: sr3.rate(rpm=600, initiative=9, rules="book"), "stops at 10 rounds"),
        (lambda: fire(shooter_stun=10), "unconscious"),
        (lambda: fire(posture="prone", movement="running"), "cannot run"),
        (lambda: fire(rounds=4, initiative=9), "give its rpm"),
        (lambda: fire(ammo="gel", armor=3, rules="book"), "give its impact"),
    ],
)
def test_other_warnings(answer, warning):
    (given,) = answer().warnings
    assert warning in given


@pytest.mark.parametrize("ammo", ["apds", "explosive", "flechette", "gel", "tracer", "hollow-point"])
def test_a_kind_of_round_that_changes_nothing_names_the_switch(ammo):
    assert "switch book_ammo" in said(fire(ammo=ammo), "assumed")
    assert (
        "switch book_ammo"
        in sr3.suppress.odds(damage="9M", dice=1, body=1, rounds=5, ammo=ammo).assumptions[0]
    )
    assert ("book_ammo" in said(fire(ammo=ammo, rules="book"), "assumed")) == (ammo == "hollow-point")


def test_regular_rounds_and_shot_need_no_such_word():
    assert "book_ammo" not in said(fire(ammo="regular"), "assumed") + said(fire(ammo="shot"), "assumed")


def test_gel_is_stun_under_the_house_rules_too():
    result = shot(damage="7S", ammo="gel", armor=4, impact=1)
    assert (result.damage, result.armor_faced, result.stun, result.boxes) == ("7S Stun", 4, 6, 0)


@pytest.mark.parametrize(
    ("weapon", "ammo", "faced"),
    [
        ({"calibre": {"name": "Slug", "penetration": 5}}, "regular", 9),
        ({"calibre": {"name": "Slug", "penetration": 5}}, "shot", 4),
        ({"calibre": {"name": "Slug", "penetration": 5}}, "flechette", 4),
        ({"damage": "8S5"}, "shot", 4),
        ({"damage": "8S5", "shot_damage": "8D2(f)"}, "shot", 6),
        ({"calibre": {"name": "Buck", "penetration": 3, "ammo": "shot"}}, "shot", 7),
        ({"calibre": {"name": "Buck", "penetration": 3, "ammo": "shot"}}, "regular", 4),
    ],
)
def test_shot_and_slugs_do_not_share_a_penetration(weapon, ammo, faced):
    weapon = {"name": "Pump", "damage": "8S", "weapon_class": "shotgun"} | weapon
    assert shot(damage=None, weapon=weapon, ammo=ammo, armor=4).armor_faced == faced


def test_every_cell_of_a_comparison_keeps_its_warning():
    vary = {"rounds": [10, 12, 20], "dice": [2, 3], "armor": [1, 2]}
    cells = sr3.fire.compare(vary, damage="7M", body=2, rules="book").cells
    assert [bool(cell.odds.warnings) for cell in cells] == [False] * 4 + [True] * 8


def test_repeating_says_what_it_leaves_out():
    assert "recoil" in sr3.fire.odds("boxes", repeat=2, damage="7M", dice=2, body=2).warnings[0]
