"""'Mechs that the first release stored, without movement or heat sinks.

In the fixture, Ember was a Tinderbox, is now an Ash Hound, and becomes a Mars on redo. Stray is a Tinderbox
under a name that no catalogue has.
"""

import json
from pathlib import Path

import pytest

import overpen
from overpen import InputError
from overpen.table import Table

EXPORT = (Path(__file__).with_name("version_1") / "lance.json").read_text(encoding="utf-8")


@pytest.fixture
def table():
    table = Table.from_export(EXPORT)
    table.use()
    return table


def figures(table, name):
    facts = dict(table.piece(name).card.facts)
    return facts.get("Walk/run/jump"), facts.get("Heat shed")


def test_the_catalogue_completes_every_design_that_undo_and_redo_reach(table):
    assert figures(table, "Ember") == ("7/11/0", 20)
    table.redo()
    assert figures(table, "Ember") == ("4/6/0", 24)
    table.undo(2)
    assert figures(table, "Ember") == ("4/6/0", 10)
    assert (
        overpen.run({"action": "bt.move", "shooter": "Ember", "input": {"hexes": 6}})["result"]["moved"]
        == "ran"
    )
    assert table.piece("Ember").values["locations"]["LA"]["armor"] == 13


@pytest.mark.parametrize(
    ("old", "new", "walk"), [("CLLRM10", "CLLRM5", None), ("LRM-10", "LRM-10 Smoke", "7/11/0")]
)
def test_the_slots_must_be_the_same_but_for_what_the_bins_hold(old, new, walk):
    export = json.loads(EXPORT) | {"log": [], "undone": []}
    assert figures(Table.from_export(json.dumps(export).replace(old, new)), "Ember")[0] == walk


def test_without_a_match_old_actions_work_and_new_ones_ask(table):
    assert figures(table, "Stray") == (None, None)
    overpen.run({"action": "bt.hit", "target": "Stray", "input": {"damage": 2}})
    for new in (table.next_turn, lambda: overpen.run({"action": "bt.move", "shooter": "Stray"})):
        with pytest.raises(InputError, match="table set Stray --walk N --sinks N"):
            new()
    table.set("Stray", {"walk": 5, "sinks": 7, "heat": 12})
    for _ in range(4):
        table.next_turn()
    assert figures(table, "Stray") == ("4/6/0", 7)
