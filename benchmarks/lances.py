"""Whole games of BattleTech: how fast they are played, and how well."""

import os
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.study import MEASURED, timed
from overpen.fight.edits import NewPiece
from overpen.table import Table
from overpen.tactics import Playtester
from overpen.tactics.battletech.volleys import Gunner

LANCE = ("Strongroom SRG-8", "Mars", "Tinderbox TBX-2", "Ash Hound A")
CELLS = 8
MIRROR_FIGHTS = 200


def _mirror(name, units, tactics, places=(None, None)):
    table = Table.create(name)
    table.add_all(
        NewPiece("mech", f"{team} {unit}", {"unit": unit, "team": team, "tactic": tactic, "at": at})
        for team, tactic, at in zip("ab", tactics, places, strict=True)
        for unit in units
    )
    return table


def speed():
    """On all cores. The study draws on MegaMek's catalogue if OVERPEN_REFERENCE has it. Not on Windows."""
    yield "Steady games, four against four", "Games", "Seconds", "CPU seconds", "MB, largest process"
    reference = os.environ.get("OVERPEN_REFERENCE")
    catalogue = [Path(reference, "data", "battletech", "catalogue-2025.zip")] if reference else []
    table = _mirror("lances", LANCE, ["steady"] * 2)
    runs = [("One pair of lances", 1_000, ["playtest", table.name, "--fights", 1_000])]
    runs += [
        ("Random lances", games, ["study", *catalogue, "--games", games // CELLS]) for games in (96, 1_000)
    ]
    for name, games, command in runs:
        before = os.times()
        seconds, done = timed("-c", MEASURED, *command, "--seed", 1, "--json")
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        yield name, games, seconds, cpu, max(map(int, done.stderr.split()[-2:])) / 2**20


_QUICK = Gunner.choice


def _as_advised(self, expected):
    """Team b takes the first advice each time, and team a plays `best` as a playtest does."""
    if self.mech.team == "a" or not (options := self.options()):
        return _QUICK(self, expected)
    score, enemy, volley = options[0]
    return enemy, volley.modes if score > 0 else ()


def _wins(table):
    tester = Playtester(table.fight())
    fights = [tester.play(1, number) for number in range(MIRROR_FIGHTS)]
    return [100 * fmean(fight[team] for fight in fights) for team in (0, 1)]


def mirrors():
    yield "Mirror match", "Hexes apart", "Best wins, %", "Against", "It wins, %"
    matches = [([unit], places) for unit in LANCE[:3] for places in ((0, 12), (None, None))]
    for number, (units, places) in enumerate([*matches, (LANCE[1:3], (0, 12)), (LANCE[1:3], (None, None))]):
        best, steady = _wins(_mirror(f"mirror {number}", units, ("best", "steady"), places))
        yield " and ".join(units), places[1] or "no places", best, "steady", steady
    with patch.object(Gunner, "choice", _as_advised):
        best, advised = _wins(_mirror("advised", LANCE[1:3], ["best"] * 2, (0, 12)))
    yield " and ".join(LANCE[1:3]), 12, best, "the first advice", advised
