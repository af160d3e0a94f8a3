"""The table commands that add, set and remove pieces. A kind's flags come from its declaration."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any

import click
from msgspec.structs import replace

from overpen.cli.flags import JSON_FLAG, FormCommand, InputFlag, as_flags
from overpen.cli.seating import revision_flag
from overpen.cli.table_output import print_logged
from overpen.core.errors import InputError
from overpen.core.fields import Field
from overpen.core.names import fold
from overpen.core.pieces import Kind
from overpen.games.tabletop import KINDS, find_kind
from overpen.table import Table, kinds
from overpen.table.edits import FROM


class Prefaced(click.Command):
    """A command whose first words say what its flags are. `build` makes the command that has them."""

    def __init__(self, name: str, build: Callable[[list[str]], click.Command | None], usage: str, help: str):
        super().__init__(name, help=help, options_metavar=usage)
        self._build = build

    def make_context(
        self, info_name: str | None, args: list[str], parent: click.Context | None = None, **extra: Any
    ) -> click.Context:
        words = list(takewhile(lambda word: not word.startswith("-"), args))
        if not extra.get("resilient_parsing") and (command := self._build(words)):
            return command.make_context(
                " ".join([self.name or "", *words]), args[len(words) :], parent, **extra
            )
        if {"-h", "--help"}.isdisjoint(args) and not extra.get("resilient_parsing"):
            raise InputError(f"Write it as: overpen table {self.name} {self.options_metavar}")
        return super().make_context(info_name, ["--help"], parent, **extra)


def values_command(
    fields: Iterable[Field], write: Callable[[dict[str, object], int | None], Any], help: str
) -> click.Command:
    """A command that sets any of some values, or puts them back with `--reset`."""

    def run(given: dict[str, object], reset: Sequence[str], revision: int | None, as_json: bool) -> None:
        cleared: dict[str, object] = dict.fromkeys(name.replace("-", "_") for name in reset)
        print_logged(write(cleared | given, revision), as_json)

    flags = [InputFlag(replace(field, required=False, default=None)) for field in fields]
    reset = click.Option(["--reset"], multiple=True, metavar="VALUE", help="Put a value back to its default.")
    return FormCommand("", run, flags, [reset, revision_flag(), JSON_FLAG], help=help)


def _add(words: list[str]) -> click.Command | None:
    if len(words) == 1 or (len(words) == 2 and fold(words[0]) not in KINDS and fold(words[1]) in KINDS):
        # With no name for the piece, all that can be had is the kind's help.
        return _add_command(None, find_kind(words[-1]), None) if fold(words[-1]) in KINDS else None
    if len(words) not in (2, 3):
        return None
    return _add_command(words[0] if words[2:] else None, find_kind(words[-2]), words[-1])


def _add_command(table: str | None, kind: Kind[Any], name: str | None) -> click.Command:
    example = " ".join(["overpen table add", kind.name, "NAME", *as_flags(kind.example)])

    def run(given: dict[str, object], pattern: str | None, revision: int | None, as_json: bool) -> None:
        if name is None:
            raise InputError(f"Give the {kind.name} a name, as in: {example}", "name")
        logged = Table(table).add(kind.name, name, given | {FROM: pattern}, revision=revision)
        print_logged(logged, as_json)

    start = f"Start from another {kind.name}, on the table or imported."
    options = [click.Option(["--from", "pattern"], metavar="NAME", help=start), revision_flag(), JSON_FLAG]
    flags = map(InputFlag, kind.form.fields.values())
    return FormCommand("", run, flags, options, help=kind.summary, example=example)


def _set(words: list[str]) -> click.Command | None:
    if len(words) not in (1, 2):
        return None
    table = Table(words[0] if words[1:] else None)
    piece = table.piece(words[-1])
    return values_command(
        find_kind(piece.kind).form.fields.values(),
        lambda values, revision: table.set(piece.name, values, revision=revision),
        f"Set any value of the {piece.kind} {piece.name}.",
    )


def _remove(words: list[str]) -> click.Command | None:
    def run(revision: int | None, as_json: bool) -> None:
        print_logged(Table(words[0] if words[1:] else None).remove(words[-1], revision=revision), as_json)

    return (
        click.Command("", callback=run, params=[revision_flag(), JSON_FLAG]) if 0 < len(words) < 3 else None
    )


class _Add(Prefaced):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Kinds (`overpen table add KIND --help` lists one's flags)"):
            formatter.write_dl([(kind.name, kind.summary) for kind in kinds()])


COMMANDS = (
    _Add("add", _add, "[TABLE] KIND NAME [FLAGS]", "Add a piece."),
    Prefaced("set", _set, "[TABLE] PIECE FLAGS", "Set any value of a piece by hand, with its kind's flags."),
    Prefaced("remove", _remove, "[TABLE] PIECE", "Take a piece off the table."),
)
