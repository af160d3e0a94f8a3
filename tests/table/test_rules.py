"""The rules that a table keeps, and the user's own steps."""

import json
import shlex
from pathlib import Path

import pytest

import overpen
from overpen import cs
from overpen.cli.main import run
from overpen.core.errors import InputError, RuleError
from overpen.lab.playtest.plan import plan_for
from overpen.library import Library
from overpen.table import Table
from overpen.table.importing import import_file

DOUBLE = """from overpen.kit import replaces
@replaces("cs.wear")
def wear(dice, rating, sixes):
    return 2 * sixes
"""
ATTACK = {"action": "cs.attack", "input": {"pool": 6, "dv": 9}, "rolls": {"attack": [6]}}
BURST = {"damage": "7M", "rounds": 3}


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ours.py").write_text(DOUBLE)
    table = Table.create("t")
    table.use()
    table.add("barrier", "wall", {"rating": 5, "transparent": True})
    return table


def walls_after_a_burst(table):
    """At the wall, and through it."""
    at = overpen.run({"action": "sr2.barrier", "target": "wall", "input": BURST, "odds": "rating"})
    through = {"action": "sr3.fire", "cover": "wall", "input": BURST | {"dice": 1, "body": 0}}
    behind = overpen.run(through | {"rolls": {"attack": [19]}})["result"]["behind"]
    table.undo()
    return at["odds"][0]["value"], behind


@pytest.mark.parametrize("game", ["sr2", "sr3", "shadowrun"])
def test_one_wall_follows_one_set_of_rules(table, game):
    table.keep_rules(game, {"method": "per-round"})
    # Power 7 wears 5 to 4 and 4 to 3, and is 1 over the damage rating of 6, which takes one more.
    assert walls_after_a_burst(table) == (2, 2)


def test_editions_that_are_set_differently_stay_so_until_both_are_set(table):
    table.keep_rules("sr2", {"method": "per-round"})
    table.keep_rules("sr3", {"method": "burst"})
    assert walls_after_a_burst(table) == (2, 4)
    assert "may differ" in table.view().notes[0]
    table.keep_rules("shadowrun", {"method": "errata"})
    assert walls_after_a_burst(table) == (4, 4)


def test_an_edited_rule_file_is_taken_up_when_it_is_kept_again(table):
    for wear in (2, 3):
        import_file("mine.toml", f"[chromatic]\nwear_per_six = {wear}".encode())
        table.keep_rules("cs", {"rules": "mine"})
    answer = overpen.run(ATTACK | {"target": "wall"})
    assert answer["result"]["rating"] == 2
    assert "rule set mine" in answer["steps"][0]["text"]


def test_a_file_of_steps_plays_under_its_own_name(table):
    answer = cs.attack(rules="ours.py", pool=6, dv=9, rating=5, rolls={"attack": [6]})
    assert (answer.result.rating, answer.report.facts[0]) == (3, ("Rule set", "ours"))
    comparison = cs.attack.compare({"rules": "house,ours.py"}, pool=6, dv=9, rating=5)
    assert [cell.odds.values() for cell in comparison.cells] == [[4, 5], [3, 5]]


def test_a_step_may_roll_dice_of_its_own(table):
    Path("ours.py").write_text(DOUBLE.replace("2 * sixes", 'sixes * dice.total("chips", 1, 4)'))
    shot = {"rules": "ours.py", "pool": 6, "dv": 9, "rating": 5}
    assert cs.attack(**shot, rolls={"attack": [6], "chips": [4]}).result.rating == 1
    assert cs.attack.odds(**shot).chance(1) * 24 == 1


