"""A playtest as tables: for people, in the terminal and on pages, and for spreadsheets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from overpen.core.report import Sheet, label
from overpen.lab.playtest.goal import ABOUT
from overpen.lab.playtest.measures import PIECES, TEAMS, WINS, Measure, Path
from overpen.lab.playtest.results import Cell, Playtest
from overpen.lab.playtest.wording import amount, change, title_of, value_of, with_interval

_SIDE_BY_SIDE = 4


class Figures(Sheet, frozen=True):
    """A sheet whose first `keys` columns say whose figures a row has."""

    keys: int

    def fitted(self, width: int) -> Iterator[Sheet]:
        """In as many parts as it takes to fit so many characters, each with the keys."""
        columns = list(zip(self.columns, *self.rows, strict=True))
        sizes = [max(len(str(cell)) for cell in column) + 2 for column in columns]
        parts: list[list[int]] = []
        for place in range(self.keys, len(columns)):
            if not parts or sum(sizes[each] for each in parts[-1]) + sizes[place] > width:
                parts.append(list(range(self.keys)))
            parts[-1].append(place)
        for part in parts:
            headings, *rows = zip(*(columns[place] for place in part), strict=True)
            yield Sheet(self.title if part is parts[0] else "", tuple(map(str, headings)), tuple(rows))


def heading(playtest: Playtest) -> str:
    """What was played, which is all that it takes to play it again; and how to read the figures."""
    fights = f"{playtest.fights:,} {'fights' if playtest.fights > 1 else 'fight'}"
    each = f" in each of {len(playtest.cells)} cells" if playtest.varied else ""
    parts = [f"{fights}{each}", f"at most {playtest.plan.turns:,} turns", f"seed {playtest.seed}"]
    parts += [f"with {playtest.fixed}"] if playtest.fixed else []
    return f"{playtest.plan.name}: {', '.join(parts)}. After each figure is its 95% interval."


def sheets(playtest: Playtest) -> list[Figures]:
    """The whole fight first, then those who were in it."""
    if playtest.cells[_SIDE_BY_SIDE:]:
        return [_a_row_a_cell(playtest), _losses(playtest)]
    return [_a_column_a_cell(playtest), *_pieces(playtest)]


def _of_the_whole(playtest: Playtest) -> list[Measure]:
    """The goal's figure, who wins, and the game's others. What never happened goes without saying."""
    measures, goal = playtest.measures, playtest.plan.goal
    others = [path for path in measures if path[0] not in (WINS, PIECES, TEAMS) and _happened(playtest, path)]
    paths = [*([goal.measure.path] if goal else ()), *((WINS, team) for team in playtest.teams), *others]
    return [measures[path] for path in dict.fromkeys(paths)]


def _happened(playtest: Playtest, path: Path) -> bool:
    return any(cell.figures[path].mean for cell in playtest.cells if path in cell.figures)


def _figure(cell: Cell, path: Path) -> str:
    return with_interval(cell.measures[path], cell.figures[path]) if path in cell.figures else "-"


def _briefly(cell: Cell, path: Path) -> str:
    """Among so many figures, what never or always happened is quicker to see without its interval."""
    figure = cell.figures.get(path)
    is_plain = figure and figure.mean in ((0, 1) if cell.measures[path].chance else (0,))
    return amount(cell.measures[path], figure) if figure and is_plain else _figure(cell, path)


def _titles(playtest: Playtest) -> list[str]:
    return [label(title_of(name)) for name in playtest.varied]


def _values(playtest: Playtest, cell: Cell) -> list[str]:
    return [value_of(name, cell.input[name]) for name in playtest.varied]


def _goal(playtest: Playtest, cell: Cell) -> str:
    goal, is_met = playtest.plan.goal, cell in playtest.met
    if goal and goal.sign == ABOUT:
        return ("near" if is_met else "no") + (", nearest" if cell is playtest.nearest else "")
    return ("met" if is_met else "no") + (", unsure" if cell in playtest.unsure else "")


def _a_column_a_cell(playtest: Playtest) -> Figures:
    cells = playtest.cells
    compared = [cell for cell in cells if cell.baseline is not None] if len(cells) == 2 else []
    rows = [
        (
            measure.title,
            *(_figure(cell, measure.path) for cell in cells),
            *(change(measure, cell.differences.get(measure.path)) for cell in compared),
        )
        for measure in _of_the_whole(playtest)
    ]
    if playtest.plan.goal:
        rows.insert(1, ("Goal", *(_goal(playtest, cell) for cell in cells), *[""] * len(compared)))
    names = [", ".join(_values(playtest, cell)) or "Mean" for cell in cells]
    columns = (", ".join(_titles(playtest)) or "Figure", *names, *["Difference"] * len(compared))
    return Figures("The fight", columns, tuple(rows), 1)


def _a_row_a_cell(playtest: Playtest) -> Figures:
    """A game's figures of detail, such as the kills by each cause, are left to the files."""
    first, *others = _of_the_whole(playtest)
    others = [measure for measure in others if measure.path[0] == WINS or not measure.path[1:]]
    has_goal = playtest.plan.goal is not None
    rows = (
        (
            *_values(playtest, cell),
            _figure(cell, first.path),
            *([_goal(playtest, cell)] if has_goal else ()),
            *(_figure(cell, measure.path) for measure in others),
        )
        for cell in playtest.cells
    )
    columns = (*_titles(playtest), first.title, *["Goal"] * has_goal, *(each.title for each in others))
    return Figures("The fight", columns, tuple(rows), len(playtest.varied))


