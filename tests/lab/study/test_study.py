import csv
import json
import re
import shutil
from contextlib import closing

import pytest

from overpen import bt
from overpen.cli.main import run
from overpen.formats.mtf_folders import UnitReader, units_in
from overpen.games.battletech.rules import RULEBOOK
from overpen.lab import workers
from overpen.lab.study import csv_rows, run_study, running, to_json, verdict
from overpen.library import Library
from overpen.library.catalogue import SHIPPED

MEASURES = ("destroyed", "pilot_dead", "center_torso_lost", "head_lost", "salvage_percent")
MARS = (SHIPPED / "Mars.mtf").read_text(encoding="utf-8")


def table(study):
    header, *rows = csv_rows(study)
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "mechs")


def test_each_row_is_what_bt_explode_says():
    rows = table(run_study())
    assert len(rows) == 2 * 14
    for row in rows:
        bin_ = {name: row[name] for name in ("unit", "location", "slot", "load")}
        for rules in ("tw", "omni", "multi", "core"):
            result = bt.explode(**bin_, rules=rules, crits=False).result
            assert result.damage == row["damage"]
            assert [getattr(result, name) for name in MEASURES] == [
                row[f"{rules}_{name}"] for name in MEASURES
            ]


def test_the_rates_are_those_of_the_rows():
    study = run_study()
    rows = [
        row
        for row in table(study)
        if (row["load"], row["case"], row["weight_class"]) == (50, "no CASE", "medium")
    ]
    _, omni, *_ = study.split("weight_class", load=50, protection="no CASE")["medium"]
    assert (omni.rules, omni.bins) == ("omni", 6)
    assert omni.destroyed == sum(row["omni_destroyed"] for row in rows) / 6
    assert omni.salvage == pytest.approx(sum(row["omni_salvage_percent"] for row in rows) / 600)


def test_the_verdict_follows_the_figures(tmp_path):
    (tmp_path / "mild.mtf").write_text(MARS.replace("IS Streak SRM 4 Ammo", "ISAMS Ammo"))

    def said(**changes):
        return verdict(
            run_study(tmp_path, [RULEBOOK.find({"name": "mine", "battletech": changes}, Library())])
        )[0]

    assert said(base="tw").endswith("mine is no different for 'Mechs, pilots and salvage.")
    assert "mine is better for salvage, and no different for" in said(guards={"none": {"cap": 1}})
    assert "mine is worse for 'Mechs and pilots" in said(base="tw", pilot_hits_per_explosion=6)


def test_the_verdict_says_when_better_salvage_hides_a_greater_wreck(tmp_path):
    shutil.copy(SHIPPED / "Mars.mtf", tmp_path)
    study = run_study(tmp_path)
    full = table(study)[0]
    bin_ = {name: full[name] for name in ("unit", "location", "slot", "load")}
    alike = bt.explode(**bin_, rules="tw", crits=False, salvage_by_location=True).result
    assert (full["tw_salvage_percent"], full["tw_unharmed_percent"]) == (0, alike.salvage_percent)
    assert 0 < full["omni_salvage_percent"] < alike.salvage_percent
    assert "wrecks more of the 'Mech under the omnidirectional rule" in " ".join(verdict(study))


def test_estimates_are_labelled_and_near_the_exact_odds(tmp_path):
    shutil.copy(SHIPPED / "Tinderbox TBX-2.mtf", tmp_path)
    study = run_study(tmp_path, [RULEBOOK.built_in("core")], crits=True, trials=200)
    assert (to_json(study)["exact"], to_json(study)["trials"]) == (False, 200)
    assert "~" in verdict(study)[1]
    for row in table(study):
        bin_ = {name: row[name] for name in ("unit", "location", "slot", "load")}
        odds = bt.explode.odds("destroyed", rules="core", **bin_)
        assert row["core_destroyed_estimate"] == pytest.approx(
            odds.weights.get(True, 0) / odds.total, abs=0.12
        )


