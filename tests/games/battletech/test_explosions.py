import pytest
from hypothesis import given
from hypothesis import strategies as st

from overpen import InputError, bt
from overpen.core.dice.working import Source
from overpen.games.battletech.damage import Damaged, Exploded
from overpen.games.battletech.mech.locations import LAYOUTS
from tests.games.battletech.builders import (
    AC10,
    ENGINE,
    GAUSS,
    MISS,
    ONE_HIT,
    RULE_SETS,
    mech,
    points,
    structure,
)

EXAMPLE = {
    "HD": (0, 8, 0),
    "CT": (0, 28, 7),
    "RT": (0, 0, 0),
    "LT": (11, 22, 8),
    "RA": (0, 0, 0),
    "LA": (10, 20, 0),
    "RL": (0, 11, 0),
    "LL": (15, 30, 0),
}


def blast(unit, location, damage, rules, **more):
    return bt.explode(unit=unit, location=location, damage=damage, rules=rules, crits=False, **more).result


def test_the_printed_example_from_the_laser_hit_onward():
    rolls = {"location": [3, 3], "critical": [[4, 4], [3, 4]], "slot": [5]}
    answer = bt.hit(unit="Mars", weapon="large pulse laser", side="rear", shots_left={"RT5": 23}, rolls=rolls)
    result = answer.result
    assert {name: points(result, name) for name in EXAMPLE} == EXAMPLE
    assert all(roll.typed for roll in answer.rolls)
    assert (result.destroyed, result.pilot_dead, result.salvage) == (True, True, "parts")
    assert result.lost == ("HD", "CT", "RT", "RA", "RL")
    assert answer.warnings == ("The center torso has 43 points of armor, where at most 42 are legal.",)
    blows = [
        (at.location, at.layer, at.damage, at.lost)
        for at in answer.trace
        if isinstance(at, Damaged) and at.blast
    ]
    assert blows == [
        ("RT", "structure", 184, 0),
        ("RT", "armor", 34, 12),
        ("RT", "rear", 34, 34),
        ("RA", "structure", 34, 0),
        ("RA", "armor", 24, 4),
        ("RL", "structure", 34, 0),
        ("RL", "armor", 19, 0),
        ("CT", "structure", 34, 0),
        ("CT", "armor", 4, 0),
        ("CT", "rear", 4, 0),
        ("LT", "structure", 4, 0),
        ("HD", "structure", 4, 0),
        ("HD", "armor", 1, 0),
    ]


def test_without_crits_the_examples_one_check_is_listed():
    result = bt.explode(unit="Mars", shots=23, locations="RT.structure=14,RT.rear=0", crits=False).result
    assert (result.damage, result.checks_due) == (184, ("LT",))


@pytest.mark.parametrize(
    ("rules", "location", "damage", "changed"),
    [
        # 88 over three is 30; the center's 14 over two is 7.
        ("multi", "LT", 100, {"LT": 0, "LA": 0, "LL": 0, "CT": 0, "RT": 5, "HD": 0}),
        # All 22 to the torso, whose 10 goes to the leg and the center, and not back.
        ("multi", "LA", 30, {"LA": 0, "LT": 0, "LL": 7, "CT": 11}),
        ("multi", "HD", 25, {"HD": 0, "CT": 0, "LT": 9, "RT": 9}),
        ("multi", "CT", 20, {"CT": 0, "LT": 10, "RT": 10, "HD": 1}),
        # Half of 42 to the torso, whose 9 over four is 3.
        ("omni", "RA", 50, {"RA": 0, "RT": 0, "RL": 9, "CT": 13}),
        ("omni", "CT", 22, {"CT": 0, "LT": 10, "RT": 10, "HD": 1}),
        ("omni", "HD", 10, {"HD": 0, "CT": 12}),
        ("tw", "LL", 30, {"LL": 0, "LT": 0, "CT": 10}),
        ("tw", "HD", 100, {"HD": 0}),
        ("core", "LA", 100, {"LA": 0, "LT": 0}),
    ],
)
def test_where_a_blast_goes(rules, location, damage, changed):
    fresh = structure(blast(mech(), location, 0, rules))
    assert structure(blast(mech(), location, damage, rules)) == fresh | changed


