"""Weapon attacks. Unless a test says otherwise, the gunner's 4 is all that a weapon needs at short range."""

from collections import Counter
from fractions import Fraction
from operator import attrgetter

import pytest

from overpen import InputError, run
from overpen.api import Rule
from overpen.core.dice.budget import Budget, Meter
from overpen.core.dice.exact import ExactDice
from overpen.core.odds.query import Calculator, Query
from overpen.games.battletech.firing.action import FIRE
from overpen.library import Library
from tests.games.battletech.builders import AC10, MISS, TWELVE, mech, points, two_dice
from tests.games.battletech.test_cascade_odds import TWO_D6, by_icepool, chances

LASER = "Medium Laser"
ARM = ["Shoulder", "Upper Arm Actuator", "Lower Arm Actuator", LASER]
LRM = ["LRM 10", "LRM 10", "IS Ammo LRM-10"]
STREAK = ["ISStreakSRM4", "IS Streak SRM 4 Ammo"]
ULTRA = [*["CLUltraAC5"] * 3, "Clan Ultra AC/5 Ammo"]
ROTARY = [*["ISRotaryAC2"] * 3, "ISRotaryAC2 Ammo"]
LBX = [*["CLLBXAC10"] * 5, "Clan LB 10-X AC Ammo", "Clan LB 10-X Cluster Ammo"]
MRM = ["MRM 10", "MRM 10", "IS MRM 10 Ammo"]
AMS = ["ISAntiMissileSystem", "ISAMS Ammo"]
PLASMA = ["CLPlasmaCannon", "CLPlasmaCannonAmmo"]

bt_fire = Rule(FIRE)


def inputs(slots, more):
    """The attacker holds `slots` in its right torso, or is built from them."""
    attacker = mech(**slots) if isinstance(slots, dict) else mech(RT=slots)
    return {"attacker": attacker, "unit": mech(), "distance": 3, "crits": False} | more


def answer(slots, **more):
    return bt_fire(**{"seed": 1} | inputs(slots, more))


def fire(slots, **more):
    return answer(slots, **more).result


def hitting(slots, cluster=7, **more):
    return fire(slots, rolls={"to_hit": TWELVE, "cluster": two_dice(cluster)} | more.pop("rolls", {}), **more)


def fired(result):
    return [shot.slot for shot in result.shots if shot.fired]


@pytest.mark.parametrize(
    ("more", "tn"),
    [
        ({}, 4),
        ({"gunnery": 2, "modifier": -3}, -1),
        *(({"distance": hexes}, tn) for hexes, tn in [(4, 6), (6, 6), (7, 8), (9, 8), (10, None)]),
        *(({"moved": moved}, tn) for moved, tn in [("walked", 5), ("ran", 6), ("jumped", 7)]),
        *(
            ({"target_hexes": n}, tn)
            for n, tn in [(2, 4), (3, 5), (5, 6), (9, 7), (10, 8), (18, 9), (25, 10)]
        ),
        *(({"attacker_heat": heat}, tn) for heat, tn in [(7, 4), (8, 5), (13, 6), (17, 7), (24, 8)]),
        ({"target_jumped": True}, 5),
        ({"target_prone": True}, 5),
        ({"target_prone": True, "distance": 1}, 2),
        ({"target_immobile": True}, 0),
        ({"conscious": False}, 0),
        ({"conscious": False, "target_immobile": False}, 4),
        ({"attacker_prone": True}, 6),
        ({"secondary": True}, 5),
        ({"secondary": True, "arc": "right"}, 6),
        ({"secondary": True, "arc": "right", "rules": "core"}, 5),
        ({"target_stealth": True, "distance": 7}, 10),
        ({"attacker_slots_hit": "HD2"}, 6),
        ({"attacker_slots_hit": "HD2,HD3"}, None),
        ({"attacker_slots_hit": "RA2,RA3"}, 6),
        ({"attacker_slots_hit": "RA2,RA3", "rules": "core"}, 5),
        ({"attacker_slots_hit": "RA1,RA2,LA1"}, 8),
    ],
)
def test_the_target_number(more, tn):
    (shot,) = fire({"RA": ARM, "HD": ["Cockpit", "Sensors", "Sensors"]}, weapons=["RA4"], **more).shots
    assert (shot.tn, sum(item.value for item in shot.modifiers)) == (tn, tn or 0)


