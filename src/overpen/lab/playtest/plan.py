"""A playtest before it is played: the fight of each cell, and which cell each is set beside."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Protocol

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice.rolled import LEAST_SEED, MOST_SEED, new_seed
from overpen.core.errors import InputError
from overpen.core.fight import Fight
from overpen.core.form import Values
from overpen.core.names import fold, quoted
from overpen.core.shelf import RULES, Shelf
from overpen.lab.playtest.goal import Goal, read_goal
from overpen.lab.playtest.measures import Measure, Path, measures_of
from overpen.lab.playtest.varying import Variable, combinations, read_variables, varied, with_rules
from overpen.lab.playtest.wording import described
from overpen.tactics import USUAL_TURNS, Figure, Playtester

USUAL_FIGHTS = 1_000
BOOKS = ("book", "tw")
"""The rule sets that are a published game's."""


class Tester(Protocol):
    """Whatever plays fights, as a `Playtester` does."""

    @property
    def figures(self) -> Sequence[Figure]: ...

    def play(self, seed: int, number: int) -> Sequence[Any]: ...


class Variant(Struct, frozen=True, kw_only=True, dict=True, eq=False):
    """One cell to play. `tester` is called once in each process that plays it."""

    input: Values
    tester: Callable[[], Tester]
    baseline: int | None = None
    """The place of the variant that it is compared with."""
    fight: Fight = Fight()
    warnings: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()

    @cached_property
    def player(self) -> Tester:
        return self.tester()

    @cached_property
    def measures(self) -> dict[Path, Measure]:
        teams = {name: piece.team for name, piece in self.fight.pieces.items() if piece.team}
        return measures_of(self.player.figures, teams)


class Plan(Struct, frozen=True, kw_only=True, dict=True):
    name: str
    seed: int
    fights: int
    variants: tuple[Variant, ...]
    turns: int = USUAL_TURNS
    goal: Goal | None = None
    reference: Variant | None = None
    """The table as it stands under the rule set that the goal names, if it names one."""

    @property
    def played(self) -> tuple[Variant, ...]:
        return (*self.variants, self.reference) if self.reference else self.variants

    @cached_property
    def subjects(self) -> list[tuple[tuple[int, ...], Path]]:
        """What is added up: each measure of each variant, and of each two that are compared, by place."""
        subjects: list[tuple[tuple[int, ...], Path]] = []
        for place, variant in enumerate(self.played):
            subjects += (((place,), path) for path in variant.measures)
            if (other := variant.baseline) is not None:
                shared = (path for path in variant.measures if path in self.variants[other].measures)
                subjects += (((place, other), path) for path in shared)
            if self.goal and self.reference and self.goal.measure.path in variant.measures:
                subjects.append(((place, len(self.variants)), self.goal.measure.path))
        return subjects


def plan_for(
    name: str,
    fight: Fight,
    shelf: Shelf,
    *,
    fights: int = USUAL_FIGHTS,
    turns: int = USUAL_TURNS,
    seed: int | None = None,
    vary: Mapping[str, object] | None = None,
    want: str | None = None,
) -> Plan:
    """All that will not do is refused here, before any fight is played."""
    seed = new_seed() if seed is None else seed
    _check("fights", fights, 1, limits.PLAYTEST_FIGHTS)
    _check("turns", turns, 1, limits.PLAYTEST_TURNS)
    _check("seed", seed, LEAST_SEED, MOST_SEED)
    try:
        variants = _variants(fight, read_variables(fight, vary or {}, shelf), turns, shelf)
    except InputError:
        Playtester(fight, turns)  # If the table itself is at fault, as with no teams, that is what to say.
        raise
    if (in_all := fights * len(variants)) > limits.PLAYTEST_FIGHTS:
        most = limits.PLAYTEST_FIGHTS
        raise InputError(f"That is {in_all:,} fights in all; a playtest may have {most:,}.", "fights")
    measures = (measure for variant in variants for measure in variant.measures.values())
    goal = None if want is None else read_goal(want, measures)
    reference = _reference(fight, goal, turns, shelf) if goal and goal.rules else None
    return Plan(
        name=name, seed=seed, fights=fights, variants=variants, turns=turns, goal=goal, reference=reference
    )


def _variants(fight: Fight, variables: Sequence[Variable], turns: int, shelf: Shelf) -> tuple[Variant, ...]:
    cells, variants = combinations(variables), []
    if twice := [name for name, times in Counter(map(described, cells)).items() if times > 1]:
        raise InputError(f"Two cells would both be called {quoted(twice[0])}. Rename one of them.", "vary")
    for cell, baseline in zip(cells, _baselines(variables, cells), strict=True):
        try:
            variants.append(_variant(cell, *varied(fight, variables, cell, shelf), turns, baseline))
        except InputError as error:
            if error.field == RULES:
                raise
            raise InputError(f"With {described(cell)}: {error}", "vary") from None
    return tuple(variants)


def _check(name: str, number: object, low: int, high: int) -> None:
    if type(number) is not int or not low <= number <= high:
        raise InputError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(number)}.", name
        )


def _variant(
    values: Values, fight: Fight, warnings: list[str], turns: int, baseline: int | None = None
) -> Variant:
    tester = Playtester(fight, turns)
    variant = Variant(
        input=values,
        tester=partial(Playtester, fight, turns),
        baseline=baseline,
        fight=fight,
        warnings=(*dict.fromkeys([*warnings, *tester.warnings]),),
        left_out=tester.left_out,
    )
    variant.__dict__["player"] = tester  # It has begun to fill its caches.
    return variant


def _baselines(variables: Sequence[Variable], cells: list[dict[str, Any]]) -> list[int | None]:
    """Rule sets are set beside the book's. Otherwise the first thing varied is set beside its first value."""
    compared = sorted((each for each in variables if each.values[1:]), key=lambda each: each.name != RULES)
    if not compared:
        return [None] * len(cells)
    name, values = compared[0].name, compared[0].values
    books = [value for value in values if name == RULES and fold(str(value)) in BOOKS]
    usual = (books or values)[0]
    return [None if cell[name] == usual else cells.index(cell | {name: usual}) for cell in cells]


def _reference(fight: Fight, goal: Goal, turns: int, shelf: Shelf) -> Variant:
    rules = {RULES: goal.rules}
    try:
        reference = _variant(rules, with_rules(fight, rules, shelf), [], turns)
    except InputError as error:
        raise InputError(f"The goal should be a number or a rule set. {error}", "want") from None
    if goal.measure.path not in reference.measures:
        raise InputError(f"The table as it stands has no {goal.measure.name} to match.", "want")
    return reference