def test_a_quads_front_leg_stands_for_an_arm():
    quad = mech(layout="quad")
    result = blast(quad, "LT", 27, "multi")
    assert (structure(result)["FLL"], structure(result)["RLL"], result.detached) == (7, 7, ("FLL",))
    assert structure(blast(quad, "RA", 5, "tw"))["FRL"] == 7


def test_a_tripods_center_leg_is_one_more_neighbour():
    assert structure(blast(mech(layout="tripod"), "CT", 24, "multi"))["CL"] == 10
    assert structure(blast(mech(layout="tripod"), "CL", 15, "tw"))["CT"] == 13


def test_a_destroyed_location_passes_on_all_its_share_unless_it_is_left_out():
    wrecked = {"locations": {"CT": {"structure": 0}}}
    assert structure(blast(mech(), "LT", 24, "multi", **wrecked))["RT"] == 10
    left_out = structure(blast(mech(), "LT", 24, "multi", share_with_destroyed=False, **wrecked))
    assert (left_out["RT"], left_out["LA"], left_out["LL"]) == (12, 2, 6)


def test_a_blast_never_goes_where_an_earlier_one_has_destroyed():
    earlier = {"locations": "RT.structure=0", "blasted": "RT"}
    # The center torso's 6 goes two ways, and not three.
    assert structure(blast(mech(), "CT", 22, "multi", **earlier))["LT"] == 9
    assert structure(blast(mech(), "CT", 22, "multi", share_with_blasted=True, **earlier))["LT"] == 10
    assert structure(blast(mech(), "CT", 22, "multi", locations="RT.structure=3", blasted="RT"))["RT"] == 1
    assert points(blast(mech(), "RL", 15, "multi", **earlier), "RL") == (0, 5, 0)
    assert structure(blast(mech(), "RL", 15, "tw", **earlier))["CT"] == 13


def test_nor_where_one_has_in_the_same_action():
    unit = mech(LT=["IS Ammo AC/20"], LL=["ISAMS Ammo"])
    rolls = {"critical": [[1, 1], [4, 4], [1, 1]]}
    inputs = {"location": "LT", "slot": 1, "shots": 1, "rules": "multi", "rolls": rolls}
    # The arm takes 3 and is checked first; then the leg takes 3, and its 24 has only its own armor left.
    result = bt.explode(unit=unit, **inputs).result
    assert (points(result, "LL"), structure(result)["CT"]) == ((0, 0, 0), 13)


@pytest.mark.parametrize("rules", ["omni", "multi", "tw"])
def test_case_stops_a_blast_that_starts_there_or_arrives(rules):
    unit = mech(LT=["ISCASE"])
    for start in ("LT", "LA"):
        left = structure(blast(unit, start, 200, rules))
        assert (left["LT"], left["CT"], left["LL"]) == (0, 16, 12)
    assert structure(blast(unit, "LT", 200, rules, case=False))["CT"] == 0


def test_case_under_the_house_rules_is_marked_as_assumed_and_names_its_switch():
    steps = bt.explode(unit=mech(LT=["ISCASE"]), location="LT", damage=50, crits=False).steps
    assert [step.source for step in steps if "--no-case" in step.text] == [Source.ASSUMED]


def test_case_ii_lets_one_point_in_and_vents_the_rest():
    unit = {"LT": ["ISCASEII"], "LA": ["CLCASEII"]}
    assert points(blast(mech(**unit), "LT", 100, "tw"), "LT") == (11, 8, 0)
    assert points(blast(mech(**unit), "LA", 100, "omni"), "LA") == (7, 4, 0)
    assert points(blast(mech(**unit), "LA", 3, "tw"), "LA") == (7, 6, 0)
    assert points(blast(mech(structure="composite", **unit), "LT", 100, "tw"), "LT") == (10, 8, 0)
    assert points(blast(mech(structure="reinforced", **unit), "LT", 100, "tw"), "LT") == (11, 8, 0)


