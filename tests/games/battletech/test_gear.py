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
