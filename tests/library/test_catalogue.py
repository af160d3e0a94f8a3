import json
import zipfile

import pytest

from overpen import InputError, OverpenError
from overpen.cli.main import run
from overpen.formats.mtf_folders import UnitReader
from overpen.library import catalogue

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
