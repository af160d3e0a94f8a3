import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from overpen import InputError, OverpenError
from overpen.cli.main import run
from overpen.formats.mtf import read_mtf
from overpen.formats.mtf_folders import UnitReader
from overpen.library import catalogue
from overpen.library.catalogue import contents

MARS = (catalogue.SHIPPED / "Mars.mtf").read_text(encoding="utf-8")


def named(chassis, model, tons=65):
    return MARS.replace("chassis:Mars\nmodel:", f"chassis:{chassis}\nmodel:{model}").replace(
        "mass:65", f"mass:{tons}"
    )


def find(name):
    return catalogue.find_unit(name, files=False)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "megamek"
    (folder / "heavy").mkdir(parents=True)
    (folder / "heavy" / "one.mtf").write_text(named("Anvil", "AN-7"))
    (folder / "broken.mtf").write_text("chassis:Nothing")
    with zipfile.ZipFile(folder / "clan.zip", "w") as archive:
        archive.writestr("new.mtf", named("Lynx\nclanname:Night Cat", "Prime"))
        archive.writestr("old.mtf", named("Stoat (Ermine)", "B"))
    catalogue.add_source(folder)
    return folder


def test_overpens_own_mechs_need_no_catalogue(home):
    assert find("tinderbox tbx2").tons == 55
    assert not home.exists()


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" anvil an\u20137", "Anvil AN-7"),
        ("lynx prime", "Lynx (Night Cat) Prime"),
        ("Night Cat Prime", "Lynx (Night Cat) Prime"),
        ("Night Cat (Lynx) Prime", "Lynx (Night Cat) Prime"),
        ("ermine b", "Stoat (Ermine) B"),
    ],
)
def test_a_mech_answers_to_its_names(folder, typed, name):
    assert find(typed).name == name


def test_a_miss_is_given_suggestions_and_never_a_guess(folder):
    with pytest.raises(InputError, match="Did you mean Anvil AN-7"):
        find("anvil an-8")
    assert [unit.name for unit in catalogue.search("prime cat")] == ["Lynx (Night Cat) Prime"]
    assert [unit.name for unit in catalogue.search("anvol an7")] == ["Anvil AN-7"]


def test_only_changed_files_are_read_again(folder, monkeypatch):
    read, files = UnitReader.read, []
    catalogue.unit_names()
    monkeypatch.setattr(UnitReader, "read", lambda reader, file: files.append(file) or read(reader, file))
    (folder / "heavy" / "one.mtf").write_text(named("Anvil", "AN-99"))
    (folder / "clan.zip").unlink()
    for _ in range(2):
        names = catalogue.unit_names()
    assert {"Anvil AN-99", "Anvil AN-7", "Stoat (Ermine) B"} & set(names) == {"Anvil AN-99"}
    assert len(files) == 1


def test_a_look_up_does_not_check_every_file(folder, home, monkeypatch):
    for number in range(30):
        (folder / "heavy" / f"{number}.mtf").write_text(named("Drone", f"D-{number}"))
    find("Drone D-1")
    stamp, checked = contents.stamp, []
    stored = (home / "catalogue.json").stat()
    monkeypatch.setattr(contents, "stamp", lambda path: checked.append(path) or stamp(path))
    assert [find(name).name for name in ("drone d7", "Mars")] == ["Drone D-7", "Mars"]
    assert [Path(path).name for path in checked if path.endswith(".mtf")] == ["7.mtf"]
    catalogue.unit_names()
    assert (home / "catalogue.json").stat().st_ino == stored.st_ino


def test_a_look_up_notices_what_is_edited_added_and_deleted(folder):
    assert (find("Anvil AN-7").tons, find("Mars").tons) == (65, 65)
    (folder / "heavy" / "one.mtf").write_text(named("Anvil", "AN-77"))
    with pytest.raises(InputError, match="Did you mean Anvil AN-77"):
        find("Anvil AN-7")
    (folder / "heavy" / "one.mtf").write_text(named("Anvil", "AN-777"))
    assert find("Anvil AN-777").tons == 65
    (folder / "heavy" / "new").mkdir()
    (folder / "heavy" / "new" / "mars.mtf").write_text(named("Mars", "", 70))
    assert find("Mars").tons == 70
    (folder / "heavy" / "new" / "mars.mtf").unlink()
    assert find("Mars").tons == 65
    with zipfile.ZipFile(folder / "clan.zip", "a") as archive:
        archive.writestr("mars.mtf", named("Mars", "", 75))
    assert find("Mars").tons == 75


def by_another_reader(index):
    for check in index["checks"].values():
        check["reader"] = "another"


@pytest.mark.parametrize("older", [lambda index: index.pop("checks"), by_another_reader])
def test_what_an_older_reader_misread_is_read_again_even_if_it_was_away(folder, home, older):
    catalogue.keep_unit(named("Kite", "K-1").encode())
    index = json.loads(
        (home / "catalogue.json").read_text().replace("Anvil", "Unnamed").replace("Kite", "Unnamed")
    )
    older(index)
    (home / "catalogue.json").write_text(json.dumps(index))
    away = folder.rename(folder.with_name("away"))
    assert find("Kite K-1").name == "Kite K-1"
    away.rename(folder)
    assert find("Anvil AN-7").name == "Anvil AN-7"
    assert [source.units for source in catalogue.sources()] == [3, 1]


