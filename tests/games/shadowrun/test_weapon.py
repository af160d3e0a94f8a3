import pytest

from overpen.core.errors import InputError
from overpen.core.values import from_json, to_json
from overpen.games.shadowrun.armory import KINDS, shipped
from overpen.games.shadowrun.gear import HitLocation, HitLocations
from tests.games.shadowrun.firing import fire, said, shot

JACKAL = {"weapon": "jackal assault rifle", "damage": None, "armor": 6}


@pytest.mark.parametrize("kind", KINDS)
def test_shipped_gear_survives_json(kind):
    assert shipped(kind)
    assert tuple(from_json(to_json(gear), KINDS[kind]) for gear in shipped(kind)) == shipped(kind)


def test_a_named_weapon_brings_its_figures():
    result = shot(**JACKAL, distance=100, rounds=6)
    assert (result.min_tn, result.max_tn, result.damage, result.armor_faced) == (5, 8, "13D", 5)


@pytest.mark.parametrize(
    ("inputs", "damage", "faced"),
    [
        ({"damage": "12S"}, "12S", 4),
        ({"damage": "12S1"}, "12S", 7),
        ({"penetration": 0}, "8M", 6),
        ({"calibre": "example 7.7mm"}, "9S", 3),
        ({"calibre": "example 7.7mm", "weapon": None}, "9S", 3),
    ],
)
def test_what_is_given_outright_overrides_the_weapon(inputs, damage, faced):
    result = shot(**JACKAL | inputs)
    assert (result.damage, result.armor_faced) == (damage, faced)


def test_figures_that_a_source_lacks_are_assumed_by_class():
    answer = fire(
        damage=None,
        weapon={"name": "Old rifle", "damage": "8M", "weapon_class": "assault-rifle"},
        rounds=5,
        armor=4,
    )
    assert answer.result.armor_faced == 2
    assert "-2 that is usual for its class" in said(answer, "assumed")
    assert "700 rpm" in said(answer, "assumed")


def test_shot_uses_a_weapons_second_code_and_a_calibre_names_its_ammunition():
    assert shot(damage=None, weapon="badger shotgun", ammo="shot").damage == "10D(f)"
    assert shot(damage=None, calibre="example 12 gauge shot", range="long").damage == "4S"


@pytest.mark.parametrize(("calibre", "warnings"), [(None, 0), ("example 9mm", 1)])
def test_a_silenced_weapon_wants_velocity_controlled_rounds(calibre, warnings):
    answer = fire(damage=None, weapon="moth silenced smg", calibre=calibre)
    assert sum("velocity-controlled" in warning for warning in answer.warnings) == warnings


def test_a_weapon_that_could_not_do_it_gives_a_warning():
    assert fire(weapon="wren hold-out", rounds=9).warnings == (
        "Wren hold-out has no auto mode.",
        "Wren hold-out holds only 6 rounds.",
    )


def test_something_must_be_fired():
    with pytest.raises(InputError, match="weapon by name") as error:
        fire(damage=None)
    assert error.value.field == "damage"


@pytest.mark.parametrize(
    ("spans", "fault"),
    [
        ([], "needs rows"),
        ([(1, 2), (4, 6)], "no row for 3"),
        ([(1, 3), (3, 6)], "two rows for 3"),
        ([(2, 11)], "No dice"),
    ],
)
def test_a_hit_location_table_must_cover_its_dice(spans, fault):
    with pytest.raises(InputError, match=fault):
        HitLocations(name="Ours", rows=tuple(HitLocation("part", *span) for span in spans))


@pytest.mark.parametrize(("mode", "rounds"), [("single", 1), ("burst", 3), ("auto", 1)])
def test_only_a_burst_implies_more_than_one_round(mode, rounds):
    assert shot(mode=mode).rounds_fired == rounds


def test_full_auto_without_rounds_asks_for_them():
    assert "give its rounds" in fire(mode="auto").warnings[0]
    assert not fire(mode="auto", rounds=1).warnings


@pytest.mark.parametrize(
    "inputs", [{"rounds": 0}, {"weapon": {"name": "Gun", "damage": "9M", "magazine": 0}}]
)
def test_no_rounds_at_all_is_refused(inputs):
    with pytest.raises(InputError):
        fire(**inputs)


def test_a_penetration_overrides_that_of_the_weapons_own_code():
    answer = fire(damage=None, weapon={"name": "Gun", "damage": "9M-3"}, penetration=1)
    assert "from -3 to 1" in said(answer, "assumed")