def test_no_request_import_or_table_runs_a_file(table, capsys):
    Path("ours.py").write_text("open('ran', 'w').close()\n" + DOUBLE)
    request = ATTACK | {"input": ATTACK["input"] | {"rating": 5, "rules": "ours.py"}}
    Path("requests").write_text(json.dumps(request))
    run(["batch", "requests"])
    assert "library register" in capsys.readouterr().out
    smuggled = ["ours.py", {"chromatic": {"step_file": "ours.py"}}, {"name": "ours.py", "steps_sha256": "0"}]
    for number, rules in enumerate(smuggled):
        with pytest.raises(InputError):
            overpen.run(request | {"input": request["input"] | {"rules": rules}})
        export = json.loads(table.export()) | {"rules": {"cs": {"rules": rules, "switches": {}}}}
        Table.from_export(json.dumps(export), f"t{number}").keep_rules("cs", {"hit_on": 4})
        assert run(shlex.split(f"cs attack --table t{number} --target wall --pool 6 --dv 9")) == 2
    with pytest.raises(InputError):
        import_file("ours.py", Path("ours.py").read_bytes())
    assert not Path("ran").exists()


def test_a_registered_file_goes_by_its_name_until_it_is_forgotten(table):
    request = ATTACK | {"input": ATTACK["input"] | {"rating": 5, "rules": "ours"}}
    assert run(["library", "register", "ours.py"]) == 0
    assert overpen.run(request)["result"]["rating"] == 3
    assert run(["library", "forget", "rules", "ours"]) == 0
    with pytest.raises(InputError, match="no rule set 'ours'"):
        overpen.run(request)


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (lambda: Path("ours.py").write_text(DOUBLE.replace("2 *", "3 *")), "has changed"),
        (lambda: Path("ours.py").unlink(), "is missing"),
        (lambda: run(["library", "forget", "rules", "ours"]), "not registered"),
    ],
)
def test_a_table_says_when_its_steps_are_not_as_they_were_kept(table, mishap, message):
    table.keep_rules("cs", {"rules": "ours.py"})
    assert "sixes" not in table.export()
    assert overpen.run(ATTACK | {"target": "wall"})["result"]["rating"] == 3
    table.undo()
    mishap()
    assert message in table.view().notes[-1]
    with pytest.raises(InputError, match=message):
        overpen.run(ATTACK | {"target": "wall"})
    Path("ours.py").write_text(DOUBLE.replace("2 *", "4 *"))
    table.keep_rules("cs", {"rules": "ours.py"})
    assert overpen.run(ATTACK | {"target": "wall"})["result"]["rating"] == 1


def test_registering_does_not_replace_an_imported_rule_set(table):
    import_file("ours.toml", b"[chromatic]\nhit_on = 4")
    with pytest.raises(InputError, match="imported a rule set called ours"):
        table.keep_rules("cs", {"rules": "ours.py"})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cs.wear", "cs.waer", "no step 'cs.waer'. Did you mean cs.wear"),
        ("rating, sixes", "sixes", r"must take \(dice, rating, sixes\)"),
        ('@replaces("cs.wear")', "", "replaces no step"),
        ("2 * sixes", "2 *", "line 4: SyntaxError"),
        ("2 * sixes", "1 // 0", "line 4: ZeroDivisionError"),
        ("2 * sixes", "sixes / 2", "cs.wear gave 0.5"),
        ("2 * sixes", "-1", "cs.wear gave -1"),
    ],
)
def test_a_slip_in_a_file_of_steps_is_named(table, old, new, message):
    Path("ours.py").write_text(DOUBLE.replace(old, new))
    with pytest.raises((InputError, RuleError), match=message):
        cs.attack(rules="ours.py", pool=6, dv=9, rating=5, rolls={"attack": [6]})


def test_the_steps_are_listed_with_their_arguments(capsys):
    assert run(["library", "steps"]) == 0
    assert "cs.wear(dice, rating: int, sixes: int) -> int" in capsys.readouterr().out


def test_one_shot_can_do_without_the_hit_locations_that_the_table_keeps(table):
    Path("body.csv").write_text("1d6,Location\n1-6,Head\n")
    assert run(["import", "body.csv"]) == 0
    table.keep_rules("shadowrun", {"hit_locations": "body"})
    table.add("character", "Guard", {"body": 3})
    shot = {"action": "sr3.fire", "target": "Guard", "rolls": {"attack": [5]}}
    for given, location in (({}, "Head"), ({"hit_locations": "none"}, None)):
        result = overpen.run(shot | {"input": {"damage": "2L", "dice": 1} | given})["result"]
        assert result["location"] == location


