"""An edit changes only what it names, and leaves no piece contradicting itself."""

from pathlib import Path

import pytest

import overpen
from overpen.core.errors import InputError
from overpen.table import Table
from overpen.table.importing import import_file

SMG, PISTOL = "Hornet SMG", "Mastiff heavy pistol"


@pytest.fixture
def table():
    table = Table.create("t")
    table.use()
    table.add("character", "Joe", {"body": 3, "skill": 4, "weapons": [SMG, PISTOL]})
    table.add("mech", "Ember", {"unit": "Tinderbox TBX-2", "locations": "LA.armor=1,RT.structure=3"})
    return table


def after(table, piece, *edits):
    for edit in edits:
        table.set(piece, edit)
    return table.piece(piece).values


@pytest.mark.parametrize(
    ("start", "edit", "tracks"),
    [
        ({"boxes": 6}, {"boxes": "+1"}, (7, 0, 0)),
        ({"boxes": 6}, {"boxes": " \u22122"}, (4, 0, 0)),
        ({"boxes": 6}, {"boxes": "1"}, (1, 0, 0)),
        ({"boxes": 6}, {"boxes": 1}, (1, 0, 0)),
        ({"boxes": 1}, {"boxes": "-3"}, (0, 0, 0)),
        ({"boxes": 6}, {"boxes": "+6"}, (10, 0, 2)),
        ({"stun": 8, "boxes": 9}, {"stun": "+6"}, (10, 10, 3)),
        ({"boxes": 10, "overflow": 5}, {"overflow": "-2"}, (10, 0, 3)),
        ({"boxes": 10, "overflow": 5}, {"boxes": 6}, (6, 0, 0)),
        ({"boxes": 6}, {"overflow": 2}, (10, 0, 2)),
    ],
)
def test_wounds_by_hand(table, start, edit, tracks):
    values = after(table, "Joe", start, edit)
    assert (values["boxes"], values["stun"], values["overflow"]) == tracks


def test_a_sign_on_any_other_value_sets_it(table):
    values = after(table, "Joe", {"initiative": 9, "at": 5}, {"initiative": "-1", "body": "+5", "at": "-2"})
    assert (values["initiative"], values["body"], values["at"]) == (-1, 5, -2)


def test_a_negative_number_from_json_is_no_change(table):
    with pytest.raises(InputError, match="from 0 to 10"):
        table.set("Joe", {"boxes": -1})


def test_values_that_cannot_both_hold_are_pointed_out(table):
    (entry,) = table.set("Joe", {"boxes": 6, "overflow": 4}).entries
    assert entry.warnings[0].startswith("overflow is 0, and not 4")


def test_one_gun_is_loaded_without_touching_another(table):
    spent = {"loaded": "hornet=5,mastiff=2", "ammo": "mastiff=apds"}
    values = after(table, "Joe", spent, {"loaded": "full", "ammo": "gel"})
    assert (values["loaded"], values["ammo"]) == ({SMG: 32, PISTOL: 2}, {SMG: "gel", PISTOL: "apds"})
    values = after(table, "Joe", {"loaded": 1}, {"loaded": "mastiff=full", "ammo": "mastiff="})
    assert (values["loaded"], values["ammo"]) == ({SMG: 1, PISTOL: 12}, {SMG: "gel"})


def test_a_row_is_matched_in_any_spelling_and_a_blank_takes_it_out(table):
    values = after(table, "Joe", {"skills": "pistols=4,smgs=3,rifles=2"}, {"skills": "Pistols=6,smgs="})
    assert values["skills"] == {"pistols": 6, "rifles": 2}


@pytest.mark.parametrize("edit", ["RT.armor=5", "right torso.armor=5", {"rt": {"armor": 5}}])
def test_one_layer_of_one_location(table, edit):
    before = table.piece("Ember").values["locations"]
    assert after(table, "Ember", {"locations": edit})["locations"] == before | {
        "RT": before["RT"] | {"armor": 5}
    }


def test_the_same_unit_keeps_its_damage_and_another_starts_fresh(table):
    before = table.piece("Ember").values
    assert after(table, "Ember", {"unit": "tinderbox tbx-2"}) == before
    assert after(table, "Ember", {"unit": "Mars"})["locations"]["RT"]["structure"] == 15


def test_six_hits_kill_a_pilot_at_once_and_a_slip_can_be_put_right(table):
    values = after(table, "Ember", {"pilot_hits": 4, "heat": 9}, {"pilot_hits": "+2", "heat": "+5"})
    assert (values["pilot_dead"], values["conscious"], values["heat"]) == (True, False, 14)
    assert table.piece("Ember").card.down
    assert not after(table, "Ember", {"pilot_hits": "-1"})["pilot_dead"]


