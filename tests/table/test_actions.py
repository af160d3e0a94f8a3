"""Requests at a table, whatever the game."""

import re
from types import SimpleNamespace
from typing import Annotated

import pytest
from msgspec import Struct

import overpen
from overpen import InputError
from overpen.core import limits
from overpen.core.action import Action, Carry
from overpen.core.fields import Input
from overpen.fight import Roles
from overpen.fight.roles import suited
from overpen.table import NoSuchTable, Table

SHOT = {"action": "sr2.barrier", "target": "wall", "input": {"damage": "9M", "attack": "explosive"}}


@pytest.fixture
def table():
    table = Table.create("Docks")
    table.add("barrier", "Wall", {"rating": 20})
    table.use()
    return table


def rating(table):
    return table.piece("wall").values["rating"]


def test_the_wall_is_weaker_for_the_next_shot(table):
    first, second = overpen.run(SHOT), overpen.run(SHOT | {"table": "docks"})
    assert (first["input"]["rating"], second["input"]["rating"], rating(table)) == (20, 19, 18)
    assert (second["table"], second["revision"]) == ("Docks", 3)
    assert table.log()[-1].steps[0].text == second["steps"][0]["text"]


def test_the_current_table_is_left_alone_unless_a_piece_is_named(table):
    overpen.run({"action": "sr2.barrier", "input": {"rating": 4, "damage": "9M"}})
    assert table.revision() == 1


@pytest.mark.parametrize("outright", [{"rating": 2}, {"material": "standard glass"}])
def test_what_is_given_outright_overrides_what_is_drawn(table, outright):
    overpen.run(SHOT | {"input": {"damage": "1L", **outright}})
    assert rating(table) == 2


def test_odds_draw_on_pieces_and_change_nothing(table):
    before = table.export()
    odds = overpen.run(SHOT | {"odds": "rating", "repeat": 2})["odds"]
    assert [(row["value"], row["p"]) for row in odds] == [(18, 1)]
    assert table.export() == before


def test_asking_for_dice_writes_nothing_and_gives_the_revision_to_answer_against(table):
    attack = {"action": "cs.attack", "target": "wall", "input": {"pool": 21, "dv": 20}, "ask": True}
    needs = overpen.run(attack)
    assert (needs["needs"]["dice"], needs["table"], needs["revision"], table.revision()) == (1, "Docks", 1, 1)
    assert overpen.run(attack | {"rolls": {"attack": [6]}, "revision": 1})["result"]["rating"] == 19


def test_rules_and_switches_are_set_once_and_can_still_be_overridden(table):
    table.keep_rules("sr2", {"rules": "Book"})
    table.keep_rules("sr2", {"combine": "lowest"})
    assert overpen.run(SHOT)["input"].items() >= {"rules": "book", "combine": "lowest"}.items()
    assert overpen.run(SHOT | {"input": {"damage": "9M", "rules": "house"}})["input"]["rules"] == "house"
    table.keep_rules("sr2", {"rules": None, "combine": None})
    assert overpen.run(SHOT)["input"].keys() == {"rating", "damage", "attack"}


def test_a_users_rule_set_is_kept_whole(table, tmp_path):
    file = tmp_path / "ours.toml"
    file.write_text("[chromatic]\nhit_on = 2\n[chromatic.materials]\njelly = { rating = 1 }\n")
    table.keep_rules("cs", {"rules": str(file)})
    file.unlink()
    table.add("barrier", "pudding", {"material": "jelly"})

    attack = {"action": "cs.attack", "target": "pudding", "input": {"pool": 2, "dv": 1}}
    assert overpen.run(attack | {"rolls": {"attack": [2]}})["result"]["success"]


class Rust(Struct, frozen=True):
    rating: Annotated[int, Input("The barrier's rating.")] = 0


class Rusted(Struct, frozen=True):
    left: int


