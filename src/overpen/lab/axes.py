"""What a comparison varies: each input, and the values that it takes."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from math import prod
from typing import Any

from msgspec import Struct

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.core.fight import COVER, ROLES, Fight
from overpen.core.form import Form
from overpen.core.names import fold, plain_dashes, quoted
from overpen.core.pieces import name_order
from overpen.core.shelf import RULES, Shelf
from overpen.fight.roles import candidates

_NUMBERS = re.compile(r"([-+]?\d{1,12})\s*(?:\.\.|-|\u2026)\s*([-+]?\d{1,12})(?:\s*:\s*(\d{1,12}))?")


class Axis(Struct, frozen=True):
    name: str
    values: tuple[Any, ...]
    role: str | None = None
    """The role that its values take, if they are pieces and not values of an input."""


def read_axes(
    action: Action[Any, Any], vary: Mapping[str, object], rules: object, shelf: Shelf, fight: Fight | None
) -> list[Axis]:
    """Axes from lists, or from text such as `house,book`, `1..20`, `0..100:25`, `short..long` or `all`."""
    if not vary:
        raise InputError("Name an input to vary, as in rules=house,book or dice=1..20.", "vary")
    named = {name.strip().replace("-", "_"): values for name, values in vary.items()}
    axes = [
        (fight and _pieces(fight, action, name, values)) or read_axis(action.form, name, values, rules, shelf)
        for name, values in named.items()
    ]
    _check_size(prod(len(axis.values) for axis in axes))
    return axes


def _pieces(fight: Fight, action: Action[Any, Any], name: str, given: object) -> Axis | None:
    """The pieces for a role to take. Where `cover` is also a per cent, only words are pieces."""
    role = COVER if name == "through" else name
    if role not in ROLES or not isinstance(given, Iterable):
        return None
    names = _items(given) if isinstance(given, str) else list(map(str, islice(given, limits.PIECES)))
    if name in action.form.fields and not (role == COVER and any(map(str.isalpha, "".join(names)))):
        return None
    if [each.lower() for each in names] == ["all"]:
        names = sorted(candidates(fight, action, role), key=name_order)
    if not names:
        raise InputError(f"{name} needs some pieces to take, as in Guard,Gunner.", name)
    return Axis(name, tuple(dict.fromkeys(fight.called(each, name) for each in names)), role)


def _items(text: str) -> list[str]:
    """Values that hold commas, such as a 'Mech's locations, are parted by semicolons."""
    return [item.strip() for item in text.split(";" if ";" in text else ",") if item.strip()]


def read_axis(form: Form[Any], name: str, given: object, rules: object, shelf: Shelf) -> Axis:
    field = form.field(name)

    def expand(item: str) -> Sequence[object]:
        return (field.kind in (int, float) and _numbers(item)) or _choices(form, name, item, rules, shelf)

    values = listed(name, given, expand)
    if name == RULES or field.about.shelf or field.about.table:
        return Axis(name, tuple(values))
    return Axis(name, tuple(dict.fromkeys(field.read(raw, rules, shelf) for raw in values)))


def _numbers(item: str) -> Sequence[int]:
    """What a range such as `1..20` stands for; nothing if it is no range."""
    if not (numbers := _NUMBERS.fullmatch(plain_dashes(item))):
        return ()
    first, last, step = int(numbers[1]), int(numbers[2]), max(int(numbers[3] or 1), 1)
    span = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    _check_size(len(span))
    return span


def _as_typed(item: str) -> Sequence[object]:
    return _numbers(item) or [int(item) if re.fullmatch("[0-9]{1,12}", item) else item]


def listed(name: str, given: object, expand: Callable[[str], Sequence[object]] = _as_typed) -> list[Any]:
    """The values in a list, or those that the items of some text stand for."""
    if isinstance(given, str):
        given = [value for item in _items(given) for value in expand(item)]
    elif isinstance(given, Iterable):
        given = list(islice(given, limits.CELLS + 1))
    if not isinstance(given, list) or not given:
        raise InputError(
            f"{name} needs some values to take, as in 1,2,3 or 1..20; not {quoted(given)}.", name
        )
    _check_size(len(given))
    return given


def _choices(form: Form[Any], name: str, item: str, rules: object, shelf: Shelf) -> Sequence[object]:
    if item.lower() != "all" and ".." not in item:
        return [item]
    choices = form.choices(name, rules, shelf)
    if item.lower() == "all":
        if not choices:
            raise InputError(f"{name} has no list to take all of: give values, as in 1,2,3 or 1..20.", name)
        return choices
    places = {fold(choice): place for place, choice in enumerate(choices)}
    ends = [places.get(fold(end), -1) for end in item.split("..", 1)]
    return [item] if -1 in ends else choices[min(ends) : max(ends) + 1]


def _check_size(cells: int) -> None:
    if cells > limits.CELLS:
        raise InputError(f"That is {cells:,} cells; a comparison may have {limits.CELLS:,}.", "vary")
