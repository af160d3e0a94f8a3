"""`overpen table`: making, choosing and moving tables."""

from pathlib import Path
from typing import BinaryIO

import click

from overpen.cli import table_log, table_pieces, table_turns
from overpen.cli.flags import JSON_FLAG
from overpen.cli.paths import FILE_TO_READ, FILE_TO_WRITE, write_out
from overpen.cli.table_commands import TableCommand
from overpen.cli.table_output import print_view
from overpen.cli.terminal import print_json, print_notes, print_sheet, progress_bar, say
from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.report import Sheet
from overpen.core.shell import shell_word
from overpen.core.values import to_json
from overpen.table import Table, fights, tables
from overpen.table.ready_made import find_fight


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group("table", cls=_InOrder)
def menu() -> None:
    """Keep a whole fight, with undo. Leave out TABLE to mean the current one.

    \b
    overpen table new docks
    overpen table add docks barrier wall --rating 20
    overpen sr2 barrier --table docks --target wall --damage 9M --attack explosive
    overpen table undo docks
    """


def _tell(table: Table, as_json: bool, message: str) -> None:
    if as_json:
        print_json({"table": table.name, "revision": table.revision()})
    else:
        say(message)


@menu.command(params=[JSON_FLAG])
@click.argument("fight", required=False)
@click.option("--as", "name", metavar="NAME", help="The new table's name.")
def start(fight: str | None, name: str | None, as_json: bool) -> None:
    """Open a ready-made fight as the current table, or list them."""
    if fight is None:
        rows = tuple((ready.name, ready.game, ready.story) for ready in fights())
        if as_json:
            print_json({"fights": [dict(zip(("name", "game", "story"), row, strict=True)) for row in rows]})
        else:
            print_sheet(Sheet("Open one with `overpen table start FIGHT`", ("Fight", "Game", ""), rows))
        return
    ready, table = find_fight(fight), Table.start(fight, name)
    table.use()
    if not as_json:
        say(f"{ready.title}. {ready.story}\n")
        print_view(table.view(0))
    _tell(table, as_json, "\n  overpen ".join(("\nThis is now the current table. Try:", *ready.moves)))


@menu.command(params=[JSON_FLAG])
@click.argument("name")
def new(name: str, as_json: bool) -> None:
    """Make an empty table."""
    table = Table.create(name)
    hint = f"`overpen table use {shell_word(table.name)}` makes it the current one."
    _tell(table, as_json, f"Made the table {table.name}. {hint}")


@menu.command(params=[JSON_FLAG])
@click.argument("name")
def use(name: str, as_json: bool) -> None:
    """Make a table the current one."""
    table = Table(name)
    table.use()
    _tell(table, as_json, f"{table.name} is now the current table.")


@menu.command("list", params=[JSON_FLAG])
def list_tables(as_json: bool) -> None:
    """List the tables."""
    kept = tables()
    if as_json:
        print_json({"tables": to_json(kept)})
    elif kept:
        rows = tuple((table.name, table.pieces, table.entries, "current" * table.current) for table in kept)
        print_sheet(Sheet("", ("Table", "Pieces", "Log entries", ""), rows))
    else:
        say("There are no tables yet. Try `overpen table start`, or `overpen table new NAME`.")


for command in (*table_pieces.COMMANDS, *table_turns.COMMANDS, *table_log.COMMANDS):
    menu.add_command(command)


@menu.command(cls=TableCommand)
@click.option("--out", "-o", type=FILE_TO_WRITE, help="Write it to this file.")
@click.option("--team", metavar="NAME", help="In a .mul, only this team.")
def export(table: Table, out: Path | None, team: str | None) -> None:
    """Write a table, with its log, as one JSON file; or its 'Mechs as a .mul for MegaMek.

    \b
    overpen table export --out friday.json
    overpen table export --out lance.mul --team red
    """
    if out and out.suffix.casefold() == ".mul":
        from overpen.table.forces import unit_list

        text, notes = unit_list(table.fight(), team)
        write_out(text, out)
        print_notes(notes)
    elif team is not None:
        raise InputError("Only a unit list can be of one team. Give --out a name that ends in .mul.", "team")
    else:
        with progress_bar("Exporting"):
            text = table.export()
        write_out(text, out)


@menu.command(cls=TableCommand, params=[JSON_FLAG])
@click.option("--team", metavar="NAME", help="Only this team.")
def salvage(table: Table, team: str | None, as_json: bool) -> None:
    """List what is left of each team's 'Mechs."""
    from overpen.table import forces

    remains = forces.salvage(table.fight(), team)
    if as_json:
        print_json({"salvage": to_json(remains)})
    elif not remains:
        say("There are no 'Mechs on this table.")
    else:
        for _, sheet in forces.salvage_sheets(remains):
            print_sheet(sheet)


@menu.command("import", params=[JSON_FLAG])
@click.argument("file", type=FILE_TO_READ)
@click.option("--as", "name", metavar="NAME", help="The new table's name, if not the one that it had.")
def import_table(file: BinaryIO, name: str | None, as_json: bool) -> None:
    """Make a table from an exported one."""
    data = file.read(limits.TABLE_EXPORT_BYTES + 1)
    try:
        with progress_bar("Importing"):
            table = Table.from_export(data, name)
    except InputError as error:
        hint = " Use --as NAME." if error.field == "table" else ""
        raise InputError(error.message + hint, error.field) from None
    _tell(table, as_json, f"Imported the table {table.name}.")


@menu.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(name: str, yes: bool) -> None:
    """Delete a table and its log, for good."""
    table = Table(name)
    if yes or click.confirm(f"Delete {table.name}? This cannot be undone.", abort=True):
        table.delete()
        say(f"Deleted the table {table.name}.")
