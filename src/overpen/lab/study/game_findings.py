"""What whole games showed, in words, tables and charts. Only what an interval supports is claimed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from overpen.core.dice.working import Source
from overpen.core.names import all_of, either
from overpen.core.shelf import RULES
from overpen.games.battletech.rules import Rules
from overpen.lab import drawing
from overpen.lab.charts import Chart, Panel, Point, Scale, Series
from overpen.lab.files import ENDINGS
from overpen.lab.playtest import report
from overpen.lab.playtest.measures import DICE, DRAWS, TURNS, WINS, Path
from overpen.lab.playtest.results import Cell, Playtest
from overpen.lab.playtest.sheets import Figures
from overpen.lab.playtest.wording import amount, value_of, with_interval
from overpen.lab.reports import report_page
from overpen.lab.study.findings import title
from overpen.lab.study.lances import LESS_AMMO, MORE_AMMO

CASE = "case"
_SETTINGS = {True: "With CASE", False: "Without CASE"}
_DESTROYED, _PILOTS, _SALVAGE, _UNHARMED = ("destroyed",), ("pilots_per_kill",), ("salvage",), ("unharmed",)
_MORE_AMMO_WINS = WINS, MORE_AMMO
_STAKES = {"salvage": (_SALVAGE, 1), "pilots": (_PILOTS, -1), "'Mechs": (_DESTROYED, -1)}
"""The figure that tells of each, and which way is better."""
_LABELS: dict[Path, str] = {
    _MORE_AMMO_WINS: "More ammunition wins",
    (WINS, LESS_AMMO): "Less ammunition wins",
}
_NO_DIFFERENCE = "not clearly different"


def _cells(study: Playtest, case: bool) -> list[Cell]:
    return [cell for cell in study.cells if cell.input[CASE] is case]


def _change(cell: Cell, path: Path) -> float:
    """From Total Warfare's figure, or 0 if that could be luck."""
    difference = cell.differences.get(path)
    return difference.mean if difference and difference.differs else 0


def _sorted_out(cell: Cell) -> dict[str, list[str]]:
    sorts: dict[str, list[str]] = {"better": [], "worse": [], _NO_DIFFERENCE: []}
    for stake, (path, way) in _STAKES.items():
        gain = _change(cell, path) * way
        sorts["better" if gain > 0 else "worse" if gain < 0 else _NO_DIFFERENCE].append(stake)
    return sorts


def verdict(study: Playtest, rule_sets: Sequence[Rules]) -> list[str]:
    told = list(_of_the_guess([cell for cell in study.cells if cell.input[RULES] in ("omni", "multi")]))
    for case, setting in _SETTINGS.items():
        book, *others = _cells(study, case)
        alike = defaultdict(list)
        for cell in others:
            sorts = (f"{sort} for {all_of(stakes)}" for sort, stakes in _sorted_out(cell).items() if stakes)
            alike[", and ".join(sorts)].append(_title(cell))
        how = (f"{all_of(titles)} {'are' if titles[1:] else 'is'} {sorts}" for sorts, titles in alike.items())
        opening = f"{setting}, beside {_title(book)}, {'; '.join(how)}." if others else f"{setting}:"
        told.append(" ".join([opening, *_figures([book, *others])]))
    return [*told, *_of_who_wins(study), *_caveats(study, rule_sets)]


def _title(cell: Cell) -> str:
    return title(cell.input[RULES])


def _of_the_guess(spreading: list[Cell]) -> Iterator[str]:
    if not spreading:
        return
    sorts = [_sorted_out(cell) for cell in spreading]

    def judged(*stakes: str) -> str:
        better, worse = (any(set(stakes) & set(each[sort]) for each in sorts) for sort in ("better", "worse"))
        if better == worse:
            return "partly right" if worse else "unproven"
        return "wrong" if better else "right"

    salvage, survival = judged("salvage"), judged("pilots", "'Mechs")
    found = (
        f"{salvage} on both" if salvage == survival else f"{salvage} on salvage, and {survival} on survival"
    )
    yield (
        "The author of the spreading explosions guessed that they are worse for salvage and worse for "
        f"survivability. In these games the guess is {found}."
    )


def _figures(cells: list[Cell]) -> Iterator[str]:
    if all(_PILOTS in cell.figures for cell in cells):
        yield f"The pilot dies in {_under_each(cells, _PILOTS, ' of kills')}."
        yield f"Salvage is {_under_each(cells, _SALVAGE, ' of a wreck', '%')}."


def _under_each(cells: list[Cell], path: Path, of: str, sign: str = "") -> str:
    first, *others = (amount(cell.measures[path], cell.figures[path]) + sign for cell in cells)
    figures = zip((first + of, *others), cells, strict=True)
    return all_of(f"{figure} under {_title(cell)}" for figure, cell in figures)


def _of_who_wins(study: Playtest) -> Iterator[str]:
    compared = [cell for cell in study.cells if cell.baseline is not None]
    changed = [cell for cell in compared if _change(cell, _MORE_AMMO_WINS)]
    for cell in changed:
        grain, setting = abs(_change(cell, _MORE_AMMO_WINS)), _SETTINGS[cell.input[CASE]]
        ours, book = (
            amount(each.measures[_MORE_AMMO_WINS], each.figures[_MORE_AMMO_WINS], grain)
            for each in (cell, study.cells[cell.baseline or 0])
        )
        yield f"{setting}, the lance with more ammunition wins {ours} under {_title(cell)}, against {book}."
    if len(changed) < len(compared):
        yield f"No {'other ' * bool(changed)}change was found in who wins."


