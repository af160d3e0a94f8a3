import io
import json
import shlex

import pytest

from overpen.cli.main import run
from overpen.table import Table, fights, kinds


@pytest.fixture
def overpen(capsys):
    def command(line, code=0):
        assert run(shlex.split(line)) == code, capsys.readouterr().err
        said = capsys.readouterr()
        return said.err if code else json.loads(said.out) if "--json" in line else said.out

    return command


def test_the_commands_that_scripts_rely_on(overpen):
    def rating():
        return overpen("table show docks --json")["pieces"]["wall"]["rating"]

    overpen("table new docks")
    overpen("table add docks barrier wall --rating 20")
    overpen("sr2 barrier --table docks --target wall --damage 9M --attack explosive")
    assert rating() == 19
    assert [entry["move"] for entry in overpen("table show docks --json")["log"]] == ["add", "action"]
    overpen("table undo docks")
    assert rating() == 20
    overpen("table redo docks")
    assert rating() == 19


@pytest.mark.parametrize("fight", fights(), ids=lambda fight: fight.name)
def test_a_ready_made_fight_opens_with_one_command_and_its_suggestions_work(overpen, fight):
    assert fight.story in overpen(f"table start {fight.name}")
    for move in fight.moves:
        overpen(move)
    assert any(entry.action for entry in Table().log())
    assert overpen(f"table start {fight.name} --json")["table"] == f"{fight.name}-2"


@pytest.mark.parametrize("kind", kinds(), ids=lambda kind: kind.name)
def test_each_kinds_help_has_an_example_that_works(overpen, kind):
    overpen("table new docks")
    overpen("table use docks")
    overpen("table add character Joe --weapon 'Bison LMG'")
    overpen(overpen(f"table add {kind.name} --help").partition("Example:")[2].replace("overpen", "", 1))
    assert f"NAME  {kind.name}" in overpen("table show")
    assert "--reset" in overpen("table set NAME --help")


def test_a_value_set_by_hand_is_logged_and_can_be_reset(overpen):
    overpen("table start sr3")
    assert "Razor: boxes 0 -> 4" in overpen("table set razor --boxes 4")
    assert "Razor: boxes 0 -> 4" in overpen("table log --last 1")
    assert "Razor: boxes 4 -> 0" in overpen("table set ambush razor --reset boxes")
    assert "Turn 3, pass 1: Tank acts" in overpen("table turn sr3 --turn 3 --acting tank --acted razor,GUARD")
    assert Table().view().turns[0].values["acted"] == ["Razor", "Guard"]


def test_cover_is_a_per_cent_or_a_piece_or_both(overpen):
    overpen("table start sr3")
    shot = "odds sr3 fire --shooter razor --target guard --json"
    assert overpen(f"{shot} --cover window")["input"]["behind"] == 4
    assert "behind" not in overpen(f"{shot} --cover 50")["input"]
    assert (
        overpen(f"{shot} --cover 50 --through wall")["input"].items() >= {"cover": 50, "behind": 12}.items()
    )


def test_compare_draws_on_pieces_and_changes_nothing(overpen):
    overpen("table start sr3")
    cells = overpen("compare sr2 barrier --target window --vary damage=1L,9M --of rating --json")["cells"]
    assert [cell["odds"][0]["value"] for cell in cells] == [4, 3]
    cells = overpen(
        "compare sr2 barrier --target window --damage 1L --vary material=glass,hardened --of rating --json"
    )
    assert [cell["odds"][0]["value"] for cell in cells["cells"]] == [2, 32]
    assert Table().revision() == 1


def test_initiative_is_asked_for_by_name(overpen, monkeypatch, capsys):
    overpen("table start sr3")
    monkeypatch.setattr("sys.stdin", io.StringIO("7\n6\n1 1\n\n"))
    assert "Razor acts, on 11" in overpen("table next --ask --roll guard=2")
    assert Table().log(1)[0].rolls.items() >= {"Guard": [2], "Gunner": [6], "Razor": [1, 1]}.items()


def test_a_table_goes_to_a_file_and_comes_back(overpen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    overpen("table start cs")
    overpen("table export --out fight.json")
    overpen("table next")
    overpen("table export heist --out fight.json")
    assert "--as NAME" in overpen("table import fight.json", 2)
    overpen("table import fight.json --as copy")
    assert overpen("table show copy --json") == overpen("table show heist --json") | {"name": "copy"}
    assert sorted(file.name for file in tmp_path.iterdir()) == ["fight.json", "home"]


def test_deleting_asks_first(overpen, monkeypatch):
    overpen("table new docks")
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    overpen("table delete docks", 130)
    assert "docks" in overpen("table list")
    overpen("table delete docks --yes")
    assert overpen("table list --json") == {"tables": []}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("table add", "overpen table add [TABLE] KIND NAME"),
        ("table add barrier --rating 2", "Give the barrier a name"),
        ("table add heist barrier --rating 2", "Give the barrier a name"),
        ("table add heist barier wall", "Did you mean barrier"),
        ("table add barrier wall", "needs a rating or a material"),
        ("table add barrier wall --material brik", "Did you mean brick-wall"),
        ("table add barrier wall --rating -1", "from 0 to"),
        ("table add barrier wall --from vault", "must name another barrier"),
        ("table add character Joe --posture flying", "no posture 'flying'"),
        ("table add character Joe --loaded 3", "give a weapon too"),
        ("table add character Joe --weapon 'Bison LMG' --loaded bsn=3", "no carried weapon 'bsn'"),
        ("table turn cs --ended valt", "Did you mean vault"),
        ("table set vault", "Give a value to set"),
        ("table set vault --reset ice", "ice is needed"),
        ("table set wire --node door", "door is not a node"),
        ("table remove valt", "Did you mean vault"),
        ("table rules cs --rules nonesuch", "no rule set 'nonesuch'"),
        ("table rules chess", "no game 'chess'"),
        ("table next --roll vault=7 --game sr2", "no game with turns 'sr2'"),
        ("table next --game bt", "no 'Mechs on this table"),
        ("table undo --revision 0", "at revision 1, not 0"),
        ("table redo", "nothing to redo"),
        ("table new HEIST", "already a table"),
        ("table start chess", "no ready-made fight"),
        ("table import nowhere.json", "nowhere.json"),
    ],
)
def test_a_mistake_says_what_would_do_and_changes_nothing(overpen, line, message):
    overpen("table start cs")
    assert message in overpen(line, 2)
    assert Table().revision() == 1


@pytest.mark.parametrize("line", ["add docks wall", "rules docks --rules book", "turn docks --round 2"])
def test_a_word_left_out_after_the_tables_name_is_answered_with_the_usage(overpen, line):
    overpen("table new docks")
    assert f"Write it as: overpen table {line.split()[0]} [TABLE]" in overpen(f"table {line}", code=2)


def test_show_gives_a_line_a_piece_and_detail_on_request(overpen):
    overpen("table start heist")
    overpen("table set door --rating 2 --team bank --at 4")
    assert [
        line for line in overpen("table show --last 0").splitlines() if "door" in line or "Rating" in line
    ] == ["door     barrier of bank at 4; rating 2/5"]
    for line in ("table show door", "table show heist door", "table show --detail"):
        assert "Rating [##...] 2 of 5" in overpen(line)
    assert list(overpen("table show door van --json")["pieces"]) == ["door", "van"]
    assert "no table 'heits'" in overpen("table show heits", 2)
