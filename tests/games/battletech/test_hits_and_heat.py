import pytest

from overpen import InputError, bt
from overpen.core.values import to_json
from overpen.games.battletech.mech.state import CARRIES
from tests.games.battletech.builders import (
    AC10,
    ENGINE,
    GAUSS,
    MISS,
    ONE_HIT,
    TWELVE,
    TWO_HITS,
    mech,
    points,
    structure,
    two_dice,
)


def hit(unit, damage, location=None, rolls=None, **more):
    answer = bt.hit(unit=unit, damage=damage, location=location, rolls=rolls, seed=1, **more)
    assert not [warning for warning in answer.warnings if "not needed" in warning]
    return answer.result


@pytest.mark.parametrize(
    ("side", "column"),
    [
        ("front", "CT RA RA RL RT CT LT LL LA LA HD"),
        ("left", "LT LL LA LA LL LT CT RT RA RL HD"),
        ("right", "RT RL RA RA RL RT CT LT LA LL HD"),
    ],
)
def test_hit_locations(side, column):
    for total, location in enumerate(column.split(), start=2):
        result = hit(mech(), 1, rolls={"location": two_dice(total)}, side=side, crits=False)
        assert result.locations[location].armor == 7
        assert result.checks_due == ((location,) if total == 2 else ())
        assert result.pilot_hits == (total == 12)


def test_quads_and_tripods_read_the_table_their_own_way():
    assert hit(mech(layout="quad"), 1, rolls={"location": [1, 2]}).locations["FRL"].armor == 7
    for side, location in (("front", "RL"), ("left", "CL")):
        rolls = {"location": [1, 2] if side == "left" else [2, 3], "leg": [2]}
        assert hit(mech(layout="tripod"), 1, rolls=rolls, side=side).locations[location].armor == 7


def test_damage_transfers_inward_and_a_rear_hit_stays_rear():
    result = hit(mech(), 40, "LA", side="rear", crits=False)
    assert [points(result, name) for name in ("LA", "LT", "CT")] == [(0, 0, 0), (0, 8, 0), (12, 8, 0)]
    assert result.checks_due == ("CT",)


def test_a_lost_torso_and_its_arm_absorb_nothing():
    result = hit(mech(), 5, "LA", locations="LT.structure=0")
    assert (points(result, "LA"), points(result, "LT"), points(result, "CT")) == (
        (8, 8, 0),
        (0, 8, 4),
        (16, 3, 4),
    )


def test_a_center_torso_lost_to_weapons_leaves_parts_and_a_live_pilot():
    result = hit(mech(), 30, "CT", rules="tw")
    assert (result.destroyed, result.pilot_dead, result.salvage) == (True, False, "parts")


def test_clusters_land_in_groups():
    rolls = {"cluster": [3, 4], "location": [[3, 4], [4, 4], [3, 3]]}
    result = bt.hit(unit=mech(), weapon="LRM 20", rolls=rolls).result
    assert (result.damage, *(result.locations[name].armor for name in ("CT", "LT", "RT"))) == (12, 3, 3, 6)
    assert hit(mech(), 2, "LL", {"cluster": [5, 6]}, cluster=6, cluster_modifier=-4).damage == 8
    assert bt.hit(unit=mech(), weapon="streak srm 4").result.damage == 8


@pytest.mark.parametrize(("total", "hits"), [(7, 0), (8, 1), (9, 1), (10, 2), (11, 2), (12, 3)])
def test_the_critical_check(total, hits):
    assert len(hit(mech(LT=["Laser"] * 6), 9, "LT", {"critical": two_dice(total)}).slots_hit) == hits


@pytest.mark.parametrize(
    ("build", "total", "hits"),
    [
        ({"structure": "industrial"}, 6, 1),
        ({"structure": "industrial"}, 12, 4),
        ({"structure": "reinforced"}, 8, 0),
        ({"cockpit": "Primitive Cockpit"}, 6, 1),
    ],
)
def test_its_modifiers(build, total, hits):
    assert len(hit(mech(LT=["Laser"] * 6, **build), 9, "LT", {"critical": two_dice(total)}).slots_hit) == hits