@pytest.mark.parametrize(
    ("slots", "more", "tn"),
    [
        (LRM, {"distance": 6}, 5),
        (LRM, {"distance": 2}, 9),
        (["ISSmallVSPLaser"], {}, 4),
        ([LASER, "ISTargeting Computer"], {}, 3),
        ([LASER, *["ISTargeting Computer"] * 2], {"attacker_slots_hit": "RT3"}, 4),
        ([*LBX, "CLTargeting Computer"], {}, 3),
        ([*LBX, "CLTargeting Computer"], {"bins": "RT1=RT7"}, 3),
        ([LASER, "ISRISCLaserPulseModule"], {}, 2),
        ({"RA": [LASER, "ISAES"], "LA": ["ISSmallShield"]}, {}, 3),
        ({"RA": [LASER, "ISSmallShield"], "LA": ["ISAES"]}, {}, 5),
        (
            {"RT": ["ISAC10"] * 2 + [AC10], "RA": ["Shoulder", *["ISAC10"] * 5]},
            {"attacker_slots_hit": "RA1"},
            8,
        ),
    ],
)
def test_what_the_weapon_and_its_gear_add(slots, more, tn):
    assert [shot.tn for shot in fire(slots, **more).shots] == [tn]


def test_a_roll_must_meet_the_number_and_a_hit_does_its_damage():
    result = fire([LASER] * 2, side="rear", rolls={"to_hit": [[1, 2], [2, 2]], "location": [3, 4]})
    assert [shot.hit for shot in result.shots] == [False, True]
    assert (result.hits, result.damage, result.heat_made, points(result, "CT")) == (1, 5, 6, (15, 8, 0))


def test_over_twelve_misses_and_still_costs_but_out_of_range_does_not():
    result = hitting(LRM, modifier=9, distance=7)
    assert (result.shots[0].hit, result.heat_made, result.attacker_shots_left) == (False, 4, {"RT3": 11})
    result = fire(LRM, distance=22, weapons="RT1")
    assert (fired(result), result.heat_made, result.attacker_shots_left) == ([], 0, {"RT3": 12})


ARTEMIS = ["CLLRM10", "CLArtemisIV", "Clan Ammo LRM-10 (Clan) Artemis-capable", "Clan Ammo LRM-10"]
MML = ["ISMML5"] * 3 + ["IS Ammo MML-5 LRM", "IS Ammo MML-5 SRM"]
ATM = ["CLATM6"] * 3 + ["Clan Ammo ATM-6", "Clan Ammo ATM-6 HE"]


@pytest.mark.parametrize(
    ("slots", "more", "tn", "damage", "groups"),
    [
        (LRM, {"distance": 7}, 4, 6, 2),
        (STREAK, {}, 4, 8, 4),
        (LBX, {}, 4, 10, 1),
        (LBX, {"bins": "RT1=RT7"}, 3, 6, 6),
        (ARTEMIS, {}, 4, 8, 2),
        (ARTEMIS, {"bins": "RT1=RT4"}, 4, 6, 2),
        (ARTEMIS, {"attacker_slots_hit": "RT2"}, 4, 6, 2),
        (["CLLRM10", *["CLArtemisV"] * 2, "Clan Ammo LRM-10 Artemis V-capable"], {"cluster": 8}, 3, 10, 2),
        (MRM, {"cluster": 5}, 5, 6, 2),
        ([*MRM, "ISApollo"], {"cluster": 5}, 4, 4, 1),
        (MRM, {"cluster": 5, "rules": "core"}, 4, 4, 1),
        ([*MRM, "ISApollo"], {"cluster": 5, "rules": "core"}, 4, 6, 2),
        (MML, {}, 8, 3, 1),
        (MML, {"bins": "RT1=RT5"}, 4, 6, 3),
        (ATM, {}, 6, 10, 2),
        (ATM, {"bins": "RT1=RT5", "cluster": 9}, 4, 18, 4),
        (ATM, {"bins": "RT1=RT5", "cluster": 9, "rules": "core"}, 4, 18, 3),
        (["CLHAG20"] * 6 + ["HAG/20 Ammo"], {}, 4, 16, 4),
        (ULTRA, {"rates": "RT1=2", "cluster": 8}, 4, 10, 2),
        (ROTARY, {"rates": "RT1=6"}, 4, 8, 4),
        (["ISSNPPC"] * 2, {"distance": 10}, 6, 8, 1),
    ],
)
def test_clusters(slots, more, tn, damage, groups):
    rolls = {"to_hit": TWELVE, "cluster": two_dice(more.get("cluster", 7))}
    made = answer(slots, rolls=rolls, **{name: value for name, value in more.items() if name != "cluster"})
    landed = sum(step.text.startswith("From the front") for step in made.steps)
    assert (made.result.shots[0].tn, made.result.damage, landed) == (tn, damage, groups)


