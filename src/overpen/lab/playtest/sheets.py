"""A playtest as tables: for people, in the terminal and on pages, and for spreadsheets."""

from collections.abc import Iterator, Sequence

from overpen.core.report import Sheet, label, shown
from overpen.lab.playtest.goal import ABOUT
from overpen.lab.playtest.measures import PIECES, TEAMS, WINS, Measure, Path
from overpen.lab.playtest.results import Cell, Playtest
from overpen.lab.playtest.wording import amount, change, described, title_of, value_of, with_interval

_SIDE_BY_SIDE = 4


def heading(playtest: Playtest) -> str:
    """What was played, which is all that it takes to play it again."""
    fights = f"{playtest.fights:,} {'fights' if playtest.fights > 1 else 'fight'}"
    each = f" in each of {len(playtest.cells)} cells" if playtest.varied else ""
    fixed = {name: value for name, value in playtest.cells[0].input.items() if name not in playtest.varied}
    parts = (f"{fights}{each}", f"at most {playtest.plan.turns:,} turns", f"seed {playtest.seed}")
    return f"{playtest.plan.name}: {', '.join(parts)}" + (f", with {described(fixed)}" if fixed else "")


def sheets(playtest: Playtest) -> list[Sheet]:
    """The whole fight first, then those who were in it."""
    if playtest.cells[_SIDE_BY_SIDE:]:
        return [_a_row_a_cell(playtest), _losses(playtest)]
    return [_a_column_a_cell(playtest), _pieces(playtest)]


def _of_the_whole(playtest: Playtest) -> list[Measure]:
    """Who wins, the game's other figures, and the goal's. What never happened goes without saying."""
    measures, goal = playtest.measures, playtest.plan.goal
    others = [path for path in measures if path[0] not in (WINS, PIECES, TEAMS) and _happened(playtest, path)]
    paths = [*((WINS, team) for team in playtest.teams), *others, *([goal.measure.path] if goal else ())]
    return [measures[path] for path in dict.fromkeys(paths)]


def _happened(playtest: Playtest, path: Path) -> bool:
    return any(cell.figures[path].mean for cell in playtest.cells if path in cell.figures)


def _figure(cell: Cell, path: Path) -> str:
    return with_interval(cell.measures[path], cell.figures.get(path)) if path in cell.measures else "-"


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
    goal = playtest.plan.goal
    if goal and goal.sign == ABOUT:
        return "nearest" if cell is playtest.nearest else "near" if cell in playtest.met else "no"
    return ("met" if cell in playtest.met else "no") + (", unsure" if cell in playtest.unsure else "")


def _a_column_a_cell(playtest: Playtest) -> Sheet:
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
        rows.append(("Goal", *(_goal(playtest, cell) for cell in cells), *[""] * len(compared)))
    names = [", ".join(_values(playtest, cell)) or "Mean" for cell in cells]
    return Sheet("The fight", (", ".join(_titles(playtest)), *names, *["Difference"] * len(compared)), (*rows,))


def _a_row_a_cell(playtest: Playtest) -> Sheet:
    """Of a game's own figures, only the ratios fit."""
    goal = playtest.plan.goal
    measures = [
        measure
        for measure in _of_the_whole(playtest)
        if measure.path[0] == WINS or len(measure.path) == 1 or (goal and measure.path == goal.measure.path)
    ]
    rows = (
        (
            *_values(playtest, cell),
            *(_figure(cell, measure.path) for measure in measures),
            *([_goal(playtest, cell)] if goal else ()),
        )
        for cell in playtest.cells
    )
    columns = (*_titles(playtest), *(measure.title for measure in measures), *(["Goal"] if goal else ()))
    return Sheet("The fight", columns, tuple(rows))


def _losses(playtest: Playtest) -> Sheet:
    paths = [(TEAMS, team, fate) for team in playtest.teams for fate in ("down", "dead")]
    paths = [path for path in paths if path in playtest.measures]
    rows = ((*_values(playtest, cell), *(_briefly(cell, path) for path in paths)) for cell in playtest.cells)
    return Sheet(
        "Pieces lost", (*_titles(playtest), *(playtest.measures[path].title for path in paths)), (*rows,)
    )


def _pieces(playtest: Playtest) -> Sheet:
    """Each team's pieces, then its totals."""
    columns = {
        path[2:]: measure.label
        for path, measure in playtest.measures.items()
        if path[0] == PIECES and (path[2:] == ("down",) or _happened(playtest, path))
    }
    rows = [
        (name, *_values(playtest, cell), *(_briefly(cell, (*owner, *key)) for key in columns))
        for team in playtest.teams
        for name, owner in _owners(playtest, team)
        for cell in playtest.cells
        if (*owner, "down") in cell.measures
    ]
    return Sheet("The pieces", ("Piece", *_titles(playtest), *columns.values()), tuple(rows))


def _owners(playtest: Playtest, team: str) -> Iterator[tuple[str, Path]]:
    teams = {name: piece.team for each in playtest.plan.variants for name, piece in each.fight.pieces.items()}
    names = dict.fromkeys(path[1] for path in playtest.measures if path[0] == PIECES)
    members = [name for name in names if teams.get(name) == team]
    yield from ((name, (PIECES, name)) for name in members)
    if members[1:]:
        yield f"All of {team}", (TEAMS, team)


def spreadsheet(playtest: Playtest) -> Iterator[Sequence[object]]:
    """A heading, then a row for each figure of each cell, with numbers as numbers."""
    beside = ("baseline", "difference", "difference_low", "difference_high")
    yield *playtest.cells[0].input, "figure", "mean", "low", "high", *beside, "fights", "seed"
    for cell in playtest.cells:
        values = [value_of(name, value) if isinstance(value, dict) else value for name, value in cell.input.items()]
        baseline = None if cell.baseline is None else playtest.name_of(playtest.cells[cell.baseline])
        for path, figure in cell.figures.items():
            gap = cell.differences.get(path)
            difference = (baseline, gap.mean, gap.low, gap.high) if gap else (None,) * len(beside)
            own = (cell.measures[path].name, figure.mean, figure.low, figure.high)
            yield *values, *own, *difference, playtest.fights, playtest.seed
