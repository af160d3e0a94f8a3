import csv
import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

import overpen
from overpen.cli.main import run
from overpen.core.fight import Fight
from overpen.fight import edits
from overpen.formats.mtf_folders import UnitReader, units_in
from overpen.games.battletech.rules import RULEBOOK
from overpen.lab import workers
from overpen.lab.playtest import running
from overpen.lab.playtest.sums import Estimate
from overpen.lab.study import game_findings
from overpen.lab.study.games import study_games
from overpen.lab.study.lances import Roster
from overpen.library.catalogue import SHIPPED
from overpen.tactics import Playtester

OMNI = [RULEBOOK.built_in("omni")]
MARS = (SHIPPED / "Mars.mtf").read_text(encoding="utf-8")
UNARMED = "\n".join("-Empty-" if line.startswith(("IS", "Medium")) else line for line in MARS.splitlines())


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "mechs")


def test_lances_are_of_like_weight_and_the_second_has_more_to_blow_up(folder):
    (folder / "lighter.mtf").write_text(
        MARS.replace("IS Streak SRM 4 Ammo", "-Empty-").replace("model:", "model:B")
    )
    (folder / "unarmed.mtf").write_text(UNARMED.replace("model:", "model:U"))
    files = [
        units_in(str(folder / name))[0]
        for name in ("Mars.mtf", "lighter.mtf", "unarmed.mtf", "Ash Hound A.mtf")
    ]
    roster = Roster([(file, UnitReader().read(file).tons) for file in files], OMNI)
    drawn = set()
    for number in range(30):
        designs = [mech.unit for mech in roster.lances(1, number).values()]
        less, more = designs[:4], designs[4:]
        assert [design.tons for design in less] == [design.tons for design in more]
        assert [design.name for design in less].count("Mars") <= [design.name for design in more].count(
            "Mars"
        )
        drawn |= {design.name for design in designs}
    assert drawn == {"Mars", "Mars B", "Ash Hound A"}


def test_rule_sets_meet_the_same_lances_and_luck():
    twin = {"name": "twin", "battletech": {"base": "tw"}}
    book, same, bare, bare_twin = overpen.study(games=3, rules=[twin]).cells
    assert [cell.input for cell in (same, bare)] == [
        {"rules": "twin", "case": True},
        {"rules": "tw", "case": False},
    ]
    assert book.figures == same.figures != bare.figures == bare_twin.figures


def test_the_figures_are_the_same_on_any_number_of_cores(monkeypatch):
    alone = study_games(None, 4, OMNI, share=False)
    monkeypatch.setattr(running, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(running, "_WORTH_SHARING", 0)
    monkeypatch.setattr(workers, "workers_for", lambda _: 2)
    assert study_games(None, 4, OMNI).totals == alone.totals


@pytest.mark.parametrize(
    ("salvage", "pilots", "said"),
    [
        ((-5, -8, -2), (0.1, 0.05, 0.15), "right on both"),
        ((5, 2, 8), (-0.1, -0.15, -0.05), "wrong on both"),
        ((-5, -8, -2), (-0.1, -0.25, 0.05), "right on salvage, and unproven on survival"),
    ],
)
def test_the_verdict_claims_only_what_the_intervals_support(salvage, pilots, said):
    study = study_games(None, 1, OMNI)
    differences = {("salvage",): Estimate(*salvage), ("pilots_per_kill",): Estimate(*pilots)}
    study.cells[:] = [replace(it, differences=differences) if it.differences else it for it in study.cells]
    assert game_findings.verdict(study, study.rule_sets)[0].endswith(f"the guess is {said}.")


def test_the_command_writes_its_files_and_lists_what_it_cannot_read(folder, monkeypatch, capsys):
    (folder / "<b>.mtf").write_text("not a 'Mech")
    monkeypatch.chdir(folder.parent)
    files = ["--out", "games.html", "--csv", "games.csv", "--chart", "games.svg"]
    assert run(["study", "mechs", "--games", "2", "--rules", "omni", "--json", *files]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["units"], found["games"], found["failed"][0]["file"]) == (5, 2, "<b>.mtf")
    rows = list(csv.DictReader(Path("games.csv").read_text(encoding="utf-8-sig").splitlines()))
    in_the_file = [float(row["mean"]) for row in rows if row["figure"] == "pilots_per_kill"]
    assert in_the_file == pytest.approx([cell["pilots_per_kill"]["mean"] for cell in found["cells"]])
    page = Path("games.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;.mtf" in page
    assert found["verdict"][0] in page
    assert "Without CASE" in Path("games.svg").read_text(encoding="utf-8")


def test_ctrl_c_gives_the_games_so_far():
    def stop(done, _):
        if done >= 2:
            raise KeyboardInterrupt

    study = study_games(None, 1000, OMNI, progress=stop, share=False)
    assert study.stopped
    assert study.totals == study_games(None, study.fights, OMNI, share=False).totals


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["--games", "0"], "from 1 to"),
        (["--games", "1", "--no-crits"], "roll their critical hits"),
        (["nowhere", "--games", "1"], "MegaMek folder"),
        (["unarmed.mtf", "--games", "1"], "reaches 6 hexes"),
    ],
)
def test_a_mistake_says_what_would_do(args, advice, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("unarmed.mtf").write_text(UNARMED)
    assert run(["study", *args]) == 2
    assert advice in capsys.readouterr().err


def test_designs_from_all_over_the_catalogue_can_be_played(reference):
    files = units_in(str(reference / "data" / "battletech" / "catalogue-2025.zip"))[::35]
    with closing(UnitReader()) as reader:
        designs = list(map(reader.read, files))
    for first in range(0, len(designs), 6):
        pieces = (
            edits.NewPiece("mech", f"m{place}", {"unit": design, "team": "ab"[place % 2], "at": place})
            for place, design in enumerate(designs[first : first + 6])
        )
        tester = Playtester(edits.add(Fight(), pieces)[0], turns=4)
        figures = dict(zip((figure.path for figure in tester.figures), tester.play(1, first), strict=True))
        assert figures["rolls",] > 20
