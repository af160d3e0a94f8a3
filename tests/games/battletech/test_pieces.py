"""'Mechs at a table."""

from importlib.resources import files

import pytest
from msgspec.structs import astuple

import overpen
from overpen import InputError
from overpen.table import Table


@pytest.fixture
def table():
    table = Table.create("ridge")
    table.use()
    table.add("mech", "Ember", {"unit": "Tinderbox TBX-2"})
    return table


def act(action, **inputs):
    return overpen.run({"action": action, "target": "Ember", "input": {"crits": False, **inputs}})


def sheet(table, name="Ember"):
    return table.piece(name).values


def test_hits_add_up(table):
    fresh = sheet(table)["locations"]["LA"]["armor"]
    act("bt.hit", location="LA", damage=3)
    act("bt.hit", location="LA", damage=4)
    assert sheet(table)["locations"]["LA"]["armor"] == fresh - 7


def test_a_spent_bin_cannot_explode_twice_and_the_pilot_stays_hurt(table):
    table.set("Ember", {"shots_left": "LA6=2"})
    assert act("bt.explode", location="LA", slot=6)["result"]["damage"] == 4
    assert act("bt.explode", location="LA", slot=6)["result"]["damage"] == 0
    assert sheet(table)["pilot_hits"] == 2


def test_one_location_given_outright_leaves_the_others_as_they_were(table):
    table.set("Ember", {"locations": "LA.armor=1"})
    table.set("Ember", {"locations": "la.structure=2"})
    act("bt.hit", location="HD", damage=1, locations="RA.armor=0")
    assert sheet(table)["locations"]["LA"] == {"structure": 2, "armor": 1, "rear": 0}
    assert sheet(table)["locations"]["RA"]["armor"] == 0


def test_a_quads_leg_answers_to_a_bipeds_name_without_being_repaired(table):
    table.add("mech", "Hound", {"unit": "Ash Hound A", "locations": "FRL.structure=1"})
    table.set("Hound", {"locations": "RA.armor=2"})
    assert sheet(table, "Hound")["locations"]["FRL"] == {"structure": 1, "armor": 2, "rear": 0}


def test_a_mech_does_not_depend_on_its_file(table, tmp_path):
    file = tmp_path / "mine.mtf"
    file.write_bytes(files("overpen.games.battletech").joinpath("mechs/Mars.mtf").read_bytes())
    table.add("mech", "Mine", {"unit": str(file)})
    file.unlink()

    answer = overpen.run({"action": "bt.explode", "target": "Mine", "input": {"location": "RT", "slot": 5}})

    assert table.piece("Mine").values["locations"] == answer["result"]["locations"]
    replay = overpen.run({key: answer[key] for key in ("action", "input", "seed", "rolls")})
    assert replay["result"] == answer["result"]


def test_a_new_load_refills_the_bins_and_a_new_design_starts_fresh(table):
    table.set("Ember", {"load": 50, "pilot_hits": 1})
    assert sheet(table)["shots_left"]["RT4"] == 5
    table.set("Ember", {"unit": "Ash Hound A"})
    assert (sheet(table)["pilot_hits"], "RT4" in sheet(table)["shots_left"]) == (0, False)


def test_the_card_says_when_it_is_destroyed(table):
    assert not table.piece("Ember").card.down
    table.set("Ember", {"locations": "CT.structure=0"})
    assert table.piece("Ember").card.status == ("destroyed: its center torso is gone",)


def test_what_the_design_does_not_allow_is_refused(table):
    with pytest.raises(InputError, match=r"HD\.armor is from 0 to 9"):
        table.set("Ember", {"locations": "HD.armor=10"})
    with pytest.raises(InputError, match="has its own design"):
        act("bt.hit", damage=1, unit="Mars")


def test_a_look_shows_the_record_sheet_as_it_stands(table):
    damage = {"locations": "RA.armor=3,LT.structure=0", "shots_left": "RT4=2", "slots_hit": "CT4"}
    table.set("Ember", damage | {"pilot_hits": 2, "heat": 9})
    looked = overpen.run({"action": "bt.unit", "target": "Ember"})["result"]
    assert (looked["locations"]["RA"]["armor"], looked["slots_hit"]) == (3, ["CT4"])
    assert (looked["pilot_hits"], looked["heat"], looked["destroyed"]) == (2, 9, False)
    assert {(at["location"], at["shots"], at["damage"]) for at in looked["bins"]} == {
        ("RT", 2, 20),
        ("RT", 10, 100),
        ("LT", 0, 0),
        ("LA", 0, 0),
    }


