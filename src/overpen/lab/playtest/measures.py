"""What a playtest reports: each figure that its fights give, and each team's totals."""

from collections.abc import Mapping, Sequence
from math import inf

from msgspec import Struct

from overpen.lab.playtest.sums import Estimate, Sums
from overpen.tactics import Figure

Path = tuple[str, ...]
Columns = Sequence[Sequence[int]]
"""For each figure, its number in each of some fights."""

WINS, PIECES, TEAMS = "wins", "pieces", "teams"
DRAWS, TURNS, ROLLS, DICE = ("draws",), ("turns",), ("rolls",), ("dice",)


class Measure(Struct, frozen=True):
    """The sum of some of a fight's figures, by their places; and, if it is a ratio, what it is `per`."""

    path: Path
    label: str
    chance: bool
    places: tuple[int, ...]
    per: int | None = None
    percent: bool = False

    @property
    def name(self) -> str:
        """What a goal or a spreadsheet calls it."""
        return ".".join(self.path)

    @property
    def title(self) -> str:
        """Its label, with whose it is."""
        return f"{self.path[1]}: {self.label.lower()}" if self.path[0] in (PIECES, TEAMS) else self.label

    def columns(self, figures: Columns) -> Columns:
        first, *more = added = [figures[place] for place in self.places]
        total = list(map(sum, zip(*added, strict=True))) if more else first
        return [total] if self.per is None else [total, figures[self.per]]

    def estimate(self, sums: Sums) -> Estimate | None:
        if self.per is None:
            return sums.mean(self.chance)
        return sums.ratio(1 if self.chance else 100 if self.percent else inf)

    def difference(self, sums: Sums) -> Estimate | None:
        return sums.difference() if self.per is None else sums.difference_of_ratios()


def measures_of(figures: Sequence[Figure], teams: Mapping[str, str]) -> dict[Path, Measure]:
    """`teams` has each piece's team."""
    places = {figure.path: place for place, figure in enumerate(figures)}
    own = [
        Measure(it.path, it.label, it.chance, (places[it.path],), places.get(it.per), it.percent)
        for it in figures
    ]
    totals: dict[Path, Measure] = {}
    for measure in own:
        if measure.path[0] == PIECES and measure.per is None and measure.path[1] in teams:
            path = (TEAMS, teams[measure.path[1]], *measure.path[2:])
            before = totals[path].places if path in totals else ()
            totals[path] = Measure(path, measure.label, False, before + measure.places)
    return {measure.path: measure for measure in own} | totals
