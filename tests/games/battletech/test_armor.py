"""Special armor, armored joints, ejection, and what is warned of because it is not played."""

from fractions import Fraction

import pytest

from overpen import bt
from tests.games.battletech.builders import AC10, MISS, ONE_HIT, TWELVE, mech, points, two_dice
from tests.games.battletech.test_cascade_odds import assert_forgetting_changes_nothing, chances


def hit(armor_type, damage, kind=None, location="LT", armor=8, slots=("Laser",) * 3, **more):
    unit = mech(armor_type=armor_type, armor=armor, LT=slots)
    given = {"crits": "rolls" in more} | more
    return bt.hit(unit=unit, damage=damage, kind=kind, location=location, **given).result


@pytest.mark.parametrize(
    ("armor_type", "kind", "damage", "left"),
    [
        ("Ferro-Lamellor", None, 6, (12, 4)),
        ("Ferro-Lamellor", "missile", 1, (12, 8)),
        ("Ferro-Lamellor", "ballistic", 15, (8, 0)),
        ("IS Reflective", "energy", 5, (12, 6)),
        ("Reflective", "energy", 1, (12, 7)),
        ("Reflective", "ballistic", 5, (12, 3)),
        ("Reflective", "physical", 3, (12, 2)),
        ("Reflective", "physical", 7, (9, 0)),
        ("Reflective", "piercing", 5, (12, 3)),
        ("Reactive", "missile", 5, (12, 6)),
        ("Reactive", "ballistic", 5, (12, 3)),
        ("Ballistic-Reinforced", "ballistic", 20, (10, 0)),
        ("Ballistic-Reinforced", "energy", 5, (12, 3)),
        ("Impact-Resistant", "physical", 7, (12, 4)),
        ("Impact-Resistant", "physical", 1, (12, 7)),
        ("Impact-Resistant", "fall", 5, (12, 3)),
        ("Hardened", None, 10, (12, 3)),
        ("Hardened", None, 19, (9, 0)),
        ("Hardened", "piercing", 6, (12, 2)),
    ],
)
def test_damage(armor_type, kind, damage, left):
    assert points(hit(armor_type, damage, kind), "LT")[:2] == left


def test_it_works_only_while_there_is_some():
    assert points(hit("Reflective", 6, "energy", locations="LT.armor=0"), "LT") == (6, 0, 4)


def test_a_weapon_brings_its_kind_and_a_bare_damage_is_warned_of():
    unit = mech(armor_type="Reflective")
    assert points(bt.hit(unit=unit, weapon="ppc", location="LT").result, "LT") == (12, 3, 4)
    assert "give the kind" in bt.hit(unit=unit, damage=1).warnings[-1]


def test_core_halves_a_fall_on_impact_resistant_armor():
    assert points(hit("Impact-Resistant", 5, "fall", rules="core"), "LT") == (12, 6, 4)


def test_hardened_armor_keeps_half_a_point():
    first = hit("Hardened", 5, side="rear")
    assert (points(first, "LT"), first.half_points) == ((12, 8, 2), ("LT.rear",))
    second = hit("Hardened", 4, side="rear", locations=first.locations, half_points=first.half_points)
    assert (points(second, "LT"), second.half_points) == ((11, 8, 0), ())


@pytest.mark.parametrize("armor_type", ["Hardened", "Anti-Penetrative Ablation"])
def test_checks_are_easier_to_pass_only_while_the_armor_holds(armor_type):
    through = {"location": MISS, "critical": [4, 5]}
    assert hit(armor_type, 2, location=None, side="left", rolls=through).slots_hit == ()
    assert len(hit(armor_type, 17, rolls={"critical": [4, 5]}).slots_hit) == 1
    assert len(hit(armor_type, 9, side="rear", rolls={"critical": [4, 5]}).slots_hit) == 1


def test_core_anti_penetrative_armor_stops_the_check():
    given = {"location": None, "side": "left", "rolls": {"location": MISS}, "crits": False}
    assert hit("Anti-Penetrative Ablation", 2, **given).checks_due == ("LT",)
    assert hit("Anti-Penetrative Ablation", 2, rules="core", **given).checks_due == ()


@pytest.mark.parametrize(("damage", "checks"), [(5, 0), (6, 1), (9, 2)])
def test_commercial_armor(damage, checks):
    assert hit("Commercial", damage).checks_due == ("LT",) * checks


