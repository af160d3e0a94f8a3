"""A declared form, laid out as controls: the usual inputs first, and the rest folded away by part.

What the controls hold is all that a form has. They are drawn from what was sent, and send the same again.
"""

from collections.abc import Container, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.fields import Field
from overpen.core.form import Form
from overpen.core.shelf import RULES, Shelf
from overpen.games.words import input_title
from overpen.web.views.choices import Chooser
from overpen.web.views.sent import as_typed
from overpen.web.views.widgets import Control, Widgets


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
    first: Container[str] = (),
    idle: Mapping[str, str] | None = None,
) -> Layout:
    """What a table `supplied` stands as the default. A fold with a value is open, unless all are `folded`.

    The inputs named `first` are never folded away. Those that are `idle` are dimmed, with the reason.
    """
    supplied = supplied or {}
    chooser = Chooser(form, {**supplied, **typed}, shelf)
    usual: list[Control] = []
    parts: dict[str | None, list[Control]] = {}
    for name, field in form.fields.items():
        default = as_typed(by_name(supplied.get(name, default_of(field, chooser.rules))))
        control = Widgets(chooser).control(field, typed.get(name, ""), default)
        control = replace(control, hints=chooser.hints(field), help=_help(field, control))
        if name == "unit" and "attacker" in form.fields:
            control = replace(control, title="Target")
        if idle and name in idle:
            control = replace(control, idle=True, help=idle[name])
        is_open = name not in supplied and (len(control.options) != 1 or control.widget == "ticks")
        comes_first = control.required or name in first or (field.about.usual and is_open)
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


def _help(field: Field, control: Control) -> str:
    """Where the declared help is about what to type at the command line."""
    if field.about.shelf == "unit":
        return "A 'Mech of the catalogue, by name."
    if field.name == "weapons" and not field.about.shelf:
        return "With none chosen, all that bear."
    return "" if field.name == RULES else control.help


def _title(part: str | None) -> str:
    return "Rulings" if part == RULES else input_title(part or "more")


def by_name(value: object) -> object:
    """A table holds a weapon or a 'Mech whole, but people know it by its name."""
    if isinstance(value, tuple):
        return [by_name(item) for item in value]
    if isinstance(value, Mapping):
        return value.get("name", value)
    return getattr(value, "name", value) if isinstance(value, Struct) else value
