import io
import json
import zipfile

import pytest

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.library import catalogue, kept
from overpen.library.catalogue import SHIPPED
from overpen.table import Table, backup, tables
from overpen.table.importing import import_file

MARS = (SHIPPED / "Mars.mtf").read_text("utf-8")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def exports():
    return {table.name: Table(table.name).export() for table in tables()}


@pytest.fixture
def move_house(monkeypatch, tmp_path):
    return lambda: monkeypatch.setenv("OVERPEN_HOME", str(tmp_path / "elsewhere"))


def test_everything_comes_back_on_another_device_and_only_once(move_house):
    import_file("guns.csv", b"name,damage\nPea shooter,4L\n")
    import_file("ours.toml", b"[chromatic]\nhit_on = 4\n")
    catalogue.keep_unit(MARS.replace("Mars", "Ash").encode())
    catalogue.keep_archive(zipped({"Birch.mtf": MARS.replace("Mars", "Birch")}), "lance.zip")
    heist = Table.start("cs", "Friday / é")
    heist.keep_rules("cs", {"rules": "ours"})
    heist.set("door", {"rating": 4})
    heist.undo()
    Table.start("bt")
    saved, before, guns = backup.write(), exports(), kept.everything("weapon")
    move_house()
    backup.restore(saved)
    again = backup.restore(saved)
    assert (exports(), kept.everything("weapon"), kept.names("rules")) == (before, guns, ["ours"])
    assert {"Ash", "Birch"} <= set(catalogue.unit_names())
    assert all("here already" in line for line in again)


def test_restoring_an_older_backup_loses_nothing_that_was_done_since():
    import_file("guns.csv", b"name,damage\nPea shooter,4L\n")
    table = Table.start("cs")
    table.set("door", {"rating": 4})
    saved = backup.write()
    table.set("door", {"rating": 1})
    import_file("guns.csv", b"name,damage\nPea shooter,9D\n")
    for _ in range(2):
        lines = backup.restore(saved)
    ratings = {it.name: Table(it.name).piece("door").values["rating"] for it in tables()}
    assert ratings == {"heist": 1, "heist (restored)": 4}
    assert str(kept.get("weapon", "Pea shooter").damage) == "9D"
    assert "yours were kept: Pea shooter" in lines[0]


@pytest.mark.parametrize("limit", ["WEB_UPLOAD_BYTES", "TABLE_EXPORT_BYTES"])
def test_a_backup_that_is_too_large_to_restore_is_made_in_parts(limit, monkeypatch, move_house):
    import_file("guns.csv", b"name,damage\nPea shooter,4L\n")
    for number in range(30):
        Table.start("cs", f"Night {number}")
    before, whole = exports(), backup.write()
    unpacked = sum(map(len, unzipped(whole).values()))
    monkeypatch.setattr(limits, "WEB_UPLOAD_BYTES", len(whole) - (limit == "WEB_UPLOAD_BYTES"))
    monkeypatch.setattr(limits, "TABLE_EXPORT_BYTES", unpacked - (limit == "TABLE_EXPORT_BYTES"))
    saved = backup.write()
    assert not backup.is_backup(saved)
    move_house()
    for part in unzipped(saved).values():
        assert len(part) <= limits.WEB_UPLOAD_BYTES
        backup.restore(part)
    assert (exports(), kept.names("weapon")) == (before, ["Pea shooter"])


@pytest.mark.parametrize("slash", ["/", "\\"])
def test_a_backup_may_have_been_unpacked_edited_and_zipped_again(slash, move_house):
    import_file("guns.csv", b"name,damage\nPea shooter,4L\n")
    Table.start("cs")
    files, before = unzipped(backup.write()), exports()
    edited = files["overpen-backup.json"].decode().replace("Pea shooter", " Pea\u00a0gun ")
    files |= {"overpen-backup.json": edited.encode("utf-8-sig"), "tables/.DS_Store": b"\0"}
    files |= {"tables/._1.json": b"\0", "mechs/Thumbs.db": b"\0"}
    move_house()
    backup.restore(zipped({f"Friday/{name}".replace("/", slash): content for name, content in files.items()}))
    assert (exports(), kept.names("weapon")) == (before, ["Pea gun"])


def test_a_damaged_backup_restores_nothing(move_house):
    import_file("guns.csv", b"name,damage\nPea shooter,4L\n")
    Table.start("cs")
    Table.start("bt")
    files = unzipped(saved := backup.write())
    move_house()
    damaged = [
        saved[:-100],
        zipped({"Mars.mtf": MARS}),
        zipped(files | {"tables/2.json": files["tables/2.json"][:-50]}),
        zipped(files | {"overpen-backup.json": "{"}),
        zipped(files | {"overpen-backup.json": files["overpen-backup.json"].replace(b"Pea shooter", b" ")}),
        zipped(files | {"overpen-backup.json": '{"version": 2}'}),
    ]
    for data in damaged:
        with pytest.raises(InputError):
            backup.restore(data)
    assert (tables(), kept.names("weapon")) == ([], [])


def test_a_backup_cannot_register_a_file_of_python(tmp_path):
    rules = {"name": "ours", "text": "", "path": str(tmp_path / "ours.py")}
    contents = {"version": 1, "library": [{"kind": "rules", "thing": rules, "source": "ours.py"}]}
    backup.restore(zipped({"overpen-backup.json": json.dumps(contents)}))
    assert kept.names("rules") == []


def test_mechs_that_stay_in_their_own_folder_are_named_as_left_out(tmp_path):
    catalogue.keep_unit(MARS.replace("Mars", "Venus").encode())
    assert backup.left_out() == []
    (archive := tmp_path / "meks.zip").write_bytes(zipped({"Mars.mtf": MARS}))
    catalogue.add_source(archive)
    assert backup.left_out() == [f"the 'Mechs in {archive}"]
