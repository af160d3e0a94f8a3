"""Lists for MegaMek, and salvage. The expected XML is that of MegaMek's own lists."""

import json
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
from msgspec.structs import replace

import overpen
from overpen.cli.main import run
from overpen.core.errors import InputError
from overpen.fight import edits
from overpen.library import catalogue
from overpen.table import Table
from overpen.table.forces import salvage, unit_list
from overpen.table.importing import import_file

ONE = """<unit><entity chassis="tinderbox" model="TBX-2" externalId="u-1" neverDeployed="true">
<pilot name="Unnamed" nick="B&amp;B" gunnery="3" piloting="4" externalId="p-1" edge="edge 2" hits="1"/>
</entity></unit>"""


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Table.create("t")


def exported(table, team=None):
    return fromstring(unit_list(table.fight(), team)[0])


def marks(entity, index):
    return [(child.tag, child.attrib) for child in entity.find(f"location[@index='{index}']")]


def test_a_list_has_what_is_left_of_each_location(table):
    points = "CT.armor=7,CT.rear=0,CT.structure=9,LT.structure=0"
    sheet = {"locations": points, "slots_hit": "CT4,RT4", "blown_off": "RL", "pilot_hits": 2}
    table.add(
        "mech", "Ember", {"unit": "Tinderbox TBX-2", "pilot": "Inés <3", "gunnery": 3, "piloting": 4} | sheet
    )
    (entity,) = exported(table)
    assert entity.attrib == {"chassis": "Tinderbox", "model": "TBX-2", "type": "Biped"}
    assert entity.find("pilot").attrib == {
        "name": "Inés <3",
        "gunnery": "3",
        "piloting": "4",
        "hits": "2",
        "ejected": "false",
        "autoeject": "false",
    }
    hit = {"isHit": "true", "isDestroyed": "true"}
    assert marks(entity, 1) == [
        ("armor", {"points": "7"}),
        ("armor", {"points": "9", "type": "Internal"}),
        ("armor", {"points": "Destroyed", "type": "Rear"}),
        ("slot", {"index": "4", "type": "System"} | hit),
    ]
    assert marks(entity, 2) == [
        ("slot", {"index": "5", "type": "IS Ammo AC/10", "shots": "10"}),
        ("slot", {"index": "4", "type": "IS Ammo AC/10", "shots": "0"} | hit),
    ]
    assert (entity.find("location[@index='3']").get("isDestroyed"), marks(entity, 3)) == ("true", [])
    for arm_or_leg in (5, 6):
        assert marks(entity, arm_or_leg)[:2] == [
            ("blownOff", {}),
            ("slot", {"index": "1", "type": "System", "isMissing": "true"}),
        ]
    assert entity.find("location[@index='0']") is None


def test_a_quads_legs_have_megameks_numbers_and_a_dead_pilot_its_word(table):
    table.add("mech", "Dog", {"unit": "Ash Hound A", "locations": "RLL.armor=1", "pilot_hits": 6})
    (entity,) = exported(table)
    assert ("armor", {"points": "1"}) in marks(entity, 7)
    assert (entity.get("type"), entity.find("pilot").get("hits")) == ("Quad", "Dead")


def test_imported_names_and_ids_go_back_beside_the_sheet_as_it_is_now(table):
    import_file("one.mul", ONE.encode(), table="t")
    table.set("Tinderbox TBX-2", {"pilot_hits": 0, "gunnery": 2})
    (entity,) = exported(table)
    assert entity.attrib == {"chassis": "tinderbox", "model": "TBX-2", "type": "Biped", "externalId": "u-1"}
    assert entity.find("pilot").attrib == {
        "name": "Unnamed",
        "nick": "B&B",
        "externalId": "p-1",
        "edge": "edge 2",
        "gunnery": "2",
        "piloting": "4",
        "ejected": "false",
        "autoeject": "false",
    }


