"""Flags and help: those made from an action's declaration, and those that name the pieces in a move."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from typing import Any

import click
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.core.fields import Field, is_a
from overpen.core.fight import COVER
from overpen.core.form import Form
from overpen.core.names import quoted
from overpen.core.report import label, shown
from overpen.core.shelf import NO_SHELF, RULES
from overpen.core.shell import shell_word
from overpen.core.values import Notation
from overpen.library import Library

_CHOICES_LISTED = 16
JSON_FLAG = click.Option(["--json", "as_json"], is_flag=True, help="Answer in JSON, for a program.")


class InputFlag(click.Option):
    """The flag for one input. Click only collects the text; the input's own reader judges it.

    An action's `form` has the choices that come from its rule set, which is read only if they are wanted.
    """

    def __init__(self, field: Field, form: Form[Any] | None = None) -> None:
        self.field, self._form = field, form
        spelling = f"{field.flag}/--no-{field.flag[2:]}" if field.kind is bool else field.flag
        super().__init__(
            [spelling, f"input_{field.name}"],
            default=None,
            multiple=field.is_a_list,
            callback=_joined if field.is_a_list else None,
            metavar=None if field.kind is bool else _metavar(field),
            help=field.about.help,
            shell_complete=lambda _ctx, _flag, start: [it for it in self._choices() if it.startswith(start)],
        )

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        field, rules = self.field, self._usual_rules()
        if rules and field.part == RULES and field.name != RULES:
            field = replace(field, default=getattr(rules, field.name), required=False)
        self.help = _help(field, field.choices(rules))
        return super().get_help_record(ctx)

    def _choices(self) -> list[str]:
        if self._form is None:
            return self.field.choices()
        return self._form.choices(self.field.name, self._usual_rules(), Library())

    def _usual_rules(self) -> object:
        return self._form.rules(None, NO_SHELF) if self._form else None


def _joined(_: click.Context, __: click.Parameter, given: Sequence[str]) -> str | None:
    """`--weapons RA4 --weapons LA5` is `--weapons RA4,LA5`."""
    return ",".join(given) if given else None


class FormCommand(click.Command):
    """A command whose callback takes the inputs that were given, and then the command's own options."""

    def __init__(
        self,
        name: str,
        callback: Callable[..., None],
        inputs: Iterable[InputFlag],
        options: Iterable[click.Parameter],
        *,
        help: str,
        example: str = "",
    ) -> None:
        self._inputs = list(inputs)
        # A plug-in may call an input `target` or `seed`. Its meaning wins, and the option keeps its default.
        taken = {flag for option in self._inputs for flag in option.opts}
        options = list(options)
        self._shadowed = {str(option.name): None for option in options if taken & set(option.opts)}
        kept = [option for option in options if option.name not in self._shadowed]
        epilog = f"\b\nExample:\n  {example}" if example else None
        super().__init__(name, callback=callback, params=[*self._inputs, *kept], help=help, epilog=epilog)

    def invoke(self, ctx: click.Context) -> None:
        options = self._shadowed | ctx.params
        values = {flag.field.name: options.pop(str(flag.name)) for flag in self._inputs}
        if self.callback:
            self.callback({name: value for name, value in values.items() if value is not None}, **options)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for option in self.get_params(ctx):
            title = label(option.field.part or "inputs") if isinstance(option, InputFlag) else "Options"
            if record := option.get_help_record(ctx):
                groups.setdefault(title, []).append(record)
        for title, records in groups.items():
            with formatter.section(title):
                formatter.write_dl(records)


def action_command(
    action: Action[Any, Any],
    callback: Callable[..., None],
    options: Iterable[click.Parameter],
    *,
    verb: str = "",
    example_ending: str = "",
) -> FormCommand:
    """`overpen [VERB] GAME ACTION`, with a flag for each of the action's inputs."""
    words = ["overpen", verb, *action.name.split(".", 1), *as_flags(action.example), example_ending]
    return FormCommand(
        action.name.partition(".")[2],
        callback,
        (InputFlag(field, action.form) for field in action.form.fields.values()),
        options,
        help=action.summary,
        example=" ".join(filter(None, words)),
    )


def revision_flag() -> click.Option:
    return click.Option(["--revision"], type=int, metavar="N", help="Refuse if the table has moved past N.")


def table_flags(action: Action[Any, Any]) -> list[click.Option]:
    covers = ["--through"] if COVER in action.form.fields else ["--through", "--cover"]
    return [
        click.Option(["--shooter"], metavar="PIECE", help="The piece that acts, at the current table."),
        click.Option(
            ["--target", "targets"],
            multiple=True,
            metavar="PIECE",
            help="The piece that it acts on. Repeat it for several.",
        ),
        click.Option([*covers, COVER], metavar="PIECE", help="The piece in the way; also --cover PIECE."),
        click.Option(["--table"], metavar="NAME", help="The table, if it is not the current one."),
        revision_flag(),
    ]


def request_for(
    action: Action[Any, Any], given: dict[str, object], roles: Mapping[str, Any]
) -> dict[str, Any]:
    """The start of a request, from an action's inputs and the values of its `table_flags`."""
    named = {role: value for role, value in roles.items() if value not in (None, ())}
    if named and COVER not in named and _names_a_piece(action, given):
        named[COVER] = given[COVER]
        given = {name: value for name, value in given.items() if name != COVER}
    return {"action": action.name, "input": given, **named}


def _names_a_piece(action: Action[Any, Any], given: Mapping[str, object]) -> bool:
    """Where an action's own `cover` is a number, a word in its place is a piece."""
    is_number = COVER in given and action.form.fields[COVER].kind in (int, float)
    return is_number and any(map(str.isalpha, str(given[COVER])))


def as_flags(given: Mapping[str, object]) -> list[str]:
    """Inputs as they would be typed, in quotes that every shell takes."""
    words = []
    for name, value in given.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", shell_word(_as_text(value))]
    return words


def _as_text(value: object, key: str = "") -> str:
    if isinstance(value, Mapping):
        return ",".join(_as_text(item, f"{key}.{name}".lstrip(".")) for name, item in value.items())
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return f"{key}={text}" if key else text


def read_vary(flags: Sequence[str]) -> dict[str, str]:
    vary: dict[str, str] = {}
    for flag in flags:
        name, equals, values = flag.partition("=")
        if not equals:
            raise InputError(
                f"--vary takes a name and values, as in rules=house,book; not {quoted(flag)}.", "vary"
            )
        if name in vary:
            raise InputError(f"{name} is varied twice: give all its values at once, as in 1..4,8.", "vary")
        vary[name] = values
    return vary


def _metavar(field: Field) -> str:
    if field.kind in (int, float):
        return "N"
    if field.about.shelf or field.about.table or field.kind is str:
        return "NAME"
    if is_a(field.kind, Enum, Notation):
        return "CODE" if issubclass(field.kind, Notation) else "NAME"
    return "LIST"


def _help(field: Field, choices: Sequence[str]) -> str:
    notes = (
        []
        if field.kind is bool
        else [", ".join(choices if len(choices) <= _CHOICES_LISTED else [*choices[:_CHOICES_LISTED], "..."])]
    )
    if field.required:
        notes.append("needed")
    elif field.default:
        notes.append(f"default {shown(field.default)}")
    note = "; ".join(filter(None, notes))
    return f"{field.about.help} [{note}]" if note else field.about.help
