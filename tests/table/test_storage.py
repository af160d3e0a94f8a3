"""The database file: its versions, its damage, and disks that will not take it."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

import overpen
from benchmarks.table import seconds
from overpen.core.errors import OverpenError, StorageError
from overpen.table import Table, database, tables
from overpen.table.database import database_path
from overpen.table.ready_made import find_fight

VERSION_1 = Path(__file__).with_name("version_1")


@pytest.fixture
def table():
    table = Table.create("docks")
    table.add("barrier", "wall", {"rating": 20})
    return table


@pytest.fixture
def old_home(home):
    home.mkdir()
    shutil.copy(VERSION_1 / "tables.sqlite3", database_path())


def sql(statement):
    with closing(sqlite3.connect(database_path(), isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def on_every_connection(monkeypatch, prepare):
    def connect(*args, real=sqlite3.connect, **more):
        connection = real(*args, **more)
        prepare(connection)
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect)


def test_looking_makes_no_file(home):
    assert tables() == []
    assert not home.exists()


def test_a_version_1_database_opens_and_plays_on(old_home):
    table = Table()
    kept = json.loads((VERSION_1 / "fight.json").read_text(encoding="utf-8"))
    assert json.loads(table.export())["log"] == kept["log"]
    assert {piece.kind for piece in table.view().pieces} == {
        piece["kind"] for piece in kept["pieces"].values()
    }

    table.redo()
    assert table.piece("wall").values["rating"] == 20
    shot = {"action": "sr2.barrier", "target": "wall", "input": {"damage": "9M", "attack": "explosive"}}
    assert overpen.run(shot)["result"]["rating"] == 19
    while table.view().entries:
        table.undo()
    assert table.view().pieces == ()


def test_a_version_1_export_imports(old_home):
    imported = Table.from_export((VERSION_1 / "fight.json").read_bytes(), "copy")
    assert replace(imported.view(None), name="") == replace(Table().view(None), name="")


def test_an_older_file_is_migrated_once(old_home, monkeypatch):
    before = Table().export()
    steps = [*database.TABLES.migrations, ["CREATE TABLE notes (text)", "INSERT INTO notes VALUES (1)"]]
    monkeypatch.setattr(database, "TABLES", replace(database.TABLES, migrations=steps))

    assert Table().export() == before
    assert sql("PRAGMA user_version") == [(len(steps),)]
    assert sql("SELECT * FROM notes") == [(1,)]


def test_a_migration_that_fails_leaves_the_file_as_it_was(old_home, monkeypatch):
    before = database_path().read_bytes()
    steps = [*database.TABLES.migrations, ["DROP TABLE log", "not SQL"]]
    monkeypatch.setattr(database, "TABLES", replace(database.TABLES, migrations=steps))

    with pytest.raises(StorageError):
        Table()
    assert database_path().read_bytes() == before


def rewrite(change):
    database_path().write_bytes(change(database_path().read_bytes()))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: sql("PRAGMA user_version = 99"), "newer Overpen"),
        (lambda: sql("PRAGMA application_id = 1"), "some other program's"),
        (lambda: rewrite(lambda _: b"not a database at all" * 50), "is damaged"),
        (lambda: rewrite(lambda data: data[: len(data) // 2]), "is damaged"),
        (lambda: rewrite(lambda data: data[:4096] + b"\xff" * (len(data) - 4096)), "is damaged"),
        (lambda: rewrite(lambda data: data.replace(b'"rating":20', b'"rating":30')), "not as it was written"),
        (lambda: sql("DROP TABLE records"), "is damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_untouched(table, spoil, message):
    spoil()
    spoilt = database_path().read_bytes()

    for use in (table.view, table.export, table.undo, lambda: table.set("wall", {"rating": 1})):
        with pytest.raises(StorageError, match=message):
            use()
    assert database_path().read_bytes() == spoilt
    assert [path for path in database_path().parent.iterdir() if path.stat().st_size] == [database_path()]


def test_no_table_is_added_to_a_file_whose_last_page_is_damaged(table):
    rewrite(lambda data: data[:-4096] + b"\xff" * 4096)
    with pytest.raises(StorageError, match="is damaged"):
        Table.create("another")


def test_no_flipped_byte_gives_a_crash_or_a_wrong_rating(table):
    sound = database_path().read_bytes()
    chance = random.Random(1)
    for place in chance.sample([place for place, byte in enumerate(sound) if byte], 300):
        database_path().write_bytes(sound[:place] + bytes([chance.randrange(256)]) + sound[place + 1 :])
        try:
            tables()
            table.export()
            rating = table.piece("wall").values["rating"]
        except OverpenError:
            continue
        assert rating == 20


def test_a_full_disk_is_a_clear_error_and_loses_nothing(table, monkeypatch):
    before = table.export()
    on_every_connection(monkeypatch, lambda connection: connection.execute("PRAGMA max_page_count = 1"))

    with pytest.raises(StorageError, match=r"Nothing was changed.*the disk is full"):
        table.add_all(find_fight("bt").pieces)
    assert table.export() == before


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
def test_a_write_that_the_system_cuts_short_is_a_clear_error_and_loses_nothing(table):
    before = table.export()
    script = (
        "import resource; from overpen.__main__ import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000)); main()"
    )
    command = [sys.executable, "-B", "-c", script, "table", "set", "docks", "wall", "--rating", "1"]
    refused = subprocess.run(command, capture_output=True, text=True, check=False)

    assert refused.returncode == 2
    assert "full" in refused.stderr
    assert table.export() == before


def test_a_read_only_file_can_be_read_and_refuses_a_write_clearly(table):
    # SQLite opens a file with this mark read-only, even for a user whom permissions do not stop.
    rewrite(lambda data: data[:18] + b"\x03" + data[19:])

    with pytest.raises(StorageError, match=r"Nothing was changed.*read-only"):
        table.set("wall", {"rating": 1})
    assert table.piece("wall").values["rating"] == 20


def test_a_home_that_is_a_file_is_a_clear_error(home):
    home.write_text("in the way")
    with pytest.raises(StorageError, match="Set OVERPEN_HOME"):
        Table.create("docks")


def test_an_action_and_an_undo_take_no_more_database_steps_in_a_long_log(monkeypatch):
    steps = []
    on_every_connection(monkeypatch, lambda db: db.set_progress_handler(lambda: steps.append(1), 1))

    def counted(work, table):
        steps.clear()
        work(table)
        return len(steps)

    monkeypatch.setattr("benchmarks.table._timed", counted)
    for by_size in seconds((100, 2_000), repeats=3).values():
        assert by_size[2_000] == by_size[100] > 0


def test_a_piece_from_the_first_release_logs_only_what_was_changed(old_home):
    for summary in tables():
        table = Table(summary.name)
        for piece in table.view(0).pieces:
            (change,) = table.set(piece.name, {"team": "ours"}).entries[0].changes
            assert (change.before, change.after) == ({"team": None}, {"team": "ours"})
            table.undo()
            assert table.piece(piece.name) == piece