def test_a_streak_that_misses_costs_nothing():
    result = fire(STREAK, rolls={"to_hit": MISS})
    assert (result.heat_made, result.attacker_shots_left, result.fired_from) == (0, {"RT2": 25}, ())


@pytest.mark.parametrize(
    ("slots", "rate", "total", "more", "jams"),
    [
        (ULTRA, 1, 2, {}, False),
        (ULTRA, 2, 2, {}, True),
        (ULTRA, 2, 3, {}, False),
        (ULTRA, 2, 2, {"rules": "core"}, False),
        *((ROTARY, rate, total, {}, True) for rate, total in [(3, 2), (4, 3), (6, 4)]),
        *((ROTARY, rate, total, {}, False) for rate, total in [(1, 2), (3, 3), (5, 4), (6, 5)]),
    ],
)
def test_a_gun_that_jams_still_fires(slots, rate, total, more, jams):
    result = fire(slots, rates={"RT1": rate}, gunnery=0, rolls={"to_hit": two_dice(total)}, **more)
    assert result.attacker_jammed == (("RT1",) if jams else ())
    full = 20 if slots is ULTRA else 45
    assert (result.hits, result.heat_made, result.attacker_shots_left["RT4"]) == (1, rate, full - rate)


def test_shots_run_on_into_the_next_bin_until_there_are_none():
    result = fire([*ROTARY, ROTARY[-1]], rates="RT1=6", attacker_shots_left="RT4=1,RT5=3")
    assert (result.shots[0].rate, result.heat_made, result.attacker_shots_left) == (
        4,
        4,
        {"RT4": 0, "RT5": 0},
    )


def test_two_weapons_cannot_fire_the_same_last_round():
    assert fired(fire(["SRM 2", "SRM 2", "IS Ammo SRM-2"], attacker_shots_left="RT3=1")) == ["RT1"]


def test_a_one_shot_weapon_is_spent():
    left = fire(["RL10"]).attacker_shots_left
    assert (left, fire(["RL10"], attacker_shots_left=left).shots) == ({"RT1": 0}, ())


@pytest.mark.parametrize(
    ("slots", "more", "advice"),
    [
        ([LASER], {"weapons": "RT2"}, "no weapon in RT2. It has RT1 Medium Laser"),
        (["Death Ray"], {}, "Death Ray in RT1 is not a weapon that is known"),
        (LRM, {"attacker_slots_hit": "RT2"}, "destroyed by a critical hit"),
        (LRM, {"attacker_slots_hit": "RT3"}, "no ammunition"),
        (LRM, {"attacker_shots_left": "RT3=0"}, "no ammunition"),
        ([*ULTRA[:3], "IS Ammo AC/5"], {}, "no ammunition"),
        ({"RT": LRM[:2], "LA": LRM[2:]}, {"attacker_blown_off": "LA"}, "no ammunition"),
        (
            {"RA": [LASER]},
            {"weapons": "RA1", "attacker_locations": "RT.structure=0"},
            "lost with the right arm",
        ),
        (ULTRA, {"attacker_jammed": "RT1"}, "is jammed"),
        (ULTRA, {"rates": "RT1=3"}, "at most 2, not 3"),
        (ULTRA, {"weapons": "RT1,RT2"}, "named twice"),
        (LBX, {"bins": "RT1=RT2"}, "It can fire from RT6 or RT7"),
        (LBX, {"bins": "RT1=RT7", "attacker_shots_left": "RT7=0"}, "RT7 has no shot left"),
        (AMS, {}, "makes no attacks"),
        ([LASER], {"arc": "left"}, "cannot fire into the left arc"),
        ([LASER], {"secondary": True, "target_stealth": True}, "cannot be a secondary target"),
    ],
)
def test_what_cannot_fire_is_refused(slots, more, advice):
    with pytest.raises(InputError, match=advice):
        fire(slots, **{"weapons": "RT1"} | more)


