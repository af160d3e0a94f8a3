"""The odds of one action over every combination of some inputs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.names import either
from overpen.core.odds.question import Goal, rank
from overpen.core.odds.result import Attempts, Odds
from overpen.core.report import Sheet, label, percent, shown
from overpen.core.values import to_json
from overpen.lab.axes import Axis
from overpen.lab.measure import Measure, chance_of, usual_measure

_VALUES_SHOWN = 7
_TIES_NAMED = 4


class Cell(Struct, frozen=True):
    """One combination of the varied inputs, with its odds or the reason that the rules refuse it."""

    input: Mapping[str, Any]
    odds: Odds | None
    error: InputError | None = None

    def __str__(self) -> str:
        return ", ".join(f"{name} {shown(value)}" for name, value in self.input.items())


class Aim(Struct, frozen=True):
    """What makes a cell the best: the most or the least of a goal's chance, or of the field itself."""

    most: bool
    goal: Goal | None


class Comparison(Struct, frozen=True, kw_only=True, dict=True):
    """The cells run through the last axis first. At least one of them has odds."""

    action: str
    input: Mapping[str, object]
    axes: tuple[Axis, ...]
    cells: tuple[Cell, ...]
    aim: Aim | None

    @cached_property
    def _all_odds(self) -> list[Odds]:
        return [cell.odds for cell in self.cells if cell.odds]

    @property
    def of(self) -> str:
        return self._all_odds[0].of

    @property
    def exact(self) -> bool:
        return all(odds.exact for odds in self._all_odds)

    @cached_property
    def values(self) -> list[Any]:
        """What comes up in any cell, from least to most."""
        return sorted({value for odds in self._all_odds for value in odds.weights}, key=rank)

    @cached_property
    def measure(self) -> Measure:
        if self.aim and self.aim.goal:
            return chance_of(self.aim.goal)
        return usual_measure(self._all_odds, self._subject)

    @property
    def _subject(self) -> str:
        """The result field in words, told apart from a varied input of the same name."""
        varied = any(axis.name == self.of for axis in self.axes)
        return f"{'final ' if varied else ''}{self.of}".replace("_", " ")

    @cached_property
    def scores(self) -> list[Fraction | None]:
        """Each cell's measure; None if it was refused, or has no mean."""
        return [self.measure.of(cell.odds) if cell.odds else None for cell in self.cells]

    @cached_property
    def best(self) -> list[Cell]:
        """The cells that tie for the aim; none if there is no aim."""
        scores = [score for score in self.scores if score is not None]
        if not self.aim or not scores:
            return []
        top = max(scores) if self.aim.most else min(scores)
        return [cell for cell, score in zip(self.cells, self.scores, strict=True) if score == top]

    @property
    def title(self) -> str:
        first = self._all_odds[0]
        subject = (
            first.subject if isinstance(first, Attempts) else first.subject.replace(self.of, self._subject, 1)
        )
        by = ", ".join(axis.name for axis in self.axes)
        estimated = "" if self.exact else " (estimated)"
        return f"{self.action.replace('.', ' ')}: {subject} by {by}{estimated}".replace("_", " ")

    @property
    def verdict(self) -> str:
        """The best cell in a sentence; empty if there is none."""
        if not self.aim or not self.best or not (odds := self.best[0].odds):
            return ""
        names = "; ".join(map(str, self.best[:_TIES_NAMED]))
        more = f"; and {len(self.best) - _TIES_NAMED:,} more" if self.best[_TIES_NAMED:] else ""
        measure = self.measure.label[0].lower() + self.measure.label[1:]
        score = self.measure.text(_as_float(self.measure.of(odds)))
        return f"{'Highest' if self.aim.most else 'Lowest'} {measure}, at {score}: {names}{more}."

    @property
    def assumptions(self) -> list[str]:
        return self._noted(lambda odds: odds.assumptions)

    def _noted(self, notes_of: Callable[[Odds | Attempts], Sequence[str]]) -> list[str]:
        """Each cell's notes, once each. One that does not hold for every cell says where it does."""
        noted: dict[str, list[Cell]] = defaultdict(list)
        for cell in self.cells:
            for note in dict.fromkeys(notes_of(cell.odds)) if cell.odds else ():
                noted[note].append(cell)
        everywhere = len(self._all_odds)
        shared = [note for note, cells in noted.items() if len(cells) == everywhere]
        in_places = [(cells, "For {}: {}", note) for note, cells in noted.items() if len(cells) < everywhere]
        return shared + self._with_places(in_places)

    def _with_places(self, notes: list[tuple[list[Cell], str, str]]) -> list[str]:
        return [told.format(self._where(cells), note) for cells, told, note in _of_each_kind(notes)]

    @property
    def warnings(self) -> list[str]:
        """Every cell's warnings and refusals, with where each holds; then what to know of the whole."""
        refused: dict[str, list[Cell]] = defaultdict(list)
        for cell in self.cells:
            if cell.error:
                refused[cell.error.message].append(cell)
        refusals = [(cells, "The rules refuse {}: {}", reason) for reason, cells in refused.items()]
        shared = self._noted(lambda odds: odds.warnings) + self._with_places(refusals)
        shared += [
            f"Varying {axis.name} changes nothing: another input overrides it, or it makes no difference."
            for axis in self.axes
            if self._changes_nothing(axis)
        ]
        if trials := [odds.trials for odds in self._all_odds if odds.trials]:
            shared.append(
                f"{len(trials):,} of the cells (~) are estimates from {min(trials):,} trials or more."
            )
        if any(isinstance(odds, Attempts) and odds.never for odds in self._all_odds):
            shared.append("Where the end may never come, there is no mean.")
        return shared

    def _where(self, cells: Sequence[Cell]) -> str:
        """Some cells in a few words, such as `rules book, rounds 15 or 30`."""
        taken = {
            axis.name: list(dict.fromkeys(shown(cell.input[axis.name]) for cell in cells))
            for axis in self.axes
        }
        narrowed = {
            axis.name: taken[axis.name] for axis in self.axes if len(taken[axis.name]) < len(axis.values)
        }
        is_a_block = prod(map(len, taken.values())) == len(cells)
        if is_a_block and all(len(values) <= _TIES_NAMED for values in narrowed.values()):
            return ", ".join(f"{name} {either(values)}" for name, values in narrowed.items())
        return f"{len(cells):,} cells, such as {cells[0]}"

    def _changes_nothing(self, axis: Axis) -> bool:
        """Whether each cell has just the odds of the one before it along this axis."""
        stride = prod(len(later.values) for later in self.axes[self.axes.index(axis) + 1 :])
        pairs = (
            (self.cells[index - stride].odds, cell.odds)
            for index, cell in enumerate(self.cells)
            if index // stride % len(axis.values)
        )
        return len(axis.values) > 1 and all(
            before and after and before.fractions() == after.fractions() for before, after in pairs
        )

    def value_text(self, value: object) -> str:
        return shown(value)

    def sheet(self) -> Sheet:
        """The table for people: each value's chance if there are few, then the measure."""
        few = len(self.values) <= _VALUES_SHOWN and self._all_odds[0].question.kind is not bool
        uncertain = any(len(odds.weights) > 1 for odds in self._all_odds)
        values = self.values if few and uncertain else []
        headings = [*map(self.value_text, values), self.measure.label]
        if values and not self.aim and self.measure.kind == "chance":
            headings.pop()  # It would only repeat the last value's chance.
        rows = []
        for cell, score in zip(self.cells, self.scores, strict=True):
            figures = ["refused", *["-"] * (len(headings) - 1)]
            if odds := cell.odds:
                chances = [percent(odds.weights.get(value, 0) / odds.total) for value in values]
                figures = [*chances, self.measure.text(_as_float(score))][: len(headings)]
                figures = figures if odds.exact else [f"~{figure}" for figure in figures]
            rows.append((*cell.input.values(), *figures))
        return Sheet(self.title, (*(label(axis.name) for axis in self.axes), *headings), tuple(rows))

    def rows(self) -> Iterator[list[object]]:
        """The table for spreadsheets: a heading, then numbers as numbers."""
        chances = [f"P({self.of}={shown(value)})" for value in self.values]
        yield [*(axis.name for axis in self.axes), self.measure.label, "exact", *chances, "error"]
        for cell, score in zip(self.cells, self.scores, strict=True):
            row: list[object] = [v if type(v) in (int, float) else shown(v) for v in cell.input.values()]
            if odds := cell.odds:
                figure = _as_float(score)
                row += [self.measure.text(figure) if self.measure.scale else figure, shown(odds.exact)]
                yield [*row, *(odds.weights.get(value, 0) / odds.total for value in self.values), None]
            else:
                yield [*row, *[None] * (len(chances) + 2), str(cell.error)]

    def save(self, path: str | Path) -> None:
        """Write the table (.csv, .tsv, .xlsx) or the chart (.svg, .png), as the file's name asks."""
        from overpen.lab.files import save

        save(self, Path(path))

    def to_json(self, long_fractions: bool = False) -> dict[str, Any]:
        """The comparison as `compare --json` and the HTTP API give it."""
        inputs = to_json([cell.input for cell in self.cells])
        cells = []
        for cell, given in zip(self.cells, inputs, strict=True):
            if cell.odds:
                cells.append({"input": given, **cell.odds.to_json(long_fractions)})
            elif cell.error:
                cells.append({"input": given, "odds": [], **cell.error.to_json()})
        return {
            "action": self.action,
            "input": to_json(self.input),
            "of": self.of,
            "exact": self.exact,
            "cells": cells,
            "best": to_json([cell.input for cell in self.best]),
            "warnings": self.warnings,
            "assumptions": self.assumptions,
        }


def _of_each_kind(notes: list[tuple[list[Cell], str, str]]) -> Iterator[tuple[list[Cell], str, str]]:
    """Of many notes that differ only in their numbers, the first few stand for the rest."""
    alike = defaultdict(list)
    for note in notes:
        alike[re.sub(r"[0-9]+", "", note[-1])].append(note)
    for kind in alike.values():
        yield from kind[:_TIES_NAMED]
        if rest := [cell for cells, *_ in kind[_TIES_NAMED:] for cell in cells]:
            yield rest, kind[0][1], "likewise."


def _as_float(score: Fraction | None) -> float | None:
    return None if score is None else float(score)