def test_a_plug_in_is_logged_and_keeps_what_it_carries_on_its_target(table, monkeypatch):
    rust = Action(
        name="ours.rust",
        summary="Rust.",
        rule=lambda dice, wall: Rusted(wall.rating - dice.total("rust", 1)),
        inputs=Rust,
        result=Rusted,
        question="left",
        example={},
        rolls=("rust",),
        carries=(Carry("rating", "left"),),
    )
    monkeypatch.setattr("overpen.games._installed", lambda: {rust.name: SimpleNamespace(load=lambda: rust)})
    request = {"action": rust.name, "rolls": {"rust": [4]}}

    overpen.run(request | {"target": "wall"})
    overpen.run(request | {"table": "docks"})
    with pytest.raises(InputError, match="rating must be"):
        overpen.run(request | {"target": "wall", "input": {"rating": 1}})

    assert [entry.result for entry in table.log(2)] == [{"left": 16}, {"left": -4}]
    assert rating(table) == 16


@pytest.mark.parametrize(
    ("change", "field", "message"),
    [
        ({"table": "dock"}, "table", "Did you mean Docks"),
        ({"target": "wal"}, "target", "Did you mean Wall"),
        ({"target": "\ud800"}, "target", "no piece"),
        ({"shooter": "wall"}, "target", "named twice"),
        ({"target": "gate"}, "target", "gate is a node.*must be a barrier. Try cs.hack"),
        ({"cover": "gate"}, "cover", "takes no cover"),
        ({"input": {"damage": "9M", "ratng": 1}}, "ratng", "Did you mean rating"),
        ({"revision": 10**30}, "revision", "at revision 2"),
    ],
)
def test_a_bad_request_names_its_fault_and_changes_nothing(table, change, field, message):
    table.add("node", "gate", {"ice": 1})
    with pytest.raises(InputError, match=message) as refused:
        overpen.run(SHOT | change)
    assert (refused.value.field, table.revision()) == (field, 2)


def test_the_likeliest_action_is_that_of_the_game_on_the_table():
    def offered(fight, roles):
        return [action.name for action in suited(Table.start(fight).fight(), roles)]

    assert offered("cs", Roles(targets=("door",)))[0] == "cs.attack"
    assert offered("sr3", Roles("Razor"))[0] == "sr3.fire"
    assert offered("sr3", Roles("Razor", ("wall",)))[0] == "sr2.barrier"
    assert offered("sr3", Roles("Razor", ("Guard",), "wall"))[:2] == ["sr3.fire", "sr3.suppress"]


@pytest.mark.parametrize("name", ["../../up", "CON", "a'; DROP TABLE log; --", "Zoë 🎲", "{0}", "kind"])
def test_any_printable_name_will_do_and_is_only_a_name(name, home):
    table = Table.create(name)
    table.add("node", name, {"ice": 1})
    table.add("hacker", "wire", {"pool": 2, "node": name})
    table.next_turn(rolls={name: [6]})
    assert Table(name.upper()).piece(name).name == name
    assert {file.name.partition(".")[0] for file in home.parent.rglob("*")} <= {"home", "tables", ""}


@pytest.mark.parametrize("name", ["", " ", "a\x1b[2J", "\ud800", "x" * 201, "WALL"])
def test_a_name_that_will_not_do_is_refused(table, name):
    with pytest.raises(InputError, match="name"):
        table.add("barrier", name, {"rating": 1})


def test_a_table_holds_only_so_many_pieces(table, monkeypatch):
    monkeypatch.setattr(limits, "PIECES", 1)
    with pytest.raises(InputError, match="at most 1 pieces"):
        table.add("barrier", "door", {"rating": 1})


def test_a_deleted_table_leaves_nothing_to_its_successor(table):
    table.delete()
    with pytest.raises(NoSuchTable, match="no current table"):
        Table()
    view = Table.create("docks").view(None)
    assert (view.pieces, view.log, view.undone) == ((), (), 0)


@pytest.mark.parametrize(("whole", "skills"), [(False, {"pistols": 6, "rifles": 2}), (True, {"pistols": 6})])
def test_a_table_of_values_is_merged_unless_it_is_given_whole(table, whole, skills):
    table.add("character", "Joe", {"skills": {"pistols": 4, "rifles": 2}})
    table.set("joe", {"skills": {"pistols": 6}}, whole=whole)
    assert table.piece("joe").values["skills"] == skills


