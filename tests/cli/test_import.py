import json
import shlex
from pathlib import Path

import pytest

from overpen.cli.main import run
from overpen.library.catalogue import SHIPPED
from tests.formats.sheets import ACTOR, SAVED_CHARACTER, UNIT_LIST

GUNS = "Name,Damage,Modes,Class\nColt,9M,SA,pistol\n=cmd|x,7M-1,SA/FA,SMG\nLobber,(Grenade),SS,\n"


@pytest.fixture
def overpen(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder of sample files, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    samples = {"guns.csv": GUNS, "lance.mul": UNIT_LIST}
    samples |= {"wick.json": json.dumps(ACTOR), "tusk.json": json.dumps(SAVED_CHARACTER)}
    for name, text in samples.items():
        Path(name).write_text(text, encoding="utf-8")

    def overpen(line, code=0):
        exit_code, (out, err) = run(shlex.split(line)), capsys.readouterr()
        assert exit_code == code, err
        return json.loads(out) if "--json" in line else out + err

    return overpen


def test_json_accounts_for_every_row(overpen):
    answer = overpen("import guns.csv --json")
    assert [(gun["name"], gun["damage"], gun["assumed"]) for gun in answer["weapons"]] == [
        ("Colt", "9M", ["penetration"]),
        ("=cmd|x", "7M-1", ["rpm"]),
    ]
    assert [(row["row"], "(Grenade)" in row["reason"]) for row in answer["skipped"]] == [(4, True)]
    assert answer["counts"] == {"rows": 3, "new": 2, "updated": 0, "unchanged": 0}
    assert answer["armor"] == answer["characters"] == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("import nothing.csv", "There is no file"),
        ("import .", "is a folder"),
        ("import guns.csv --kind wepon", "Did you mean weapon"),
        ("import guns.csv --name two", "A name is for"),
        ("import guns.csv --table t", "Only characters and 'Mechs"),
        ("library forget weapon", "Say what to forget"),
        ("library forget weapon hornet", "no imported weapon"),
        ("library export weapon --out a.csv", "nothing to export"),
        ("library template weapon --out guns.csv", "--force"),
        ("library template --out a.csv", "Name one kind"),
        ("library template rules --out a.csv", "should end in .toml"),
        ("cs hack --pool 5 --ice 2 --rules nothing.toml", "There is no file"),
    ],
)
def test_bad_input_is_explained_and_loses_nothing(overpen, line, message):
    assert message in overpen(line, code=2)
    assert Path("guns.csv").read_text("utf-8") == GUNS
    assert "guns.csv" not in overpen("library list")


@pytest.mark.parametrize(
    ("kind", "out"), [("", "all.xlsx"), ("weapons", "a.csv"), ("coverage", "a.tsv"), ("character", "a.json")]
)
def test_an_export_imports_as_it_was(overpen, kind, out):
    overpen("library template --out gear.xlsx")
    for name in ("gear.xlsx", "guns.csv", "tusk.json"):
        assert overpen(f"import {name} --json")["counts"]["new"]
    overpen(f"library export {kind} --out {out}")
    again = overpen(f"import {out} --json")
    assert again["counts"]["unchanged"]
    assert (again["counts"]["new"], again["counts"]["updated"], again["skipped"]) == (0, 0, [])


def test_the_template_holds_overpens_own_gear_unchanged(overpen):
    before = overpen("library list --json")
    overpen("library template --out gear.xlsx")
    overpen("import gear.xlsx")
    for kind, things in overpen("library list --json").items():
        assert sorted(things, key=str) == sorted(before[kind], key=str)


def test_an_exported_name_is_no_formula(overpen):
    overpen("import guns.csv")
    overpen("library export weapon --out a.csv")
    assert "\n'=cmd|x," in Path("a.csv").read_text("utf-8")


def test_searching_and_forgetting(overpen):
    overpen("import guns.csv")
    overpen("import wick.json")
    found = overpen("library search smg --kind weapon --json")["weapons"]
    assert [gun["name"] for gun in found] == ["=cmd|x", "Zapper", "Hornet SMG", "Moth silenced SMG"]
    assert "Did you mean Zapper" in overpen("library search zaper")
    assert "Forgot Colt." in overpen("library forget weapon COLT")
    assert "Forgot 4 things." in overpen("library forget --source wick.json")
    assert "Forgot =cmd|x." in overpen("library forget --all")


def test_imported_characters_shoot_and_are_shot_at_a_table(overpen):
    overpen("import wick.json --table docks")
    overpen("import tusk.json")
    overpen("table add docks character Troll --from tusk")
    shot = "sr3 fire --table docks --json --dodge 0 --resist-pool 0 --pool 0"
    # Five successes with a smartgun, against none from Body 7, stage 9M to Deadly.
    hit = overpen(f"{shot} --shooter troll --target wick --roll attack=5,5,5,5,5 --roll resist={'1,' * 6}1")
    assert (hit["result"]["min_tn"], hit["result"]["armor_faced"], hit["result"]["wound"]) == (2, 5, "D")
    overpen("table undo docks")
    overpen(f"{shot} --shooter wick --target troll --roll attack=7,1,1,1,1,1 --roll resist={'1,' * 10}1")
    pieces = overpen("table show docks --json")["pieces"]
    assert (pieces["Troll"]["stun"], pieces["Wick"]["loaded"]) == (6, {"Zapper": 19})


def test_a_unit_list_goes_onto_a_table_once(overpen):
    assert overpen("import lance.mul --table field --json")["pieces"] == [
        "Tinderbox TBX-2",
        "Tinderbox TBX-2-2",
    ]
    blast = overpen(
        "bt explode --table field --target 'tinderbox tbx-2' --location RT --slot 4 --no-crits --json"
    )
    assert (blast["result"]["damage"], blast["result"]["ejected"]) == (3 * 10, True)
    assert overpen("import lance.mul --table field --json")["pieces"] == []
    assert overpen("import lance.mul --table field --name Red --json")["pieces"][0] == "Red Tinderbox TBX-2"
    pieces = overpen("table show field --json")["pieces"]
    ejected = {name: piece["ejected"] for name, piece in pieces.items() if piece["pilot"] == "Inés"}
    assert ejected == {"Tinderbox TBX-2": True, "Red Tinderbox TBX-2": False}


def test_a_mech_file_is_kept_under_its_name(overpen):
    text = next(SHIPPED.glob("Tinderbox*")).read_text("utf-8").replace("chassis:Tinderbox", "chassis:Ember")
    Path("ember.txt").write_text(text, encoding="utf-16")
    assert overpen("import ember.txt --json")["units"] == [{"name": "Ember TBX-2", "tons": 55}]
    assert overpen("bt unit --unit 'ember tbx-2' --json")["result"]["tons"] == 55
