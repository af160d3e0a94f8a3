import pytest

from overpen import bt
from tests.games.battletech.builders import AC10, GAUSS, mech


def sheet(**build):
    return bt.unit(unit=mech(**build)).result


@pytest.mark.parametrize(
    ("name", "shots", "damage"),
    [
        ("IS Ammo LRM-20", 6, 120),
        ("ISLRM20 Ammo Artemis-capable (OMNIPOD)", 6, 120),
        ("clan ammo lrm-15 (clan) thunder", 8, 120),
        ("Inferno SRM 6 Ammo", 15, 180),
        ("IS Ammo SRM-2 Narc-capable", 50, 200),
        ("ISMML7 SRM Ammo", 14, 196),
        ("Clan Ammo ATM-9 HE", 7, 189),
        ("CLATM6 ER Ammo", 10, 60),
        ("IS LB 20-X Cluster Ammo", 5, 100),
        ("ISAC10 Ammo Precision", 5, 50),
        ("ISCaselessAC10 Ammo", 20, 200),
        ("IS Machine Gun Ammo - Half", 100, 200),
        ("CLLightMG Ammo (100)", 100, 100),
        ("ISAMS Ammo", 12, 24),
        ("CLAMS Ammo", 24, 48),
        ("CLArrowIV FASCAM Ammo", 5, 100),
        ("ISiNarc Pods", 4, 12),
        ("IS Coolant Pod", 1, 10),
        ("ISLightGauss Ammo", 16, 0),
        ("HAG/30 Ammo", 4, 0),
        ("ISC3Sensors", 4, 0),
        ("IS Ammunition LRM-10", 12, 120),
        ("ISLB10XAC Ammo", 10, 100),
        ("ClanLB5-XClusterAmmo", 20, 100),
        ("Clan Ammo Machine Gun Heavy", 100, 300),
        ("IS Ammo LRM-10 Extended", 9, 90),
        ("@ Machine Gun (1/2)", 100, 200),
        ("@ Gauss Rifle", 8, 0),
        ("CLISLRM15 Ammo (Clan) Artemis-capable", 8, 120),
        ("ISISSRM4 Ammo", 25, 200),
        ("CLISAMS Ammo", 12, 24),
        ("ISCLAMS Ammo", 24, 48),
    ],
)
def test_ammunition_is_read_by_its_pattern(name, shots, damage):
    (bin_,) = sheet(LT=["", name]).bins
    assert (bin_.location, bin_.slot, bin_.shots, bin_.damage) == ("LT", 2, shots, damage)


@pytest.mark.parametrize("name", ["IS Ammo Tachyon-10", "IS Ammo LRM-25", "ISWidget {0} Ammo Narc-capable"])
def test_an_unknown_kind_is_listed_and_named_in_a_warning(name):
    answer = bt.unit(unit=mech(LT=[name]))
    assert [bin_.name for bin_ in answer.result.bins] == [name]
    assert name in answer.warnings[0]


@pytest.mark.parametrize(
    ("name", "shots", "damage"),
    [
        ("IS Ammo SRM-6 Tandem-Charge", 7, 126),
        ("IS Ammo MML-5 SRM Tandem-Charge", 10, 150),
        ("IS Ammo SRM-2 Dead-Fire", 50, 300),
        ("ISLRM10 Ammo Dead-Fire", 12, 240),
        ("Clan Ammo LRM-15 (Clan) Smoke", 8, 60),
        ("IS Ammo MML-7 LRM Smoke", 17, 59),
        ("IS Ammo SRM-4 Smoke", 25, 100),
        ("ISArrowIV Smoke Ammo", 5, 100),
        ("IS Ammo Mortar-4 Airburst", 6, 24),
        ("IS Ammo Mortar-4 Armor Piercing", 6, 48),
        ("IS Ammo AC/5 Armor-Piercing", 10, 50),
        ("IS Ammo SRM-4 Acid", 12, 96),
        ("IS Ammo LRM-5 Heat-Seeking", 12, 60),
        ("IS Ammo LRM-20 Thunder-Inferno", 3, 60),
    ],
)
def test_a_munition_changes_the_shots_or_their_damage(name, shots, damage):
    result = bt.explode(unit=mech(LT=[name]), crits=False).result
    assert (sheet(LT=[name]).bins[0].shots, result.damage) == (shots, damage)


