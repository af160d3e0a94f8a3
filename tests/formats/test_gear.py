import json

import pytest

from overpen.formats.shadowrun.weapons import fittings_in
from overpen.games.shadowrun.gear import Calibre, Covered, HitLocation, Weapon


@pytest.fixture
def row(read):
    """The thing in a one-row table and the notes on it, or the reason that it was skipped."""

    def row(**cells):
        parsed = read("\t".join(cells) + "\n" + "\t".join(cells.values()))
        return (
            (parsed.found[0].thing, " ".join(parsed.found[0].notes))
            if parsed.found
            else parsed.skipped[0].reason
        )

    return row


@pytest.mark.parametrize(
    ("typed", "damage", "shot", "noted"),
    [
        ("10S/10D(f)", "10S", "10D(f)", False),
        ("9S (f)", "9S(f)", None, False),
        ("10s stun", "10S Stun", None, False),
        ("7M (-2)", "7M-2", None, False),
        ("8M+5", "8M5", None, False),
        ("14 Serious", "14S", None, False),
        ("14-S", "14S", None, False),
        ("9M (Physical)", "9M", None, False),
        ("9S flechette", "9S(f)", None, False),
        ("8S*", "8S", None, True),
        ("9M/7M", "9M", None, True),
        ("9M[9S]", "9M", None, True),
        ("10M + Special", "10M", None, True),
    ],
)
def test_damage_codes(row, typed, damage, shot, noted):
    gun, notes = row(name="Gun", damage=typed)
    assert (gun.damage, gun.shot_damage, bool(notes)) == (damage, shot, noted)


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"damage": "(Grenade)"}, "no code of its own"),
        ({"damage": "3M to 15M"}, "one code such as 9M"),
        ({"damage": "(STR+2)M"}, "depends on Strength"),
        ({"mode": "8S stun", "damage": "1"}, "the damage code is under modes"),
        ({"mode": "50", "damage": "25000"}, "shifted"),
        ({"damage": "9M-1", "penetration": "2"}, "disagree"),
        ({"damage": "9M", "penetration": "1.5"}, "a whole number"),
        ({"calibre": "unheard of"}, "Import that first"),
    ],
)
def test_a_weapon_that_cannot_be_read_is_skipped_with_the_reason(row, cells, reason):
    assert reason in row(name="Gun", **cells)


@pytest.mark.parametrize(
    ("typed", "rounds"),
    [
        ("15(c)", 15),
        ("30(50)(c)", 30),
        ("belt/50(c)", 50),
        ("Belt", None),
        ("2x 7(m)", 14),
        ("100 drum", 100),
        ("100 belt", 100),
        ("8 rds", 8),
        ("30+1", 30),
        ("9mm", None),
    ],
)
def test_magazines(row, typed, rounds):
    assert row(name="Gun", damage="9M", ammunition=typed)[0].magazine == rounds


@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        ({"silenced": "perhaps"}, "yes or no"),
        ({"ranges": "5/20/10/60"}, "four rising"),
        ({"range": "50 m"}, "four rising"),
        ({"sight": "iron"}, "laser"),
        ({"rof": "700-900"}, "a whole number"),
        ({"rc": "(2)"}, "in brackets is left out"),
        ({"class": "pistol"}, "heavy-pistol"),
    ],
)
def test_an_odd_figure_that_a_weapon_can_do_without_is_left_out_with_a_note(row, cells, advice):
    gun, notes = row(name="Gun", damage="9M", **cells)
    assert gun == Weapon(name="Gun", damage="9M")
    assert advice in notes


@pytest.mark.parametrize(
    ("cells", "damage"),
    [
        ({"Power": "9", "Damage Level": "M"}, "9M"),
        ({"Power": "14", "Level": "Deadly", "Armor Piercing": "-3"}, "14D-3"),
        ({"Damage": "S", "Power": "10"}, "10S"),
        ({"Damage": "6", "Level": "light"}, "6L"),
        ({"Power": "9M"}, "9M"),
        ({"Damage": "9M", "Power": "9", "Level": "M"}, "9M"),
        ({"Base Dmg Code": "9M", "Pen Mod": "2"}, "9M2"),
        ({"Damage (flechette)": "10D", "Damage": "10S"}, "10S"),
    ],
)
def test_damage_under_other_headings(row, cells, damage):
    assert row(name="Gun", **cells)[0].damage == damage


@pytest.mark.parametrize(
    "cells",
    [
        {"Range": "80/250/800/1,500"},
        {"Range": "80,250,800,1500"},
        {"Short": "0-80", "Medium": "81-250", "Long Range": "251-800 m", "Extreme": "801-1.500"},
    ],
)
def test_ranges(row, cells):
    assert row(name="Gun", damage="9M", **cells)[0].ranges == (80, 250, 800, 1500)


@pytest.mark.parametrize(
    ("typed", "rpm"),
    [
        ("60", 1200),
        ("850", 850),
        ("3,000", 3000),
        ("200 rpm", 200),
        ("200 rounds/min", 200),
        ("40 per turn", 800),
        ("10/sec", 600),
        ("SA/FA", None),
    ],
)
def test_rate_of_fire_is_by_the_turn_unless_it_cannot_be(row, typed, rpm):
    assert row(name="Gun", damage="9M", rof=typed)[0].rpm == rpm