def test_slots_are_counted_past_a_gap_as_megamek_closes_it(table):
    text = (Path(overpen.__file__).parent / "games/battletech/mechs/Tinderbox TBX-2.mtf").read_text()
    gapped = text.replace("TBX-2", "GAP").replace("IS Ammo AC/10\n", "-Empty-\nIS Ammo AC/10\n", 1)
    gapped = gapped.replace("IS Ammo AC/10\n-Empty-\n-Empty-", "IS Ammo AC/10\n-Empty-")
    import_file("gap.mtf", gapped.encode(), table="t")
    table.set("Tinderbox GAP", {"shots_left": "RT5=1,RT6=2"})
    assert [(slot["index"], slot["shots"]) for _, slot in marks(exported(table)[0], 2)] == [
        ("4", "1"),
        ("5", "2"),
    ]
    import_file("back.mul", unit_list(table.fight())[0].encode(), table="back")
    shots = Table("back").piece("Tinderbox GAP").values["shots_left"]
    assert (shots["RT5"], shots["RT6"]) == (1, 2)


def what_a_list_holds(piece):
    sheet = piece.values
    standing = {name: left for name, left in sheet["locations"].items() if left["structure"]}

    def in_one_piece(slots):
        return [slot for slot in slots if slot.rstrip("0123456789") in standing]

    shots = {slot: sheet["shots_left"][slot] for slot in in_one_piece(sheet["shots_left"])}
    hurt = "dead" if sheet["pilot_dead"] else sheet["pilot_hits"]
    return standing, in_one_piece(sheet["slots_hit"]), in_one_piece(sheet["plates_hit"]), shots, hurt


def comes_back_the_same(table, designs):
    for seed, design in enumerate(designs):
        table.add("mech", f"m{seed}", {"unit": design, "load": 60})
        for hit in range(seed % 7):
            request = {"action": "bt.hit", "table": "t", "target": f"m{seed}", "seed": seed * 7 + hit}
            overpen.run(request | {"input": {"damage": 15}})
    account = import_file("back.mul", unit_list(table.fight())[0].encode(), table="back")
    assert len(account.pieces) == len(designs)
    for seed, name in enumerate(account.pieces):
        assert what_a_list_holds(Table("back").piece(name)) == what_a_list_holds(table.piece(f"m{seed}"))


def test_battered_mechs_come_back_as_they_went(table):
    comes_back_the_same(table, ["Mars", "Tinderbox TBX-2", "Ash Hound A", "Strongroom SRG-8"] * 5)


def test_megameks_own_list_comes_back_as_it_went(table, reference):
    folder = reference / "data/battletech"
    catalogue.add_source(folder / "samples")
    original = (folder / "samples/written-by-megamek.mul").read_bytes()
    import_file("atlas.mul", original, table="t")
    (theirs,), (ours,) = fromstring(original), exported(table)
    for index in (0, 1, 2, 3, 5, 6):
        assert sorted(map(str, marks(ours, index))) == sorted(map(str, marks(theirs, index)))


def test_a_second_force_is_added_and_the_same_one_is_not(table):
    def add(file, team=None):
        return import_file(file, ONE.encode(), table="t", team=team).pieces

    assert add("red.mul", "Red") == ("Tinderbox TBX-2",)
    assert add("red.mul") == add("red.mul", "red") == ()
    assert add("blue.mul") == ("Tinderbox TBX-2-2",)
    assert add("red.mul", "Green") == ("Tinderbox TBX-2-3",)
    assert (len(exported(table)), len(exported(table, "GREEN"))) == (3, 1)


def test_an_export_that_cannot_be_made_says_why_and_writes_nothing(table, capsys):
    assert run(["table", "export", "t", "--out", "x.mul"]) == 2
    table.add("mech", "Mars", {"unit": "Mars"})
    with pytest.raises(InputError, match="No 'Mech here has a team"):
        exported(table, "red")
    table.set("Mars", {"team": "red"})
    assert run(["table", "export", "t", "--out", "x.mul", "--team", "rod"]) == 2
    assert run(["table", "export", "t", "--out", "x.json", "--team", "red"]) == 2
    errors = capsys.readouterr().err
    assert ("has none" in errors, "Did you mean red?" in errors, list(Path().glob("x.*"))) == (True, True, [])
    assert run(["table", "export", "t", "--out", "x.MUL"]) == 0
    assert "no gunnery skill, so 4 is written" in capsys.readouterr().out