@pytest.mark.parametrize(("armor", "left"), [(7, 3), (8, 4), (9, 4)])
def test_case_ii_vents_half_of_a_limbs_armor_rounded_up(armor, left):
    assert points(blast(mech(armor=armor, LA=["ISCASEII"]), "LA", 100, "tw"), "LA") == (7, left, 0)


@pytest.mark.parametrize(("case", "structure_left"), [("ISCASE", 11), ("ISCASEII", 20)])
def test_under_core_either_case_vents_ten_points(case, structure_left):
    assert points(blast(mech(100, armor=14, LL=[case]), "LL", 99, "core"), "LL") == (structure_left, 4, 0)


def test_a_blast_goes_on_after_the_mech_is_dead():
    result = blast(mech(), "HD", 40, "multi", pilot_dead=True)
    assert [structure(result)[name] for name in ("HD", "CT", "LT", "RT")] == [0, 0, 1, 1]


def test_stripped_armor_takes_its_share_unless_it_is_left_out_and_a_lost_limbs_is_lost():
    stripped = {"locations": "LT.armor=0,LT.rear=0"}
    assert structure(blast(mech(), "LT", 27, "omni", **stripped))["CT"] == 13
    assert structure(blast(mech(), "LT", 27, "omni", share_with_destroyed=False, **stripped))["CT"] == 11
    one_armed = blast(mech(), "LT", 27, "multi", blown_off="LA")
    assert (points(one_armed, "LA"), structure(one_armed)["CT"]) == ((8, 8, 0), 11)


def test_a_share_that_is_on_its_way_still_arrives():
    # The torso's check sets off a second bin, which destroys the center torso before the first's 4 is there.
    unit, rolls = mech(LT=["ISAMS Ammo", "IS Ammo LRM-10"]), {"critical": [ONE_HIT, *[MISS] * 9]}
    inputs = {"location": "LT", "slot": 1, "shots_left": "LT2=5", "rules": "multi"}
    # The second's 50 is 17 each, and leaves 1 for the right torso; the first's leaves 2.
    assert structure(bt.explode(unit=unit, rolls=rolls, **inputs).result)["RT"] == 9


def test_a_loaded_hyper_velocity_autocannon_explodes_and_an_empty_one_does_not():
    unit = mech(LT=["ISHVAC2"] * 2)
    assert [bt.explode(unit=unit, shots=shots).result.damage for shots in (None, 0)] == [2, 0]


def test_composite_and_reinforced_structure():
    assert structure(blast(mech(structure="composite"), "LT", 10, "tw"))["CT"] == 8
    assert structure(blast(mech(structure="reinforced"), "LT", 27, "tw"))["CT"] == 14


def test_the_core_rulebooks_caps():
    assert points(blast(mech(), "LT", 100, "core"), "CT") == (8, 8, 0)
    assert points(blast(mech(), "LT", 20, "core"), "CT") == (8, 8, 4)
    assert points(blast(mech(LT=["ISCASE"]), "LT", 13, "core"), "LT") == (2, 8, 1)
    assert points(blast(mech(LA=["ISCASE"]), "LA", 100, "core"), "LT") == (12, 8, 4)
    assert points(blast(mech(LA=["ISCASEII"]), "LA", 100, "core"), "LA") == (7, 0, 0)
    assert structure(blast(mech(structure="reinforced"), "LT", 100, "core"))["LT"] == 2


@pytest.mark.parametrize(
    ("name", "slots", "tw", "core"),
    [
        ("ISGaussRifle", 7, 20, 14),
        ("ISBPod", 1, 2, 0),
        ("Coolant Pod", 1, 10, 2),
        ("Blue Shield Particle Field Damper", 1, 5, 2),
    ],
)
def test_equipment_explodes_for_its_figure_or_by_its_size(name, slots, tw, core):
    damages = [
        bt.explode(unit=mech(LT=[name] * slots), rules=rules).result.damage for rules in ("tw", "core")
    ]
    assert damages == [tw, core]