def test_a_mistake_in_the_attackers_condition_names_its_input():
    with pytest.raises(InputError) as caught:
        fire(LRM, attacker_shots_left="RT3=13")
    assert caught.value.field == "attacker_shots_left"


def test_under_core_an_autocannon_survives_one_hit():
    for hits, firing in (("RT1", ["RT1"]), ("RT1,RT2", [])):
        assert fired(fire(ULTRA, attacker_slots_hit=hits, rules="core")) == firing


ALL_ROUND = {"RT": [LASER, f"{LASER} (R)", "ISTAG"], "RA": [LASER] * 2, "LA": [LASER], "LL": [LASER]}


@pytest.mark.parametrize(
    ("more", "firing"),
    [
        ({}, ["RT1", "RA1", "RA2", "LA1", "LL1"]),
        ({"arc": "left"}, ["LA1"]),
        ({"arc": "rear"}, ["RT2"]),
        ({"weapons": "RT2"}, ["RT2"]),
        ({"weapons": "RT3"}, ["RT3"]),
        ({"attacker_prone": True}, ["RT1", "RA1", "RA2"]),
        ({"attacker_prone": True, "weapons": "LA1"}, ["LA1"]),
        ({"attacker_prone": True, "attacker_blown_off": "LA"}, []),
        ({"attacker_prone": True, "attacker_blown_off": "LA", "rules": "core"}, ["RT1"]),
    ],
)
def test_the_weapons_that_bear(more, firing):
    assert fired(fire(ALL_ROUND, **more)) == firing


@pytest.mark.parametrize(
    ("slots", "more", "warning"),
    [
        ({"RT": ["CLArrowIV"] * 12, "LT": ["CLArrowIVAmmo"]}, {}, "use bt hit"),
        (["ISAC2", "IS Ammo AC/2 Precision"], {}, "fired as the standard kind"),
        ([LASER], {"unit": mech(armor_type="Stealth")}, "taken to be off"),
        ([LASER], {"unit": mech(LT=["NullSignatureSystem"])}, "NullSignatureSystem"),
        (ARTEMIS, {"unit": mech(LT=["ISGuardianECM"])}, "what it jams"),
        ([LASER, "Death Ray"], {}, "'Death Ray' in RT2 is not known"),
        (ULTRA, {"rates": "RT1=2", "distance": 30}, "which does not fire"),
        (ALL_ROUND, {"weapons": "RT1,RT2"}, "cannot bear on one target"),
    ],
)
def test_warnings(slots, more, warning):
    assert warning in " ".join(answer(slots, **more).warnings)


@pytest.mark.parametrize(
    ("slots", "more", "damage", "heat"),
    [
        (["Flamer"], {}, 2, 0),
        (["Flamer"], {"flamer_heat": True}, 0, 2),
        (["Flamer"], {"rules": "core"}, 2, 2),
        (["ISPlasmaRifle"] * 2 + ["ISPlasmaRifleAmmo"], {"rolls": {"plasma": [5]}}, 10, 5),
        (PLASMA, {"rolls": {"plasma": [5, 4]}}, 0, 9),
        (PLASMA, {"rolls": {"plasma": [5, 4]}, "unit": mech(armor_type="Reflective")}, 0, 4),
        (["SRM 4", "IS Ammo SRM-4 Inferno"], {}, 0, 6),
    ],
)
def test_heat_weapons(slots, more, damage, heat):
    result = hitting(slots, **more)
    assert (result.damage, result.target_heat) == (damage, heat)