def test_a_special_load_that_was_stored_as_a_standard_one_still_loads():
    assert bt.explode(unit=mech(LT=["IS Ammo SRM-4 Tandem-Charge"]), shots_left="LT1=25").result.damage == 300


def test_equipment_answers_to_a_doubled_tech_base():
    result = sheet(LT=[*["CLISGaussRifle"] * 7, "CLISCASEII"], RT=["ISCLGaussRifle"] * 12)
    assert [(at.location, at.slot) for at in result.explosives] == [("RT", 1), ("RT", 7), ("LT", 1)]
    assert result.protection["LT"] == "case2"


def test_a_design_cannot_have_more_slots_than_a_location():
    with pytest.raises(ValueError, match="left leg has at most 6 slots"):
        mech(LL=["Laser"] * 7)


def test_structure_and_myomer_cannot_be_hit():
    unit = mech(LT=["ISTSM", "CLIS Reinforced", "Endo Steel", "Laser"])
    assert bt.hit(unit=unit, damage=9, location="LT", rolls={"critical": [6, 6]}).result.slots_hit == ("LT4",)


@pytest.mark.parametrize(("tons", "rifles"), [(100, 1), (105, 2)])
def test_a_superheavys_equipment_takes_half_the_slots(tons, rifles):
    assert len(sheet(tons=tons, LT=["CLGaussRifle"] * 6).explosives) == rifles


def test_the_sheet_names_its_structure_and_what_is_left_to_the_players():
    unit = mech(structure="composite", not_played=("quirk: cowl",), LT=["PPC Capacitor", "Laser"])
    answer = bt.unit(unit=unit, heat=0)
    assert answer.report.headline == "Test: a biped of 50 tons, with composite structure."
    assert [what.partition(" (")[0] for what in answer.result.not_played] == ["quirk: cowl", "PPC Capacitor"]
    assert bt.unit(unit=mech()).report.headline == "Test: a biped of 50 tons."


def test_a_pulse_module_hits_its_laser_in_place_of_a_critical_check():
    unit = mech(LT=["Small Laser", "ISERSmallLaser", "ISRISCLaserPulseModule (omnipod)", "Small Laser"])
    result = bt.explode(unit=unit, crits=False).result
    assert (result.damage, result.slots_hit, result.checks_due) == (2, ("LT2", "LT3"), ())
    first = bt.explode(unit=mech(LT=["RISC Laser Pulse Module", "Small Laser", "Small Laser"])).result
    assert first.slots_hit == ("LT1", "LT2")


def test_weapons_with_the_names_of_ammunition_or_case_are_neither():
    result = sheet(LT=["LRM 20", "ISNarcBeacon", "ISCaselessAC10", "ISChaffPod"])
    assert (result.bins, result.explosives, result.protection["LT"]) == ((), (), "none")


def test_clan_case_is_wherever_something_explodes_unless_left_out():
    build = {
        "LT": [AC10],
        "RT": GAUSS,
        "LA": ["Clan Gauss Ammo"],
        "LL": ["CLBPod"],
        "RA": [AC10, "CLCASEII"],
        "RL": [AC10],
    }
    protection = sheet(clan=True, clan_case_left_out=("RL",), **build).protection
    assert {name: kind for name, kind in protection.items() if kind != "none"} == {
        "LT": "case",
        "RT": "case",
        "LL": "case",
        "RA": "case2",
    }
    assert sheet(**build).protection["LT"] == "none"


def test_explosive_equipment_is_listed_once_by_its_first_slot():
    explosives = sheet(LT=["Laser", *["CLImprovedMediumHeavyLaser"] * 4]).explosives
    assert [(item.slot, item.damage) for item in explosives] == [(2, 5), (4, 5)]
