"""The control for one value: a box, a choice, ticks, or rows of further controls."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.core.fields import Field, Input, bare, fields_of, is_a, read_value, unpack
from overpen.core.names import fold
from overpen.core.values import FrozenMap, to_json
from overpen.games.words import input_title
from overpen.web.forms.params import ITEM, KEY, Params, as_typed

Widget = Literal["text", "numeric", "buttons", "menu", "ticks", "rows", "cells"]
Choices = Mapping[str, str]
"""Each value that can be chosen, and what players call it."""

_SPELLINGS = {"yes": "true", "no": "false"}
_MOST_BUTTONS = 4
_MOST_TICKS = 16
_MOST_CELLS = 5
_LETTERS_IN_A_CELL = 14
_LETTERS_IN_A_ROW = 30
# How a list or a choice is typed at the command line, which is no help beside a menu.
_HOW_TO_TYPE = re.compile(
    r" A blank\b.*|(,? (such as|as in|as JSON)|: (names with|any of|\w+=)).*?(?=\.( |$))"
)


class Option(Struct, frozen=True):
    """The default option has a blank `value`, to keep it out of the address, unless the address gave it."""

    value: str
    text: str
    chosen: bool


class Control(Struct, frozen=True, kw_only=True):
    """What a template needs to draw one value. In a row, `name` is only the last part of the whole name."""

    name: str
    title: str = ""
    help: str = ""
    widget: Widget = "text"
    value: str = ""
    default: str = ""
    options: tuple[Option, ...] = ()
    shelf: str | None = None
    hints: tuple[str, ...] = ()
    """Names to suggest, where any other may be typed too."""
    stands_for: tuple[str, ...] = ()
    rows: tuple[tuple["Control", ...], ...] = ()
    new_row: tuple["Control", ...] = ()
    required: bool = False
    wide: bool = False
    folded: bool = False
    ignored: bool = False
    """It is dimmed, since its value does not count for now. Its help says why."""

    @property
    def row_mark(self) -> str:
        """What stands before the number of a row with a key: `k` if it has one value, `c` if it has cells."""
        names = [cell.name for cell in self.new_row]
        return "" if KEY not in names else "k" if ITEM in names else "c"


def choice(name: str, title: str, choices: Choices, value: str, default: str = "") -> Control:
    """A value from an address stays on offer even if it is wrong, so that the screen shows what is sent."""
    if value and value not in choices:
        spelt = _SPELLINGS.get(fold(value), fold(value))
        value = next((each for each in choices if fold(each) == spelt), value)
    chosen = value or default
    offered = {extra: extra or "Not set" for extra in (default, chosen) if extra not in choices} | {**choices}
    options = tuple(
        Option("" if each == default != value else each, text, each == chosen)
        for each, text in offered.items()
    )
    letters = sum(len(option.text) for option in options)
    few = len(options) <= _MOST_BUTTONS and letters <= _LETTERS_IN_A_ROW
    longest = letters if few else max(len(option.text) for option in options) - 6
    return Control(
        name=name,
        title=title,
        widget="buttons" if few else "menu",
        value=value,
        default=default,
        options=options,
        wide=longest > _LETTERS_IN_A_CELL,
    )


def menu(name: str, title: str, choices: Choices, value: str, default: str = "", *, wide: bool) -> Control:
    """A choice that is a menu, however few its options are."""
    return replace(choice(name, title, choices, value, default), widget="menu", wide=wide)


def number_box(name: str, title: str, params: Params, default: object, *, signed: bool = False) -> Control:
    """A box for one of the page's own values."""
    widget: Widget = "text" if signed else "numeric"
    value = params.text(name) or ""
    return Control(name=f"_{name}", title=title, widget=widget, value=value, default=str(default))


def whole_number_in(box: Control) -> int:
    try:
        return int(read_value(box.value or box.default, int, box.title))
    except InputError:
        raise InputError(f"{box.title} must be a whole number.", box.name.removeprefix("_")) from None


