"""`overpen import`."""

import click

from overpen.cli.flags import JSON_FLAG
from overpen.cli.terminal import print_json, print_report, progress_bar
from overpen.core import limits
from overpen.library.files import read_bytes


@click.command("import", params=[JSON_FLAG])
@click.argument("file")
@click.option("--table", metavar="NAME", help="Put its character or 'Mechs on this table, new or not.")
@click.option("--team", metavar="NAME", help="The team that they are on there.")
@click.option("--name", help="Keep its one character, table or rule set under this name.")
@click.option("--kind", help="What its rows are, if the columns leave that open: weapon, calibre and so on.")
@click.option("--dry-run", is_flag=True, help="Read it and report, but keep nothing.")
@click.option("--verbose", is_flag=True, help="List all that was read, and every note.")
def import_(
    file: str,
    table: str | None,
    team: str | None,
    name: str | None,
    kind: str | None,
    dry_run: bool,
    verbose: bool,
    as_json: bool,
) -> None:
    """Bring in gear, a character, a list of 'Mechs or a rule set.

    FILE is a CSV, TSV or XLSX table, a Shadowrun Character Generator catalogue or character, a Foundry sr2e
    actor, a MegaMek .mul or .mtf, or a TOML rule set. Each row is either read or listed with the reason.

    \b
    overpen import guns.xlsx
    overpen import lance.mul --table friday
    """
    from overpen.table.importing import import_file

    data = read_bytes(file, limits.IMPORT_BYTES)
    with progress_bar("Importing"):
        account = import_file(file, data, table=table, team=team, name=name, kind=kind, dry_run=dry_run)
    if as_json:
        print_json(account.to_json())
    else:
        print_report(account.report(in_full=verbose))
