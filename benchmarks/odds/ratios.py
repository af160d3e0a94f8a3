"""Exact odds and whole processes, side by side with the peers."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

from benchmarks.odds import LIBRARIES, QUESTIONS

RUNS = 40
"""A spell of other work on the machine can outlast fewer, when a run takes a millisecond."""
OVERPEN = str(Path(sys.executable).with_name("overpen"))
ATTACKS = (
    "sr2 barrier --rating 4 --damage 9M --attack regular",
    "sr3 fire --damage 9M --dice 10 --body 5",
    "cs attack --pool 9 --dv 5 --rating 5",
    "bt explode --unit Mars --location RT --slot 5",
)
SWEEP = "compare sr3 fire --damage 9M --dodge 5 --body 8"
GRID = "--vary dice=1..20 --vary modifier=-2..9 --vary armor=0..9"


def cold(library, question):
    command = [sys.executable, "-m", "benchmarks.odds", library, question]
    seconds, digest = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.split()
    return float(seconds), digest


def odds():
    yield "Question", "Overpen, ms", "icepool, ms", "dyce, ms", "Times icepool's speed", "Times dyce's"
    ratios = []
    for question in QUESTIONS:
        runs = [[cold(library, question) for library in LIBRARIES] for _ in range(RUNS)]
        if len({digest for run in runs for _, digest in run}) != 1:
            sys.exit(f"The libraries' fractions for {question} differ.")
        ours, *peers = times = [min(seconds for seconds, _ in column) for column in zip(*runs, strict=True)]
        ratios.append([peer / ours for peer in peers])
        yield question, *(1000 * seconds for seconds in times), *ratios[-1]
    yield "geometric mean", "", "", "", *map(geometric_mean, zip(*ratios, strict=True))


def quickest(*commands):
    """The best time of each command. They take turns, so that they meet the same load."""

    def timed(command):
        start = perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return perf_counter() - start

    runs = [[timed(command) for command in commands] for _ in range(RUNS)]
    return [min(column) for column in zip(*runs, strict=True)]


def processes():
    yield "Command", "ms", "Beside", "ms", "Our time over theirs"
    for attack in ATTACKS:
        ours, bare = quickest([OVERPEN, *attack.split()], [sys.executable, "-c", "pass"])
        yield attack.partition(" --")[0], 1000 * ours, "python -c pass", 1000 * bare, ours / bare
    with tempfile.TemporaryDirectory() as folder:
        compare = [OVERPEN, *SWEEP.split(), *GRID.split(), "--csv", str(Path(folder, "sweep.csv"))]
        ours, peer = quickest(compare, [sys.executable, "-m", "benchmarks.odds.with_icepool"])
    yield "compare, 2,400 cells", 1000 * ours, "the icepool script", 1000 * peer, ours / peer
