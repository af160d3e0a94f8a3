"""A 'Mech's weapons, movement and heat sinks, and the table that they are read by."""

import pytest
from msgspec.structs import replace

from overpen import InputError, bt
from overpen.games.battletech.mech import performance
from overpen.games.battletech.mech.parts import mech_for
from overpen.games.battletech.mech.state import Condition
from overpen.games.battletech.rules import RULEBOOK
from overpen.games.battletech.target import starting_state
from tests.games.battletech.builders import ENGINE, mech
from tests.games.battletech.test_figures import ours


def weapons(unit, **more):
    return [(at.name, at.location, at.slot, at.rear) for at in bt.unit(unit=unit, **more).result.weapons]


def guns_in(slots, rules=None):
    return [mount.weapon for mount in mech_for(mech(LT=slots), RULEBOOK.find(rules, None)).mounts.values()]


def test_slots_are_cut_into_weapons():
    unit = mech(LT=["ISLargeLaser"] * 4 + ["Medium Laser (R)", "Medium Laser", "ISArtemisIV"])
    assert weapons(unit) == [
        ("Large Laser", "LT", 1, False),
        ("Large Laser", "LT", 3, False),
        ("Medium Laser", "LT", 5, True),
        ("Medium Laser", "LT", 6, False),
    ]


def test_a_split_weapon_is_listed_once_nearer_the_center():
    unit = mech(RA=["Shoulder", *["ISAC20 (Split)"] * 8], RT=["Heat Sink", "ISAC20", "ISAC20"])
    assert weapons(unit) == [("AC/20", "RT", 2, False)]
    across = mech(LT=["ISThumper"] * 7, RT=["ISThumper"] * 7, CT=[ENGINE, "ISThumper"])
    assert weapons(across) == [("Thumper", "CT", 2, False)]


def test_a_superheavys_weapons_take_half_the_slots():
    assert [slot for _, _, slot, _ in weapons(mech(150, LT=["ISGaussRifle"] * 8))] == [1, 5]


@pytest.mark.parametrize(
    ("slot", "name"),
    [
        ("CLLRM20 (omnipod)", "Clan LRM 20"),
        ("ISLRM20", "LRM 20"),
        ("CLISLRM20", "LRM 20"),
        ("CLAntiMissileSystem", "Anti-Missile System"),
        ("CLERMicroLaser", "Clan ER Micro Laser"),
        ("CLStreakSRM4 (IOS)", "Clan Streak SRM 4 (OS)"),
        ("Light TAG [Clan]", "Light TAG"),
    ],
)
def test_spellings(slot, name):
    assert weapons(mech(LT=[slot]))[0][0] == name


def test_an_unknown_weapon_is_named_and_not_guessed():
    answer = bt.unit(unit=mech(LT=["ISLRM25", "ISLRM25", "Searchlight"]))
    assert answer.result.weapons == ()
    assert answer.warnings == ("'ISLRM25' in LT1 is not known. If it is a weapon, add it to a rule set.",)


@pytest.mark.parametrize(
    ("weapon", "more", "damage"),
    [
        ("gauss", {}, 15),
        ("CLERLargeLaser", {}, 10),
        ("Snub-Nose PPC", {}, 10),
        ("Snub-Nose PPC", {"range": "long"}, 5),
        ("ATM 6 HE", {"rolls": {"cluster": [3, 4]}}, 15),
        ("hag-20", {"range": "long", "rolls": {"cluster": [3, 3]}}, 9),
        ("tag", {}, 0),
    ],
)
def test_a_hit_knows_them(weapon, more, damage):
    assert bt.hit(unit=mech(), weapon=weapon, crits=False, **more).result.damage == damage


def test_a_rule_file_adds_a_family_and_changes_one_weapon():
    rules = ours("""
        weapons."Beam #" = { like = "ppc", damage = "#", sizes = [4, 9], by_size.slots = [1, 2] }
        weapons.ac-10.damage = 12
        weapons."Old Gun".damage = 7
    """)
    assert weapons(mech(LT=["ISBeam9"] * 4), rules=rules) == [("Beam 9", "LT", n, False) for n in (1, 3)]
    damage = {"Beam 9": 9, "ac-10": 12, "ac-5": 5, "ultra-ac-10": 10, "old gun": 7}
    assert {name: bt.hit(unit=mech(), weapon=name, rules=rules).result.damage for name in damage} == damage


