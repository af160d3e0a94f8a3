"""A playtest as charts, each figure with its interval."""

from overpen.core import limits
from overpen.core.report import label
from overpen.core.shelf import RULES
from overpen.lab.charts import MOST_SERIES, Chart, Panel, Point, Scale, Series
from overpen.lab.playtest.measures import DICE, DRAWS, PIECES, TURNS, WINS, Measure, Path
from overpen.lab.playtest.results import Cell, Playtest
from overpen.lab.playtest.wording import amount, described, title_of, value_of, wins


def charts(playtest: Playtest) -> list[Chart]:
    """The chief one first: that of the goal, or else of who wins."""
    goal, measures = playtest.plan.goal, playtest.measures
    if not playtest.varied:
        return [_who_wins(playtest), _who_falls(playtest)]
    paths = [*([goal.measure.path] if goal else ()), (WINS, playtest.teams[0]), TURNS, DICE]
    return [chart(playtest, measures[path]) for path in dict.fromkeys(paths)]


def _point(cell: Cell | None, path: Path) -> Point | None:
    if cell is None or (figure := cell.figures.get(path)) is None:
        return None
    return Point(figure.mean, figure.low, figure.high, amount(cell.measures[path], figure))


def _caption(playtest: Playtest) -> str:
    of = ", with ".join(filter(None, (playtest.plan.name, playtest.fixed)))
    return f"{of}: {playtest.fights:,} fights, seed {playtest.seed}, with 95% intervals."


def _chances(playtest: Playtest, title: str, along: str, series: dict[str, dict[str, Path]]) -> Chart:
    """Bars for a playtest of one cell. Each series gives the figure at each place."""
    (cell,), places = playtest.cells, list(next(iter(series.values())))
    bars = [Series(name, [_point(cell, path) for path in paths.values()]) for name, paths in series.items()]
    scale = Scale("Share of fights", percent=True)
    return Chart(
        title=title,
        kind="bars",
        along=along,
        places=places,
        scale=scale,
        panels=[Panel(bars)],
        caption=_caption(playtest),
    )


def _who_wins(playtest: Playtest) -> Chart:
    ends: dict[str, Path] = {team: (WINS, team) for team in playtest.teams}
    return _chances(playtest, "Who wins", "Winner", {"": ends | {"(a draw)": DRAWS}})


def _who_falls(playtest: Playtest) -> Chart:
    names = dict.fromkeys(path[1] for path in playtest.measures if path[0] == PIECES)
    fates: dict[str, dict[str, Path]] = {
        fate.capitalize(): {name: (PIECES, name, fate) for name in names} for fate in ("down", "dead")
    }
    return _chances(playtest, "Who is down, and who is dead", "Piece", fates)


def _scale_label(measure: Measure) -> str:
    if measure.per is None:
        return "Share of fights" if measure.chance else "Mean in a fight"
    return "Share of kills" if measure.chance else "Mean for each kill"


def chart(playtest: Playtest, measure: Measure) -> Chart:
    """Along whatever has the most values, with rule sets side by side and a panel for each of the rest."""
    varied, goal = playtest.varied, playtest.plan.goal
    along, *others = sorted(varied, key=lambda name: (name == RULES and len(varied) > 1, -len(varied[name])))
    others.sort(key=lambda name: name != RULES)
    key = others.pop(0) if others else ""
    is_a_line = len(varied[along]) > 2 and all(type(value) in (int, float) for value in varied[along])
    places = sorted(varied[along]) if is_a_line else varied[along]
    panels: dict[str, dict[str, dict[str, Cell]]] = {}
    for cell in playtest.cells:
        panel = panels.setdefault(described({name: cell.input[name] for name in others}), {})
        series = panel.setdefault(value_of(key, cell.input[key]) if key else "", {})
        series[repr(cell.input[along])] = cell
    drawn = [
        Panel(
            [
                Series(name, [_point(cells.get(repr(place)), measure.path) for place in places])
                for name, cells in panel.items()
            ],
            title,
        )
        for title, panel in panels.items()
    ]
    is_crowded = key and len(varied[key]) > MOST_SERIES
    hidden = f" Only {limits.CHART_PANELS} panels of {len(drawn)} are drawn." * (
        len(drawn) > limits.CHART_PANELS
    )
    return Chart(
        title=f"How often {wins(measure.path[1])}" if measure.path[0] == WINS else measure.title,
        kind="heat" if is_crowded else "lines" if is_a_line else "bars",
        along=label(title_of(along)),
        places=places if is_a_line and not is_crowded else [value_of(along, place) for place in places],
        scale=Scale(_scale_label(measure), measure.chance),
        panels=drawn[: limits.CHART_PANELS],
        key=key and label(title_of(key)),
        goal=playtest.goal_level if goal and goal.measure.path == measure.path else None,
        caption=_caption(playtest) + hidden,
    )
