"""What a playtest found: each cell's figures, and how they differ from those of the cell beside it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import inf
from operator import add
from os import PathLike
from typing import Any, Self

from msgspec import Struct

from overpen.core.form import Values
from overpen.core.values import to_json
from overpen.lab.playtest.measures import WINS, Columns, Measure, Path
from overpen.lab.playtest.plan import Plan, Variant
from overpen.lab.playtest.sums import Estimate, Sums
from overpen.lab.playtest.wording import described

_PLAYERS = ("runners", "players", "party", "crew")


class Totals(Struct, frozen=True, array_like=True):
    """All that is kept of the fights so far. Its size does not depend on how many they are."""

    sums: tuple[Sums, ...]

    @property
    def fights(self) -> int:
        return self.sums[0].fights

    def __add__(self, other: Self) -> Self:
        return type(self)(tuple(map(add, self.sums, other.sums)))

    def fits(self, plan: Plan) -> bool:
        """Whether a plan's fights could have given these totals, which have been in a browser's keeping."""
        if len(self.sums) != len(plan.subjects) or not 0 < self.fights <= plan.fights:
            return False
        for (places, path), sums in zip(plan.subjects, self.sums, strict=True):
            measure = plan.played[places[0]].measures[path]
            columns = len(places) * (1 if measure.per is None else 2)
            shape = (self.fights, columns, columns * (columns + 1) // 2)
            most = self.fights if measure.chance and measure.per is None else inf
            if (sums.fights, len(sums.totals), len(sums.products)) != shape:
                return False
            if not all(0 <= total <= most for total in sums.totals):
                return False
        return True


def summed(plan: Plan, figures: Sequence[Columns]) -> Totals:
    """From the figures of each variant that is played."""
    columns = [
        {path: measure.columns(own) for path, measure in variant.measures.items()}
        for variant, own in zip(plan.played, figures, strict=True)
    ]
    return Totals(
        tuple(
            Sums.of(*(column for place in places for column in columns[place][path]))
            for places, path in plan.subjects
        )
    )


class Cell(Struct, frozen=True, kw_only=True, eq=False):
    """One combination of what was varied. `cell["wins.runners"]` is one of its figures."""

    input: Values
    measures: Mapping[Path, Measure]
    figures: Mapping[Path, Estimate]
    baseline: int | None
    differences: Mapping[Path, Estimate]
    """This cell's figures less its baseline's."""
    margin: Estimate | None
    """The goal's figure less the goal."""

    def __getitem__(self, name: str) -> Estimate:
        return {".".join(path): figure for path, figure in self.figures.items()}[name]

    def __str__(self) -> str:
        return described(self.input)


