"""The inputs of an action or a piece, laid out as controls: the usual ones first, and the rest in folds.

A form has no state but its controls. They are drawn from what was sent, and send the same again.
"""

from collections.abc import Container, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.fields import Field
from overpen.core.form import Form
from overpen.core.shelf import RULES, Shelf
from overpen.games.words import input_title
from overpen.web.forms.choices import Chooser
from overpen.web.forms.controls import Control, ControlMaker
from overpen.web.forms.params import as_typed, by_name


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
    ignored: Mapping[str, str] | None = None,
) -> Layout:
    """The controls hold what was `typed`, and show what a table has `supplied` as their defaults.

    A fold with a value in it is open, unless all are `folded`. The inputs named `first` are in no fold.
    Those that are `ignored` are dimmed, and the reason that is given for each takes the place of its help.
    """
    supplied = supplied or {}
    chooser = Chooser(form, {**supplied, **typed}, shelf)
    usual: list[Control] = []
    parts: dict[str | None, list[Control]] = {}
    for name, field in form.fields.items():
        default = as_typed(by_name(supplied.get(name, default_of(field, chooser.rules))))
        control = ControlMaker(chooser).control(field, typed.get(name, ""), default)
        control = replace(control, hints=chooser.hints(field), help=_help(field, control))
        if name == "unit" and "attacker" in form.fields:
            control = replace(control, title="Target")
        if ignored and name in ignored:
            control = replace(control, ignored=True, help=ignored[name])
        is_a_question = name not in supplied and (len(control.options) != 1 or control.widget == "ticks")
        comes_first = control.required or name in first or (field.about.usual and is_a_question)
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
    """The input's own help, unless that is about what to type at the command line."""
    if field.about.shelf == "unit":
        return "A 'Mech of the catalogue, by name."
    if field.name == "weapons" and not field.about.shelf:
        return "With none chosen, all that bear."
    return "" if field.name == RULES else control.help


def _title(part: str | None) -> str:
    return "Rulings" if part == RULES else input_title(part or "more")
