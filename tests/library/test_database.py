"""What the tables' file and the library's share: telling an emptied file from a new one, and joint writes."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from overpen.core import limits
from overpen.core.errors import InputError, StorageError
from overpen.library import catalogue, kept
from overpen.table import Table, tables
from overpen.table.importing import import_file
from tests.formats.sheets import ACTOR

MECH = (catalogue.SHIPPED / "Mars.mtf").read_bytes().replace(b"chassis:Mars", b"chassis:Kite")
RUNNER = json.dumps(ACTOR).encode()
FILES = {
    "tables.sqlite3": (lambda: Table.create("docks"), tables),
    "library.sqlite3": (lambda: import_file("a.csv", b"Name,Damage\nColt,9M"), lambda: kept.names("weapon")),
}


@pytest.fixture(params=FILES)
def stored(request, home):
    """A file in use, with a way to write to it and a way to read it."""
    write, read = FILES[request.param]
    write()
    return home / request.param, write, read


def unmark(path):
    """As the first release left it."""
    path.with_name(f"{path.name}.used").unlink()


def with_journal(path):
    unmark(path)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("BEGIN; CREATE TABLE more (rows)")
        journal = path.with_name(f"{path.name}-journal")
        left = journal.read_bytes()
    journal.write_bytes(left)


def with_copy(path):
    unmark(path)
    shutil.copy(path, path.with_name(f"{path.stem} (conflicted copy).sqlite3"))


@pytest.mark.parametrize("prepare", [lambda _: None, with_journal, with_copy])
def test_an_emptied_file_is_refused_until_it_is_moved_away(stored, home, prepare):
    path, write, read = stored
    prepare(path)
    path.write_bytes(b"")
    before = {file: file.read_bytes() for file in home.iterdir()}
    for use in (read, write):
        with pytest.raises(StorageError, match="0 bytes"):
            use()
    assert {file: file.read_bytes() for file in home.iterdir()} == before
    path.unlink()
    assert read() == []
    write()
    assert len(read()) == 1


def test_merely_reading_an_unmarked_file_marks_it(stored):
    path, _, read = stored
    unmark(path)
    read()
    path.write_bytes(b"")
    with pytest.raises(StorageError, match="0 bytes"):
        read()


def test_a_file_that_a_first_write_never_reached_is_simply_empty(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "tables.sqlite3")) as connection:
        connection.executescript("BEGIN; CREATE TABLE first (rows)")
        left = (home / "tables.sqlite3-journal").read_bytes()
    (home / "tables.sqlite3-journal").write_bytes(left)
    assert (home / "tables.sqlite3").stat().st_size == 0
    assert tables() == []


def test_first_writes_at_once_are_not_taken_for_an_emptied_file(tmp_path):
    homes = [tmp_path / str(number) for number in range(15)]
    for home in homes:
        home.mkdir()
        (home / "tables.sqlite3.used").touch()
    script = (
        "import os, sys; from overpen.table import Table, tables\n"
        "print(flush=True); input()\n"
        "for os.environ['OVERPEN_HOME'] in sys.argv[2:]: tables(); Table.create(sys.argv[1])"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, name, *homes], **pipes) for name in "abcd"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate()
    assert [writer.returncode for writer in writers] == [0] * 4


@pytest.mark.parametrize("table", ["full", "new"])
@pytest.mark.parametrize(
    ("name", "data"), [("wick.json", RUNNER), ("kite.mtf", MECH)], ids=["runner", "mech"]
)
def test_an_import_that_its_table_refuses_keeps_nothing(monkeypatch, table, name, data):
    Table.create("full")
    monkeypatch.setattr(limits, "PIECES", 0)
    with pytest.raises(InputError, match="at most 0 pieces"):
        import_file(name, data, table=table)
    assert (kept.names("character"), catalogue.sources()) == ([], [])
    assert [summary.name for summary in tables()] == ["full"]


def test_an_import_that_cannot_be_kept_puts_nothing_on_a_table(home):
    home.mkdir()
    (home / "mechs").write_text("in the way")
    with pytest.raises(StorageError):
        import_file("kite.mtf", MECH, table="new")
    assert tables() == []