def test_an_ams_meets_the_first_salvo_that_hits():
    rolls = {"to_hit": [MISS, TWELVE, TWELVE], "cluster": [[4, 4], [4, 4]]}
    given = {"unit": mech(LT=AMS), "rolls": rolls}
    launchers = ["CLLRM10"] * 3 + ["Clan Ammo LRM-10"]
    result = fire(launchers, **given)
    assert [shot.hits for shot in result.shots] == [0, 4, 6]
    assert (result.ams_used, result.ams_heat, result.shots_left) == (("LT1",), 1, {"LT2": 11})
    for idle in ({"ams": False}, {"ams_used": "LT1"}, {"shots_left": "LT2=0"}, {"slots_hit": "LT1"}):
        assert fire(launchers, **given, **idle).damage == 12
    assert fire(launchers, **given, rules="core").damage == 8
    assert fire(launchers, **given, rules="core", shots_left="LT2=1").damage == 10


def test_an_ams_against_a_streak_a_low_roll_and_a_gun():
    unit = mech(LT=AMS)
    assert hitting(STREAK, unit=unit).shots[0].hits == 3
    assert [hitting(LRM, 5, unit=unit, rules=rules).damage for rules in ("tw", "core")] == [3, 0]
    assert hitting(LBX, unit=unit, bins="RT1=RT7").ams_used == ()


def test_a_heavy_gauss_recoils_and_a_split_weapon_fires_from_both_places():
    result = fire({"RT": ["ISHeavyGaussRifle"] * 9 + ["ISHeavyGauss Ammo"], "RA": ["ISHeavyGaussRifle"] * 2})
    assert (result.recoil, result.fired_from, fire([LASER]).recoil) == (True, ("RT", "RA"), False)


def test_the_odds_of_damage_equal_icepools():
    salvo = TWO_D6.map(dict(zip(range(2, 13), [3, 3, 4, 6, 6, 6, 6, 8, 8, 10, 10], strict=True)))
    expected = (TWO_D6 >= 4).if_else(salvo, 0) + 2 @ (TWO_D6 >= 8).if_else(5, 0)
    assert chances(bt_fire.odds(**inputs([*LRM, LASER, LASER], {"distance": 7}))) == by_icepool(expected)


def test_a_repeated_attack_runs_out_of_ammunition():
    given = inputs(
        ["SRM 2", "IS Ammo SRM-2"], {"weapons": "RT1", "attacker_shots_left": "RT2=1", "gunnery": 7}
    )
    assert chances(bt_fire.odds("hits", **given))[1] == Fraction(7, 12)
    assert chances(bt_fire.odds("hits", repeat=2, **given)) == {0: 1}


def test_exact_odds_forget_nothing_that_is_asked_about():
    unit = mech(armor_type="Reflective", armor=1, LT=AMS, CT=["Fusion Engine"], HD=["Cockpit"])
    given = inputs(["Flamer", "ISStreakSRM2", "IS Streak SRM 2 Ammo"], {"unit": unit, "rules": "core"})

    def weigh(fields, view):
        dice = ExactDice(fields, view, Meter(Budget(heavy_steps=10**12, seconds=600)))
        weights, total = dice.weigh(FIRE.rule, FIRE.form.fill(given, Library()))
        return {value: Fraction(weight, total) for value, weight in weights.items()}

    whole = weigh(FIRE.result.__struct_fields__, lambda result: result)
    for field in FIRE.result.__struct_fields__:
        expected = Counter()
        for result, chance in whole.items():
            expected[getattr(result, field)] += chance
        assert weigh([field], attrgetter(field)) == expected, field


def test_a_whole_volley_is_estimated_without_trying_to_count_it():
    given = FIRE.form.fill(inputs([LASER] * 12, {}), Library())
    endless = Budget(steps=10**12, seconds=10**6, trials=20)
    assert not Calculator(FIRE, Query(of="destroyed", budget=endless)).odds(given).exact
    assert Calculator(FIRE, Query(of="damage", budget=endless)).odds(given).exact


def test_asking_for_real_dice_gives_the_target_number():
    request = {"attacker": "Mars", "unit": "Mars", "distance": 8, "weapons": ["RA4"]}
    needs = run({"action": "bt.fire", "input": request, "ask": True})["needs"]
    assert (needs["roll"], needs["dice"], needs["tn"]) == ("to_hit", 2, 6)