@pytest.mark.parametrize(
    ("kind", "values", "wear"),
    [
        (
            "character",
            {"weapon": SMG},
            {"boxes": 10, "overflow": 2, "posture": "prone", "loaded": 1, "pool_spent": 2},
        ),
        ("barrier", {"rating": 8}, {"rating": 2, "holes": "0.5"}),
        ("vehicle", {"body": 3}, {"boxes": 6, "rating": 1}),
        ("node", {"ice": 4}, {"ice": 1, "round": 3}),
        ("hacker", {"pool": 4}, {"stun": 3}),
        (
            "mech",
            {"unit": "Mars", "load": 50},
            {"locations": "CT.armor=0", "shots_left": "RT5=1", "pilot_hits": 6},
        ),
    ],
)
def test_a_copy_arrives_fresh(table, kind, values, wear):
    table.add(kind, "first", values)
    new = table.piece("first").values
    table.set("first", wear)
    table.add(kind, "second", {"from": "first"})
    assert table.piece("second").values == new


def test_several_pieces_are_numbered_and_share_a_team(table):
    table.add("character", "Guard", {"team": "Guards", "at": 20}, count=9)
    table.add("character", "Guard", {"team": "guards"}, count=2)
    guards = [piece for piece in table.view().pieces if piece.values["team"] == "Guards"]
    assert [piece.name for piece in guards] == [f"Guard {number}" for number in range(1, 12)]
    assert guards[0].values["at"] == 20
    table.undo()
    assert len(table.view().pieces) == 11


@pytest.mark.parametrize(("count", "message"), [(0, "1 or more"), (10**12, "at most 500")])
def test_a_count_that_will_not_do(table, count, message):
    with pytest.raises(InputError, match=message):
        table.add("barrier", "wall", {"rating": 1}, count=count)


def test_a_whole_name_beats_part_of_a_carried_one(table):
    import_file("guns.csv", b"name,damage\nAres Predator,9M\nAres Predator II,10M\n")
    table.set("Joe", {"weapons": "Ares Predator II"})
    shot = {"action": "sr3.fire", "shooter": "Joe", "input": {"weapon": "Ares Predator", "body": 3}}
    assert overpen.run(shot)["input"]["weapon"]["damage"] == "9M"
    assert after(table, "Joe", {"weapon": "ares predator"})["weapon"]["name"] == "Ares Predator"


def test_naming_a_weapon_again_takes_its_figures_from_the_library(table):
    import_file("guns.csv", b"name,damage,magazine\nKestrel,9M,10\n")
    table.set("Joe", {"weapon": "Kestrel", "loaded": 3})
    import_file("guns.csv", b"name,damage,magazine\nKestrel,7S,10\n")
    values = after(table, "Joe", {"weapon": "kest"})
    assert (values["weapon"]["damage"], values["loaded"]["Kestrel"]) == ("7S", 3)
    assert "weapon damage 9M -> 7S" in table.markdown(1)


def test_a_table_of_the_first_release_opens_without_its_contradictions():
    export = (Path(__file__).parents[1] / "table" / "version_1" / "quirks.json").read_bytes()
    table = Table.from_export(export)
    assert table.piece("Guard").card.status == ("wounds +3",)
    assert table.piece("Ember").card.down
    view = table.view(None)
    assert "sr2 by the book rules, but sr3 by the house rules" in " ".join(view.notes)
    table.redo()
    table.undo(view.entries + 1)
    assert table.view().pieces == ()


def test_none_empties_a_list():
    table = Table.create("lists")
    table.add("mech", "M", {"unit": "Mars", "slots_hit": "CT1,CT2"})
    table.set("M", {"slots_hit": "None"})
    assert table.piece("M").values["slots_hit"] == []


def test_a_look_shows_the_figures_that_were_set_by_hand():
    Table.create("looks").add("mech", "M", {"unit": "Mars", "walk": 9, "sinks": 0})
    sheet = overpen.run({"action": "bt.unit", "table": "looks", "target": "M"})["result"]
    assert (sheet["walk"], sheet["sinks"]) == (9, 0)


@pytest.mark.parametrize(
    ("edit", "warnings"),
    [
        ({"body": "+2"}, ("+2 sets body to 2. To add it, give 5.",)),
        ({"body": "2"}, ()),
        ({"boxes": "+2"}, ()),
    ],
)
def test_a_plus_sign_that_does_not_add_is_pointed_out(table, edit, warnings):
    table.set("Joe", {"boxes": 1})
    assert table.set("Joe", edit).entries[0].warnings == warnings
