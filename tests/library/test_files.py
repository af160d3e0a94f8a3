"""A file is written whole or not at all, whatever stands at its name."""

import errno
import os
import stat
from pathlib import Path

import pytest

from overpen import InputError
from overpen.library.files import write_file

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and permissions")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "guns.csv"
    path.write_bytes(b"the old guns")
    return path


def failing(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("name", ["guns.csv", "new.csv"])
def test_a_write_that_fails_leaves_the_folder_as_it_was(old, monkeypatch, error, name):
    monkeypatch.setattr(os, "fsync", failing(error))
    with pytest.raises((InputError, KeyboardInterrupt)):
        write_file(old.with_name(name), b"new")
    assert {path: path.read_bytes() for path in old.parent.iterdir()} == {old: b"the old guns"}


@pytest.mark.parametrize("has_links", [True, False])
def test_a_name_taken_during_the_write_is_not_written_over(tmp_path, monkeypatch, has_links):
    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", failing(PermissionError()))
    write_file(tmp_path / "free.csv", b"ours", overwrite=False)
    monkeypatch.setattr(os, "fsync", lambda _: (tmp_path / "taken.csv").write_bytes(b"theirs"))
    with pytest.raises(InputError, match="there already"):
        write_file(tmp_path / "taken.csv", b"ours", overwrite=False)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "free.csv": b"ours",
        "taken.csv": b"theirs",
    }


@posix
def test_a_link_stays_a_link_and_a_private_file_stays_private(old):
    old.chmod(0o600)
    for link, target in ((old.with_name("link"), old), (old.with_name("loose"), old.with_name("later"))):
        link.symlink_to(target.name)
        write_file(link, b"new")
        assert (link.is_symlink(), target.read_bytes()) == (True, b"new")
    assert stat.S_IMODE(old.stat().st_mode) == 0o600


def test_a_new_file_has_the_usual_permissions_and_may_have_the_longest_name(old):
    new = old.with_name("n" * (255 if os.name == "posix" else 50))
    write_file(new, b"new")
    assert new.stat().st_mode == old.stat().st_mode


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write anything.
    with pytest.raises(InputError, match="read-only"):
        write_file(old, b"new")
    assert old.read_bytes() == b"the old guns"


def test_a_file_in_a_folder_that_takes_no_draft_is_written_where_it_is(old, monkeypatch):
    monkeypatch.setattr(Path, "replace", failing(PermissionError(errno.EACCES, "Permission denied")))
    write_file(old, b"new")
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"new"]


@posix
def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


@posix
def test_a_stream_that_the_shell_sent_to_a_file_is_added_to(old):
    with old.open("ab") as stream:
        write_file(f"/dev/fd/{stream.fileno()}", b", and new")
    assert old.read_bytes() == b"the old guns, and new"


@pytest.mark.parametrize("name", ["", "nowhere/guns.csv", "guns.csv/guns.csv", "a\0b", "n" * 300])
def test_a_name_that_cannot_be_written_is_bad_input(old, name):
    with pytest.raises(InputError, match="cannot be written"):
        write_file(old.parent / name, b"new")