def _caveats(study: Playtest, rule_sets: Sequence[Rules]) -> Iterator[str]:
    """The rulings that the figures rest on."""
    cells = dict(zip(rule_sets, _cells(study, case=False), strict=True))
    book = cells[rule_sets[0]]
    wrecking = [
        cell for rules, cell in cells.items() if rules.salvage_by_location and _change(cell, _UNHARMED) < 0
    ]
    if wrecking:
        yield (
            f"The salvage rests on one rule: {_title(book)} writes off a 'Mech whose center torso explodes. "
            "A spreading blast itself wrecks more: without CASE, what is left unharmed is "
            f"{_under_each([book, *wrecking], _UNHARMED, ' of a wreck', '%')}."
        )
    if spared := [title(rules.name) for rules in rule_sets if not rules.center_torso_kills]:
        yield (
            "The pilots' figures rest on one ruling: a blast that destroys the center torso kills under "
            f"{_title(book)}, and not under {either(spared)}."
        )


def assumptions(rule_sets: Sequence[Rules]) -> list[str]:
    house = any(rules.source is Source.HOUSE for rules in rule_sets)
    return [
        "Each game is between two lances of four, drawn at random, each 'Mech facing one of its own tonnage. "
        "Every design counts alike, whatever its era, unless it has no forward weapon that reaches.",
        "All are steady, with gunnery 4 and piloting 5: they stand 6 hexes apart on open ground, fire on one "
        "enemy at a time, and keep to 12 heat. None flees, ejects or dumps ammunition.",
        "Every rule set plays the same lances with the same luck. A game is a draw after 30 turns.",
        "Without CASE, the same 'Mechs are played with their CASE and CASE II doing nothing."
        + " That is the house text as written, since it never mentions CASE." * house,
        "Salvage is the share of a destroyed 'Mech's slots that can be recovered. Survival is judged by the "
        "pilots lost per kill, and by the 'Mechs destroyed in a game.",
    ]


def heading(study: Playtest, units: int) -> str:
    games = f"{study.fights:,} {'games' if study.fights > 1 else 'game'}"
    return (
        f"{games} under each rule set, with CASE and without, drawn from {units:,} 'Mechs with seed "
        f"{study.seed}. After each figure is its 95% interval; * marks one that differs from Total Warfare's."
    )


def sheets(study: Playtest) -> Iterator[Figures]:
    first = [_PILOTS, _SALVAGE, _UNHARMED, _DESTROYED]
    last = [*_LABELS, DRAWS, TURNS, DICE]
    paths = [
        *first,
        *(path for path in study.measures if path not in first + last and path[0] != "rolls"),
        *last,
    ]
    for case, setting in _SETTINGS.items():
        cells = _cells(study, case)
        rows = (
            (_LABELS.get(path, study.measures[path].label), *(_shown(cell, path) for cell in cells))
            for path in paths
        )
        yield Figures(
            setting, ("Figure", *(value_of(RULES, it.input[RULES]) for it in cells)), tuple(rows), 1
        )


def _shown(cell: Cell, path: Path) -> str:
    mark = " *" if _change(cell, path) else "  "
    return with_interval(cell.measures[path], cell.figures.get(path)) + mark


def charts(study: Playtest) -> list[Chart]:
    """The first is of pilots and salvage."""
    wrecks = {"Pilot killed": _PILOTS, "Salvage": _SALVAGE, "Slots unharmed": _UNHARMED}
    games = {"Kills by explosion": ("killed_by", "explosion"), "More ammunition wins": _MORE_AMMO_WINS}
    return [_chart(study, "What becomes of a destroyed 'Mech", wrecks), _chart(study, "How games go", games)]


def _chart(study: Playtest, name: str, panels: Mapping[str, Path]) -> Chart:
    def series(path: Path) -> Iterator[Series]:
        for cells in zip(*(_cells(study, case) for case in _SETTINGS), strict=True):
            yield Series(value_of(RULES, cells[0].input[RULES]), [_point(cell, path) for cell in cells])

    return Chart(
        title=name,
        kind="bars",
        along="",
        places=list(_SETTINGS.values()),
        scale=Scale("", percent=True),
        panels=[Panel(list(series(path)), panel) for panel, path in panels.items()],
        key="Rules",
        caption=f"{study.fights:,} games of random lances, seed {study.seed}, with 95% intervals.",
    )


def _point(cell: Cell, path: Path) -> Point | None:
    if (figure := cell.figures.get(path)) is None:
        return None
    whole = 1 if cell.measures[path].chance else 100
    share = figure.mean / whole
    return Point(share, figure.low / whole, min(figure.high / whole, 1), f"{share:.0%}")


def contents(study: Playtest, units: int, ending: str) -> bytes:
    """Of the file with this ending."""
    if ending in ENDINGS["csv"]:
        return report.contents(study, ending)
    if ending in ENDINGS["chart"]:
        return drawing.picture(charts(study)[0], "svg" if ending == ".svg" else "png")
    parts = {"heading": heading(study, units), "sheets": list(sheets(study)), "charts": charts(study)}
    return report_page("study/games.html", playtest=study, **parts).encode()
