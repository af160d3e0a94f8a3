"""What a playtest found, in sentences. A difference is claimed only if its interval excludes 0."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from overpen.core.dice.working import words
from overpen.core.names import all_of, either
from overpen.core.shelf import RULES
from overpen.lab.playtest.goal import ABOUT, Goal
from overpen.lab.playtest.measures import DICE, DRAWS, ROLLS, TEAMS, TURNS, WINS, Path
from overpen.lab.playtest.plan import Plan
from overpen.lab.playtest.results import Cell, Playtest
from overpen.lab.playtest.wording import (
    amount,
    any_of,
    described,
    number,
    sentence,
    team_name,
    title_of,
    value_of,
    wins,
    with_interval,
)

_PAIRS_TOLD = 3
_CELLS_NAMED = 6
_MANY_DRAWS = 0.2
_SIGNS = {">=": "at least", "<=": "at most", ">": "over", "<": "under", ABOUT: "about"}


def verdict(playtest: Playtest) -> list[str]:
    """The answer to the goal comes last, where the eye falls in a terminal."""
    compared = [cell for cell in playtest.cells if cell.baseline is not None]
    if not compared:
        told = list(_alone(playtest, playtest.cells[0]))
    elif compared[_PAIRS_TOLD:]:
        is_the_question = not playtest.plan.goal or RULES in playtest.varied
        told = list(_of_many(playtest, compared)) if is_the_question else []
    else:
        told = [comparison(playtest, cell) for cell in compared]
    return [*told, *(_of_the_goal(playtest, goal) if (goal := playtest.plan.goal) else ())]


def _amount(cell: Cell, path: Path, grain: float | None = None) -> str:
    return _in_a_sentence(amount(cell.measures[path], cell.figures[path], grain))


def _in_a_sentence(figure: str) -> str:
    """A column has `1.000` to show how sure it is, but in a sentence that reads as a thousand."""
    return re.sub(r"\.0+$", "", figure)


def _counting(figure: str, one: str, several: str) -> str:
    return f"{figure} {one if figure == '1' else several}"


def _alone(playtest: Playtest, cell: Cell) -> Iterator[str]:
    first, *others = teams = playtest.teams
    if sure := [team for team in teams if cell.figures[WINS, team].mean == 1]:
        yield sentence(f"{wins(sure[0])} every fight that was played")
    else:
        shares = [f"{wins(team)} {_amount(cell, (WINS, team))}" for team in others]
        draws = [f"{_amount(cell, DRAWS)} are draws"] if cell.figures[DRAWS].mean else []
        yield sentence(all_of([f"{wins(first)} {_amount(cell, (WINS, first))} of fights", *shares, *draws]))
    counted = ((TURNS, "turn", "turns"), (ROLLS, "roll", "rolls"), (DICE, "die", "dice"))
    turns, rolls, dice = (_counting(_amount(cell, path), *nouns) for path, *nouns in counted)
    yield f"On average a fight lasts {turns}, and takes {rolls} and {dice}."
    down, dead = (TEAMS, first, "down"), (TEAMS, first, "dead")
    if down in cell.figures and cell.figures[down].mean:
        fall = _counting(_amount(cell, down), "goes down", "go down")
        yield f"Of {team_name(first)}, {fall} and {_counting(_amount(cell, dead), 'dies', 'die')} on average."


def _of_many(playtest: Playtest, compared: Sequence[Cell]) -> Iterator[str]:
    """Too many to tell one by one: how many differ in who wins, and the one that differs most."""

    def gap(cell: Cell) -> tuple[float, float]:
        found = {path: abs(each.mean) for path, each in cell.differences.items() if each.differs}
        return max((size for path, size in found.items() if path[0] == WINS), default=0), found.get(TURNS, 0)

    differing, widest = sum(gap(cell)[0] > 0 for cell in compared), max(compared, key=gap)
    name, value = _parting(playtest, widest)
    beside = f"{len(compared)} comparisons with {described({name: value})}"
    team = playtest.teams[0]
    changes = {
        cell: it.mean for cell in compared if (it := cell.differences.get((WINS, team))) and it.differs
    }
    if 0 < (gains := sum(change > 0 for change in changes.values())) < len(changes):
        both_ways = f"{wins(team)} more often in {gains} and less often in {len(changes) - gains}"
        yield f"Who wins differs in {differing} of the {beside}: {both_ways}. The largest of each follows."
        yield from (comparison(playtest, pick(changes, key=changes.__getitem__)) for pick in (max, min))
        return
    if differing:
        yield f"Who wins differs in {differing} of the {beside}. The largest difference follows."
    else:
        yield f"No difference in who wins was found in any of the {beside}."
    if any(gap(widest)):
        yield comparison(playtest, widest)


def _parting(playtest: Playtest, cell: Cell) -> tuple[str, object]:
    """What a cell's baseline has that it has not."""
    baseline = playtest.cells[cell.baseline or 0]
    return next((name, value) for name, value in baseline.input.items() if cell.input[name] != value)


