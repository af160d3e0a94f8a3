import io
import json
import re
import shlex

import pytest

from overpen import Table
from overpen.cli.main import run
from overpen.lab.playtest import running
from overpen.table import fights


@pytest.fixture
def overpen(capsys):
    def command(line, code=0):
        assert run(shlex.split(line)) == code, capsys.readouterr().err
        said = capsys.readouterr()
        return json.loads(said.out) if "--json" in line else said.out + said.err

    return command


def test_the_json_that_scripts_rely_on(overpen):
    overpen("table start heist")
    found = overpen("playtest --fights 20 --seed 5 --vary hit_on=5,4 --vary Brick.count=1..2 --json")
    assert (found["fights"], found["seed"]) == (20, 5)
    assert [tuple(cell["input"].values()) for cell in found["cells"]] == [(5, 1), (5, 2), (4, 1), (4, 2)]
    for cell in found["cells"]:
        shares = [cell["wins"]["crew"], cell["wins"]["bank"], cell["draws"]]
        assert sum(share["mean"] for share in shares) == pytest.approx(1)
        for figure in (*shares, cell["turns"], cell["rolls"], cell["dice"], *cell["pieces"]["van"].values()):
            assert figure["interval"][0] <= figure["mean"] <= figure["interval"][1]
        assert ("Brick 2" in cell["pieces"]) == (cell["input"]["Brick.count"] == 2)


@pytest.mark.parametrize("fight", [fight.name for fight in fights()])
def test_the_report_fits_a_terminal_and_says_what_was_left_out(overpen, monkeypatch, fight):
    monkeypatch.setenv("COLUMNS", "80")
    overpen(f"table start {fight}")
    printed = overpen("playtest --fights 4 --seed 1 --vary all.tactic=steady --vary rules=all")
    assert "Left out: " in printed
    assert re.search(r"^ +Turns +[\d.]+ ", printed, re.MULTILINE)
    assert max(map(len, printed.splitlines())) <= 80


def test_ctrl_c_reports_the_fights_so_far_and_still_writes_the_files(overpen, monkeypatch, tmp_path):
    played = running.played

    def interrupted(plan, task):
        if task[1].start > 10:
            raise KeyboardInterrupt
        return played(plan, task)

    monkeypatch.setattr(running, "played", interrupted)
    monkeypatch.chdir(tmp_path)
    overpen("table start heist")
    assert re.search(r"Stopped after \d\d of 1,000 fights", overpen("playtest --out report.html", code=130))
    assert "A playtest of heist" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--out report.pdf", "should end in .html"),
        ("--csv nowhere/figures.csv", "There is no folder"),
        ("--want turns<3 --want dice<9", "one goal"),
        ("--rules house --vary rules=house", "and not both"),
        ("--vary hit_on", "rules=house,book"),
    ],
)
def test_a_slip_keeps_no_table(overpen, flags, message):
    overpen("table start heist")
    assert message in overpen(f"playtest --keep kept {flags}", code=2)
    assert "kept" not in overpen("table list")


@pytest.mark.parametrize(
    ("fight", "turns"), [("ambush", 1), ("extraction", 1), ("heist", 0), ("duel", 1), ("duel", 2)]
)
def test_advice_is_ranked_and_its_requests_and_commands_play_the_same_move(
    overpen, monkeypatch, fight, turns
):
    table = Table.start(fight, "the fight")
    for _ in range(turns):
        table.next_turn(seed=8)
    moves = overpen("advise 'the fight' --json")["moves"]
    commands = re.findall(r"^ +overpen (.+)", overpen("advise 'the fight' --all"), re.MULTILINE)
    assert [move["score"] for move in moves] == sorted((move["score"] for move in moves), reverse=True)
    pairs = list(zip(moves, commands, strict=True))
    assert pairs
    for move, command in pairs[:: len(pairs) // 6 + 1]:
        line = json.dumps(move["request"] | {"seed": 1}).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(line)))
        batched = json.loads(overpen("batch"))
        table.undo()
        assert overpen(f"{command} --seed 1 --json")["changes"] == batched["changes"]
        table.undo()


def test_a_piece_with_no_move_is_told_so(overpen):
    overpen("table start heist")
    assert "door has no move" in overpen("advise --shooter DOOR")
    assert "Did you mean Brick" in overpen("advise --shooter Brik", code=2)


@pytest.mark.parametrize("fight", ["ambush", "duel"])
def test_advice_before_initiative_says_that_nobody_is_due(overpen, fight):
    overpen(f"table start {fight}")
    assert "Initiative has not been rolled" in overpen("advise")
    overpen("table next --seed 1")
    assert "Initiative" not in overpen("advise")
