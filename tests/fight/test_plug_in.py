"""A move from another package, as it stands in examples/."""

import json
import runpy
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest

import overpen
from overpen.cli.main import run
from overpen.fight import moves
from overpen.table import Table
from overpen.web.pages.table.draft import Draft
from overpen.web.pages.table.preview import preview_of

RALLY = runpy.run_path(str(Path(__file__).parents[2] / "examples/overpen-rally/overpen_rally.py"))["RALLY"]


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setattr("overpen.games._installed", lambda: {RALLY.name: SimpleNamespace(load=lambda: RALLY)})
    table = Table.create("t")
    table.use()
    table.add("character", "Boss", {"willpower": 2, "team": "ours"})
    table.add("character", "Grunt", {"stun": 3, "team": "ours"}, count=2)
    table.add("character", "Guard", {"stun": 3, "team": "theirs"})
    return table


def test_it_draws_on_its_actor_and_changes_every_target(table, capsys):
    line = "team rally --shooter boss --target 'grunt 1' --target 'grunt 2' --roll rally=5,4 --json"
    assert run(shlex.split(line)) == 0
    assert json.loads(capsys.readouterr().out)["input"] == {"willpower": 2, "stun": [3, 3]}
    assert [table.piece(name).values["stun"] for name in ("Grunt 1", "Grunt 2", "Guard")] == [2, 2, 3]
    assert Table.from_export(table.export(), "copy").log(1)[0].title == "team rally: Boss at Grunt 1, Grunt 2"


@pytest.mark.parametrize("question", [{}, {"odds": "healed"}])
def test_it_can_refuse_and_warn(table, question):
    request = {"action": "team.rally", "shooter": "Grunt 1", **question}
    with pytest.raises(overpen.InputError, match="Guard takes no orders"):
        overpen.run(request | {"targets": ["Boss", "Guard"]})
    assert overpen.run(request | {"targets": ["Boss"]})["warnings"] == ["Boss has no stun to shake off."]


def test_it_is_offered_like_ours(table):
    fight = table.fight()
    assert [move.roles.target for move in moves(fight, "Boss") if move.action is RALLY] == [
        "Grunt 1",
        "Grunt 2",
    ]
    assert "team.rally" in preview_of(fight, table.view(), Draft(piece="Boss")).legal
