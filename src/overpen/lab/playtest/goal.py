"""What the user wants of a fight, such as `wins.runners>=80%`, or `turns=book` for as long as the book's."""

import re
from collections.abc import Iterable
from operator import ge, gt, le, lt

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.fields import read_value
from overpen.core.names import quoted, unknown
from overpen.core.pieces import name_key
from overpen.lab.playtest.measures import PIECES, TEAMS, WINS, Measure
from overpen.lab.playtest.sums import Estimate

ABOUT = "="
_TESTS = {">=": ge, "<=": le, ">": gt, "<": lt}
_SPELLINGS = {"\u2265": ">=", "\u2264": "<=", "=>": ">=", "=<": "<=", "==": ABOUT}
_GOAL = re.compile(r"(.*[^<>=])([<>=]=?|=[<>]|[\u2264\u2265])([^<>=]+)", re.DOTALL)
_NUMBER = re.compile(r"([-+]?[0-9]*[.,]?[0-9]+)\s*(%?)")


class Goal(Struct, frozen=True):
    """A figure to bring to a `level`, or to what it is when the table as it stands plays by `rules`."""

    measure: Measure
    sign: str
    level: float | None = None
    rules: str | None = None

    def met(self, margin: Estimate) -> bool:
        """`margin` is the figure less the goal. Nothing is exactly equal, so that is met if it might be."""
        return not margin.differs if self.sign == ABOUT else _TESTS[self.sign](margin.mean, 0)

    def straddled(self, margin: Estimate) -> bool:
        """Whether the two ends of the interval give different answers."""
        test = _TESTS.get(self.sign)
        return test is not None and test(margin.low, 0) != test(margin.high, 0)


def read_goal(text: str, measures: Iterable[Measure]) -> Goal:
    known = {measure.name: measure for measure in measures}
    if not (typed := _GOAL.fullmatch(text.strip())):
        example = next((name for name in known if name.startswith(WINS)), "turns")
        raise InputError(
            f"want is a figure and its goal, in quotes, as in '{example}>=0.8', 'turns<=3' or "
            f"'{example}=book'; not {quoted(text)}.",
            "want",
        )
    name, sign, level = typed[1].strip(), _SPELLINGS.get(typed[2], typed[2]), typed[3].strip()
    measure = _called(name, known)
    if not (number := _NUMBER.fullmatch(level)):
        return Goal(measure, sign, rules=level)
    amount = read_value(number[1].replace(",", "."), float, "want")
    amount /= 100 if number[2] and measure.chance else 1
    if measure.chance and not 0 <= amount <= 1:
        raise InputError(f"{measure.name} is a chance: give it as 0.8 or 80%, not {quoted(level)}.", "want")
    if number[2] and not (measure.chance or measure.percent):
        raise InputError(f"{measure.name} is a number and not a chance, so it has no per cent.", "want")
    return Goal(measure, sign, amount)


def _called(name: str, known: dict[str, Measure]) -> Measure:
    """`Razor.dead` is short for `pieces.Razor.dead`, and `guards.down` for `teams.guards.down`."""
    keys = {name_key(each): measure for each, measure in known.items()}
    for start in ("", f"{PIECES}.", f"{TEAMS}."):
        if measure := keys.get(name_key(start + name)):
            return measure
    raise unknown("figure", name, known, "want")