def test_a_weapon_explodes_once_though_its_twin_still_can():
    unit = mech(LT=["CLGaussRifle"] * 12)
    damages = [bt.explode(unit=unit, location="LT", slot=n, slots_hit=["LT1"]).result.damage for n in (6, 7)]
    assert damages == [0, 20]


def test_a_split_weapon_is_one_item():
    unit = mech(LT=["ISHeavyGaussRifle (Split)"] * 9, CT=["ISHeavyGaussRifle (Split)"] * 2)
    assert bt.explode(unit=unit, rules="core").result.damage == 22
    assert bt.explode(unit=unit, location="CT", slot=1, slots_hit=["LT4"]).result.damage == 0
    assert bt.explode(unit=unit, location="CT", slot=1, locations="LT.structure=0").result.damage == 0


def test_a_blue_shield_is_one_item_all_over_the_mech():
    unit = mech(**dict.fromkeys(("LT", "RA", "RL"), ("Blue Shield Particle Field Damper",)))
    states = ({}, {"slots_hit": "RL1"}, {"locations": "LT.structure=0"})
    assert [bt.explode(unit=unit, location="RA", slot=1, **at).result.damage for at in states] == [5, 0, 0]


def test_both_bins_of_a_double_slot_go():
    assert bt.explode(unit=mech(150, LT=[f"{AC10}|{AC10} (omnipod)"])).result.damage == 200
    assert bt.explode(unit=mech(150, LT=[f"{AC10}|IS Ammo AC/2"]), shots=12).result.damage == 104


@pytest.mark.parametrize(("sides", "destroyed"), [(0, False), (2, False), (3, True)])
def test_engine_slots_in_a_lost_torso_count_as_hits(sides, destroyed):
    result = blast(mech(LT=[ENGINE] * sides + ["ISCASE"]), "LT", 100, "tw")
    assert (result.engine_hits, result.destroyed, result.salvage) == (sides, destroyed, "repairable")


def test_losing_the_center_torso_kills_and_leaves_nothing_only_by_the_book():
    house, book = (blast(mech(), "CT", 16, rules) for rules in ("multi", "tw"))
    assert (house.destroyed, house.pilot_dead, house.salvage, house.lost) == (True, False, "parts", ("CT",))
    assert (book.destroyed, book.pilot_dead, book.salvage, book.salvage_percent) == (True, True, "nothing", 0)
    assert house.salvage_percent == round(100 * 8 / 12)
    assert blast(mech(), "CT", 16, "multi", center_torso_kills=True).pilot_dead


def test_the_house_rules_keep_a_destroyed_locations_armor():
    def kept(rules):
        unit = mech(LT=[ENGINE] * 3)
        answer = bt.explode(unit=unit, location="LT", damage=12, rules=rules, crits=False)
        return dict(answer.report.facts)["Armor kept"]

    assert (kept("multi"), kept("tw")) == ("76 points", "64 points")


def test_salvage_lists_equipment_and_not_what_comes_with_the_chassis():
    unit = mech(LA=["Shoulder", "Hand Actuator", "Chain Whip"], LL=["Hip"], LT=["ISC3Sensors"])
    answer = bt.explode(unit=unit, damage=3, location="HD", rules="tw", crits=False, seed=1)
    assert dict(answer.report.facts)["Equipment kept"] == "LT: ISC3Sensors; LA: Chain Whip"


def test_ejecting_does_not_destroy_the_mech():
    assert not blast(mech(), "LA", 1, "tw", eject=True).destroyed


def test_a_torso_mounted_cockpit_survives_the_head_and_not_the_center_torso():
    unit = mech(HD=["Sensors"], CT=[ENGINE] * 3 + ["Cockpit"])
    assert not blast(unit, "HD", 3, "tw").destroyed
    assert blast(unit, "CT", 16, "multi").pilot_dead