class ControlMaker(Struct, frozen=True):
    """Makes controls. `choices` gives what a field, or an item or key within it, can be chosen from."""

    choices: Callable[[Field], Choices]
    most_ticks: int = _MOST_TICKS
    """A list of more choices than this is rows, which also keep an order."""

    def control(self, field: Field, value: str, default: str = "") -> Control:
        control = self._structured(field, value, default) or self._plain(field, value, default)
        is_typed = control.widget in ("text", "numeric")
        return replace(
            control,
            title=input_title(field.name),
            help=field.about.help if is_typed else _HOW_TO_TYPE.sub("", field.about.help),
            stands_for=field.about.stands_for,
            required=field.required and not default,
        )

    def _plain(self, field: Field, value: str, default: str) -> Control:
        if choices := self.choices(field):
            return choice(field.name, "", choices, value, default)
        # A phone's number pad has no sign or point.
        is_numeric = field.kind is int and field.about.low >= 0 and not field.about.tally
        return Control(
            name=field.name,
            widget="numeric" if is_numeric else "text",
            value=value,
            default=default,
            shelf=field.about.shelf,
            wide=bool(field.about.shelf) or len(value) > _LETTERS_IN_A_ROW,
        )

    def _structured(self, field: Field, value: str, default: str) -> Control | None:
        """None for a single value; or for text that does not fit, which is then shown as it is."""
        origin = get_origin(field.kind)
        if origin not in (tuple, frozenset, FrozenMap) and not _has_cells(field):
            return None
        try:
            data = to_json(unpack(value, field.kind, field.name)) if value else None
            if origin is FrozenMap:
                control = self._table(field, _keys_and_items(data))
            elif field.is_a_list:
                control = self._list(field, _as_a(list, data))
            elif origin:
                control = self._fixed(field, _as_a(list, data), default)
            else:
                control = Control(name=field.name, widget="cells", rows=(self._cells(field, data),))
        except InputError:
            return None
        return replace(control, value=value, wide=True)

    def _list(self, field: Field, items: Sequence[object]) -> Control:
        item = _inner(field, 0)
        choices, texts = self.choices(item), list(map(as_typed, items))
        has_repeats = field.name == "ams_used" or len(set(texts)) < len(texts)
        if 0 < len(choices) <= self.most_ticks and not has_repeats:
            offered = {**choices} | {text: text for text in texts if text not in choices}
            options = tuple(Option(each, text, each in texts) for each, text in offered.items())
            return Control(name=field.name, widget="ticks", options=options)
        rows = tuple(self._cells(item, each) for each in items)
        return Control(name=field.name, widget="rows", rows=rows, new_row=self._cells(item, None))

    def _table(self, field: Field, table: Iterable[tuple[str, object]]) -> Control:
        def row(key: str, item: object) -> tuple[Control, ...]:
            which = self._cell(replace(_inner(field, 0), part=KEY), KEY, key)
            return replace(which, title="Which"), *self._cells(_inner(field, 1), item)

        rows = tuple(row(key, item) for key, item in table)
        return Control(name=field.name, widget="rows", rows=rows, new_row=row("", None))

    def _fixed(self, field: Field, items: Sequence[object], default: str) -> Control:
        """A fixed number of values, such as one for each range."""
        count, defaults = len(get_args(field.kind)), re.findall(r"[-\w.]+", default)
        if len(items) > count:
            raise InputError("There are too many.")
        cells = (
            replace(
                self._cell(_inner(field, at), str(at), items[at] if at < len(items) else None),
                title=f"{input_title(field.name)} {at + 1}",
                default=defaults[at] if at < len(defaults) else "",
            )
            for at in range(count)
        )
        return Control(name=field.name, widget="cells", default=default, rows=(tuple(cells),))

    def _cells(self, item: Field, data: object) -> tuple[Control, ...]:
        """One item of a list or a table. Of a long one, what is seldom needed is folded away."""
        if not _has_cells(item):
            return (self._cell(item, ITEM, data),)
        fields = list(fields_of(item.kind).values())
        given = _as_a(dict, data)
        if given.keys() - {field.name for field in fields}:
            raise InputError("There is no such key.")
        fields.sort(key=lambda field: field.name not in ("name", "offset"))
        cells = []
        for field in fields:
            usual = field.required or field.about.usual or field.name in ("name", "offset")
            if field.about.shelf and field.name not in given:
                continue  # Within a row, nothing is looked up by its name.
            whole = replace(field, about=replace(field.about, shelf=None))
            cell = self.control(whole, as_typed(given.get(field.name)), as_typed(field.default))
            cells.append(replace(cell, help="", folded=len(fields) > _MOST_CELLS and not usual))
        return tuple(cells)

    def _cell(self, field: Field, name: str, data: object) -> Control:
        cell = self.control(field, as_typed(data))
        return replace(cell, name=name, help="", stands_for=(), required=False)


def _inner(field: Field, index: int) -> Field:
    """An item, a key or a row of a list or a table, as a field of the same name."""
    about = Input("", shelf=field.about.shelf, table=field.about.table)
    return replace(field, kind=bare(get_args(field.kind)[index]), about=about)


def _has_cells(field: Field) -> bool:
    return is_a(field.kind, Struct) and not field.about.shelf


def _as_a(kind: type, data: Any) -> Any:
    if data in (None, ""):
        return kind()
    if not isinstance(data, kind):
        raise InputError("It is not of that shape.")
    return data


def _keys_and_items(data: Any) -> list[tuple[str, object]]:
    """A table in which two rows have one key is sent as a list of pairs."""
    is_pairs = isinstance(data, list) and all(isinstance(row, list) and len(row) == 2 for row in data)
    return list(map(tuple, data) if is_pairs else _as_a(dict, data).items())