def test_an_upload_replaces_one_that_was_kept_under_a_misread_name(home):
    (home / "mechs").mkdir(parents=True)
    (home / "mechs" / "0000.mtf").write_text(named("Kite", "K-1"))
    catalogue.keep_unit(named("Kite", "K-1", 70).encode())
    assert (find("Kite K-1").tons, catalogue.sources()[0].units) == (70, 1)


def test_four_adding_at_once_lose_nothing(tmp_path):
    for name in (f"{letter}{number}" for letter in "abcd" for number in range(10)):
        (tmp_path / f"{name}.mtf").write_text(named("Drone", name))
    script = (
        "import sys; from overpen.library import catalogue\n"
        "for n in range(10): catalogue.add_source(f'{sys.argv[1]}{n}.mtf')"
    )
    adding = [subprocess.Popen([sys.executable, "-c", script, tmp_path / letter]) for letter in "abcd"]
    assert [process.wait() for process in adding] == [0] * 4
    assert len(catalogue.sources()) == 40


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_names_that_are_not_utf_8(tmp_path, capsys):
    folder = tmp_path / os.fsdecode(b"M\xe9chs")
    folder.mkdir()
    (file := folder / os.fsdecode(b"J\xe4ger.mtf")).write_text(named("Jager", "J-1"))
    (folder / os.fsdecode(b"b\xf6se.mtf")).write_text("mass:")
    for command in (
        ["catalogue", "add", folder],
        ["catalogue", "list"],
        ["catalogue", "list", "--json"],
        ["bt", "unit", "--unit", "Jager J-1"],
        ["bt", "unit", "--unit", file],
        ["study", "--out", folder / "report.html"],
        ["study", file, "--crits", "--json"],
        ["catalogue", "remove", folder],
        ["import", file, "--table", "docks"],
    ):
        assert run(list(map(str, command))) == 0
    assert "b?se.mtf" in capsys.readouterr().out


def test_a_solaris_skunk_werks_file_is_refused_with_advice(tmp_path, capsys):
    (folder := tmp_path / "designs").mkdir()
    (file := folder / "Kite.SSW").write_text("<mech/>")
    with zipfile.ZipFile(archive := tmp_path / "designs.zip", "w") as packed:
        packed.write(file, "in/Kite.ssw")
    commands = [["catalogue", "add", path] for path in (file, folder, archive)]
    for command in (*commands, ["study", folder], ["bt", "unit", "--unit", file]):
        assert run(list(map(str, command))) == 2
        assert "export it as .mtf" in capsys.readouterr().err
    (folder / "kite.mtf").write_text(named("Kite", "K-1"))
    (folder / "Hawk.ssw").write_text("<mech/>")
    assert [failure.file for failure in catalogue.add_source(folder).failed] == ["Hawk.ssw"]


def test_a_folder_that_is_away_comes_back(folder):
    away = folder.rename(folder.with_name("away"))
    assert "Anvil AN-7" not in catalogue.unit_names()
    away.rename(folder)
    assert "Anvil AN-7" in catalogue.unit_names()


def test_a_path_is_opened_only_where_files_are_allowed(folder):
    path = str(folder / "heavy" / "one.mtf")
    assert catalogue.find_unit(path, files=True).name == "Anvil AN-7"
    with pytest.raises(InputError, match="no 'Mech"):
        find(path)
    for bad, cause in ((str(folder), "is a folder"), ("gone.mtf", "no file"), ("x\0" * 400, "no 'Mech")):
        with pytest.raises(InputError, match=cause):
            catalogue.find_unit(bad, files=True)


def test_an_upload_is_known_by_name_and_replaces_the_last(folder):
    for tons in (70, 100):
        catalogue.keep_unit(named("Anvil", "AN-7", tons).encode())
        assert find("Anvil AN-7").tons == tons
    assert catalogue.sources()[-1].units == 1


@pytest.mark.parametrize(("text", "cause"), [('{"format": 2, "sources": []}', "newer"), ("{", "damaged")])
def test_a_newer_or_damaged_index_is_refused_and_left_alone(folder, home, text, cause):
    (home / "catalogue.json").write_text(text)
    with pytest.raises(OverpenError, match=cause):
        catalogue.add_source(folder)
    assert (home / "catalogue.json").read_text() == text


def test_the_commands(folder, tmp_path, capsys):
    assert run(["catalogue", "add", str(folder)]) == 0
    printed = capsys.readouterr().out
    assert "Added 3 'Mechs" in printed
    assert "broken.mtf" in printed
    assert run(["catalogue", "search", "anvil", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"units": [{"name": "Anvil AN-7", "tons": 65}]}
    assert run(["catalogue", "remove", str(folder)]) == 0
    assert catalogue.sources() == []
    for path in (tmp_path / "nowhere", tmp_path / "home"):
        assert run(["catalogue", "add", str(path)]) == 2


def test_each_shipped_file_is_named_for_its_mech():
    files = sorted(catalogue.SHIPPED.iterdir())
    assert [read_mtf(file.read_bytes()).name for file in files] == [file.stem for file in files]