def test_several_processes_find_what_one_does(folder, monkeypatch):
    alone = run_study(folder, crits=True, trials=2, seed=5)
    monkeypatch.setattr(running, "_FILES_IN_A_BATCH", 1)
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    seen = []
    shared = run_study(folder, crits=True, trials=2, seed=5, progress=lambda *done: seen.append(done))
    assert shared.findings == alone.findings
    assert seen == [(done, 5) for done in range(1, 6)]


def test_the_command_reports_bad_files_and_goes_on(folder, tmp_path, capsys):
    (folder / "bad.mtf").write_text("mass:<b>")
    (folder / "bad.zip").write_text("not an archive")
    odd = MARS.replace("chassis:Mars", "chassis:=1+1").replace("ISERPPC", "<i>Ammo", 1)
    (folder / "odd.mtf").write_text(odd)
    assert run(["study", str(folder), "--out", str(tmp_path / "report.html"), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["units"], sorted(failure["file"] for failure in answer["failed"])) == (
        6,
        ["bad.mtf", "bad.zip"],
    )
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.index("Against Total Warfare") < page.index("<svg") < page.index("Assumptions")
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="(.*?)"', page))
    assert "&lt;i&gt;Ammo" in page
    assert "<b>" not in page
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as rows:
        assert "'=1+1" in {row["unit"] for row in csv.DictReader(rows)}


def test_the_table_beside_a_report_replaces_only_an_earlier_studys(tmp_path, capsys):
    def study(*flags):
        assert run(["study", "--out", str(tmp_path / "report.html"), *flags]) == 0
        return capsys.readouterr()

    usual = tmp_path / "report.csv"
    study("--crits", "--rules", "core")
    assert "left as it is" not in study().out
    ours = usual.read_bytes()
    for theirs in (b"name,owes\nBo,5\n", b"", b"\xff\x00\n", ours.replace(b"\n", b",my notes\n", 1)):
        usual.write_bytes(theirs)
        assert "the bins are in" in study().out
        assert usual.read_bytes() == theirs
    assert "report-2.csv" in study("--json").err
    assert {path.name for path in tmp_path.glob("*.csv")} == {"report.csv", "report-2.csv"}
    study("--csv", str(usual))
    assert usual.read_bytes() == (tmp_path / "report-2.csv").read_bytes() == ours


def test_mechs_with_nothing_to_blow_up(tmp_path, capsys):
    (tmp_path / "dry.mtf").write_text(MARS.replace("IS Streak SRM 4 Ammo", "-Empty-"))
    assert run(["study", str(tmp_path), "--out", str(tmp_path / "report.html")]) == 0
    assert "nothing to blow up" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["nowhere"], "MegaMek folder"),
        (["."], "no .mtf files"),
        (["--rules", "omny"], "omni"),
        (["--out", "report.txt"], ".html"),
        (["--out", "nowhere/report.html"], "no folder"),
        (["--crits", "--trials", "0"], "from 1"),
    ],
)
def test_a_mistake_says_what_would_do(args, advice, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run(["study", *args]) == 2
    assert advice in capsys.readouterr().err


def test_the_catalogue_agrees_with_a_separate_calculation(reference):
    archive = reference / "data" / "battletech" / "catalogue-2025.zip"
    study = run_study(archive)
    assert (study.units, study.failed, study.warnings) == (4189, (), ())
    with closing(UnitReader()) as reader:
        designs = {file.member: reader.read(file) for file in units_in(str(archive))}
    plain = {
        name
        for name, design in designs.items()
        if design.structure not in ("composite", "reinforced")
        and any(slot.startswith("Cockpit") for slot in design.locations["HD"].slots)
    }
    rows = [
        row
        for row in table(study)
        if (row["load"], row["case"]) == (100, "no CASE")
        and row["file"] in plain
        and " + " not in row["ammunition"]
    ]
    shares = [
        round(100 * sum(row[f"{rules}_{fate}"] for row in rows) / len(rows), 1)
        for fate in ("center_torso_lost", "head_lost")
        for rules in ("tw", "multi", "omni")
    ]
    assert (len(rows), shares) == (2324, [88.2, 80.5, 53.1, 0.2, 75.0, 32.8])
