import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from overpen.core.errors import InputError, StorageError
from overpen.library import Library, kept
from overpen.library.kinds import KINDS
from overpen.table.importing import import_file

GUNS = b"Name,Damage\nColt,9M\nUzi,6M\n"

# A library as version 1 wrote it, with something of every kind. Every later Overpen must still read it.
VERSION_1 = Path(__file__).with_name("version_1") / "library.sqlite3"


def execute(home, script):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "library.sqlite3")) as connection:
        connection.executescript(script)


def test_importing_twice_makes_no_duplicates_and_a_change_replaces():
    assert import_file("a.csv", GUNS).changes == ("new", "new")
    before = Library().names("weapon")
    assert import_file("b.csv", GUNS.replace(b"Uzi,6M", b"UZI,7M")).changes == ("unchanged", "updated")
    assert len(Library().names("weapon")) == len(before)
    assert Library().find("weapon", "uzi").damage == "7M"


def test_looking_and_a_dry_run_write_nothing(home):
    Library().find("weapon", "hornet")
    assert import_file("a.csv", GUNS, dry_run=True).changes == ("new", "new")
    assert not home.exists()


def test_a_refused_file_changes_nothing():
    import_file("ours.toml", b"[chromatic]\nhit_on = 4")
    with pytest.raises(InputError):
        import_file("ours.toml", b"[chromatic]\nhit_on = 3\n[shadowrun]\nfallof = true")
    assert Library().rule_file("ours")["chromatic"] == {"hit_on": 4}


def test_a_version_1_library_opens_and_takes_more(home):
    home.mkdir()
    shutil.copy(VERSION_1, home)
    library = Library()

    assert {kind for kind in KINDS if kept.everything(kind)} == set(KINDS)
    colt = library.find("weapon", "colt")
    assert (colt.damage, colt.calibre.penetration, colt.rpm, colt.ranges) == ("9M-1", 2, 600, (5, 20, 40, 60))
    assert library.find("cyberware", "memory 30 mp").mp == 30
    assert [row.levels for row in library.find("hit-locations", "body").rows] == [1, 0]
    assert library.find("coverage", "cover").rows[0].percent == 50
    assert library.rule_file("ours") == {"name": "ours", "chromatic": {"hit_on": 4}}
    assert library.find("character", "bo").wearing.ballistic == 2
    assert import_file("a.csv", GUNS).changes == ("updated", "new")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda home: execute(home, "PRAGMA user_version = 2"), "newer Overpen"),
        (lambda home: execute(home, "PRAGMA application_id = 7"), "damaged"),
        (lambda home: (home / "library.sqlite3").write_bytes(b"not a database" * 100), "damaged"),
    ],
)
def test_a_newer_or_damaged_library_is_refused_and_left_untouched(home, spoil, cause):
    import_file("a.csv", GUNS)
    spoil(home)
    before = (home / "library.sqlite3").read_bytes()
    with pytest.raises(StorageError, match=cause):
        import_file("a.csv", GUNS)
    with pytest.raises(StorageError, match=cause):
        Library().find("weapon", "colt")
    assert (home / "library.sqlite3").read_bytes() == before


@pytest.mark.parametrize("change", ["json = replace(json, '9M', '8M')", "name = x'ff'"])
def test_a_damaged_entry_is_not_misread(home, change):
    import_file("a.csv", GUNS)
    execute(home, f"UPDATE things SET {change}")
    with pytest.raises(StorageError, match="is damaged"):
        Library().find("weapon", "colt!")


def test_four_writers_at_once_lose_nothing():
    script = (
        "import sys; from overpen.table.importing import import_file\n"
        "for n in range(10): import_file('a.csv', f'Name,Damage\\nGun {sys.argv[1]}{n},9M'.encode())"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, letter]) for letter in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert sum(name.startswith("Gun ") for name in Library().names("weapon")) == 40