def test_passing_the_turn_says_when_only_one_team_is_left():
    table = Table.start("ambush")
    table.set("Guard", {"boxes": 10})
    assert table.next_turn(seed=1).entries[0].warnings == ()
    table.set("Gunner", {"stun": 10})
    assert table.next_turn(seed=1).entries[0].warnings == (
        "The fight is over: only team runners is left standing.",
    )


@pytest.mark.parametrize(
    ("action", "roles", "given", "named"),
    [
        ("bt.fire", {"shooter": "Red", "target": "Blue"}, {"distance": 3}, ["Red", "Blue"]),
        ("bt.kick", {"shooter": "Red", "target": "Blue"}, {"modifier": -10}, ["Blue"]),
        ("bt.move", {"shooter": "Red"}, {"hexes": 1, "walk": 3}, ["Red"]),
        ("bt.fall", {"shooter": "Red"}, {}, ["Red"]),
        ("bt.piloting", {"shooter": "Red"}, {}, ["Red"]),
        ("bt.hit", {"shooter": "Red", "target": "Blue"}, {"damage": 5}, ["Blue"]),
        ("bt.explode", {"target": "Blue"}, {"location": "RT", "slot": 5}, ["Blue"]),
    ],
)
def test_a_headline_names_the_pieces_and_not_the_design_that_they_share(table, action, roles, given, named):
    for name in ("Red", "Blue"):
        table.add("mech", name, {"unit": "Mars"})
    answer = overpen.run({"action": action, "input": given, "seed": 1, **roles})
    assert re.findall("Red|Blue|Mars", answer["headline"]) == named
    assert answer["input"]["unit"]["chassis"] == "Mars"


def test_the_move_that_ends_a_fight_says_so_and_no_later_one():
    table = Table.create("job")
    table.add("hacker", "Wire", {"team": "crew", "pool": 6})
    table.add("node", "vault", {"team": "bank", "ice": 4})
    hack = {"action": "cs.hack", "table": "job", "shooter": "Wire", "target": "vault"}
    told = [overpen.run(hack | {"rolls": {"test": faces}})["warnings"] for faces in ([1, 2], [5, 1], [5, 1])]
    assert told == [[], ["The fight is over: only team crew is left standing."], []]


def test_a_node_stays_hacked_after_a_later_failure_but_its_copy_does_not():
    table = Table.start("heist")
    hack = {"action": "cs.hack", "table": "heist", "shooter": "Moth", "target": "vault"}
    marks = []
    for faces in ([1, 2], [5, 1], [1, 2]):
        overpen.run(hack | {"rolls": {"test": faces}})
        marks.append(table.piece("vault").card.status)
    assert marks == [(), ("hacked",), ("hacked",)]
    table.add("node", "annex", {"from": "vault"})
    assert not table.piece("annex").card.down


def test_a_fight_is_not_over_until_a_destroyed_mech_has_fired_back():
    table = Table.create("ridge")
    table.add("mech", "A", {"team": "a", "unit": "Strongroom SRG-8", "at": 0})
    table.add("mech", "B", {"team": "b", "unit": "Tinderbox TBX-2", "at": 5})
    table.next_turn(seed=1)
    table.next_turn(seed=1)
    shot = {"action": "bt.fire", "table": "ridge", "seed": 1}
    to_the_head = {"input": {"weapons": "RA3"}, "rolls": {"to_hit": [6, 6], "location": [6, 6]}}
    kill = overpen.run(shot | {"shooter": "A", "target": "B"} | to_the_head)
    assert table.piece("B").card.down
    reply = overpen.run(shot | {"shooter": "B", "target": "A"})
    over = "The fight is over: only team a is left standing."
    assert (over in kill["warnings"], over in reply["warnings"]) == (False, True)
    assert over in table.next_turn(seed=1).entries[0].warnings