@pytest.mark.parametrize(("rules", "hits"), [("tw", 1), ("core", 0)])
def test_a_primitive_mech(rules, hits):
    assert len(hit("Primitive", 9, rules=rules, rolls={"critical": [3, 3]}).slots_hit) == hits


def test_reactive_armor_blows_on_a_two_or_the_slot_is_rolled_again():
    given = {"location": None, "side": "left", "slots": ["Laser", "IS Reactive"]}
    rolls = {"location": MISS, "critical": ONE_HIT}
    blown = hit("Reactive", 1, rolls=rolls | {"slot": [2], "reactive": MISS}, **given)
    assert (points(blown, "LT"), blown.slots_hit) == ((12, 0, 0), ())
    held = hit("Reactive", 1, rolls=rolls | {"slot": [[2], [1]], "reactive": [1, 2]}, **given)
    assert (points(held, "LT"), held.slots_hit) == ((12, 7, 4), ("LT1",))


@pytest.mark.parametrize(("location", "joint"), [("LA", "Shoulder (ARMORED)"), ("RL", "Hip (armored)")])
def test_an_armored_joint_cancels_one_blow_off(location, joint):
    given = {
        "unit": mech(**{location: [joint]}),
        "damage": 9,
        "location": location,
        "rolls": {"critical": TWELVE},
    }
    first = bt.hit(**given).result
    assert (first.blown_off, first.plates_hit, first.slots_hit) == ((), (f"{location}1",), ())
    assert bt.hit(**given, plates_hit=first.plates_hit).result.blown_off == (location,)


def test_a_blue_shield_halves_a_ppc():
    unit = mech(LT=["Blue Shield Particle Field Damper"], armor=16)
    damage = [
        bt.hit(unit=unit, weapon=weapon, location="CT", **more).result.damage
        for weapon, more in [("heavy ppc", {}), ("large laser", {}), ("ppc", {"shots_left": "LT1=0"})]
    ]
    assert damage == [7, 8, 10]


@pytest.mark.parametrize("armor_type", ["Hardened", "Reactive", "Commercial", "Reflective"])
def test_exact_odds_forget_nothing_that_special_armor_needs(armor_type):
    unit = mech(
        armor_type=armor_type, armor=4, LA=["Shoulder (armored)", "Hand (armored)", "ISAMS Ammo", "Reactive"]
    )
    given = {"unit": unit, "location": "LA", "rules": "tw", "shots_left": "LA3=1"}
    assert_forgetting_changes_nothing("bt.hit", given | {"damage": 9, "kind": "physical", "group": 9})
    assert_forgetting_changes_nothing("bt.explode", given | {"damage": 2})


def ejecting(total, **more):
    given = {"unit": mech(LT=[AC10]), "eject": True, "target_piloting": 5, "crits": False, "shots": 1} | more
    return bt.explode(rolls={"landing": two_dice(total)}, **given).result


@pytest.mark.parametrize(
    ("total", "more", "hits"),
    [
        (3, {}, 2),
        (2, {}, 3),
        (4, {"target_prone": True}, 4),
        (3, {"conscious": False}, 4),
        (2, {"locations": "HD.structure=1"}, 4),
    ],
)
def test_the_landing_follows_the_explosions_two_hits(total, more, hits):
    result = ejecting(total, **more)
    assert (result.ejected, result.pilot_hits) == (True, hits)


def test_a_landing_can_kill():
    assert ejecting(2, target_prone=True, pilot_hits=1).pilot_dead
    odds = bt.explode.odds("pilot_hits", unit=mech(LT=[AC10]), eject=True, target_piloting=5, crits=False)
    assert chances(odds) == {2: Fraction(35, 36), 3: Fraction(1, 36)}


def test_a_mech_with_no_ejection_system():
    answer = bt.explode(unit=mech(LT=[AC10], no_eject=True), shots=1, eject=True, crits=False)
    assert not answer.result.ejected
    assert "no ejection system" in answer.warnings[0]


@pytest.mark.parametrize(
    ("build", "named"),
    [
        ({"LT": ["ISModularArmor"]}, "ISModularArmor"),
        ({"LA": ["ISSmallShield"]}, "ISSmallShield"),
        ({"armor_type": "Heat-Dissipating"}, "Heat-Dissipating armor"),
        ({"armor_type": "Cardboard"}, "Cardboard armor"),
    ],
)
def test_what_is_not_played_is_warned_of(build, named):
    assert f"The {named} of Test is not played" in bt.hit(unit=mech(armor=6, **build), damage=1).warnings[0]
