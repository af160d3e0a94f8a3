"""The table commands that look at the fight so far, and move back and forth through it."""

from pathlib import Path

import click

from overpen.cli.flags import JSON_FLAG, revision_flag
from overpen.cli.paths import FILE_TO_WRITE, write_out
from overpen.cli.table_commands import TableCommand
from overpen.cli.table_output import print_entry, print_piece, print_view, summary
from overpen.cli.terminal import hang, print_json, progress_bar, say
from overpen.core.errors import InputError
from overpen.core.values import to_json
from overpen.table import Logged, NoSuchTable, Table
from overpen.table.view import PieceView

_ENTRIES_SHOWN = 5
_last = click.option("--last", type=click.IntRange(0), metavar="N", help="Only the last N log entries.")
_steps = click.option("--steps", "-n", type=int, default=1, metavar="N", help="So many entries at once.")


@click.command(params=[JSON_FLAG])
@click.argument("names", nargs=-1, metavar="[TABLE] [PIECE]...")
@_last
@click.option("--detail", is_flag=True, help="Show all of every piece.")
def show(names: tuple[str, ...], last: int | None, detail: bool, as_json: bool) -> None:
    """Show the turn, a line for each piece and the end of the log; or all of the pieces that are named."""
    table, pieces = _table_and_pieces(names)
    if as_json:
        shape = table.view(last).to_json()
        print_json(
            shape | {"pieces": {it.name: shape["pieces"][it.name] for it in pieces}} if pieces else shape
        )
    elif pieces:
        for piece in pieces:
            print_piece(piece)
    else:
        print_view(table.view(_ENTRIES_SHOWN if last is None else last), in_detail=detail)


def _table_and_pieces(names: tuple[str, ...]) -> tuple[Table, list[PieceView]]:
    """The first name is a table's if there is such a table, and otherwise a piece's at the current one."""
    try:
        table = Table(names[0] if names else None)
    except NoSuchTable as no_table:
        try:
            table = Table()
            table.piece(names[0])
        except InputError:
            raise no_table from None
        return table, list(map(table.piece, names))
    return table, list(map(table.piece, names[1:]))


@click.command(cls=TableCommand, params=[JSON_FLAG])
@_last
@click.option("--markdown", is_flag=True, help="As Markdown, to paste into a chat.")
@click.option("--out", "-o", type=FILE_TO_WRITE, help="Write Markdown here.")
def log(table: Table, last: int | None, markdown: bool, out: Path | None, as_json: bool) -> None:
    """Show the log, with each action's inputs, dice and working."""
    if markdown or out:
        with progress_bar("Reading the log"):
            text = table.markdown(last)
        write_out(text, out)
        return
    with progress_bar("Reading the log"):
        entries = table.log(last)
    if as_json:
        print_json({"log": to_json(entries)})
    elif entries:
        for entry in entries:
            print_entry(entry)
    else:
        say("The log is empty.")


@click.command(cls=TableCommand, params=[revision_flag(), JSON_FLAG])
@_steps
def undo(table: Table, steps: int, revision: int | None, as_json: bool) -> None:
    """Take back the last thing that happened."""
    _print_moved("Undid", table.undo(steps, revision=revision), as_json)


@click.command(cls=TableCommand, params=[revision_flag(), JSON_FLAG])
@_steps
def redo(table: Table, steps: int, revision: int | None, as_json: bool) -> None:
    """Bring back what was undone, with the same dice."""
    _print_moved("Redid", table.redo(steps, revision=revision), as_json)


def _print_moved(verb: str, logged: Logged, as_json: bool) -> None:
    if as_json:
        print_json(to_json(logged))
        return
    for entry in logged.entries:
        hang(f"{verb} {entry.number}. ", summary(entry))


COMMANDS = (show, log, undo, redo)
