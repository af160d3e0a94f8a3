"""A declared form, laid out as controls: the usual inputs first, and the rest folded away by part."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.fields import Field
from overpen.core.form import Form
from overpen.core.report import label
from overpen.core.shelf import RULES, Shelf
from overpen.web.views.sent import as_typed

Widget = Literal["text", "lines", "numeric", "buttons", "menu"]

_WORDS = {"true": "yes", "false": "no"}
_MOST_BUTTONS = 4
_LETTERS_IN_A_CELL = 14
_LETTERS_IN_A_ROW = 30
_LETTERS_IN_A_LINE = 60


class Option(Struct, frozen=True):
    """The default's value is blank, so that it stays out of the address."""

    value: str
    text: str
    chosen: bool


class Control(Struct, frozen=True, kw_only=True):
    name: str
    help: str = ""
    widget: Widget = "text"
    value: str = ""
    default: str = ""
    options: tuple[Option, ...] = ()
    shelf: str | None = None
    required: bool = False
    wide: bool = False


class Fold(Struct, frozen=True):
    title: str
    controls: tuple[Control, ...]
    open: bool


class Layout(Struct, frozen=True):
    usual: tuple[Control, ...]
    folds: tuple[Fold, ...]

    @property
    def controls(self) -> list[Control]:
        return [*self.usual, *(control for fold in self.folds for control in fold.controls)]


def lay_out(
    form: Form[Any],
    typed: Mapping[str, str],
    shelf: Shelf,
    supplied: Mapping[str, object] | None = None,
    *,
    folded: bool = False,
) -> Layout:
    """What a table `supplied` stands as the default. A fold with a value is open, unless all are `folded`."""
    supplied = supplied or {}
    rules = _rules(form, typed.get(RULES, supplied.get(RULES)), shelf)
    usual: list[Control] = []
    parts: dict[str | None, list[Control]] = {}
    for name, field in form.fields.items():
        choices = choices_of(form, field, rules, shelf)
        control = _control(field, typed.get(name, ""), supplied.get(name, default_of(field, rules)), choices)
        is_open = name not in supplied and len(choices) != 1
        comes_first = control.required or (field.about.usual and is_open)
        (usual if comes_first else parts.setdefault(field.part, [])).append(control)
    folds = [
        Fold(_title(part), tuple(controls), not folded and any(control.value for control in controls))
        for part, controls in parts.items()
    ]
    if not (usual or supplied) and len(folds) == 1:
        return Layout(folds[0].controls, ())
    return Layout(tuple(usual), tuple(folds))


def default_of(field: Field, rules: object) -> object:
    """A switch's default is its rule set's."""
    return getattr(rules, field.name) if field.part == RULES and field.name != RULES else field.default


def choices_of(form: Form[Any], field: Field, rules: object, shelf: Shelf) -> list[str]:
    """What is on the user's shelf is too much to list, and is searched instead."""
    return [] if field.about.shelf else form.choices(field.name, rules, shelf)


def _rules(form: Form[Any], given: object, shelf: Shelf) -> object:
    """A form is still drawn for a rule set that does not exist. Using it gives the error."""
    try:
        return form.rules(given, shelf)
    except InputError:
        return form.rules(None, shelf)


def _title(part: str | None) -> str:
    return "Rulings" if part == RULES else label(part or "more")


def _control(field: Field, value: str, default: object, choices: list[str]) -> Control:
    default_text = as_typed(by_name(default))
    options = _options(choices, value, default_text) if choices else ()
    letters = sum(len(option.text) for option in options)
    widget = _choosing(options, letters) if options else _typing(field, value)
    return Control(
        name=field.name,
        help=field.about.help,
        widget=widget,
        value=value,
        default=default_text,
        options=options,
        shelf=field.about.shelf,
        required=field.required and default is None,
        wide=(widget == "buttons" and letters > _LETTERS_IN_A_CELL) or len(value) > _LETTERS_IN_A_ROW,
    )


def _choosing(options: tuple[Option, ...], letters: int) -> Widget:
    return "buttons" if len(options) <= _MOST_BUTTONS and letters <= _LETTERS_IN_A_ROW else "menu"


def _typing(field: Field, value: str) -> Widget:
    if len(value) > _LETTERS_IN_A_LINE and not field.about.shelf:
        return "lines"
    # A phone's number pad has no sign or point.
    return "numeric" if field.kind is int and field.about.low >= 0 and not field.about.tally else "text"


def by_name(value: object) -> object:
    """A table holds a weapon or a 'Mech whole, but people know it by its name."""
    if isinstance(value, tuple):
        return [by_name(item) for item in value]
    if isinstance(value, Mapping):
        return value.get("name", value)
    return getattr(value, "name", value) if isinstance(value, Struct) else value


def as_edited(form: Form[Any], values: Mapping[str, object], shelf: Shelf) -> dict[str, str]:
    """Stored values as an editor shows them."""
    filled = form.fill(values, shelf)
    return {name: as_typed(by_name(form.get(filled, name))) for name in form.fields}


def _options(choices: list[str], value: str, default: str) -> tuple[Option, ...]:
    """A value from an address stays on offer even if it is spelt another way, or is wrong."""
    chosen = value or default
    offered = list(choices)
    for extra in (chosen, default):
        if extra not in offered:
            offered.insert(0, extra)
    return tuple(
        Option("" if choice == default else choice, _WORDS.get(choice, choice or "not set"), choice == chosen)
        for choice in offered
    )
