"""The study of whole games: random lances under each rule set, with CASE and without."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import quoted
from overpen.core.shelf import RULES
from overpen.core.values import to_json
from overpen.formats.mtf_folders import UnitFile, UnitReader, Unreadable
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.attacks import UNPLACED_DISTANCE
from overpen.lab.playtest.plan import Plan, Variant
from overpen.lab.playtest.report import destination
from overpen.lab.playtest.results import Playtest
from overpen.lab.playtest.running import run
from overpen.lab.study import game_findings
from overpen.lab.study.game_findings import CASE
from overpen.lab.study.lances import Games, Roster
from overpen.lab.study.running import files_of, nothing_to_study, with_the_baseline
from overpen.library.files import write_file


class GamesStudy(Playtest, frozen=True):
    """A playtest whose cells are each rule set with CASE, and then each without. Total Warfare is first."""

    rule_sets: tuple[Rules, ...]
    units: int
    failed: tuple[Unreadable, ...]

    @property
    def verdict(self) -> list[str]:
        return game_findings.verdict(self, self.rule_sets)

    @property
    def warnings(self) -> list[str]:
        return [f"{failure.file}: {failure.reason}" for failure in self.failed]

    @property
    def left_out(self) -> list[str]:
        return game_findings.assumptions(self.rule_sets)

    def save(self, path: str | PathLike[str]) -> None:
        file = destination(Path(path))
        write_file(file, game_findings.contents(self, self.units, file.suffix.lower()))

    def to_json(self) -> dict[str, Any]:
        return {
            "units": self.units,
            "failed": to_json(self.failed),
            "games": self.fights,
            "seed": self.seed,
            "stopped": self.stopped,
            "rules": [rules.name for rules in self.rule_sets],
            "exact": False,
            "cells": [self._cell_json(cell) for cell in self.cells],
            "verdict": self.verdict,
            "assumptions": self.left_out,
        }


def study_games(
    source: Path | None,
    games: int,
    rule_sets: Sequence[Rules] | None = None,
    *,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    share: bool = True,
) -> GamesStudy:
    """Play so many games in each cell. After Ctrl-C it gives those that were finished, if any were."""
    rule_sets = with_the_baseline(rule_sets)
    cells = list(product((True, False), rule_sets))
    most = limits.PLAYTEST_FIGHTS // len(cells)
    if type(games) is not int or not 1 <= games <= most:
        raise InputError(f"games must be a whole number from 1 to {most:,}, not {quoted(games)}.", "games")
    files, failed = _weighed(source)
    roster = Roster(files, rule_sets)
    variants = tuple(
        Variant(
            input={RULES: rules.name, CASE: case},
            tester=partial(Games, roster, replace(rules, case=case)),
            baseline=None if rules is rule_sets[0] else cells.index((case, rule_sets[0])),
        )
        for case, rules in cells
    )
    with closing(roster.reader):
        if not roster.has_a_fighter():
            problem = f"None of these 'Mechs has a forward weapon that reaches {UNPLACED_DISTANCE} hexes."
            raise InputError(f"{problem} There is no game to play.", "catalogue")
        played = run(Plan(name="lances", seed=seed, fights=games, variants=variants), progress, share=share)
    return GamesStudy(played.plan, played.totals, tuple(rule_sets), len(files), tuple(failed))


def _weighed(source: Path | None) -> tuple[list[tuple[UnitFile, int]], list[Unreadable]]:
    named, failed = files_of(source)
    files = []
    with closing(UnitReader()) as reader:
        for name, file in named:
            try:
                files.append((file, reader.read(file).tons))
            except InputError as error:
                failed.append(Unreadable(name, error.message))
    if not files:
        raise nothing_to_study(source, failed)
    return files, failed
