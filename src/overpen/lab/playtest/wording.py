"""A playtest's figures in words, to no more places than their intervals bear out."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import ceil, log10
from typing import Any

from overpen.core.form import Values
from overpen.core.names import either
from overpen.core.report import shown
from overpen.core.shelf import RULES
from overpen.games.words import input_title, rules_title
from overpen.lab.playtest.measures import Measure
from overpen.lab.playtest.sums import Estimate
from overpen.lab.playtest.varying import EVERYONE

_MOST_PLACES = 6
_WORDS_IN_A_TITLE = 2


def reach(figure: Estimate) -> float:
    """How far the interval goes from the mean, on its longer side."""
    return max(figure.high - figure.mean, figure.mean - figure.low)


def number(value: float, grain: float, percent: bool = False) -> str:
    """To the place of the first digit of `grain`. What happened is never rounded to never, nor to always."""
    value, grain = (value * 100, grain * 100) if percent else (value, grain)
    ends = (0, 100) if percent else (0,)
    if value in ends:
        return f"{value:.0f}"
    return f"{value:,.{_places(min(grain or 1, *(abs(value - end) for end in ends)))}f}"


def _places(grain: float) -> int:
    return min(max(ceil(-log10(grain) - 1e-9), 0), _MOST_PLACES)


def amount(measure: Measure, figure: Estimate, grain: float | None = None) -> str:
    """`71%` or `3.2`. A finer `grain` tells it apart from a figure that is so near."""
    grain = min(reach(figure), grain or reach(figure))
    return number(figure.mean, grain, measure.chance) + "%" * measure.chance


def with_interval(measure: Measure, figure: Estimate | None) -> str:
    """`71% ±3`; or, so near to never or always that the interval is lopsided, `2% (1-6)`."""
    if figure is None:
        return "-"
    far = reach(figure)
    if figure.mean >= far and not (measure.chance and figure.mean + far > 1):
        return _plus_or_minus(measure, figure, far)
    scale = 100 if measure.chance else 1
    low, high = (f"{round(end * scale, _places(far * scale)):,.12g}" for end in (figure.low, figure.high))
    return f"{amount(measure, figure)} ({low}-{high})"


def change(measure: Measure, difference: Estimate | None) -> str:
    """`+13% ±2`, if the interval supports it."""
    if difference is None or not difference.differs:
        return "none found" if difference else "-"
    far = reach(difference)
    grain = far if abs(difference.mean) > 2 * far else far / 10
    return "+" * (difference.mean > 0) + _plus_or_minus(measure, difference, grain)


def _plus_or_minus(measure: Measure, figure: Estimate, grain: float) -> str:
    return f"{amount(measure, figure, grain)} \u00b1{number(reach(figure), grain, measure.chance)}"


def described(values: Values) -> str:
    """A cell, such as `the book rules, Guard count 4`."""
    return ", ".join(any_of(name, [value]) for name, value in values.items())


def any_of(name: str, values: Sequence[Any]) -> str:
    """`Guard count 2 or 3`, or `Guard count 2 to 6`."""
    is_a_run = all(type(one) is type(other) is int and one + 1 == other for one, other in pairwise(values))
    if is_a_run and values[2:]:
        return f"{title_of(name)} {values[0]} to {values[-1]}"
    listed = either(value_of(name, value) for value in values)
    return f"the {listed} rules" if name == RULES else f"{title_of(name)} {listed}"


def title_of(name: str) -> str:
    """What players call something that is varied: `Guard armor` for `Guard.armor`."""
    *who, key = re.split(r"\.(?![ \d])", name)  # Not the dots of Mr. Johnson or Drone 2.0.
    title = input_title(key)
    if name == RULES or len(title.split()) > _WORDS_IN_A_TITLE:  # A whole phrase would garble a sentence.
        title = key.replace("_", " ")
    who = [] if who == [EVERYONE] else who
    return " ".join([*who, title[0].lower() + title[1:] if title[1:2].islower() else title])


def value_of(name: str, value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if name != RULES:
        return shown(value)
    rules = str(value.get("name", "custom") if isinstance(value, dict) else value)
    if rules.endswith((".py", ".toml")):
        return rules  # With its folder, which may be all that tells two drafts apart.
    return rules if rules_title(rules).lower() == rules else rules_title(rules)


def team_name(team: str) -> str:
    """`the runners`, or `team Red`."""
    if team.lower().startswith(("team ", "the ")):
        return team
    return f"the {team}" if _is_plural(team) else f"team {team}"


def wins(team: str) -> str:
    return f"{team_name(team)} {'win' if _is_plural(team) else 'wins'}"


def _is_plural(team: str) -> bool:
    return team.endswith("s") and not team.endswith(("'s", "ss"))


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