def test_a_twelve_blows_off_a_limb_or_the_head_and_hits_no_slot():
    arm = hit(mech(LA=[AC10]), 9, "LA", {"critical": TWELVE})
    assert (arm.blown_off, arm.slots_hit, arm.lost) == (("LA",), (), ())
    head = hit(mech(), 9, "HD", {"critical": TWELVE})
    assert (head.head_lost, head.pilot_dead, head.salvage) == (True, True, "repairable")


def test_a_slot_that_cannot_be_hit_is_refused_with_those_that_can():
    unit = mech(LT=["Laser", "Endo Steel", "", "ISCASE", "Laser", "Laser"])
    with pytest.raises(InputError, match="give 1 or 6"):
        hit(unit, 9, "LT", {"critical": ONE_HIT, "slot": [2]}, slots_hit=["LT5"])


def test_hits_move_inward_only_if_there_was_nothing_to_hit_before():
    assert hit(mech(), 9, "LA", {"critical": TWO_HITS}).slots_hit == ("LA1",)
    assert hit(mech(), 9, "LA", {"critical": ONE_HIT}, slots_hit=["LA1"]).slots_hit == ("LT1", "LA1")


def test_an_armored_slot_absorbs_one_hit():
    unit = mech(HD=["Cockpit (ARMORED)"])
    first = hit(unit, 9, "HD", {"critical": ONE_HIT})
    assert (first.plates_hit, first.pilot_dead) == (("HD1",), False)
    assert hit(unit, 9, "HD", {"critical": ONE_HIT}, plates_hit=["HD1"]).pilot_dead


def test_engine_and_gyro_hits_add_up():
    rolls = {"critical": TWO_HITS, "slot": [[2], [4]]}
    result = hit(mech(), 9, "CT", rolls, slots_hit=["CT1"])
    assert (result.engine_hits, result.gyro_hits, result.destroyed) == (2, 1, False)
    assert hit(mech(), 9, "CT", {"critical": TWO_HITS}, slots_hit=["CT1", "CT3"]).destroyed
    assert hit(mech(150, CT=[ENGINE] * 2), 9, "CT", {"critical": TWO_HITS}).destroyed


def test_a_location_that_the_hit_destroys_can_still_explode():
    result = hit(mech(LA=GAUSS), 16, "LA", {"critical": [ONE_HIT, MISS]}, rules="tw")
    assert (result.explosions, structure(result)["LT"], structure(result)["CT"]) == (1, 0, 8)


def test_one_bin_sets_off_the_next_and_the_pilots_hits_add_up():
    unit = mech(LT=[AC10, AC10, AC10, "ISCASE"])
    result = bt.explode(unit=unit, location="LT", slot=1, rolls={"critical": TWO_HITS}).result
    assert (result.explosions, result.pilot_hits, result.pilot_dead) == (3, 6, True)
    assert set(result.shots_left.values()) == {0}


@pytest.mark.parametrize("rules", ["omni", "tw", "core"])
@pytest.mark.parametrize(("first", "second", "hits"), [(7, 7, 2), (8, 7, 1), (8, 8, 0)])
def test_case_ii_ignores_each_hit_on_eight(rules, first, second, hits):
    rolls = {"critical": TWO_HITS, "case2": [two_dice(first), two_dice(second)]}
    result = bt.explode(unit=mech(LT=[AC10, "Laser", "Laser", "ISCASEII"]), rules=rules, rolls=rolls).result
    assert len(result.slots_hit) == 1 + hits


