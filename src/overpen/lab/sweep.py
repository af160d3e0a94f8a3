"""Working out a comparison, cell by cell."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from math import prod
from typing import Any

from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.core.form import Form, Values
from overpen.core.odds.query import Calculator, Query
from overpen.core.odds.question import goal, question
from overpen.core.odds.result import AttemptCount
from overpen.core.shelf import RULES, Shelf
from overpen.fight import Fight, Roles, declare
from overpen.lab.axes import Axis, read_axes
from overpen.lab.comparison import Aim, Cell, Comparison

Progress = Callable[[int, int], None]
Filled = tuple[Any, tuple[str, ...]]
"""A cell's inputs, and any warnings that come with them."""
Cells = Iterator[tuple[dict[str, Any], Callable[[], Filled]]]
"""Each cell's varied values, and a way to make its inputs."""


def sweep(
    action: Action[Any, Any],
    given: Mapping[str, object],
    vary: Mapping[str, object],
    shelf: Shelf,
    query: Query,
    *,
    most: str | None = None,
    least: str | None = None,
    at: tuple[Fight, Roles] | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Answer `query` for every combination of `vary`. A cell that the rules refuse does not stop the rest.

    `at` a fight, each cell is a move there, and is refused if the move would be.
    """
    fight = at[0] if at else None
    kept = fight.group_rules.get(action.game) if fight else None
    rules = action.form.rules(given.get(RULES) or (kept and kept.rule_set), shelf)
    axes = read_axes(action, vary, rules, shelf, fight)
    aim, query = _read_aim(action, query, most, least)
    calculator = Calculator(action, query)
    count = prod(len(axis.values) for axis in axes)
    moves = _Moves(action, given, shelf, *at) if at else None
    cells: list[Cell] = []
    for varied, fill in moves.cells(axes) if moves else _cells(action.form, given, axes, shelf):
        try:
            cells.append(Cell(varied, calculator.odds(*fill())))
        except InputError as error:
            cells.append(Cell(varied, None, error.with_traceback(None)))
        if progress:
            progress(len(cells), count)
    if cells[0].error and all(cell.error for cell in cells):
        raise cells[0].error
    shared = {
        name: raw for name, raw in (moves.shared if moves else given).items() if name not in cells[0].input
    }
    return Comparison(action=action.name, input=shared, axes=tuple(axes), cells=tuple(cells), aim=aim)


def _read_aim(
    action: Action[Any, Any], query: Query, most: str | None, least: str | None
) -> tuple[Aim | None, Query]:
    """The aim, and the query with the aim's field as its question."""
    if most and least:
        raise InputError("Give one aim: most or least.", "least")
    if not (text := most or least):
        return None, query
    word, result = "most" if most else "least", action.result if query.until is None else AttemptCount
    wanted = goal(result, text, word) if "=" in text else None
    path = (wanted.question if wanted else question(result, text, word)).path
    if query.until is None and query.of and question(result, query.of).path != path:
        raise InputError(f"The aim is about {path}, but the odds are of {query.of}: leave out `of`.", word)
    return Aim(bool(most), wanted), replace(query, of=path)


def _cells(form: Form[Any], given: Mapping[str, object], axes: Sequence[Axis], shelf: Shelf) -> Cells:
    names = [axis.name for axis in axes]
    rules_axis = names.index(RULES) if RULES in names else None
    rule_sets = [given.get(RULES)] if rules_axis is None else axes[rules_axis].values
    fillers = [_Filler(form, given, axes, form.rules(rules, shelf), shelf) for rules in rule_sets]
    places = product(*(range(len(axis.values)) for axis in axes))
    for values, place in zip(product(*(axis.values for axis in axes)), places, strict=True):
        filler = fillers[0 if rules_axis is None else place[rules_axis]]
        varied = dict(zip(names, values, strict=True))
        yield varied, partial(filler.fill, varied, place)


class _Filler:
    """Makes cells' inputs under one rule set. Each value is read once, as reading is the slow part."""

    def __init__(
        self, form: Form[Any], given: Mapping[str, object], axes: Sequence[Axis], rules: object, shelf: Shelf
    ) -> None:
        self._form, self._given, self._shelf = form, given, shelf
        self._read = [
            (index, axis.name, [form.field(axis.name).read(raw, rules, shelf) for raw in axis.values])
            for index, axis in enumerate(axes)
            if axis.name != RULES
        ]
        self._inputs: Any = None
        self._place: Sequence[int] = ()

    def fill(self, varied: Mapping[str, object], place: Sequence[int]) -> Filled:
        """The parts that the last cell had too stay the same objects, which makes them quick to look up."""
        if self._inputs is None:
            self._inputs = self._form.fill({**self._given, **varied}, self._shelf)
        else:
            last = self._place
            moved = {name: values[place[at]] for at, name, values in self._read if place[at] != last[at]}
            self._inputs = self._form.changed(self._inputs, moved)
        self._place = place
        return self._inputs, ()


class _Moves:
    """Declares each cell as a move in a fight. `shared` is what the legal ones have in common."""

    def __init__(
        self, action: Action[Any, Any], given: Values, shelf: Shelf, fight: Fight, roles: Roles
    ) -> None:
        self._action, self._given, self._shelf, self._fight, self._roles = action, given, shelf, fight, roles
        self.shared: Values = {}

    def cells(self, axes: Sequence[Axis]) -> Cells:
        for values in product(*(axis.values for axis in axes)):
            varied = list(zip(axes, values, strict=True))
            yield {axis.name: value for axis, value in varied}, partial(self._declared, varied)

    def _declared(self, varied: Sequence[tuple[Axis, Any]]) -> Filled:
        roles, given = self._roles, dict(self._given)
        for axis, value in varied:
            if axis.role:
                roles = roles.with_piece(axis.role, value)
            else:
                given[axis.name] = value
        move = declare(self._fight, self._action, roles, given, self._shelf, for_odds=True)
        earlier = self.shared or move.echo
        self.shared = {name: value for name, value in earlier.items() if move.echo.get(name) == value}
        return move.inputs, move.warnings