@pytest.mark.parametrize(
    ("spelling", "slot", "size"),
    [
        ("Autocannon/20", "Autocannon/20", 10),
        ("CLERPPC", "CLERPPC", 2),
        ("Particle Cannon", "PPC", 3),
        ("gauss", "ISGaussRifle", 7),
        ("ISMediumLaser", "Medium Laser", 1),
        ("LB 10-X AC", "ISLBXAC10", 6),
    ],
)
def test_any_spelling_of_a_weapon_changes_that_weapon_and_keeps_its_other_figures(spelling, slot, size):
    rules = ours(f'weapons."{spelling}".damage = 23')
    (usual,) = guns_in([slot] * size)
    (changed,) = guns_in([slot] * size, rules)
    assert replace(changed, loads=()) == replace(usual, damage=23, loads=())


def test_a_clan_model_that_has_no_row_is_changed_apart_from_the_inner_spheres():
    rules = ours("weapons.CLMG.damage = 3")
    guns = guns_in(["ISMachine Gun", "CLMG", "Clan Machine Gun"], rules)
    assert [(gun.damage, gun.ranges) for gun in guns] == [(n, (1, 2, 3)) for n in (2, 3, 3)]


def test_a_row_can_be_like_one_weapon_of_a_family_with_its_changes():
    rules = ours("""
        weapons.ac-10.damage = 12
        weapons.Thumper2 = { like = "ac-10", heat = 1 }
    """)
    (gun,) = guns_in(["Thumper2"] * 7, rules)
    assert (gun.damage, gun.heat, gun.ranges) == (12, 1, (5, 10, 15))


def test_a_misspelt_weapon_is_pointed_out_and_a_new_one_is_not():
    rules = ours('weapons = { medium-lazer.damage = 7, "Rail Gun".damage = 30 }')
    for answer in (
        bt.unit(unit="Mars", rules=rules),
        bt.hit(unit="Mars", weapon="medium-laser", rules=rules),
        bt.fire(attacker="Tinderbox TBX-2", unit="Mars", distance=3, rules=rules),
    ):
        (warning,) = (each for each in answer.warnings if "rule set" in each)
        assert "'medium-lazer'" in warning
        assert "Medium Laser" in warning


@pytest.mark.parametrize(
    ("row", "bin_", "gun"),
    [
        ("AC/20", "IS Ammo AC/20", ["Autocannon/20"] * 10),
        ("IS Ammo AC/20", "IS Ammo AC/20", ["Autocannon/20"] * 10),
        ("ISAC20 Ammo", "IS Ammo AC/20", ["Autocannon/20"] * 10),
        ("IS Ammo MG - Full", "IS Ammo MG - Full", ["Machine Gun"]),
        ("Clan Ammo SRM-6 Inferno", "Clan Ammo SRM-6 Inferno", ["CLSRM6"]),
    ],
)
def test_a_bin_that_has_a_row_of_its_own_still_feeds_its_gun(row, bin_, gun):
    rules, unit = ours(f'ammunition."{row}" = {{ shots = 7, damage = 9 }}'), mech(LT=[*gun, bin_])
    (store,) = bt.unit(unit=unit, rules=rules).result.bins
    assert (store.shots, store.damage) == (7, 63)
    built = mech_for(unit, RULEBOOK.find(rules, None))
    assert [list(built.loads(mount)) for mount in built.mounts.values()] == [[f"LT{store.slot}"]]


def test_a_row_for_one_size_takes_the_munitions_of_its_family():
    rules = ours('ammunition."LRM 20" = { shots = 10, damage = 20 }')
    answer = bt.unit(unit=mech(LT=["IS Ammo LRM-20 Dead-Fire", "IS Ammo LRM-15"]), rules=rules)
    assert [(bin_.shots, bin_.damage) for bin_ in answer.result.bins] == [(10, 10 * 40), (8, 8 * 15)]
    assert not [each for each in answer.warnings if "whole shot" in each]