def test_salvage_goes_by_team_and_by_the_tables_rules(table, capsys):
    cored = {"unit": "Mars", "locations": "CT.structure=0"}
    table.add("mech", "Shot", cored | {"team": "red"})
    table.add("mech", "Blown", cored | {"team": "red", "blasted": "CT"})
    table.add("mech", "Whole", {"unit": "Mars", "team": "blue"})
    table.keep_rules("bt", {"rules": "tw"})
    assert run(["table", "salvage", "t", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)["salvage"]
    assert [(mech["team"], mech["piece"], mech["salvage"]) for mech in listed] == [
        ("blue", "Whole", "repairable"),
        ("red", "Blown", "nothing"),
        ("red", "Shot", "parts"),
    ]
    table.keep_rules("bt", {"rules": "omni"})
    assert [mech.salvage for mech in salvage(table.fight(), "red")] == ["parts", "parts"]


def test_a_wreck_gives_up_the_weapons_that_are_whole(table):
    table.add("mech", "Whole", {"unit": "Tinderbox TBX-2"})
    table.add("mech", "Wreck", {"unit": "Tinderbox TBX-2", "ejected": True, "slots_hit": "LT1"})
    whole, wreck = salvage(table.fight())
    assert set(whole.weapons) - set(wreck.weapons) == {"LRM 10"}


def test_a_list_and_the_salvage_agree_with_the_card_after_a_change_of_rules(table):
    table.keep_rules("bt", {"rules": {"name": "tough", "battletech": {"pilot_hits_to_kill": 8}}})
    table.add("mech", "Mars", {"unit": "Mars", "pilot_hits": 7})
    table.keep_rules("bt", {"rules": "omni"})
    assert table.piece("Mars").card.down
    assert exported(table)[0].find("pilot").get("hits") == "Dead"
    assert salvage(table.fight())[0].pilot_dead


def with_bins_of(shots):
    return {
        "rules": {"name": "bins", "battletech": {"ammunition": {"AC/10": {"shots": shots, "damage": 10}}}}
    }


def autocannon_shots(table):
    left = table.fight().pieces["Tinderbox TBX-2"].condition.shots_left
    return left["RT4"], left["RT5"]


@pytest.mark.parametrize(("size", "shots"), [(15, (8, 15)), (9, (8, 9)), (4, (4, 4))])
def test_a_full_bin_stays_full_under_other_rules_and_none_overflows(table, size, shots):
    table.add("mech", "Tinderbox TBX-2", {"unit": "Tinderbox TBX-2", "shots_left": "RT4=8"})
    listed = unit_list(table.fight(), None)[0]
    table.keep_rules("bt", with_bins_of(size))
    assert autocannon_shots(table) == shots
    table.undo()
    assert autocannon_shots(table) == (8, 10)

    other = Table.create("other")
    other.keep_rules("bt", with_bins_of(size))
    account = import_file("ours.mul", listed.encode(), table="other")
    assert autocannon_shots(other) == shots
    assert [note for note in account.parsed.notes if f"RT5 {size}, not 10" in note]
    again = import_file("ours.mul", listed.encode(), table="other")
    assert again.parsed.notes == ["Tinderbox TBX-2 is on the table already, and is left as it is."]


def test_a_half_load_is_half_of_a_larger_bin(table):
    table.add("mech", "Tinderbox TBX-2", {"unit": "Tinderbox TBX-2", "load": 50})
    table.keep_rules("bt", with_bins_of(16))
    assert autocannon_shots(table) == (8, 8)


def test_a_mech_whose_bins_an_earlier_release_left_too_full_can_be_edited(table):
    table.add("mech", "Tinderbox TBX-2", {"unit": "Tinderbox TBX-2"})
    full = table.fight().pieces
    table.keep_rules("bt", with_bins_of(4))
    edited, _ = edits.change(replace(table.fight(), pieces=full), "Tinderbox TBX-2", {"team": "red"})
    assert edited.pieces["Tinderbox TBX-2"].condition.shots_left["RT5"] == 4
