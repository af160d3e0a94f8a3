"""Paths that commands take, files that they write, and what they show meanwhile."""

import os
import shutil
import subprocess
import sys

import pytest

from overpen import cs
from overpen.cli.main import run
from overpen.library.catalogue import SHIPPED

posix = pytest.mark.skipif(os.name != "posix", reason="needs devices, limits and terminals")
WRITERS = [
    "table export docks --out ~/out.json",
    "table log docks --out ~/out.md",
    "library template weapon --force --out ~/out.csv",
    "library export weapon --force --out ~/out.tsv",
    "compare cs hack --ice 3 --vary pool=1..9 --csv ~/out.csv",
    "compare cs hack --ice 3 --vary pool=1..9 --chart ~/out.svg",
    "study --csv ~/out.csv",
    "study --chart ~/out.svg",
    "study --out ~/out.html",
]


@pytest.fixture
def user(tmp_path, monkeypatch):
    """The user's own folder, with a table and a weapon kept."""
    (folder := tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    (folder / "guns.csv").write_text("Name,Damage\nColt,9M")
    assert run(["import", "~/guns.csv"]) == run(["table", "start", "cs", "--as", "docks"]) == 0
    return folder


@pytest.mark.parametrize("line", WRITERS)
def test_each_command_writes_under_a_tilde_and_whole_or_not_at_all(line, user, monkeypatch, capsys):
    assert run(line.split()) == 0
    path = user / line.rpartition("/")[2]
    assert path.stat().st_size
    path.write_text("the old one")
    before = set(user.iterdir())

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert run(line.split()) == 2
    assert "No space left" in capsys.readouterr().err
    assert (path.read_text(), set(user.iterdir())) == ("the old one", before)


def test_a_tilde_is_the_users_folder_wherever_a_path_is_read(user):
    shutil.copytree(SHIPPED, user / "mechs")
    (user / "requests.jsonl").write_text("{}")
    (user / "ours.toml").write_text("[battletech]\ncase = false")
    for line in (
        "catalogue add ~/mechs",
        "catalogue remove ~/mechs",
        "study ~/mechs --rules omni,~/ours.toml",
        "bt unit --unit ~/mechs/Mars.mtf",
        "batch ~/requests.jsonl",
        "table export docks -o ~/docks.json",
        "table import ~/docks.json --as copy",
    ):
        assert run(line.split()) == 0, line
    cs.hack.compare({"pool": "1..3"}, ice=3).save("~/odds.csv")
    assert (user / "odds.csv").is_file()


def test_a_file_of_steps_is_studied_by_its_path_and_never_exported(user, capsys):
    (user / "ours.py").write_text(
        "from overpen.kit import replaces\n@replaces('cs.wear')\ndef wear(dice, *figures): return 0"
    )
    assert run(["study", "--rules", "~/ours.py"]) == run(["library", "register", "~/ours.py"]) == 0
    assert run(["library", "export", "rules", "ours", "--out", "~/ours.toml"]) == 2
    assert str(user / "ours.py") in capsys.readouterr().err
    assert not (user / "ours.toml").exists()


@posix
def test_an_export_to_standard_output_is_only_the_export(user):
    command = [sys.executable, "-m", "overpen", "table", "export", "docks"]
    assert subprocess.check_output([*command, "--out", "/dev/stdout"]) == subprocess.check_output(command)


def test_a_suggested_command_keeps_a_name_from_the_shell(capsys):
    run(["table", "new", "$(echo no)"])
    run(["table", "show", "$(echo no)"])
    assert capsys.readouterr().out.count(" '$(echo no)'") == 2


@posix
def test_a_bar_costs_quick_work_nothing_and_shows_slow_work_that_has_not_reported():
    script = """
import sys
from overpen.cli import terminal

terminal._SECONDS_BEFORE_A_BAR = 10_000
with terminal.progress_bar("Quick") as report:
    report(1, 2)
assert "rich" not in sys.modules
terminal._SECONDS_BEFORE_A_BAR = 0
with terminal.progress_bar("Slow [b]") as report:
    input()
    report(1, 4)
    input()
"""
    screen, terminal = os.openpty()
    options = {"stdin": subprocess.PIPE, "stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen([sys.executable, "-c", script], bufsize=0, **options) as child:
        os.close(terminal)
        seen = b""
        for awaited in (b"Slow [b]", b"25%"):
            while awaited not in seen:
                seen += os.read(screen, 10_000)
            child.stdin.write(b"\n")
    os.close(screen)
    assert (child.returncode, b"Quick" in seen) == (0, False)
