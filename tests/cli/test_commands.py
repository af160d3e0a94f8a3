import io
import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from overpen import __version__
from overpen.cli.main import run
from overpen.games import action_names

HACK = ["cs", "hack", "--pool", "7", "--ice", "4"]
EXPLODE = ["bt", "explode", "--unit", "Mars", "--location", "RT", "--slot", "5"]
OVERPEN = [sys.executable, "-m", "overpen"]


def process(*args, stdin=b"", **environment):
    return subprocess.run(
        [*OVERPEN, *args], input=stdin, capture_output=True, env=os.environ | environment, check=False
    )


@pytest.mark.parametrize("name", action_names())
def test_each_actions_help_has_an_example_that_runs_replays_and_has_odds(name, capsys):
    assert run([*name.split("."), "--help"]) == 0
    _, *example = shlex.split(capsys.readouterr().out.partition("Example:")[2])
    assert run(example) == 0
    assert run(["odds", *example]) == 0
    capsys.readouterr()
    assert run([*example, "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert {step["source"] for step in answer["steps"]} <= {"house", "book", "assumed"}
    requests = [{key: answer[key] for key in ("action", "input", dice)} for dice in ("seed", "rolls")]
    replies = process("batch", stdin="\n".join(map(json.dumps, requests)).encode()).stdout.splitlines()
    assert [json.loads(reply)["result"] for reply in replies] == [answer["result"]] * 2


def test_a_roll_prints_its_seed_and_every_die(capsys):
    run([*HACK, "--roll", "test=6,6,1", "--seed", "12"])
    printed = capsys.readouterr().out
    assert "seed 12" in printed
    assert "6 6 1 (typed)" in printed


def test_ask_says_what_to_roll_and_asks_again_after_a_slip(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("6 6\n6 6 1\n6\n"))
    assert run([*HACK, "--ask", "--json"]) == 0
    out, err = capsys.readouterr()
    assert err.count("3 dice, target 5") == 2
    assert json.loads(out)["result"]["ice"] == 3


@pytest.mark.parametrize(
    ("args", "hint"),
    [
        (["cz"], "cs"),
        (["cs", "hak"], "hack"),
        (["cs", "hack", "--ice", "4"], "pool is needed"),
        ([*HACK, "--pol", "3"], "--pool"),
        ([*HACK, "--roll", "tests=1"], "test"),
        ([*HACK, "--roll", "test"], "attack=3,5,9"),
        ([*HACK, "--roll", "test=1"], "wants 3 dice"),
        ([*HACK, "--ask"], "input ended"),
        (["odds", *HACK, "--of", "stunn"], "stun"),
        (["compare", *HACK], "vary"),
        (["compare", *HACK, "--vary", "pool=1,2", "--chart", "x.gif"], ".svg or .png"),
        (["compare", *HACK, "--vary", "pool=1,2", "--csv", "no/such/x.csv"], "no folder"),
    ],
)
def test_bad_input_exits_with_2_and_says_what_would_do(args, hint, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    assert run(args) == 2
    assert hint in capsys.readouterr().err
    assert run([*args, "--json"]) == 2
    assert hint in json.loads(capsys.readouterr().out)["error"]["message"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_batch_answers_every_line_in_order(encoding):
    good = {"id": 7, "action": "cs.hack", "input": {"pool": 7, "ice": 4}, "ask": True}
    lines = [
        json.dumps(good),
        "{oops",
        "[]",
        "[" * 100_000,
        "x" * 2_100_000,
        json.dumps(good | {"id": "b", "odd": 1}),
    ]
    first, *bad = map(
        json.loads, process("batch", stdin="\r\n".join(lines).encode(encoding)).stdout.splitlines()
    )
    assert (first["id"], first["needs"]) == (7, {"roll": "test", "dice": 3, "tn": 5})
    assert [reply["error"]["field"] for reply in bad] == [None, None, None, None, "odd"]
    assert bad[-1]["id"] == "b"


def test_the_reference_cases_hold(reference):
    overpen = Path(sys.executable).with_name("overpen")
    checked = subprocess.run(
        [sys.executable, reference / "check-cases", overpen], capture_output=True, check=False
    )
    assert checked.returncode == 0, checked.stdout.decode()


def test_version():
    assert process("--version").stdout.decode().split() == ["overpen", __version__]


def test_a_narrow_ascii_console_gets_narrow_ascii():
    printed = process("odds", *HACK, "--repeat", "2", COLUMNS="40", PYTHONIOENCODING="ascii").stdout.decode(
        "ascii"
    )
    assert "###" in printed
    assert max(map(len, printed.splitlines())) <= 40


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color(no_color, coloured):
    screen, terminal = os.openpty()
    subprocess.run([*OVERPEN, *HACK], stdout=terminal, env=os.environ | {"NO_COLOR": no_color}, check=True)
    assert (b"\x1b[" in os.read(screen, 10_000)) == coloured


def test_a_closed_pipe_is_no_error_to_show():
    command = [*OVERPEN, "compare", *HACK, "--vary", "stun=1..3000", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert child.stderr.read() == b""


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_long_work_has_a_progress_bar_and_ctrl_c_ends_it_cleanly():
    screen, terminal = os.openpty()
    command = [*OVERPEN, "compare", *HACK, "--vary", "pool=50..200", "--vary", "ice=1..40", "--repeat", "9"]
    with subprocess.Popen(
        command,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        seen = b""
        while b"%" not in seen:
            seen += os.read(screen, 10_000)
        child.send_signal(signal.SIGINT)
        while b"Stopped." not in seen and b"Traceback" not in seen:
            seen += os.read(screen, 10_000)
    assert b"Comparing" in seen
    assert child.returncode == 130


def test_completion_offers_names_from_the_rule_set():
    assert b"_OVERPEN_COMPLETE" in process("completion", "bash").stdout
    words = {"COMP_WORDS": "overpen cs attack --material bri", "COMP_CWORD": "4"}
    assert process(_OVERPEN_COMPLETE="bash_complete", **words).stdout.split() == [b"plain,brick-wall"]


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        (HACK, {"sqlite3", "overpen.games.battletech.rules"}),
        (["--help"], {"sqlite3", "overpen.cli.table", "overpen.games.shadowrun.rules"}),
        (
            EXPLODE,
            {"sqlite3", "zipfile", "overpen.formats.code_pages", "overpen.games.battletech.table"},
        ),
        (["sr3", "fire", "--damage", "9M", "--dice", "6", "--body", "4"], {"overpen.games.shadowrun.table"}),
        (["table", "list"], {"tomllib", "overpen.table.exports"}),
    ],
)
def test_a_command_imports_only_what_it_needs(command, unneeded):
    imported = after(command, "' '.join(sys.modules)").split()
    assert "click" in imported
    assert not {"resvg_py", "rich", "uvicorn", "openpyxl", *unneeded}.intersection(imported)


def test_the_process_leaves_typing_extensions_to_whoever_needs_it():
    probe = "import sys, overpen.__main__ as process; process._import_msgspec_alone()"
    probe += "; print('msgspec' in sys.modules, 'typing_extensions' in sys.modules); import typing_extensions"
    done = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["True", "False"]


def test_an_explosion_reads_one_rule_set_one_mech_and_no_weapon():
    game = "overpen.games.battletech"
    read = f"[*{game}.rules.RULEBOOK._built], {game}.mech.weapons._shipped_rows.cache_info().misses"
    read += ", overpen.library.catalogue._shipped.cache_info().misses"
    assert after([*EXPLODE, "--rules", "tw"], read) == "['tw'] 0 0"


def after(command, expression):
    """An expression's value in a new process that has run a command."""
    probe = f"import sys, overpen.cli.main; assert not overpen.cli.main.run({command}); print({expression})"
    done = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True)
    return done.stdout.splitlines()[-1]


def test_a_list_may_be_given_a_piece_at_a_time(capsys):
    line = "bt unit --unit Mars --slots-hit CT1 --slots-hit CT2,CT3"
    line += " --locations RA.armor=1 --locations LA.armor=2"
    assert run([*line.split(), "--json"]) == 0
    given = json.loads(capsys.readouterr().out)["input"]
    assert given["slots_hit"] == ["CT1", "CT2", "CT3"]
    assert given["locations"] == {"RA": {"armor": 1}, "LA": {"armor": 2}}


def test_odds_of_a_whole_result_point_to_one_part_of_it(capsys):
    blast = ["odds", "sr3", "grenade", "--damage", "10S", "--dice", "3", "--body", "3"]
    blast += ["--others", '[{"name": "Guard 2", "body": 3}]']
    assert run([*blast, "--of", "others"]) == 0
    advice = shlex.split(capsys.readouterr().out.splitlines()[-1])
    assert advice == ["--of", "others.Guard 2.wound"]
    assert run([*blast, *advice]) == 0
