import pytest

from overpen import sr3
from overpen.core.errors import InputError
from tests.games.shadowrun.firing import dodge_roll, fire, said, shot

RANGES = ("short", "medium", "long", "extreme")


@pytest.mark.parametrize(("distance", "tn"), [(0, 4), (75, 4), (75.5, 5), (100, 5), (400, 6), (800, 9)])
def test_metres_and_class_give_the_band(distance, tn):
    assert shot(weapon_class="lmg", distance=distance).min_tn == tn


@pytest.mark.parametrize(
    "inputs",
    [
        {"distance": 10},
        {"distance": 801, "weapon_class": "lmg"},
        {"distance": 4, "weapon_class": "grenade-launcher"},
    ],
)
def test_a_distance_that_gives_no_band_is_refused(inputs):
    with pytest.raises(InputError) as error:
        fire(**inputs)
    assert error.value.field == "distance"


def test_power_and_penetration_fall_off():
    results = [shot(damage="9M-2", armor=4, range=band) for band in RANGES]
    assert [(result.damage, result.armor_faced) for result in results] == [
        ("9M", 2),
        ("8M", 3),
        ("7M", 4),
        ("6M", 5),
    ]
    assert shot(range="long", falloff=False).damage == shot(range="long", rules="book").damage == "9M"


def test_shot_without_choke():
    results = [shot(damage="10S", ammo="shot", armor=1, range=band) for band in RANGES]
    assert [result.min_tn for result in results] == [4, 4, 4, 4]
    assert [result.damage for result in results] == ["10S", "7S", "4M", "1L"]
    assert [result.armor_faced for result in results] == [1, 2, 3, 4]
    assert shot(damage="10S", ammo="shot", range="long", stack_shot_falloff=True).damage == "2M"


@pytest.mark.parametrize(("band", "tn"), list(zip(RANGES, (6, 6, 7, 8), strict=True)))
def test_shot_is_harder_to_dodge(band, tn):
    assert f"at target {tn}:" in dodge_roll(fire(ammo="shot", range=band, dodge=1))


def test_only_a_smartlink_helps_shot():
    tns = [
        shot(ammo="shot", device=device, magnification=3, range="long").min_tn
        for device in ("laser", "goggles", "smartlink")
    ]
    assert tns == [4, 4, 3]


def test_flechette_is_shot_only_from_a_shotgun():
    assert shot(damage="10D(f)", weapon_class="shotgun", range="medium").damage == "7D(f)"
    assert shot(damage="10D", ammo="flechette", range="medium").damage == "9D"


def test_a_code_below_light_does_nothing_unless_a_burst_lifts_it():
    assert shot([9] * 8, damage="12M", ammo="shot", range="extreme").wound == "none"
    assert shot(damage="12M", ammo="shot", range="extreme", rounds=3).damage == "6L"


def test_power_under_2_is_still_resisted_at_2():
    result = shot(damage="6D", ammo="shot", range="extreme")
    assert (result.damage, result.resist_tn, result.wound) == ("0M", 2, "M")


@pytest.mark.parametrize(
    ("distance", "tn", "damage"), [(5, 4, "10S"), (15, 3, "8S"), (20, 2, "7S"), (55, 2, None)]
)
def test_the_books_choke(distance, tn, damage):
    result = shot(
        damage="10S", ammo="shot", weapon_class="shotgun", choke=5, distance=distance, armor=1, rules="book"
    )
    assert (result.min_tn, result.damage) == (tn, damage)


@pytest.mark.parametrize(
    ("inputs", "damage", "faced"),
    [
        ({"ammo": "apds"}, "9M", 2),
        ({"ammo": "explosive"}, "10M", 5),
        ({"ammo": "EX"}, "11M", 5),
        ({"ammo": "gel"}, "7M Stun", 3),
        ({"ammo": "flechette"}, "9M", 6),
        ({"ammo": "flechette", "armor": 0, "impact": 0}, "9S", 0),
        ({"ammo": "flechette", "armor": 0, "impact": 0, "dermal": True}, "9M", 0),
        ({"damage": "9M(f)", "armor": 0, "impact": 0}, "9M(f)", 0),
    ],
)
def test_ammunition_has_effects_only_by_the_book(inputs, damage, faced):
    inputs = {"damage": "9M", "armor": 5, "impact": 3} | inputs
    book, house = shot(**inputs, rules="book"), shot(**inputs)
    assert (book.damage, book.armor_faced) == (damage, faced)
    assert house.damage == ("9M Stun" if inputs.get("ammo") == "gel" else inputs["damage"])
    assert house.armor_faced == inputs["armor"]


def test_the_books_tracers():
    result = shot(damage="5M", ammo="tracer", rounds=10, recoil_comp=10, range="long", rules="book")
    assert (result.min_tn, result.damage) == (3, "12D")


def test_shot_by_the_book_says_when_it_cannot_spread():
    assert "choke" in sr3.fire.odds(damage="9M", dice=4, body=4, ammo="shot", rules="book").warnings[0]


def test_a_code_marked_as_flechette_keeps_its_level_against_armor():
    assert shot(damage="9S(f)", armor=3, rules="book").damage == "9S(f)"


def test_the_working_gives_the_round_that_arrives_only_if_range_changed_it():
    assert "At long range the round has Power 7 and penetration +2." in said(fire(range="long"), "house")
    assert "the round has" not in said(fire(), "house")