@pytest.mark.parametrize(
    ("name", "mode", "magazine", "expected"),
    [
        ("Colt (HPist)", "SA", "8", ("Colt", "heavy-pistol", None)),
        ("Colt (lhop) 3", "SA", "8", ("Colt", "hold-out-pistol", (3, 8, 15, 25))),
        ("Big .44 (SMG)", "SS", "6(cyl)", ("Big .44", "heavy-pistol", (10, 40, 80, 150))),
        ("Deer gun (MMG)", "SS", "4(m)", ("Deer gun", "sporting-rifle", (80, 250, 750, 1200))),
        ("Battle rifle (LMG)", "SA/FA", "20(c)", ("Battle rifle", "assault-rifle", (75, 200, 400, 800))),
        ("Saw (LMG)", "FA", "Belt", ("Saw", "lmg", None)),
        ("Colt (Gold)", "SA", "8", ("Colt (Gold)", None, None)),
    ],
)
def test_a_tag_gives_the_class_or_only_its_ranges(row, name, mode, magazine, expected):
    gun, _ = row(name=name, damage="9M", mode=mode, ammunition=magazine)
    assert (gun.name, gun.weapon_class, gun.ranges) == expected


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("Gas Vent (2)", 2),
        ("Gas Vent II(2RC), Fold Stock(1RC)", 3),
        ("gas vent 3, Shock Pads", 4),
        ("Shock Pads(1RC)", 1),
        ("Gas Vent III(3RC) Tripod(6RC)", 3),
        ("RC(6)[Gas Vent III, Foregrip and Stock]", 6),
        ("Forgrip -1 RC", 1),
        ("barrel porting (+1 recoil comp)", 1),
        ("+3 recoil", 0),
        ("can use .38 special ammo at 5M and (LPist) and (+1 recoil comp)", 0),
    ],
)
def test_recoil_compensation_in_free_text(text, points):
    assert fittings_in(text).recoil_comp == points


def test_a_fitting_that_a_gun_lacks_is_not_read():
    assert fittings_in("Can't take int. smartlink, Laser Sight").device == "laser"
    assert fittings_in("Smartlink-2, Laser Sight").device == "smartlink"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"ballistic": "-", "impact": "+1"}, (0, 1, True)),
        ({"ballistic": "1,5", "impact": ".5"}, (1, 0, False)),
        ({"rating": "5/3 (Ballistic/Impact)"}, (5, 3, False)),
        ({"rating": "Ballistic 5, Impact 3"}, (5, 3, False)),
        ({"B/I": "+1/+2"}, (1, 2, True)),
        ({"Armor (B/I)": "4/2"}, (4, 2, False)),
    ],
)
def test_armor_ratings(row, cells, expected):
    armor, _ = row(name="Piece", **cells)
    assert (armor.ballistic, armor.impact, armor.adds, armor.grade) == (*expected, None)


def test_a_rounded_rating_is_noted_and_an_unknown_one_skipped(row):
    assert "1.5 is rounded down to 1" in row(name="Vest", ballistic="1.5")[1]
    assert "'varies'" in row(name="Set", ballistic="varies")
    assert "no impact rating" in row(armor="Vest", rating="5")[1]


def test_only_a_date_is_blamed_on_the_spreadsheet(row):
    assert "made a date" in row(name="Vest", rating="May-03")
    assert "made a date" not in row(name="Vest", ballistic="6 pts")


def test_calibres(read):
    parsed = read("Caliber,Damage,Pen,VC\n9mm,6M+1,,\n9mm VC,5M,2,\n.45,,3,x\nblank,,,\n")
    assert parsed.things("calibre") == [
        Calibre(name="9mm", damage="6M", penetration=1),
        Calibre(name="9mm VC", damage="5M", penetration=2, velocity_controlled=True),
        Calibre(name=".45", penetration=3, velocity_controlled=True),
    ]
    assert [row.name for row in parsed.skipped] == ["blank"]


def test_columns_that_suit_weapons_and_calibres_alike_are_settled_by_name_or_kind(read):
    table = "Name,Damage,Penetration\n9mm,6M,1\n"
    assert read(table).found[0].kind == "weapon"
    assert read(table, "calibres.csv").found[0].kind == "calibre"
    assert read(table, kind="calibres").found[0].kind == "calibre"


@pytest.mark.parametrize(
    ("name", "kind", "mp"),
    [
        ("Bone Lace, Plastic", "bone-lacing", None),
        ("Obv. CyberArm", "obvious-limb", None),
        ("Pair Syn Cyb Legs", "synthetic-limb", None),
        ("Obv. CyberSkull", "other", None),
        ("Kid Stealth Leg", "other", None),
        ("Memory (30 Mps)", "memory", 30),
    ],
)
def test_cyberware_is_of_the_kind_that_its_name_says(row, name, kind, mp):
    implant, _ = row(name=name, esscost="0,25", cost="1,000")
    assert (implant.kind, implant.mp, implant.essence, implant.nuyen) == (kind, mp, 0.25, 1000)


