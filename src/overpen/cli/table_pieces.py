"""The table commands that add, set and remove pieces. A kind's flags come from its declaration."""

from collections.abc import Sequence

import click

from overpen.cli.flags import JSON_FLAG, FormCommand, InputFlag, as_flags, revision_flag
from overpen.cli.table_commands import Prefaced, values_command
from overpen.cli.table_output import print_logged
from overpen.core.errors import InputError
from overpen.core.names import fold
from overpen.fight.edits import FROM
from overpen.games import KINDS, find_kind
from overpen.table import Table, kinds


def _add(table: str | None, kind_name: str, name: str | None) -> click.Command:
    kind = find_kind(kind_name)
    example = " ".join(["overpen table add", kind.name, "NAME", *as_flags(kind.example)])

    def run(
        given: dict[str, object], pattern: str | None, count: int | None, revision: int | None, as_json: bool
    ) -> None:
        if name is None:
            raise InputError(f"Give the {kind.name} a name, as in: {example}", "name")
        logged = Table(table).add(kind.name, name, given | {FROM: pattern}, count=count, revision=revision)
        print_logged(logged, as_json)

    start = f"Start from another {kind.name}, on the table or imported."
    options = [
        click.Option(["--from", "pattern"], metavar="NAME", help=start),
        click.Option(["--count"], type=int, metavar="N", help="Add N of them, numbered after the name."),
        revision_flag(),
        JSON_FLAG,
    ]
    flags = map(InputFlag, kind.form.fields.values())
    return FormCommand("", run, flags, options, help=kind.summary, example=example)


def _set(table_name: str | None, name: str) -> click.Command:
    table = Table(table_name)
    piece = table.piece(name)
    return values_command(
        find_kind(piece.kind).form.fields.values(),
        lambda values, revision: table.set(piece.name, values, revision=revision),
        f"Set any value of the {piece.kind} {piece.name}.",
    )


def _remove(table: str | None, name: str) -> click.Command:
    def run(revision: int | None, as_json: bool) -> None:
        print_logged(Table(table).remove(name, revision=revision), as_json)

    return click.Command("", callback=run, params=[revision_flag(), JSON_FLAG])


class _Add(Prefaced):
    def command_for(self, words: Sequence[str]) -> click.Command | None:
        # With no name for the piece, all that can be had is the kind's help.
        are_kinds = [fold(word) in KINDS for word in words]
        if are_kinds in ([True], [False, True]):
            return _add(None, words[-1], None)
        return super().command_for(words)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Kinds (`overpen table add KIND --help` lists one's flags)"):
            formatter.write_dl([(kind.name, kind.summary) for kind in kinds()])


COMMANDS = (
    _Add("add", "KIND NAME", _add, "Add a piece."),
    Prefaced("set", "PIECE", _set, "Set any value of a piece by hand, with its kind's flags."),
    Prefaced("remove", "PIECE", _remove, "Take a piece off the table."),
)