def test_the_card_and_the_sheet_name_the_pilot(table):
    table.set("Ember", {"pilot": "Ines", "gunnery": 3, "piloting": 4})
    assert dict(table.piece("Ember").card.facts)["Pilot"] == "Ines (3/4)"
    assert dict(overpen.bt.unit(unit="Mars", pilot_hits=1).report.facts)["Pilot"] == "1 hit, awake"


def test_a_heat_roll_uses_the_pieces_heat_and_keeps_one_that_is_given(table):
    assert "Give its heat" in act("bt.heat")["warnings"][0]
    assert act("bt.heat", heat=12)["warnings"] == []
    act("bt.heat", heat="+3")
    act("bt.hit", location="LA", damage=1)
    assert (act("bt.heat")["input"]["heat"], sheet(table)["heat"]) == (15, 15)


def test_a_signed_number_changes_the_pilots_hits_up_to_those_that_kill(table):
    table.set("Ember", {"pilot_hits": 2})
    table.set("Ember", {"pilot_hits": "+1"})
    assert (sheet(table)["pilot_hits"], sheet(table)["pilot_dead"]) == (3, False)
    table.set("Ember", {"pilot_hits": "+5"})
    assert (sheet(table)["pilot_hits"], sheet(table)["pilot_dead"]) == (6, True)


def test_the_card_counts_all_of_a_limb_that_is_blown_off_as_lost(table):
    arm = sheet(table)["locations"]["LA"]
    table.set("Ember", {"blown_off": "LA"})
    lost = [monitor.filled for monitor in table.piece("Ember").card.monitors]
    assert lost == [arm["armor"], arm["structure"], 0]


def test_the_card_counts_the_points_that_are_lost(table):
    fresh = sheet(table)["locations"]
    table.set("Ember", {"locations": "LA.armor=0,LA.structure=4,CT.rear=0", "pilot_hits": 1})
    lost = [fresh["LA"]["armor"] + fresh["CT"]["rear"], fresh["LA"]["structure"] - 4, 1]
    assert [astuple(monitor)[1] for monitor in table.piece("Ember").card.monitors] == lost


def test_a_copy_arrives_fresh(table):
    fresh = sheet(table)
    table.set("Ember", {"heat": 9, "pilot_hits": 2, "locations": "LA.armor=0"})
    table.add("mech", "Twin", {"from": "Ember"})
    assert sheet(table, "Twin") == fresh


def test_the_ids_from_a_unit_list_belong_to_one_machine(table):
    listed = {"entity": {"externalId": "7"}}
    table.set("Ember", {"as_listed": listed})
    table.add("mech", "Twin", {"from": "Ember"})
    assert (sheet(table)["as_listed"], sheet(table, "Twin")["as_listed"]) == (listed, {})
    table.set("Ember", {"unit": "Mars"})
    assert sheet(table)["as_listed"] == {}


def test_a_pilot_who_is_brought_back_stays_unconscious_while_hurt(table):
    table.set("Ember", {"pilot_hits": 6})
    table.set("Ember", {"pilot_hits": "-1"})
    assert (sheet(table)["pilot_dead"], sheet(table)["conscious"]) == (False, False)
    table.set("Ember", {"pilot_hits": 6})
    table.set("Ember", {"pilot_hits": 0})
    assert sheet(table)["conscious"]


def test_hits_that_were_legal_under_other_rules_do_not_stop_play(table):
    table.keep_rules("bt", {"rules": {"format": 1, "name": "tough", "battletech": {"pilot_hits_to_kill": 8}}})
    table.set("Ember", {"pilot_hits": 7})
    table.keep_rules("bt", {"rules": "omni"})
    assert act("bt.hit", damage=1)["result"]["pilot_dead"]


def test_an_edit_after_a_hit_changes_only_what_it_names(table):
    table.add("mech", "Bastion", {"unit": "Strongroom SRG-8"})
    struck = overpen.run({"action": "bt.hit", "target": "Bastion", "input": {"location": "LA", "damage": 1}})
    assert list(struck["changes"][0]["after"]) == ["locations"]
    assert table.set("Bastion", {"heat": 3}).entries[0].changes[0].after == {"heat": 3}
