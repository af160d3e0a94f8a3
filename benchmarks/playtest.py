"""Whole playtests as whole processes, and how well the tactics play."""

import json
import os
import subprocess
import sys
from statistics import fmean
from time import perf_counter
from unittest.mock import patch

from benchmarks import squads_by_hand
from benchmarks.study import MEASURED
from overpen.fight.edits import NewPiece
from overpen.table import Table, fights
from overpen.tactics import Playtester
from overpen.tactics.shadowrun.best import Best
from overpen.tactics.shadowrun.intents import Intent

USUAL = 20_000
ROUNDS = 3
MIRROR_FIGHTS = 2_000


def _one_core():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


def _run(*command, one_core=False):
    start = perf_counter()
    done = subprocess.run(
        [sys.executable, *map(str, command)],
        capture_output=True,
        text=True,
        check=True,
        preexec_fn=_one_core if one_core else None,
    )
    return perf_counter() - start, done


def _squads():
    table = Table.create("squads")
    for name, (team, reaction, dice, skill, power, rounds, armor, body) in squads_by_hand.SQUADS.items():
        values = {"team": team, "reaction": reaction, "initiative_dice": dice, "skill": skill, "armor": armor}
        values |= {"body": body, "damage": f"{power}M", "tactic": "steady", "orders": {"rounds": rounds}}
        table.add("character", name, values)
    return table


def squads():
    """On one core. Not on Windows."""
    yield "Program", "Fights", "Seconds", "MB", "Runners win, %", "Turns", "Times the script's speed"
    table, script, ours = _squads(), [], {USUAL: [], 10 * USUAL: []}
    for size in (*[USUAL] * ROUNDS, 10 * USUAL):
        script.append(_run(squads_by_hand.__file__, USUAL, one_core=True))
        command = "playtest", table.name, "--fights", size, "--seed", 1, "--json"
        ours[size].append(_run("-c", MEASURED, *command, one_core=True))
    baseline, done = min(script, key=lambda run: run[0])
    wins, turns = map(float, done.stdout.split())
    yield "The script", USUAL, baseline, "", 100 * wins, turns, ""
    for size, runs in ours.items():
        seconds, done = min(runs, key=lambda run: run[0])
        (cell,), megabytes = json.loads(done.stdout)["cells"], int(done.stderr.split()[-2]) / 2**20
        figures = 100 * cell["wins"]["runners"]["mean"], cell["turns"]["mean"]
        yield "overpen playtest", size, seconds, megabytes, *figures, baseline / seconds * size / USUAL


def ready_made():
    yield "Fight", "overpen playtest, s", "overpen advise, s"
    for fight in fights():
        table = Table.start(fight.name)
        playtest, _ = _run("-m", "overpen", "playtest", table.name, "--seed", 1)
        table.next_turn(seed=1)
        yield fight.name, playtest, min(_run("-m", "overpen", "advise", table.name)[0] for _ in range(ROUNDS))


_QUICK = Best.intent


def _as_advised(self, fight, name, enemies):
    """Team b takes the first advice each time, and team a plays `best` as a playtest does."""
    if fight.pieces[name].team == "a":
        return _QUICK(self, fight, name, enemies)
    first = max(self.advice(fight, name, enemies), key=lambda advice: advice.score, default=None)
    return first and Intent(first.move.action, first.move.roles, first.move.given)


def _wins_of_a(table):
    tester = Playtester(table.fight())
    return 100 * fmean(tester.play(1, number)[0] for number in range(MIRROR_FIGHTS))


def mirrors():
    yield "Two against two with", "Best against steady, % won", "Best against the first advice, % won"
    kits = {
        "SMGs": {"weapon": "Hornet SMG"},
        "pistols": {"damage": "9M"},
        "swords": {"melee_weapons": "katana"},
    }
    for kit, arms in kits.items():
        table, values = Table.create(kit), {"skill": 5, "body": 5, "wearing": "Street coat", **arms}
        table.add_all(NewPiece("character", team, values | {"team": team}, 2) for team in "ab")
        with patch.object(Best, "intent", _as_advised):
            against_advice = _wins_of_a(table)
        for name in ("b 1", "b 2"):
            table.set(name, {"tactic": "steady"})
        yield kit, _wins_of_a(table), against_advice