def test_a_missiles_damage_given_for_a_whole_shot_is_pointed_out():
    rules = ours('ammunition."LRM 20" = { shots = 10, damage = 1 }')
    for answer in (
        bt.unit(unit="Strongroom SRG-8", rules=rules),
        bt.explode(unit="Strongroom SRG-8", location="LT", damage=5, rules=rules),
    ):
        assert [each for each in answer.warnings if "'LRM 20' explode for 1, and not 20" in each]


@pytest.mark.parametrize(("slots", "guns"), [(8, 2), (3, 4), (11, None)])
def test_a_new_size_that_changes_how_many_guns_a_design_has_is_pointed_out(slots, guns):
    rules = ours(f"weapons.ac-20.slots = {slots}")
    warnings = bt.unit(unit=mech(LT=["Autocannon/20"] * 10), rules=rules).warnings
    said = [each.partition("counts as having ")[2] for each in warnings if "changes the slots" in each]
    assert said == ([f"{guns} of them, and not 1."] if guns else [])


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        ("{ heat = 1 }", "weapons.x#.damage: This key is needed"),
        ("{ damage = -1 }", "weapons.x#.damage: Expected a whole number from 0 to 1,000"),
        ("{ damage = 1, colour = 1 }", "weapons.x#.colour: There is no such key"),
        ("{ damage = 1, ranges = [3, 2, 1] }", "from the nearest out"),
        ('{ like = "pcc" }', "Did you mean ppc"),
        ('{ like = "x#" }', "in a circle"),
        ("{ sizes = [1, 2], by_size.damage = [1] }", "a list of 2 figures"),
        ("{ damage = 1, sizes = 3 }", "a list of up to 40 sizes"),
        ("{ damage = 1, loads = 3 }", "should be a table"),
    ],
)
def test_a_row_that_cannot_be_is_refused(row, advice):
    with pytest.raises(InputError, match=advice):
        bt.unit(unit=mech(), rules=ours(f'weapons."x#" = {row}'))


JETS = {"LL": ["Jump Jet"] * 2, "RL": ["Jump Jet"] * 2}
WING = {"LT": ["CLPartialWing"] * 3, "RT": ["CLPartialWing"] * 3}


def built(**more):
    return mech(**{"walk": 5, "jump": 4, "sinks": "single", "sink_count": 10} | JETS | more)


@pytest.mark.parametrize(
    ("more", "figures"),
    [
        ({}, (5, 4, 10)),
        ({"sinks": "double"}, (5, 4, 20)),
        ({"sinks": "compact"}, (5, 4, 10)),
        ({"LT": ["ISDoubleHeatSinkPrototype"] * 6}, (5, 4, 12)),
        (WING, (5, 6, 13)),
        (WING | {"tons": 60}, (5, 5, 13)),
        ({"LT": ["ISModularArmor"], "RT": ["ISModularArmor"]}, (4, 3, 10)),
        ({"LA": ["ISMediumShield"] * 5}, (4, 3, 10)),
        ({"LL": ["ISUMU"] * 2, "RL": ["ISUMU"] * 2}, (5, 0, 10)),
        ({"walk": None, "jump": None, "sink_count": None}, (None, None, None)),
    ],
)
def test_movement_and_sinks(more, figures):
    sheet = bt.unit(unit=built(**more)).result
    assert (sheet.walk, sheet.jump, sheet.sinks) == figures


def test_each_sink_or_jet_is_lost_once():
    unit = built(LT=["ISDoubleHeatSink"] * 6, RT=["CLDoubleHeatSink"] * 4, LA=["Improved Jump Jet"] * 4)
    ready = mech_for(unit, RULEBOOK.built_in())
    hit = bt.unit(unit=unit, slots_hit="LT1,LT3,RT2,RT3,LA1,LA2").result.slots_hit
    state = starting_state(ready, Condition(slots_hit=hit, blown_off=("LL",)))
    assert (performance.sinks_lost(ready, state), performance.jump_lost(ready, state)) == (6, 3)


def test_a_file_gives_them():
    sheet = bt.unit(unit="Mars").result
    assert (sheet.walk, sheet.jump, sheet.sinks, len(sheet.weapons)) == (4, 0, 24, 6)