def test_a_result_is_the_next_actions_input():
    first = bt.explode(unit="Strongroom SRG-8", location="LT", slot=8, seed=3).result
    carried = {carry.input: to_json(getattr(first, carry.result)) for carry in CARRIES}
    again = bt.explode(unit="Strongroom SRG-8", location="LT", slot=8, **carried).result
    assert (again.damage, again.pilot_hits, again.locations) == (0, first.pilot_hits, first.locations)


@pytest.mark.parametrize(("heat", "avoids_on"), [(19, 4), (22, 4), (23, 6), (28, 8), (40, 8)])
def test_the_avoid_roll(heat, avoids_on):
    for total in (avoids_on - 1, avoids_on):
        result = bt.heat(unit=mech(LT=[AC10]), heat=heat, rolls={"avoid": two_dice(total)}).result
        assert result.explosions == (total < avoids_on)


@pytest.mark.parametrize("build", [{"sinks": "laser"}, {"RT": ["CLLaser Heat Sink"]}])
def test_laser_sinks_lower_the_target_by_one_but_not_the_infernos(build):
    unit = mech(LT=["IS Ammo SRM-2"], **build)
    assert [bt.heat(unit=unit, heat=23, rolls={"avoid": two_dice(n)}).result.explosions for n in (4, 5)] == [
        1,
        0,
    ]
    assert bt.heat(unit=unit, heat=10, inferno="LT1", rolls={"inferno": [1, 2]}).result.explosions == 1


def test_heat_under_19_or_with_nothing_to_cook_rolls_nothing():
    assert bt.heat(unit=mech(LT=[AC10]), heat=18).rolls == ()
    assert bt.heat(unit=mech(LT=[*GAUSS, "IS Gauss Ammo", "Coolant Pod"]), heat=30).rolls == ()


def test_the_bin_with_most_in_a_shot_goes_and_then_the_fullest():
    unit = mech(LT=["IS Ammo MG - Full", "IS Ammo AC/20", "IS Ammo LRM-20"])
    cook = {"unit": unit, "heat": 30, "crits": False, "rolls": {"avoid": MISS}}
    assert bt.heat(**cook).result.slots_hit == ("LT3",)
    assert bt.heat(**cook, shots_left={"LT3": 4}).result.slots_hit == ("LT2",)
    assert bt.heat(**cook, shots_left={"LT2": 0, "LT3": 0}).result.damage == 400


def test_infernos_have_a_roll_of_their_own():
    unit = mech(LT=["IS Ammo AC/20", "IS Ammo SRM-2"])
    result = bt.heat(unit=unit, heat=14, inferno=["LT2"], crits=False, rolls={"inferno": [2, 3]}).result
    assert result.slots_hit == ("LT2",)


@pytest.mark.parametrize(
    ("heat", "avoids_on"),
    [(10, 4), (13, 4), (14, 6), (18, 6), (19, 8), (22, 8), (23, 10), (27, 10), (28, 12)],
)
def test_the_infernos_roll(heat, avoids_on):
    for total in (avoids_on - 1, avoids_on):
        rolls = {"inferno": two_dice(total), "avoid": TWELVE}
        answer = bt.heat(unit=mech(LT=["IS Ammo SRM-2 Inferno"]), heat=heat, rolls=rolls)
        assert answer.result.explosions == (total < avoids_on)
        assert ("Burning infernos add 30 heat." in [step.text for step in answer.steps]) == (
            total < avoids_on
        )
    assert bt.heat(unit=mech(LT=["IS Ammo SRM-2 Inferno"]), heat=9).rolls == ()


@pytest.mark.parametrize(("hit_number", "awake_on"), [(1, 3), (2, 5), (3, 7), (4, 10), (5, 11)])
def test_the_consciousness_roll(hit_number, awake_on):
    for total in (awake_on - 1, awake_on):
        result = hit(mech(), 1, "HD", {"consciousness": two_dice(total)}, pilot_hits=hit_number - 1)
        assert (result.conscious, result.pilot_dead) == (total == awake_on, False)