def test_a_card_follows_the_tables_figures(table):
    Path("grim.toml").write_text(
        "[shadowrun.wounds]\nmodifiers = [5,5,5,5,5,5,5,5,5,5]\n[battletech]\npilot_hits_to_kill = 2"
    )
    table.add("character", "Guard", {"boxes": 1})
    table.add("mech", "Mars", {"unit": "Mars", "pilot_hits": 2})
    assert not table.piece("Mars").card.down
    for game in ("shadowrun", "bt"):
        assert run(["table", "rules", game, "--rules", "grim.toml"]) == 0
    assert "wounds +5" in table.piece("Guard").card.status
    assert table.piece("Mars").card.down


def test_a_second_file_of_the_same_name_does_not_take_the_firsts_place(table, capsys):
    assert run(["library", "register", "ours.py"]) == 0
    Path("other").mkdir()
    Path("other/ours.py").write_text(DOUBLE.replace("2 *", "3 *"))
    assert run(["table", "rules", "cs", "--rules", "other/ours.py"]) == 2
    assert "You have registered" in capsys.readouterr().err
    Path("ours.py").unlink()
    assert run(["library", "register", "other/ours.py"]) == 0


HARDER = {
    "name": "harder",
    "shadowrun": {
        "materials": {"Ballistic Glass": {"rating": 9}},
        "melee_weapons": {"knife": {"damage": "20D"}},
        "grenades": {"offensive": {"damage": "3L"}},
    },
    "chromatic": {"vehicle_bonus": 3},
}


@pytest.fixture
def armed(table):
    heirloom = {"name": "Knife", "damage": "9M"}
    table.add(
        "character", "Cop", {"team": "a", "skill": 4, "melee_weapons": "knife", "grenades": "offensive=2"}
    )
    table.add("character", "Punk", {"team": "b", "skill": 4, "melee_weapons": [heirloom]})
    table.add("barrier", "pane", {"material": "ballistic glass"})
    table.add("barrier", "thick", {"material": "ballistic glass", "rating": 6})
    table.set("pane", {"rating": 3})
    return table


def test_what_pieces_took_from_the_rules_follows_the_rules_there_and_back(armed):
    armed.add("vehicle", "van", {"body": 3, "rating": 2})
    before = armed.fight().pieces
    armed.keep_all_rules({"shadowrun": {"rules": HARDER}, "cs": {"rules": HARDER}})
    pieces = armed.fight().pieces
    assert (pieces["pane"].rating, pieces["pane"].full_rating, pieces["van"].rating) == (8, 9, 4)
    assert pieces["Cop"].melee_weapons[0].damage == "20D"
    assert [(each.damage, each.count) for each in pieces["Cop"].grenades] == [("3L", 2)]
    assert (pieces["Punk"], pieces["thick"]) == (before["Punk"], before["thick"])
    armed.keep_all_rules({"shadowrun": {"rules": None}, "cs": {"rules": None}})
    assert armed.fight().pieces == before


def test_odds_by_other_rules_take_their_figures_and_one_move_says_that_it_does_not(armed):
    shot = {"action": "sr2.barrier", "target": "pane", "input": {"damage": "9M", "rules": HARDER}}
    assert overpen.run(shot | {"odds": "rating"})["input"]["rating"] == 8
    played = overpen.run(shot)
    assert played["input"]["rating"] == 3
    assert any(warning.startswith("pane keeps the figures") for warning in played["warnings"])


def test_a_playtest_by_other_rules_takes_their_figures(armed):
    usual, harder = plan_for("t", armed.fight(), Library(), vary={"rules": ["house", HARDER]}).variants
    assert [each.fight.pieces["pane"].rating for each in (usual, harder)] == [3, 8]


def test_two_rule_files_at_once_are_refused_plainly(table):
    with pytest.raises(InputError, match="cannot be combined"):
        cs.attack(pool=6, dv=9, rating=3, rules="ours.toml,ours.py")
