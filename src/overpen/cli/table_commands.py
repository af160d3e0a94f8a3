"""The shapes that table commands take. Each may start with a table's name, or mean the current one."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any

import click
from msgspec.structs import replace

from overpen.cli.flags import JSON_FLAG, FormCommand, InputFlag, revision_flag
from overpen.cli.table_output import print_logged
from overpen.core.errors import InputError
from overpen.core.fields import Field
from overpen.core.pieces import name_key
from overpen.table import Table, tables


class TableCommand(click.Command):
    """A command that takes a table's name, or none for the current one, and is given the table."""

    def __init__(self, name: str, params: list[click.Parameter], **more: Any) -> None:
        super().__init__(name, params=[click.Argument(["table"], required=False), *params], **more)

    def invoke(self, ctx: click.Context) -> Any:
        ctx.params["table"] = Table(ctx.params["table"])
        return super().invoke(ctx)


class Prefaced(click.Command):
    """A command whose first words say what its flags are.

    `build` makes the command that has those flags, from the table's name (or None) and one word for each of
    `needs`.
    """

    def __init__(self, name: str, needs: str, build: Callable[..., click.Command], help: str) -> None:
        super().__init__(name, help=help, options_metavar=f"[TABLE] {needs} [FLAGS]")
        self._needs = len(needs.split())
        self._build = build

    def make_context(
        self, info_name: str | None, args: list[str], parent: click.Context | None = None, **extra: Any
    ) -> click.Context:
        words = list(takewhile(lambda word: not word.startswith("-"), args))
        if not extra.get("resilient_parsing"):
            if command := self.command_for(words):
                path = " ".join([self.name or "", *words])
                return command.make_context(path, args[len(words) :], parent, **extra)
            if {"-h", "--help"}.isdisjoint(args):
                raise InputError(self._usage())
        return super().make_context(info_name, ["--help"], parent, **extra)

    def command_for(self, words: Sequence[str]) -> click.Command | None:
        if len(words) == self._needs + 1:
            return self._build(*words)
        if len(words) != self._needs:
            return None
        try:
            return self._build(None, *words)
        except InputError as error:
            # The first word may have been meant for the table, and a later one left out.
            if name_key(words[0]) in (name_key(table.name) for table in tables()):
                raise InputError(f"{error} {self._usage()}", error.field) from None
            raise

    def _usage(self) -> str:
        return f"Write it as: overpen table {self.name} {self.options_metavar}"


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
