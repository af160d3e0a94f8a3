"""Real processes, sharing one file."""

import json
import random
import subprocess
import sys
import time

import pytest

from overpen.table import Table

# The only die fails against ICE 1, which is 1 more stun: every action reads what the last one wrote.
HACK = {"action": "cs.hack", "table": "run", "shooter": "wire", "target": "node", "rolls": {"test": [1]}}
OVERPEN = [sys.executable, "-m", "overpen"]
WRITER = """
import itertools, json, sys, overpen
for _ in itertools.islice(itertools.count(), int(sys.argv[2])):
    print(overpen.run(json.loads(sys.argv[1]))["result"]["stun"], flush=True)
"""


@pytest.fixture
def table():
    table = Table.create("run")
    table.add("node", "node", {"ice": 1})
    table.add("hacker", "wire", {"pool": 2})
    return table


def writer(actions):
    command = [sys.executable, "-c", WRITER, json.dumps(HACK), str(actions)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def stun_logged(table):
    return [entry.result["stun"] for entry in table.log() if entry.action]


def test_four_writers_at_once_lose_no_update(table):
    writers = [writer(40) for _ in range(4)]
    told = [[int(line) for line in process.communicate()[0].split()] for process in writers]

    assert [process.returncode for process in writers] == [0] * 4
    assert sorted(stun for stuns in told for stun in stuns) == list(range(1, 161))
    assert stun_logged(table) == list(range(1, 161))
    assert table.piece("wire").values["stun"] == 160


def test_a_writer_killed_at_any_moment_loses_nothing_that_it_acknowledged(table):
    moments = random.Random(6)
    for _ in range(15):
        process = writer(10**6)
        first = process.stdout.readline()
        time.sleep(moments.uniform(0, 0.05))
        process.kill()
        acknowledged = int([first, *process.stdout.readlines()][-1])
        process.communicate()

        stun = table.piece("wire").values["stun"]
        assert stun in (acknowledged, acknowledged + 1)
        assert stun_logged(table) == list(range(1, stun + 1))
        assert table.revision() == stun + 2


def test_a_writer_killed_halfway_through_an_action_stores_none_of_it(table):
    before = table.export()
    # With no cache to hold them, the log entry and the pieces have reached the file by then.
    dies = """
import os, sqlite3
from overpen.table.ledger import Ledger
def connect(*args, real=sqlite3.connect, **more):
    connection = real(*args, **more)
    connection.execute("PRAGMA cache_size = 0")
    return connection
sqlite3.connect, Ledger._move = connect, lambda *_: os._exit(9)
"""
    died = subprocess.run([sys.executable, "-c", dies + WRITER, json.dumps(HACK), "1"], check=False)

    assert died.returncode == 9
    assert table.export() == before


def test_of_four_taps_against_one_revision_only_one_fires(table):
    tap = json.dumps(HACK | {"revision": table.revision()})
    taps = [
        subprocess.Popen([*OVERPEN, "batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        for _ in range(4)
    ]
    for process in taps:
        print(tap, file=process.stdin, flush=True)
    answers = [json.loads(process.communicate()[0]) for process in taps]

    assert sorted(answer.get("error", {}).get("field", "") for answer in answers) == ["", *["revision"] * 3]
    assert stun_logged(table) == [1]


def test_no_lock_is_held_while_someone_rolls_and_the_late_roll_is_refused(table):
    command = [*OVERPEN, "cs", "hack", "--table", "run", "--shooter", "wire", "--target", "node", "--ask"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    asking = subprocess.Popen(command, text=True, **pipes)
    assert asking.stderr.read(len("Roll test")) == "Roll test"

    table.set("node", {"ice": 0})
    print(1, file=asking.stdin, flush=True)

    assert "revision 3, not 2" in asking.stderr.read()
    asking.communicate()
    assert asking.returncode == 2
    assert stun_logged(table) == []


def test_an_action_without_a_table_loads_no_storage():
    script = (
        "import sys; from overpen.cli.main import run; run(['cs', 'hack', '--pool', '5', '--ice', '2']);"
        "sys.exit('sqlite3' in sys.modules or 'overpen.table' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode == 0