class Playtest(Struct, frozen=True, dict=True):
    """The cells run through the last thing varied first."""

    plan: Plan
    totals: Totals

    def __repr__(self) -> str:
        return f"<Playtest of {self.plan.name}: {self.fights:,} fights, seed {self.seed}>"

    @property
    def fights(self) -> int:
        """How many were played in each cell."""
        return self.totals.fights

    @property
    def seed(self) -> int:
        return self.plan.seed

    @property
    def stopped(self) -> bool:
        """Whether fewer fights were played than were asked for."""
        return self.fights < self.plan.fights

    @cached_property
    def cells(self) -> list[Cell]:
        return [self._cell(place, variant) for place, variant in enumerate(self.plan.variants)]

    @cached_property
    def reference(self) -> Cell | None:
        """The cell that the goal is to match."""
        plan = self.plan
        return self._cell(len(plan.variants), plan.reference) if plan.reference else None

    @cached_property
    def measures(self) -> dict[Path, Measure]:
        """Those of any cell."""
        return {path: measure for cell in self.cells for path, measure in cell.measures.items()}

    @cached_property
    def varied(self) -> dict[str, list[Any]]:
        """The values of each thing that has more than one."""
        every = {
            name: {repr(c.input[name]): c.input[name] for c in self.cells} for name in self.cells[0].input
        }
        return {name: list(values.values()) for name, values in every.items() if len(values) > 1}

    @property
    def fixed(self) -> str:
        """What was set to the same value in every cell."""
        return described({name: it for name, it in self.cells[0].input.items() if name not in self.varied})

    def name_of(self, cell: Cell) -> str:
        """What tells a cell from the others."""
        return described({name: cell.input[name] for name in self.varied})

    @cached_property
    def teams(self) -> list[str]:
        """First the team that the goal is about, or else the players', or else the one that wins most."""
        goal = self.plan.goal

        def interest(team: str) -> tuple[bool, bool, float]:
            won = sum(cell.figures[WINS, team].mean for cell in self.cells if (WINS, team) in cell.figures)
            return bool(goal and goal.measure.path == (WINS, team)), team.lower() in _PLAYERS, won

        return sorted((path[1] for path in self.measures if path[0] == WINS), key=interest, reverse=True)

    @cached_property
    def _sums(self) -> dict[tuple[tuple[int, ...], Path], Sums]:
        return dict(zip(self.plan.subjects, self.totals.sums, strict=True))

    def _cell(self, place: int, variant: Variant) -> Cell:
        measures, goal = variant.measures, self.plan.goal
        figures = _known((path, each.estimate(self._sums[(place,), path])) for path, each in measures.items())
        margin = None
        if goal and (figure := figures.get(goal.measure.path)):
            if (level := goal.level) is not None:
                margin = Estimate(figure.mean - level, figure.low - level, figure.high - level)
            else:
                margin = self._differences(place, len(self.plan.variants)).get(goal.measure.path)
        return Cell(
            input=variant.input,
            measures=measures,
            figures=figures,
            baseline=variant.baseline,
            differences={} if variant.baseline is None else self._differences(place, variant.baseline),
            margin=margin,
        )

    def _differences(self, place: int, other: int) -> dict[Path, Estimate]:
        return _known(
            (path, measure.difference(sums))
            for path, measure in self.plan.played[place].measures.items()
            if (sums := self._sums.get(((place, other), path)))
        )

    @property
    def goal_level(self) -> float | None:
        """The number that was asked for, or the one that the goal's rule set gave."""
        if (goal := self.plan.goal) is None:
            return None
        matched = self.reference.figures.get(goal.measure.path) if self.reference else None
        return matched.mean if matched else goal.level

    @cached_property
    def met(self) -> list[Cell]:
        """The cells whose mean meets the goal."""
        goal = self.plan.goal
        return [cell for cell in self.cells if goal and cell.margin and goal.met(cell.margin)]

    @cached_property
    def unsure(self) -> list[Cell]:
        """The cells whose interval straddles the goal, whether or not their mean meets it."""
        goal = self.plan.goal
        return [cell for cell in self.cells if goal and cell.margin and goal.straddled(cell.margin)]

    @property
    def nearest(self) -> Cell | None:
        """The cell whose mean is nearest to the goal."""
        gaps = {cell: abs(cell.margin.mean) for cell in self.cells if cell.margin}
        return min(gaps, key=gaps.__getitem__, default=None)

    @property
    def verdict(self) -> list[str]:
        """What was found, in sentences that claim only what the intervals support."""
        from overpen.lab.playtest.verdict import verdict

        return verdict(self)

    @property
    def warnings(self) -> list[str]:
        from overpen.lab.playtest.verdict import warnings

        return warnings(self)

    @property
    def left_out(self) -> list[str]:
        """What a real fight has, and these had not."""
        return list(dict.fromkeys(note for variant in self.plan.variants for note in variant.left_out))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the report (.html), the figures (.csv, .tsv, .xlsx) or the chart (.svg, .png)."""
        from overpen.lab.playtest.report import save

        save(self, path)

    def to_json(self) -> dict[str, Any]:
        """The playtest as `playtest --json` and the HTTP API give it."""
        return {
            "table": self.plan.name,
            "fights": self.fights,
            "seed": self.seed,
            "stopped": self.stopped,
            "cells": [self._cell_json(cell) for cell in self.cells],
            "want": self._goal_json(),
            "verdict": self.verdict,
            "warnings": self.warnings,
            "left_out": self.left_out,
        }

    def _cell_json(self, cell: Cell) -> dict[str, Any]:
        data = {"input": to_json(cell.input), **_nested(cell.measures, cell.figures)}
        if cell.baseline is not None:
            data |= {"baseline": cell.baseline, "difference": _nested(cell.differences, cell.differences)}
        if self.plan.goal:
            data |= {"meets": cell in self.met, "unsure": cell in self.unsure}
        return data

    def _goal_json(self) -> dict[str, Any] | None:
        if (goal := self.plan.goal) is None:
            return None
        return {
            "figure": goal.measure.name,
            "sign": goal.sign,
            "goal": self.goal_level,
            "rules": goal.rules,
            "met": to_json([cell.input for cell in self.met]),
            "unsure": to_json([cell.input for cell in self.unsure]),
            "nearest": self.nearest and to_json(self.nearest.input),
        }


def _known(figures: Iterable[tuple[Path, Estimate | None]]) -> dict[Path, Estimate]:
    return {path: figure for path, figure in figures if figure}


def _nested(paths: Iterable[Path], figures: Mapping[Path, Estimate]) -> dict[str, Any]:
    """A ratio to something that never happened is null."""
    tree: dict[str, Any] = {}
    for path in paths:
        branch = tree
        for key in path[:-1]:
            branch = branch.setdefault(key, {})
        branch[path[-1]] = figures[path].to_json() if path in figures else None
    return tree