def _losses(playtest: Playtest) -> Figures:
    paths = [(TEAMS, team, fate) for team in playtest.teams for fate in ("down", "dead")]
    measures = [playtest.measures[path] for path in paths if path in playtest.measures]
    rows = (
        (*_values(playtest, cell), *(_briefly(cell, measure.path) for measure in measures))
        for cell in playtest.cells
    )
    columns = (*_titles(playtest), *(measure.title for measure in measures))
    return Figures("Pieces lost", columns, tuple(rows), len(playtest.varied))


def _pieces(playtest: Playtest) -> Iterator[Figures]:
    """A set of figures, such as what each was killed by, has a sheet of its own."""
    sets: dict[Path, dict[Path, str]] = defaultdict(dict)
    for path, measure in playtest.measures.items():
        if path[0] == PIECES and (path[2:] == ("down",) or _happened(playtest, path)):
            sets[path[2:-1]][path[2:]] = measure.label
    keys = ("Piece", *_titles(playtest))
    for name, columns in sets.items():
        rows = (
            (who, *_values(playtest, cell), *(_briefly(cell, (*owner, *key)) for key in columns))
            for who, owner in _owners(playtest)
            for cell in playtest.cells
            if (*owner, "down") in cell.measures
        )
        title = label(" ".join(name)) or "The pieces"
        yield Figures(title, (*keys, *columns.values()), tuple(rows), len(keys))


def _owners(playtest: Playtest) -> Iterator[tuple[str, Path]]:
    """Each team's pieces, then the team."""
    teams = {name: piece.team for each in playtest.plan.variants for name, piece in each.fight.pieces.items()}
    names = dict.fromkeys(path[1] for path in playtest.measures if path[0] == PIECES)
    for team in playtest.teams:
        members = [name for name in names if teams.get(name) == team]
        yield from ((name, (PIECES, name)) for name in members)
        if members[1:]:
            yield f"All of {team}", (TEAMS, team)


def spreadsheet(playtest: Playtest) -> Iterator[Sequence[object]]:
    """A heading, then a row for each figure of each cell, with numbers as numbers."""
    beside = ("baseline", "difference", "difference_low", "difference_high")
    yield *playtest.cells[0].input, "figure", "mean", "low", "high", *beside, "fights", "seed"
    for cell in playtest.cells:
        values = [value_of(key, raw) if isinstance(raw, dict) else raw for key, raw in cell.input.items()]
        baseline = None if cell.baseline is None else playtest.name_of(playtest.cells[cell.baseline])
        for path, figure in cell.figures.items():
            gap = cell.differences.get(path)
            difference = (baseline, gap.mean, gap.low, gap.high) if gap else (None,) * len(beside)
            own = (cell.measures[path].name, figure.mean, figure.low, figure.high)
            yield *values, *own, *difference, playtest.fights, playtest.seed