def test_the_pilot():
    assert [blast(mech(), "LA", 1, rules).pilot_hits for rules in RULE_SETS] == [2, 2, 2, 1]
    sixth = blast(mech(), "LA", 1, "tw", pilot_hits=4)
    assert (sixth.pilot_dead, sixth.destroyed) == (True, True)
    gone = blast(mech(), "CT", 100, "tw", eject=True)
    assert (gone.ejected, gone.pilot_dead, gone.pilot_hits, gone.destroyed) == (True, False, 2, True)
    too_late = blast(mech(), "LA", 1, "tw", eject=True, pilot_hits=4)
    assert (too_late.ejected, too_late.pilot_dead) == (False, True)
    assert blast(mech(), "LA", 1, "tw", ejected=True).pilot_hits == 0


@pytest.mark.parametrize(
    "why",
    [
        {"shots": 0},
        {"slots_hit": ["LA1"]},
        {"locations": "LT.structure=0"},
        {"blown_off": ["LA"]},
        {"load": 0},
    ],
)
def test_a_bin_that_is_empty_spent_or_lost_does_nothing(why):
    result = bt.explode(unit=mech(LA=[AC10]), location="left arm", slot=1, **why).result
    assert (result.damage, result.pilot_hits, structure(result)["LA"]) == (0, 0, 8)


@pytest.mark.parametrize(
    ("inputs", "field", "advice"),
    [
        ({}, "location", "LT slot 1, IS Ammo AC/10; LT slot 2"),
        ({"location": "LT"}, "slot", "LT slot 2, IS Ammo AC/10"),
        ({"location": "RA", "slot": 1}, "slot", "holds Actuator"),
        ({"location": "RA", "slot": 12}, "slot", "RT slot 1, ISGaussRifle"),
        ({"location": "LT", "slot": 1, "shots": 11}, "shots", "0 to 10"),
        ({"location": "LT", "slot": 1, "damage": 5}, "damage", "not both"),
        ({"damage": 5}, "location", "such as LT"),
        ({"location": "CL", "damage": 5}, "location", "has no center leg"),
        ({"location": "XX", "damage": 5}, "location", "no location"),
        ({"locations": {"LT": {"structure": 13}}}, "locations", "from 0 to 12"),
        ({"shots_left": {"HD1": 1}}, "shots_left", "holds Cockpit"),
        ({"slots_hit": "HD7"}, "slots_hit", "slots 1 to 6"),
        ({"load": -1}, "load", "0 to 100"),
        ({"blown_off": "CT"}, "blown_off", "structure of 0"),
    ],
)
def test_a_mistake_says_what_would_do(inputs, field, advice):
    with pytest.raises(InputError, match=advice) as caught:
        bt.explode(unit=mech(LT=[AC10, AC10], RT=GAUSS), **inputs)
    assert caught.value.field == field


def test_a_users_rule_set_adds_ammunition_and_a_spread_table():
    unit = mech(LT=["IS Plasma Mortar Ammo"])
    unknown = bt.explode(unit=unit)
    assert unknown.result.damage == 0
    assert any("'IS Plasma Mortar Ammo' in LT1 is an unknown kind" in warning for warning in unknown.warnings)
    changes = {
        "ammunition": {"Plasma Mortar": {"shots": 4, "damage": 5}},
        "original": {"side_torso": ["arm", "rear"]},
    }
    result = bt.explode(unit=unit, rules={"battletech": changes}, crits=False).result
    assert (result.damage, points(result, "LT"), structure(result)["LA"]) == (20, (0, 8, 0), 4)


def test_a_spread_table_cannot_jump():
    with pytest.raises(InputError, match=r"battletech\.original: arm can spread to armor or side_torso"):
        bt.explode(unit=mech(), rules={"battletech": {"original": {"arm": ["head"]}}})


@st.composite
def blasts(draw):
    layout = draw(st.sampled_from(list(LAYOUTS)))
    names = st.sampled_from(LAYOUTS[layout])
    contents = st.lists(
        st.sampled_from([AC10, "ISAMS Ammo", "ISCASE", "ISCASEII", ENGINE, "Laser"]), max_size=3
    )
    unit = mech(
        draw(st.sampled_from([20, 55, 100])),
        layout,
        structure=draw(st.sampled_from(["standard", "composite", "reinforced"])),
        **draw(st.dictionaries(names, contents)),
    )
    return {
        "unit": unit,
        "location": draw(names),
        "damage": draw(st.integers(1, 400)),
        "locations": draw(st.dictionaries(names, st.fixed_dictionaries({"structure": st.integers(0, 3)}))),
        "rules": draw(st.sampled_from(RULE_SETS)),
        "share_with_destroyed": draw(st.booleans()),
        "seed": draw(st.integers(0, 999)),
    }