@pytest.mark.parametrize(("rules", "rolled"), [("tw", 2), ("core", 1)])
def test_a_roll_for_each_hit_or_one_for_the_worst_and_they_come_last(rules, rolled):
    rolls = {"consciousness": [TWELVE] * rolled, "critical": [MISS] * 2}
    answer = bt.hit(
        unit=mech(), damage=10, group=5, location="HD", locations="HD.armor=9", rules=rules, rolls=rolls
    )
    assert [roll.name for roll in answer.rolls] == ["critical", *["consciousness"] * rolled]


@pytest.mark.parametrize(("heavy", "destroyed_by"), [(False, 2), (True, 3)])
def test_a_destroyed_gyro_fells_the_mech_without_destroying_it(heavy, destroyed_by):
    unit = mech(CT=["Gyro"] * 4, heavy_duty_gyro=heavy)
    for hits in (destroyed_by - 1, destroyed_by):
        answer = bt.hit(unit=unit, damage=1, location="LA", slots_hit=["CT1", "CT2", "CT3"][:hits])
        falls = "falls" in str(dict(answer.report.facts)["Gyro hits"])
        assert (falls, answer.result.destroyed) == (hits == destroyed_by, False)


@pytest.mark.parametrize(
    ("inputs", "advice"),
    [
        ({}, "give a damage"),
        ({"damage": 1, "cluster": 35}, "2 to 30 and 40"),
        ({"damage": 999, "group": 1}, "100 groups"),
        ({"weapon": "lrm 25"}, "lrm-20"),
    ],
)
def test_a_mistake_says_what_would_do(inputs, advice):
    with pytest.raises(InputError, match=advice):
        bt.hit(unit=mech(), **inputs)


def test_of_equal_bins_heat_sets_off_the_first_on_the_sheet():
    unit = mech(RT=[AC10, AC10], LT=[AC10], LL=[AC10])
    result = bt.heat(unit=unit, heat=28, crits=False, rolls={"avoid": [1, 1]}).result
    assert result.slots_hit == ("RT1",)


def test_a_figure_that_overrides_a_weapons_is_in_the_working_and_warned_of():
    answer = bt.hit(unit=mech(), weapon="lrm-5", damage=3, group=5, location="LL", rolls={"cluster": MISS})
    said = "A damage of 3 for each missile or pellet overrides the 1 of the lrm-5."
    assert (answer.result.damage, answer.steps[0].text, answer.warnings) == (3, said, (said,))


@pytest.mark.parametrize(
    ("inputs", "said", "warned"),
    [
        ({"shots": 3}, "given 3 shots, in place of its 10", False),
        ({"shots": 3, "load": 50}, "given 3 shots, in place of its 5", False),
        ({"shots": 3, "shots_left": "LT1=7"}, "given 3 shots, in place of its 7", True),
        ({"shots_left": "LT1=3", "load": 50}, "in place of a 50% load", False),
        ({"load": 25}, "has a 25% load", False),
    ],
)
def test_the_working_says_where_a_bins_shots_come_from(inputs, said, warned):
    answer = bt.explode(unit=mech(LT=[AC10]), **inputs)
    assert (answer.result.damage, said in answer.steps[0].text, bool(answer.warnings)) == (30, True, warned)


@pytest.mark.parametrize(
    ("inputs", "warning"),
    [
        ({"cluster_modifier": 2}, "no cluster roll"),
        ({"weapon": "streak-srm-2", "damage": 2, "cluster_modifier": 2}, "no cluster roll"),
        ({"blasted": "LA"}, "still has structure"),
        ({"slots_hit": "LA5"}, "nothing that can be hit"),
        ({"plates_hit": "LA1"}, "not armored"),
    ],
)
def test_an_input_that_another_leaves_without_effect_is_warned_of(inputs, warning):
    assert [warning in said for said in bt.hit(unit=mech(), **{"damage": 1} | inputs).warnings] == [True]
