"""Chromatic Shadows at a table."""

import pytest

import overpen
from overpen import InputError
from overpen.core.dice.rolled import RollNeeded
from overpen.table import Table


@pytest.fixture
def table():
    table = Table.create("run")
    table.use()
    table.add("node", "vault", {"ice": 4})
    table.add("hacker", "Wire", {"pool": 6, "hardening": 1})
    table.add("hacker", "Moth", {"pool": 5})
    return table


def hack(hacker, faces, **inputs):
    request = {"action": "cs.hack", "shooter": hacker, "target": "vault", "rolls": {"test": faces}}
    return overpen.run(request | {"input": inputs})


def value(table, piece, name):
    return table.piece(piece).values[name]


def test_two_hackers_wear_one_node_and_it_rolls_once_for_the_round(table):
    assert list(hack("Wire", [6, 6])["rolls"]) == ["test"]
    hack("Moth", [1, 1, 1])
    assert (value(table, "vault", "ice"), value(table, "Moth", "stun")) == (2, 2)

    (entry,) = table.next_turn(rolls={"vault": [6]}, ask=True).entries

    assert (entry.headline, entry.rolls, value(table, "vault", "ice")) == ("Round 2.", {"vault": [6]}, 3)


def test_each_occupied_node_has_its_own_roll_and_an_empty_one_has_none(table):
    table.add("node", "cameras", {"ice": 1, "max_ice": 3})
    table.add("node", "lifts", {"ice": 1, "max_ice": 3})
    table.set("Moth", {"node": "CAMERAS"})
    hack("Wire", [6, 1])

    with pytest.raises(RollNeeded, match="vault"):
        table.next_turn(rolls={"cameras": [6]}, ask=True)
    table.next_turn(rolls={"cameras": [6], "vault": [5]}, ask=True)

    assert [value(table, node, "ice") for node in ("cameras", "lifts", "vault")] == [2, 1, 3]


def test_a_jammed_node_rolls_only_after_every_fifth_round(table):
    table.set("Moth", {"jammer": True, "node": "vault"})
    rolled = [bool(table.next_turn().entries[0].rolls) for _ in range(10)]
    assert rolled == [False, False, False, False, True] * 2


def test_ending_the_round_with_a_hack_is_that_nodes_one_roll(table):
    assert list(hack("Wire", [1, 1], end_round=True)["rolls"]) == ["test", "respawn"]
    with pytest.raises(InputError, match="has had its respawn roll"):
        hack("Moth", [1], end_round=True)
    assert table.next_turn().entries[0].rolls is None
    assert value(table, "vault", "round") == 2


def test_the_tables_switches_reach_the_end_of_the_round(table):
    table.keep_rules("cs", {"respawn_cap": False})
    hack("Wire", [5, 1])
    table.next_turn(rolls={"vault": [6]})
    assert (value(table, "vault", "ice"), value(table, "vault", "max_ice")) == (5, 4)


def test_odds_over_many_rounds_let_the_ice_respawn(table):
    seated = {"action": "cs.hack", "shooter": "Wire", "target": "vault", "until": "ice=0"}
    bare = {"action": "cs.hack", "input": {"pool": 6, "hardening": 1, "ice": 4}, "until": "ice=0"}
    assert overpen.run(seated)["mean_fraction"] == overpen.run(bare)["mean_fraction"]


def test_a_vehicle_starts_at_its_body_plus_one_and_stays_worn(table):
    table.add("vehicle", "van", {"body": 3})
    table.add("fighter", "Brick", {"pool": 6, "dv": 2})
    attack = {"action": "cs.attack", "shooter": "Brick", "target": "van"}
    overpen.run(attack | {"rolls": {"attack": [6, 1]}})
    assert overpen.run(attack | {"rolls": {"attack": [6, 6, 1]}})["result"]["rating"] == 1


def test_an_attack_on_someone_wears_their_cover(table):
    table.add("barrier", "door", {"material": "wooden door"})
    table.add("fighter", "Brick", {"pool": 4, "dv": 3})
    table.add("fighter", "Guard", {"from": "brick"})
    attack = {"action": "cs.attack", "shooter": "Brick", "target": "Guard", "rolls": {"attack": [6]}}
    with pytest.raises(InputError, match="as the cover"):
        overpen.run(attack)
    overpen.run(attack | {"cover": "door"})
    assert value(table, "door", "rating") == 2


@pytest.mark.parametrize(
    ("worn_to", "edit", "rating"),
    [(4, {"body": 5}, 6), (3, {"body": "2"}, 2), (3, {"body": 5, "rating": 3}, 3), (0, {"body": 5}, 0)],
)
def test_a_vehicles_rating_follows_its_body_and_keeps_its_wear(table, worn_to, edit, rating):
    table.add("vehicle", "van", {"body": 3, "rating": worn_to})
    table.set("van", edit)
    assert value(table, "van", "rating") == rating