def test_hit_locations_make_one_table_named_after_the_file(read):
    (table,) = read("2d6,Location,Levels\n2 to 4,Head,+1 level\n5-11,Body,\n12,Foot,-1\n", "ours.csv").things(
        "hit-locations"
    )
    assert (table.name, table.dice, table.sides) == ("ours", 2, 6)
    assert table.rows == (
        HitLocation("Head", 2, 4, 0, 1),
        HitLocation("Body", 5, 11),
        HitLocation("Foot", 12, 12, 0, -1),
    )


@pytest.mark.parametrize(
    ("last", "reason"), [("11-Dec,Foot", "not kept until row 3"), ("12,Foot", "no row for 11")]
)
def test_a_table_with_a_bad_or_missing_row_is_not_kept(read, last, reason):
    parsed = read(f"Roll,Location\n2-10,Body\n{last}\n")
    assert (parsed.found, len(parsed.skipped)) == ([], 2)
    assert reason in parsed.skipped[0].reason


def test_coverage(read):
    parsed = read('Armor,Covers,Coverage %,Ballistic\nany,"torso, arm",50%,\nHelm,head,,4\nVest,leg,,\n')
    assert parsed.things("coverage")[0].rows == (
        Covered(location="torso", percent=50),
        Covered(location="arm", percent=50),
        Covered(armor="Helm", location="head", ballistic=4),
        Covered(armor="Vest", location="leg"),
    )


def test_a_repeat_is_skipped_and_namesakes_are_told_apart(read):
    parsed = read("Name,Damage,Magazine\nColt,9M,6\nCOLT,9M,6\nColt,8M,6\nUzi,6M,24\nUzi,6M,32\n")
    assert [gun.name for gun in parsed.things("weapon")] == ["Colt (9M)", "Colt (8M)", "Uzi (1)", "Uzi (2)"]
    assert [(row.place.row, row.reason) for row in parsed.skipped] == [(3, "It repeats row 2.")]


def test_a_rating_is_armor_only_where_the_file_says_so(read):
    table = "Name,Type,Rating\nMedkit,Biotech,3\nVest,Armor,2\nCoat,,4/2\n"
    assert [armor.name for armor in read(table).things("armor")] == ["Vest", "Coat"]
    assert len(read(table, "armour.csv").found) == len(read(table, kind="armor").found) == 3
    assert read("Name,Rating,Grade,Essence\nWires,2,alpha,3\n").found[0].kind == "cyberware"


def test_other_arms_with_a_damage_code_are_no_firearms(read):
    parsed = read(
        "Name,Type,Damage,Reach,Blast\nProd,,6S Stun,1,\nEgg,,10S,,-1/m\nZap,Spell,6M,,\n"
        "Lobber,Grenade launcher,10S,,-1/m\nColt,,9M,,\nMelee weapons\nGlove,,7S,,\n"
    )
    assert [gun.name for gun in parsed.things("weapon")] == ["Lobber", "Colt"]


def test_a_catalogue_of_all_sorts_of_gear_gives_only_its_guns_and_armor(read):
    categories = {
        "Melee weapons": [{"Name": "Prod", "Damage": "6S Stun"}],
        "Ammunition": [{"Name": "Flares", "Damage": "6M"}],
        "Firearms": [{"Name": "Colt", "Mode": "SA", "Damage": "9M", "Rating": "2"}],
        "Clothing and Armor": [{"Name": "Vest", "Ballistic": "2"}, {"Name": "Lining", "Rating": "4"}],
        "Tools": [{"Name": "Picks", "Rating": "3/6"}],
    }
    parsed = read(json.dumps({name: {"Name": name, "entries": rows} for name, rows in categories.items()}))
    assert [found.thing.name for found in parsed.found] == ["Colt", "Vest"]
    assert {row.name for row in parsed.skipped} == {"Prod", "Flares", "Lining", "Picks"}


def test_nested_lists_and_repeated_keys_lose_nothing(read):
    guns = '"guns": [{"Name": "A", "Damage": "9M"}], "guns": [{"Name": "B", "Damage": "1L", "Damage": "8M"}]'
    parsed = read(f'{{"ours": {{{guns}}}}}')
    assert [gun.damage for gun in parsed.things("weapon")] == ["9M", "8M"]
    assert "Damage (repeat" in parsed.notes[0]


@pytest.mark.parametrize(
    ("cells", "noted"),
    [
        ({"damage": "9M", "power": "10"}, "power '10' is left out"),
        ({"damage": "9M", "rpm": "600", "rof": "40"}, "rate of fire '40' is left out"),
        ({"damage": "9M", "accessories": "Laser sight, +1 TN"}, "no figure: +1 TN"),
        ({"ballistic": "4/2", "impact": "3"}, "impact '3' is left out"),
    ],
)
def test_a_cell_that_does_not_count_is_noted(row, cells, noted):
    assert noted in row(name="Thing", **cells)[1]