def comparison(playtest: Playtest, cell: Cell) -> str:
    """A cell beside its baseline."""
    baseline, (parted, value) = playtest.cells[cell.baseline or 0], _parting(playtest, cell)
    theirs = value_of(parted, value) if parted == RULES else described({parted: value})
    found = {path: each.mean for path, each in cell.differences.items() if each.differs}

    def both(path: Path) -> str:
        grain = abs(found[path])
        return f"{_amount(cell, path, grain)} ({theirs}: {_amount(baseline, path, grain)})"

    # Of two teams, what one gains the other loses.
    winners = [team for team in playtest.teams if (WINS, team) in found][: max(len(playtest.teams) - 1, 1)]
    clauses = [all_of(f"{wins(team)} {both((WINS, team))}" for team in winners)] if winners else []
    if turns := found.get(TURNS):
        by = _counting(_in_a_sentence(number(abs(turns), 0.1)), "turn", "turns")
        length = f"{by} {'longer' if turns > 0 else 'shorter'}"
        clauses.append(f"in fights {length}" if clauses else f"fights are {length}")
    if dice := found.get(DICE):
        clauses.append(
            f"{'with' if clauses else 'fights take'} {_more_dice(dice, baseline.figures[DICE].mean)}"
        )
    first = (WINS, playtest.teams[0])
    shares = [_amount(each, first) if first in each.figures else "none" for each in (cell, baseline)]
    who_wins = f"who wins ({team_name(first[1])}: {shares[0]}; {theirs}: {shares[1]})"
    asked = ((who_wins, winners), ("how long a fight lasts", turns), ("the dice rolled", dice))
    alike = [what for what, differs in asked if not differs]
    setting = _setting({name: cell.input[name] for name in playtest.varied})
    if not clauses:
        told = [f"{setting} no difference was found in {either(alike)}"]
    else:
        told = [f"{setting} {', '.join(clauses)}"]
        told += [f"no difference was found in {either(alike)}"] if alike else []
    ratios = {
        path: f"{each.label}:"
        for path, each in cell.measures.items()
        if each.per is not None and not path[1:]
    }
    deaths = {(TEAMS, team, "dead"): f"deaths among {team_name(team)} average" for team in playtest.teams}
    told += [f"{subject} {both(path)}" for path, subject in (ratios | deaths).items() if path in found]
    return " ".join(map(sentence, told))


def _more_dice(more: float, usual: float) -> str:
    if 0 < usual <= more:
        return f"{1 + more / usual:,.1f} times the dice"
    size = f"{number(abs(more) / usual, 0.01, percent=True)}%" if usual else number(more, 0.1)
    return f"{size} {'more' if more > 0 else 'fewer'} dice"


def _setting(values: dict[str, object]) -> str:
    rules, others = values.pop(RULES, None), described(values)
    if rules is None:
        return f"With {others},"
    return f"Under {described({RULES: rules})}" + (f", with {others}," if others else "")


def _in_words(playtest: Playtest, goal: Goal) -> str:
    """`runners win at least 80%`."""
    if goal.level is not None:
        level = f"{goal.level * 100:g}%" if goal.measure.chance else f"{goal.level:,g}"
    else:
        figure = playtest.reference.figures.get(goal.measure.path) if playtest.reference else None
        given = _in_a_sentence(amount(goal.measure, figure)) if figure else "nothing"
        level = f"{given}, as the table stands under {described({RULES: goal.rules})}"
    return f"{goal.measure.title} {_SIGNS[goal.sign]} {level}"