@given(blasts())
def test_no_location_is_entered_twice_and_no_damage_goes_missing(inputs):
    answer = bt.explode(**inputs)
    blows = [event for event in answer.trace if isinstance(event, Damaged)]
    for burst in (event for event in answer.trace if isinstance(event, Exploded)):
        own = [blow for blow in blows if blow.blast == burst.blast]
        entered = [blow.location for blow in own if blow.layer == "structure"]
        assert len(entered) == len(set(entered))
        rounding = [blow.passed - (blow.damage - blow.taken - blow.lost) for blow in own]
        assert all(0 <= made < 6 for made in rounding)
        assert burst.damage + sum(rounding) == sum(blow.taken + blow.lost for blow in own)
    before = bt.explode(**inputs | {"damage": 0}).result
    for name in before.locations:
        marked = [
            sum(blow.points for blow in blows if (blow.location, blow.layer) == (name, layer))
            for layer in ("structure", "armor", "rear")
        ]
        assert [
            was - now for was, now in zip(points(before, name), points(answer.result, name), strict=True)
        ] == marked
        assert min(points(answer.result, name)) >= 0


def working(unit, location, damage, rules, **more):
    answer = bt.explode(unit=unit, location=location, damage=damage, rules=rules, crits=False, **more)
    return [(step.source, step.text) for step in answer.steps]


@pytest.mark.parametrize("case", ["ISCASE", "ISCASEII"])
def test_either_case_names_its_switch_when_it_stops_a_spread(case):
    def naming_it(rules):
        return [source for source, text in working(mech(LT=[case]), "LT", 50, rules) if "--no-case" in text]

    assert naming_it("omni") == [Source.ASSUMED]
    assert naming_it("tw") == []


@pytest.mark.parametrize(("rules", "source"), [("omni", Source.ASSUMED), ("tw", Source.BOOK)])
def test_the_working_says_what_becomes_of_an_arm_whose_torso_is_destroyed(rules, source):
    assert [mark for mark, text in working(mech(), "LT", 12, rules) if "left arm" in text] == [source]


def test_a_share_for_the_center_leg_is_marked_as_assumed():
    shared = [step for step in working(mech(layout="tripod"), "CT", 22, "omni") if "shared" in step[1]]
    assert [(source, "6 ways" in text) for source, text in shared] == [(Source.ASSUMED, True)]


def test_more_armor_than_the_design_has_is_warned_of_and_used():
    answer = bt.explode(unit=mech(), location="CT", damage=21, crits=False, locations="CT.rear=5")
    assert points(answer.result, "CT") == (0, 7, 4)
    assert ["more armor than its design" in warning for warning in answer.warnings] == [True]


@pytest.mark.parametrize("given", ["CT.structure=17", "CT.armor=33", "LA.rear=1"])
def test_points_that_the_location_could_never_have_are_refused(given):
    with pytest.raises(InputError, match="is from 0 to"):
        blast(mech(), "CT", 1, "omni", locations=given)


def test_a_pilot_who_is_told_to_eject_from_a_torso_does_so_with_a_warning():
    unit = mech(HD=["Sensors"], CT=["Cockpit"])
    answer = bt.explode(unit=unit, location="CT", damage=99, rules="tw", crits=False, eject=True)
    assert (answer.result.ejected, answer.result.pilot_dead, answer.result.pilot_hits) == (True, False, 2)
    assert "torso-mounted" in answer.warnings[0]


def test_a_quads_leg_has_only_six_of_an_arms_slots():
    with pytest.raises(InputError, match="has 6 slots, not 9"):
        bt.explode(unit="Ash Hound A", location="RT", damage=1, slots_hit="RA9")
