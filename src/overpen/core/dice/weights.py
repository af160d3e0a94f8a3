"""Chances as whole numbers over a shared total, and the sums that exact dice do with them."""

from collections.abc import Hashable
from math import gcd, lcm
from typing import Any

Weights = tuple[dict[Any, int], int]
"""A whole-number weight for each outcome, and the total that they are out of."""
Remembered = tuple[Weights, dict[str, str]]
"""What a stage comes to, and the warnings that it gave on the way."""


def mix(parts: list[tuple[int, Weights]]) -> Weights:
    """One distribution from several, each with a weight. The total is that for a weight of 1."""
    common = lcm(*{part_total for _, (_, part_total) in parts})
    mixed: dict[Hashable, int] = {}
    for share, (weights, part_total) in parts:
        scale = common // part_total
        for outcome, weight in weights.items():
            part = weight * scale * share
            mixed[outcome] = part if (so_far := mixed.get(outcome)) is None else so_far + part
    return mixed, common


def joined(by_total: dict[int, dict[Hashable, int]]) -> Weights:
    """One distribution from its parts, which are out of different totals."""
    if len(by_total) == 1:
        total, weights = by_total.popitem()
        return weights, total
    return mix([(1, (weights, total)) for total, weights in by_total.items()])


def in_lowest_terms(chances: Weights) -> Weights:
    weights, total = chances
    common = gcd(total, *weights.values())
    return {outcome: weight // common for outcome, weight in weights.items()}, total // common


def add_into(into: dict[Hashable, int], weights: dict[Hashable, int], factor: int) -> None:
    for outcome, weight in weights.items():
        into[outcome] = into.get(outcome, 0) + weight * factor


class Sequels:
    """What one stage comes to after each earlier outcome, in a form that is quick to sum again and again."""

    __slots__ = ("_numbers", "_total", "rows", "warnings")

    def __init__(self) -> None:
        self.rows: dict[Hashable, list[tuple[int, int]]] = {}
        """For each earlier outcome, the number of each result with its weight, all out of one total."""
        self.warnings: dict[Hashable, dict[str, str]] = {}
        self._numbers: dict[Hashable, int] = {}
        self._total = 1

    def add(self, earlier: Hashable, known: Remembered) -> None:
        (weights, total), warnings = known
        if warnings:
            self.warnings[earlier] = warnings
        if self._total % total:
            finer = total // gcd(total, self._total)
            self._total *= finer
            for row in self.rows.values():
                row[:] = [(number, weight * finer) for number, weight in row]
        numbers, scale = self._numbers, self._total // total
        self.rows[earlier] = row = []
        for outcome, weight in weights.items():
            row.append((numbers.setdefault(outcome, len(numbers)), weight * scale))

    def mixed(self, earlier: Weights) -> Weights:
        sums, rows = [0] * len(self._numbers), self.rows
        for outcome, share in earlier[0].items():
            for number, weight in rows[outcome]:
                sums[number] += weight * share
        return {outcome: sums[n] for outcome, n in self._numbers.items() if sums[n]}, earlier[1] * self._total