def _of_the_goal(playtest: Playtest, goal: Goal) -> Iterator[str]:
    wanted, nearest = f"The goal ({_in_words(playtest, goal)})", playtest.nearest
    if nearest is None:
        yield f"{wanted} cannot be judged, since no fight gave that figure."
        return
    figure = with_interval(goal.measure, nearest.figures[goal.measure.path])
    if not playtest.varied:
        yield f"{wanted} is {'met' if playtest.met else 'not met'}: the figure is {figure}."
    elif goal.sign == ABOUT:
        yield f"{wanted} is nearest with {playtest.name_of(nearest)}, at {figure}."
        if playtest.met:
            yield f"No difference from the goal was found with {_named(playtest, playtest.met)}."
        else:
            yield "Even there, the figure differs from the goal by more than its luck would explain."
    else:
        met = _named(playtest, playtest.met) if playtest.met else "none of these"
        # A figure that just misses the goal can round to it.
        miss = "" if nearest in playtest.met else ", which misses it"
        yield f"{wanted} is met with {met}. The nearest is {playtest.name_of(nearest)}, at {figure}{miss}."
    if playtest.unsure:
        where = f" with {_named(playtest, playtest.unsure)}" if playtest.varied else ""
        yield f"The interval straddles the goal{where}, so more fights could settle that either way."


def _named(playtest: Playtest, cells: Sequence[Cell]) -> str:
    """Such as `Guard count 2, 3 or 4`. Cells are gathered by all but the last thing varied."""
    if len(cells) == len(playtest.cells):
        return "every one of these"
    *outer, inner = playtest.varied
    groups = defaultdict(list)
    for cell in cells:
        groups[described({name: cell.input[name] for name in outer})].append(cell.input[inner])
    names = [", ".join(filter(None, (start, any_of(inner, values)))) for start, values in groups.items()]
    more = [f"and more, {len(cells)} cells in all"] if names[_CELLS_NAMED:] else []
    return "; ".join([*names[:_CELLS_NAMED], *more])


def ending(plan: Plan, cell: int = 0, number: int = 0) -> str:
    """How one of the fights ends."""
    player = plan.variants[cell].player
    fight = dict(zip((figure.path for figure in player.figures), player.play(plan.seed, number), strict=True))
    winners = [wins(path[1]) for path, won in fight.items() if path[0] == WINS and won]
    return sentence(words("{} after {:turn|turns}", (next(iter(winners), "it is a draw"), fight[TURNS])))


def warnings(playtest: Playtest) -> list[str]:
    """Each cell's, with where they hold; then what to know of the whole."""
    warned = defaultdict(list)
    for cell, variant in zip(playtest.cells, playtest.plan.variants, strict=True):
        for warning in variant.warnings:
            warned[warning].append(cell)
    told = [
        warning if len(cells) == len(playtest.cells) else f"With {_named(playtest, cells)}: {warning}"
        for warning, cells in warned.items()
    ]
    told += [
        f"Varying {title_of(name)} changed nothing: another value overrides it, or it never came into play."
        for name in playtest.varied
        if _changes_nothing(playtest, name)
    ]
    if drawn := [cell for cell in playtest.cells if _most_cut_short(playtest, cell) >= _MANY_DRAWS]:
        where = f" with {_named(playtest, drawn)}" if len(drawn) < len(playtest.cells) else ""
        limit = words("{:turn|turns}", (playtest.plan.turns,))
        told.append(
            f"Many fights were draws{where}. One that is still going after {limit} is stopped there, so "
            "real fights may be longer and bloodier than these figures say."
        )
    return told


def _most_cut_short(playtest: Playtest, cell: Cell) -> float:
    """The share of fights that can have reached the limit. In short ones, a draw is a mutual kill."""
    return min(cell.figures[DRAWS].mean, cell.figures[TURNS].mean / playtest.plan.turns)


def _changes_nothing(playtest: Playtest, name: str) -> bool:
    first: dict[str, Cell] = {}
    rests = (described({key: value for key, value in c.input.items() if key != name}) for c in playtest.cells)
    pairs = zip(rests, playtest.cells, strict=True)
    return all(first.setdefault(rest, cell).figures == cell.figures for rest, cell in pairs)
